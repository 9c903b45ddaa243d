"""The editor's table of rows, and its funnel."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QProgressBar, QTableView

from hazop_annotator.checklist.draft import (
    DUPLICATE,
    NOT_RELEVANT,
    RELEVANT,
    UNDECIDED,
    Draft,
    DraftRow,
    Funnel,
)
from hazop_annotator.checklist.glossary import GUIDE_WORD
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui.table_view import Index, RowsView
from hazop_annotator.gui.widgets import STRETCH, column, label, row, tooltip

FILTERS: dict[str, Callable[[DraftRow], bool]] = {
    "All rows": lambda each: True,
    "Undecided": lambda each: each.decision == UNDECIDED,
    "Relevant": lambda each: each.decision == RELEVANT,
    "Without a criterion": lambda each: each.decision == RELEVANT and not each.entry.criterion,
    "Duplicates": lambda each: each.decision == DUPLICATE,
    "Not relevant": lambda each: each.decision == NOT_RELEVANT,
}
_WIDTHS = {"HID": 5, "Decision": 14, "Location": 12, "Parameter": 11, "Guide word": 14, "Entry": 20}
_DECISION, _GUIDE_WORD = 1, 4
_Role = Qt.ItemDataRole
_STAGES = ("rows", "decided", "relevant", "without duplicates", "with a criterion")


def decision_text(shown: DraftRow) -> str:
    if shown.decision == DUPLICATE:
        return f"Duplicate of {shown.duplicate_of}"
    if shown.decision == RELEVANT and not shown.entry.criterion:
        return "Needs a criterion"
    return shown.decision.replace("-", " ").capitalize()


def summary(shown: DraftRow) -> str:
    """Many generic rows share their meaning, and so their first title."""
    said = shown.entry.criterion or " → ".join(filter(None, (shown.consequence, shown.risk)))
    return " ".join(f"{shown.entry.title}{said and ': '}{said}".split())


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView, theme: Callable[[], Theme]) -> None:
        super().__init__(parent)
        self.draft = Draft("", "", {})
        self.hids: list[int] = []
        self._theme = theme

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.hids)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_WIDTHS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == _Role.ToolTipRole and section == _GUIDE_WORD:
            return tooltip(GUIDE_WORD)
        return list(_WIDTHS)[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == _Role.ForegroundRole:
            return self._ink(self.draft.rows[self.hids[index.row()]], index.column())
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        shown = self.draft.rows[self.hids[index.row()]]
        entry, decision = shown.entry, "" if shown.decision == UNDECIDED else decision_text(shown)
        kind = (entry.location, entry.parameter, entry.guide_word.partition(" (")[0])
        text = (str(entry.hid), decision, *kind, summary(shown))[index.column()]
        return text if role == _Role.DisplayRole else tooltip(text)

    def _ink(self, shown: DraftRow, place: int) -> QColor | None:
        theme = self._theme()
        if shown.decision == RELEVANT and place == _DECISION:
            return QColor(theme.good if shown.entry.criterion else theme.warning)
        return QColor(theme.muted) if shown.decision in (DUPLICATE, NOT_RELEVANT) else None


class RowTable(RowsView):
    """A row stays in view after a decision, even if the filter would now hide it."""

    moved = Signal()

    def __init__(self, theme: Callable[[], Theme]) -> None:
        super().__init__()
        self._model = _Model(self, theme)
        self.setModel(self._model)
        self.setAccessibleName("Rows")
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for place, digits in enumerate(_WIDTHS.values()):
            self.setColumnWidth(place, self.fontMetrics().horizontalAdvance("0" * digits) + 16)
        self.selectionModel().currentRowChanged.connect(self.moved)

    @property
    def hids(self) -> list[int]:
        return self._model.hids

    @property
    def hid(self) -> int | None:
        index = self.currentIndex()
        return self.hids[index.row()] if index.isValid() else None

    @property
    def chosen(self) -> list[int]:
        ranges = self.selectionModel().selection().toList()
        places = {place for each in ranges for place in range(each.top(), each.bottom() + 1)}
        hids = [self.hids[place] for place in sorted(places)]
        return hids or ([] if self.hid is None else [self.hid])

    def show_rows(self, draft: Draft, hids: Sequence[int], at: int | None) -> None:
        self._model.beginResetModel()
        self._model.draft, self._model.hids = draft, list(hids)
        self._model.endResetModel()
        if hids:
            self.go_to(at if at is not None and at in hids else hids[0])
        else:
            self.moved.emit()

    def go_to(self, hid: int) -> None:
        place, last = self.hids.index(hid), len(self.hids) - 1
        self.scrollTo(self._model.index(min(place + 3, last), 0))  # its neighbours stay in sight
        self.scrollTo(self._model.index(max(place - 2, 0), 0))
        self.go_to_row(place)
        self.scrollTo(self.currentIndex())

    def step_past(self, hid: int) -> None:
        self.go_to(self.hids[min(self.hids.index(hid) + 1, len(self.hids) - 1)])

    def keyboardSearch(self, search: str) -> None:
        """Letters are decisions here, and a stray one must not jump to another row."""


class FunnelBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.counts = [label("", "title") for _ in _STAGES]
        self._bars = [QProgressBar(textVisible=False) for _ in _STAGES]
        stages = row(spacing=24, margin=12)
        for count, name, bar in zip(self.counts, _STAGES, self._bars, strict=True):
            caption = label(name, "muted")
            caption.setAlignment(Qt.AlignmentFlag.AlignBottom)
            caption.setContentsMargins(0, 0, 0, 3)
            stages.addLayout(column(row(count, caption, STRETCH), bar, spacing=4), 1)
        self.setLayout(stages)

    def show_funnel(self, funnel: Funnel) -> None:
        for number, count, bar in zip(funnel, self.counts, self._bars, strict=True):
            count.setText(f"{number:,}")
            bar.setMaximum(max(funnel.rows, 1))
            bar.setValue(number)
