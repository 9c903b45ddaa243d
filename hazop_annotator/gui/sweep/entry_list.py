"""The checklist in the order of the sweep, each entry with how it stands."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.widgets import icon, tooltip
from hazop_annotator.study.sweep.progress import SweepProgress

_SELECT = QItemSelectionModel.SelectionFlag


class EntryList(QListWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.hids: list[int] = []
        self._icons: dict[tuple[str, str], QIcon] = {}
        self.setAccessibleName("Entries to sweep")
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)

    @property
    def chosen(self) -> list[int]:
        return [self.hids[row] for row in sorted(each.row() for each in self.selectedIndexes())]

    def list_entries(self, progress: SweepProgress) -> None:
        """It keeps those chosen that are still there, and does not signal."""
        chosen = self.chosen
        self.blockSignals(True)
        self.clear()
        self.hids = [entry.hid for entry in progress.entries]
        for entry in progress.entries:
            item = QListWidgetItem(f"{entry.hid}  {entry.title}", self)
            item.setToolTip(tooltip(f"{entry.location}\n{entry.criterion}"))
            if entry.hid in chosen:
                self.setCurrentItem(item, _SELECT.Select)
        self.blockSignals(False)

    def show_states(self, progress: SweepProgress) -> None:
        theme = self._context.theme
        for row, hid in enumerate(self.hids):
            is_open = bool(progress.open_in(hid))
            if progress.found_in(hid):
                look = "check-circle-outline" if is_open else "check-circle", theme.good
            else:
                look = "circle-outline" if is_open else "minus-circle", theme.muted
            if look not in self._icons:
                self._icons[look] = icon(*look)
            if self.item(row).icon().cacheKey() != self._icons[look].cacheKey():
                self.item(row).setIcon(self._icons[look])

    def choose(self, hid: int) -> None:
        self.setCurrentRow(self.hids.index(hid), _SELECT.ClearAndSelect)

    def step(self, way: int, *, extend: bool = False) -> None:
        row = self.currentRow() + way
        if not 0 <= row < self.count():
            return
        if extend and self.item(row).isSelected():  # back the way one came
            self.currentItem().setSelected(False)
        self.setCurrentRow(row, _SELECT.Select if extend else _SELECT.ClearAndSelect)
