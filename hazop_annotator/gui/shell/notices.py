"""The strip above the workspace, for what the analyst should know but need not answer."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.widgets import button, column, icon, label, row

_MOST_SHOWN = 3


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self._notices: dict[str, QFrame] = {}
        self._report = ""

    @property
    def texts(self) -> list[str]:
        return list(self._notices)

    def report(self, text: str, verb: str, then: Callable[[], object] | None) -> None:
        """Only the last one stays, so that good news does not pile up and bury a warning."""
        if self._report in self._notices:
            self.dismiss(self._report)
        self._report = text
        self.add(text, verb, then)

    def add(self, text: str, verb: str, then: Callable[[], object] | None) -> None:
        if text in self._notices:
            return
        message = label(text, wrap=True)
        line = row(message, margin=(12, 4, 6, 4), growing=message)
        if then is not None:

            def remedy() -> None:
                self.dismiss(text)
                then()

            offer = button(verb, remedy)
            offer.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys where they are
            line.addWidget(offer)
        close = QToolButton()
        close.setToolTip("Dismiss")
        close.setIcon(icon("close"))
        close.clicked.connect(lambda: self.dismiss(text))
        line.addWidget(close)
        self._notices[text] = panel(line, "report" if text == self._report else "notice")
        self._column.addWidget(self._notices[text])
        self._show_first()

    def dismiss(self, text: str) -> None:
        notice = self._notices.pop(text)
        notice.hide()
        notice.deleteLater()
        self._show_first()

    def _show_first(self) -> None:
        for place, notice in enumerate(self._notices.values()):
            notice.setVisible(place < _MOST_SHOWN or notice.objectName() == "report")
