"""Choosing the entry that a finding really shows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.checklist.search import search
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import (
    column,
    label,
)
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.study.review.cases import Finding


class RelabelDialog(Dialog):
    def __init__(
        self, parent: QWidget, checklist: Checklist, finding: Finding, then: Callable[[int], object]
    ) -> None:
        super().__init__(parent, "Relabel")
        self.resize(540, 460)
        self._checklist, self._finding = checklist, finding
        self._entries: list[Entry] = []
        self.query = QLineEdit(placeholderText="Search by HID or words")
        self._list = QListWidget()
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._criterion = label(role="muted", wrap=True)
        self._criterion.setMinimumHeight(3 * self.fontMetrics().height())
        heading = label(f"Which entry does this show, in place of {finding.hid}?", "heading")
        self.body.addLayout(column(heading, self.query, self._list, self._criterion))
        self._accept = self.add_buttons("Relabel")
        for key, by in ((Qt.Key.Key_Up, -1), (Qt.Key.Key_Down, 1)):
            QShortcut(key, self).activated.connect(partial(self._move, by))
        self.query.textChanged.connect(self._fill)
        self._list.currentRowChanged.connect(self._describe)
        self._list.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: then(self._entries[self._list.currentRow()].hid))
        self._fill("")

    def _fill(self, text: str) -> None:
        checklist, finding = self._checklist, self._finding
        likely = [] if finding.other_hid == NO_HID else [finding.other_hid]
        likely += checklist[finding.hid].see_also if finding.hid in checklist else ()
        first = [checklist[hid] for hid in likely if hid in checklist]
        found = search(checklist, text) if text.strip() else dict.fromkeys([*first, *checklist])
        self._list.clear()
        self._entries = [entry for entry in found if entry.hid != finding.hid]
        self._list.addItems([f"{entry.hid}  {entry.title}" for entry in self._entries])
        self._list.setCurrentRow(0)
        self._accept.setEnabled(bool(self._entries))

    def _move(self, by: int) -> None:
        self._list.setCurrentRow(max(0, min(self._list.currentRow() + by, self._list.count() - 1)))

    def _describe(self, place: int) -> None:
        self._criterion.setText(self._entries[place].criterion if place >= 0 else "")
