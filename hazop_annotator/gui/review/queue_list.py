"""The list of a queue's findings. It names only those that the analyst has been shown."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.table_view import Index
from hazop_annotator.gui.widgets import icon, tooltip
from hazop_annotator.study.review import cases
from hazop_annotator.study.review.cases import Finding

_Role = Qt.ItemDataRole


class QueueModel(QAbstractTableModel):
    def __init__(self, context: Context, parent: QTableView) -> None:
        super().__init__(parent)
        self._context = context
        self.table = pd.DataFrame(columns=[*Finding._fields, "waits", "status"])
        self._rows = 0
        self._texts: dict[int, tuple[str, str] | None] = {}

    def load(self, table: pd.DataFrame) -> None:
        self.beginResetModel()
        self.table, self._rows, self._texts = table, len(table), {}
        self.endResetModel()

    def finding(self, row: int) -> Finding:
        dataset, frame, *numbers = (self.table[name].iat[row] for name in Finding._fields)
        return Finding(dataset, frame, *map(int, numbers))

    def row_of(self, frame_key: int, hid: int) -> int | None:
        rows = self.table.index[(self.table["frame_key"] == frame_key) & (self.table["hid"] == hid)]
        return int(rows[0]) if len(rows) else None

    def forget_texts(self) -> None:
        self._texts.clear()

    def rowCount(self, parent: Index | None = None) -> int:
        return self._rows

    def columnCount(self, parent: Index | None = None) -> int:
        return 1

    def data(self, index: Index, role: int = 0) -> Any:
        row = index.row()
        if role == _Role.DisplayRole:
            return "\n".join(self._text(row) or ("Hidden", "You have not judged its frame"))
        if role == _Role.ToolTipRole:
            return tooltip("\n".join(self._text(row) or ()))
        waits, theme = self.table["waits"].iat[row], self._context.theme
        if role == _Role.ForegroundRole and not (waits and self._text(row)):
            return QColor(theme.muted)
        if role == _Role.DecorationRole:
            waiting = "circle-outline" if self._text(row) else "eye-off-outline"
            return icon(waiting, theme.muted) if waits else icon("check-circle", theme.good)
        return None

    def _text(self, row: int) -> tuple[str, str] | None:
        if row not in self._texts:
            finding, checklist = self.finding(row), self._context.study.checklist
            title = checklist[finding.hid].title if finding.hid in checklist else ""
            text = (f"{finding.hid}  {title}", f"{finding.dataset} · {finding.frame}")
            self._texts[row] = text if cases.is_seen(self._context.desk, finding) else None
        return self._texts[row]


class QueueList(QTableView):
    """A table, since a list view would ask for every row."""

    scrolled = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(showGrid=False)
        self.rows = QueueModel(context, self)
        self.setModel(self.rows)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setWordWrap(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)
        self.verticalScrollBar().valueChanged.connect(lambda: self.scrolled.emit())

    def go_to(self, row: int) -> None:
        """Unlike `selectRow`, it does the same whichever keys are held."""
        self.selectionModel().setCurrentIndex(
            self.rows.index(row, 0), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def in_view(self) -> list[Finding]:
        first, last = self.rowAt(0), self.rowAt(self.viewport().height() - 1)
        end = self.rows.rowCount() if last < 0 else last + 1
        return [self.rows.finding(row) for row in range(first, end)] if first >= 0 else []

    def repaint_texts(self) -> None:
        self.rows.forget_texts()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrolled.emit()
