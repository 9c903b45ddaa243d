"""What was changed in two places at once, and which version to keep."""

from functools import partial

from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.gui.widgets import STRETCH, button, column, label, row
from hazop_annotator.study.review import rulings
from hazop_annotator.study.team import conflicts

_COLUMNS = {
    "dataset": "Dataset",
    "frame": "Frame",
    "hid": "HID",
    "kind": "What",
    "name": "Of",
    "counts": "Counts now",
    "outvoted": "The other version",
}


class ConflictsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._hidden = 0
        read = partial(conflicts.visible, context.desk)
        self.reloader = Reloader(self, context, lambda: read, self._show, on_error=context.complain)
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
        buttons = row(*self._keeps, STRETCH, self._reveal)
        self.setLayout(column(label(advice, "muted", wrap=True), self.table, buttons, margin=12))

    def _show(self, found: conflicts.Conflicts) -> None:
        self._hidden = found.hidden
        self.table.show_table(found.table, _COLUMNS)
        self.table.selectRow(0)
        for each in self._keeps:
            each.setEnabled(len(found.table) > 0)
        self._reveal.setText(f"Show {found.hidden:,} more, on colleagues' tags…")
        self._reveal.setVisible(found.hidden > 0)

    def _keep(self, version: str) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            conflict, desk = self.table.record(place), self._context.desk
            self._context.act(
                lambda: rulings.settle_conflict(desk, conflict["key"], conflict[version])
            )

    def _ask_to_reveal(self) -> None:
        reveal = partial(conflicts.reveal, self._context.desk)
        text = (
            f"Show colleagues' tags in {counted(self._hidden, 'conflict')}?\n\nWhat you say "
            "on those findings afterwards is marked as prompted. This cannot be undone."
        )
        dialogs.confirm(self, text, "Lift the blind", lambda: self._context.act(reveal))
