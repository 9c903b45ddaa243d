"""Choosing one thing from a list by typing."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from hazop_annotator.gui.dialogs import Dialog

Options = Sequence[tuple[str, Any]]  # each one's text, and its value


class Chooser(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        options: Callable[[str], Options],
        then: Callable[[Any], object],
    ) -> None:
        super().__init__(parent, title)
        self.resize(640, 420)
        self._options = options
        self._shown: Options = ()
        self.field = QLineEdit(placeholderText="Type to search")
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.addWidget(self.field)
        self.body.addWidget(self.list)
        self._button = self.add_buttons(verb)
        self.field.textChanged.connect(self._search)
        self.list.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: then(self.chosen))
        self._search("")

    @property
    def chosen(self) -> Any:
        """None while nothing matches."""
        place = self.list.currentRow()
        return self._shown[place][1] if place >= 0 else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        self.list.clear()
        self._shown = self._options(text)
        self.list.addItems([text for text, _ in self._shown])
        self.list.setCurrentRow(0)
        self._button.setEnabled(bool(self._shown))
