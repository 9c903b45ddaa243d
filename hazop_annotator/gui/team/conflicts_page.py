"""What was changed in two places at once, and which version to keep."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.gui.widgets import STRETCH, button, column, label, row
from hazop_annotator.store.log.objects import NO_HID, Kind
from hazop_annotator.study.review import cases, rulings
from hazop_annotator.study.review.cases import Finding

_COLUMNS = {
    "dataset": "Dataset",
    "frame": "Frame",
    "shown_hid": "HID",
    "kind": "What",
    "name": "Of",
    "counts": "Counts now",
    "outvoted": "The other version",
}


class ConflictsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._all: pd.DataFrame | None = None
        self._hidden: list[Finding] = []
        self.table = TableView()
        self._keeps = [
            button("Keep what counts now", partial(self._keep, "counting_state")),
            button("Keep the other version", partial(self._keep, "outvoted_state")),
        ]
        self._reveal = button("", self._ask_to_reveal, "eye-outline")
        advice = (
            "Each of these was changed in two copies of the study before they met. One version "
            "counts, by a fixed rule in which a removal wins. Both are kept until you choose."
        )
        self.setLayout(
            column(
                label(advice, "muted", wrap=True),
                self.table,
                row(*self._keeps, STRETCH, self._reveal),
                margin=12,
            )
        )

    def load(self, conflicts: pd.DataFrame) -> None:
        self._all = conflicts

    def refresh(self) -> None:
        if (table := self._all) is None:
            return
        desk = self._context.desk
        tells = table["kind"].isin([Kind.OPINION, Kind.UNPROMPTED, Kind.RULING])
        others = table.loc[tells & (table["name"] != desk.analyst), list(Finding._fields[:4])]
        findings = {place: Finding(*parts) for place, *parts in others.itertuples()}
        hidden = {at: each for at, each in findings.items() if not cases.is_seen(desk, each)}
        self._hidden = list(hidden.values())
        shown = table.drop(index=list(hidden))
        hids = shown["hid"].astype(str).mask(shown["hid"] == NO_HID, "")
        self.table.show_table(shown.assign(shown_hid=hids), _COLUMNS)
        self.table.selectRow(0)
        for each in self._keeps:
            each.setEnabled(len(shown) > 0)
        self._reveal.setText(f"Show {len(hidden):,} more, on colleagues' tags…")
        self._reveal.setVisible(bool(hidden))

    def _keep(self, version: str) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            conflict, desk = self.table.record(place), self._context.desk
            self._context.act(
                lambda: rulings.settle_conflict(desk, conflict["key"], conflict[version])
            )

    def _ask_to_reveal(self) -> None:
        def reveal() -> None:
            self._context.act(lambda: cases.reveal(self._context.desk, self._hidden))
            self.refresh()

        text = (
            f"Show colleagues' tags in {counted(len(self._hidden), 'conflict')}?\n\nWhat you say "
            "on those findings afterwards is marked as prompted. This cannot be undone."
        )
        dialogs.confirm(self, text, "Lift the blind", reveal)
