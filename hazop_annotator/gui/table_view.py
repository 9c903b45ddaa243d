"""A sortable view of a DataFrame that stays fast however long the table is."""

from collections.abc import Callable, Mapping
from functools import cache
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from hazop_annotator.figures.palette import ink_on
from hazop_annotator.gui.widgets import tooltip

if TYPE_CHECKING:
    import pandas as pd

Index = QModelIndex | QPersistentModelIndex
Tint = Callable[[str, Any], str | None]  # a cell's colour, from its column and value
_Role = Qt.ItemDataRole
_GIVEN_ROLES = frozenset(
    (
        _Role.DisplayRole,
        _Role.ToolTipRole,
        _Role.TextAlignmentRole,
        _Role.BackgroundRole,
        _Role.ForegroundRole,
    )
)
_WIDEST_COLUMN = 420
_NARROWEST_TEXT = 100


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.table: pd.DataFrame | None = None
        self.titles: dict[str, str] = {}
        self.formats: Mapping[str, str] = {}
        self.tint: Tint | None = None
        self.order = np.arange(0)
        self._columns: list[tuple[str, Any, bool]] = []

    def load(self, table: "pd.DataFrame", titles: Mapping[str, str]) -> None:
        self.beginResetModel()
        self.table, self.titles, self.order = table, dict(titles), np.arange(len(table))
        self._columns = [
            (name, table[name].array, table[name].dtype.kind in "iuf") for name in titles
        ]
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._columns):
            return None
        name, _, is_number = self._columns[section]
        if role == _Role.TextAlignmentRole:
            return _alignment(is_number)
        return self.titles[name] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in _GIVEN_ROLES:  # Qt asks for seven, of every cell that it measures or paints
            return None
        name, values, is_number = self._columns[index.column()]
        if role == _Role.TextAlignmentRole:
            return _alignment(is_number)
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = _text(values[self.order[index.row()]], self.formats.get(name))
            return text if role == _Role.DisplayRole else tooltip("" if is_number else text)
        if self.tint and role in (_Role.BackgroundRole, _Role.ForegroundRole):
            colour = self.tint(name, values[self.order[index.row()]])
            return colour and QColor(colour if role == _Role.BackgroundRole else ink_on(colour))
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if self.table is None or not 0 <= column < len(self._columns):
            return
        values = self.table[self._columns[column][0]].reset_index(drop=True)
        ascending = order == Qt.SortOrder.AscendingOrder
        self.beginResetModel()
        self.order = values.sort_values(ascending=ascending, kind="stable").index.to_numpy()
        self.endResetModel()


class RowsView(QTableView):
    """A table of whole rows, each with that many lines of text."""

    def __init__(self, lines: int = 1) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(lines == 1)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * (self.fontMetrics().height() + 2) + 8)
        self.horizontalHeader().setHighlightSections(False)

    def go_to_row(self, row: int) -> None:
        """Unlike `selectRow`, it does the same whichever keys are held."""
        flags = QItemSelectionModel.SelectionFlag
        index = self.model().index(row, 0)
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)


class TableView(RowsView):
    opened = Signal(object, str)  # by Enter or a double click: the row as a Series, the column

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setResizeContentsPrecision(30)
        header.setMaximumSectionSize(_WIDEST_COLUMN * 4)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.activated.connect(self._open)

    def show_table(
        self,
        table: "pd.DataFrame",
        titles: Mapping[str, str] | None = None,
        *,
        formats: Mapping[str, str] | None = None,
        tint: Tint | None = None,
    ) -> None:
        """Show those columns under those titles, keeping the sorting and the scroll position.

        `formats` are format specifications such as ".1%"; other fractions get two decimals.
        """
        titles = titles or {name: name.replace("_", " ").capitalize() for name in table.columns}
        model, header = self._model, self.horizontalHeader()
        is_new = titles != model.titles or not model.rowCount()
        scrolled = self.verticalScrollBar().value()
        model.formats, model.tint = formats or {}, tint
        model.load(table, titles)
        model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        if is_new:
            self.resizeColumnsToContents()
            for column in range(len(titles)):
                self.setColumnWidth(column, min(self.columnWidth(column) + 8, _WIDEST_COLUMN))
            ends_in_text = table[list(titles)[-1]].dtype.kind not in "iuf"
            header.setStretchLastSection(False)
            if ends_in_text:  # it takes the room that is left, rather than bring a scroll bar
                last = len(titles) - 1
                self.setColumnWidth(last, min(self.columnWidth(last), _NARROWEST_TEXT))
            header.setStretchLastSection(ends_in_text)
        self.verticalScrollBar().setValue(scrolled)

    def record(self, row: int) -> "pd.Series":
        """The table's row that is shown in that place."""
        assert self._model.table is not None
        return self._model.table.iloc[[self._model.order[row]]].astype(object).iloc[0]

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self.record(index.row()), list(self._model.titles)[index.column()])


@cache
def _alignment(is_number: bool) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter


def _text(value: Any, specification: str | None) -> str:
    from pandas import isna

    if isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    is_fraction = isinstance(value, Real) and not isinstance(value, Integral)
    return format(value, specification or (".2f" if is_fraction else ""))
