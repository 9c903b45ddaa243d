"""Choosing one thing from a list by typing."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import RIGHT, PairList

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Option(NamedTuple):
    text: str
    value: Any
    remark: str = ""


class Chooser(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        options: Callable[[str], Sequence[Option]],
        then: Callable[[Any], object],
    ) -> None:
        super().__init__(parent, title)
        self.resize(640, 420)
        self._options, self._then = options, then
        self._shown: Sequence[Option] = ()
        self.field = QLineEdit(placeholderText="Type to search")
        self.list = PairList(fitted_column=1)
        self.list.setUniformRowHeights(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setStyleSheet("QTreeView::item { padding: 4px; }")
        self.fill(self.field, self.list)
        self._button = self.add_buttons(verb)
        self.field.textChanged.connect(self._search)
        self.list.doubleClicked.connect(self.accept)
        self._search("")

    @property
    def chosen(self) -> Any:
        """None while nothing matches."""
        place = self.list.currentIndex().row()
        return self._shown[place].value if place >= 0 else None

    def accept(self) -> None:
        if (chosen := self.chosen) is not None:
            super().accept()
            self._then(chosen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _search(self, text: str) -> None:
        self.list.clear()
        self._shown = self._options(text)
        for option in self._shown:
            item = QTreeWidgetItem(self.list, [option.text, option.remark])
            item.setForeground(1, self.palette().placeholderText())
            item.setTextAlignment(1, RIGHT)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._button.setEnabled(bool(self._shown))
