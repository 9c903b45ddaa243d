"""The list of a queue's findings."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from hazop_annotator.analysis.review.outcomes import CONFIRMED_APART
from hazop_annotator.analysis.tagging.status_words import in_plain_words
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.table_view import Index, RowsView
from hazop_annotator.gui.widgets import icon, tooltip
from hazop_annotator.study.review.worklist import Worklist

_Role = Qt.ItemDataRole
_OUTCOMES = {
    "accepted": ("check-circle", "good"),
    "rejected": ("close-circle", "danger"),
    "relabelled": ("arrow-right-circle", "accent"),
}
# Decided, but how is not known until the queue is read again. It must not look accepted.
_DECIDED = ("circle-slice-8", "muted")


class QueueModel(QAbstractTableModel):
    def __init__(self, context: Context, worklist: Worklist, parent: QTableView) -> None:
        super().__init__(parent)
        self._context, self._worklist = context, worklist
        self._texts: dict[int, tuple[str, ...] | None] = {}

    def load(self, worklist: Worklist) -> None:
        self.beginResetModel()
        self._worklist, self._texts = worklist, {}
        self.endResetModel()

    def forget_texts(self) -> None:
        self._texts.clear()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._worklist)

    def columnCount(self, parent: Index | None = None) -> int:
        return 1

    def data(self, index: Index, role: int = 0) -> Any:
        row = index.row()
        if role == _Role.DisplayRole:
            return "\n".join(self._text(row) or ("Hidden", "You have not reviewed its frame"))
        if role == _Role.ToolTipRole:
            return tooltip("\n".join(self._text(row) or ()))
        waits, theme = self._worklist.waits(row), self._context.theme
        if role == _Role.ForegroundRole and not (waits and self._text(row)):
            return QColor(theme.muted)
        if role == _Role.DecorationRole:
            waiting = "circle-outline" if self._text(row) else "eye-off-outline"
            outcome = self._worklist.outcome(row).partition(" ")[0]
            name, colour = _OUTCOMES.get(outcome, _DECIDED)
            is_open = waits or not self._text(row)
            return icon(waiting, theme.muted) if is_open else icon(name, getattr(theme, colour))
        return None

    def _text(self, row: int) -> tuple[str, ...] | None:
        if row not in self._texts:
            self._texts[row] = None
            if finding := self._worklist.shown(row):
                outcome = self._worklist.outcome(row).capitalize()
                place = f"{outcome or finding.dataset} · {finding.frame}"
                own, *others = map(self._name, finding.hids)
                status = in_plain_words(self._worklist.status(row)[0])
                remarks = [f"Also {each}" for each in others]
                if status == CONFIRMED_APART:
                    remarks.append("Outlined different things")
                self._texts[row] = own, place, " · ".join(remarks) or status.capitalize()
        return self._texts[row]

    def _name(self, hid: int) -> str:
        checklist = self._context.study.checklist
        return f"{hid}  {checklist[hid].title if hid in checklist else ''}"


class QueueList(RowsView):
    """A table, since a list view would ask for every row."""

    scrolled = Signal()

    def __init__(self, context: Context, worklist: Worklist) -> None:
        super().__init__(lines=3)
        self._study = context.study
        self.rows = QueueModel(context, worklist, self)
        self.setModel(self.rows)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalScrollBar().valueChanged.connect(lambda: self.scrolled.emit())

    @property
    def place(self) -> int:
        """-1 while none is chosen."""
        return self.currentIndex().row()

    def in_view(self) -> range:
        first, last = self.rowAt(0), self.rowAt(self.viewport().height() - 1)
        end = self.rows.rowCount() if last < 0 else last + 1
        return range(first, end) if first >= 0 else range(0)

    def repaint_texts(self) -> None:
        self.rows.forget_texts()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with self._study.reading():  # one transaction, and not several for each row
            super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrolled.emit()
