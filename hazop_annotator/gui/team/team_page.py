"""What waits for this analyst, and how far everyone has come."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from hazop_annotator.errors import counted
from hazop_annotator.figures.palette import blend
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.gui.team.team_dialogs import AssignDialog, RenameDialog
from hazop_annotator.gui.widgets import STRETCH, button, column, label, row
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.review.worklist import TO_CONFIRM
from hazop_annotator.study.team import waiting

_COLUMNS = {
    "dataset": "Dataset",
    "analyst": "Analyst",
    "goal": "Reviewed",
    "done": "Done",
    "tagged_frames": "Tagged frames",
    "tags": "Tags",
    "rejections": "Rejections",
    "searched": "Entries found absent",
}


class Waiting(QFrame):
    def __init__(self, title: str, advice: str, verb: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.count, self._button = label(role="title"), button(verb, on_click)
        top = row(self.count, STRETCH, self._button)
        parts = (label(title, "section"), top, label(advice, "muted", wrap=True), STRETCH)
        self.setLayout(column(*parts, spacing=4, margin=12))

    def show_count(self, count: int, noun: str) -> None:
        self.count.setText(counted(count, noun))
        self._button.setEnabled(count > 0)


def _read(study: Study, desk: Desk) -> tuple[pd.DataFrame, list[int]]:
    lists = waiting.still_assigned(desk), waiting.for_second_opinion(desk)
    counts = [sum(map(len, each.values())) for each in lists]
    return study.table("progress"), [*counts, len(TO_CONFIRM.find(desk))]


class TeamPage(QWidget):
    queue_wanted = Signal(object)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        read = partial(_read, context.study, context.desk)
        self.reloader = Reloader(self, context, lambda: read, self._show)

        def command(name: str) -> Callable[[], None]:
            return context.action(f"team.{name}").trigger

        self.assigned = Waiting(
            "Assigned to you",
            "Dealt to you, and not yet marked reviewed.",
            "Tag them",
            command("assigned"),
        )
        self.second = Waiting(
            "Second opinions",
            "What others have judged. You see none of their tags.",
            "Tag them blind",
            command("second-opinions"),
        )
        self.confirm = Waiting(
            "For you to confirm",
            "Colleagues' findings, one key each. Faster, but not blind.",
            "Go through them",
            lambda: self.queue_wanted.emit(TO_CONFIRM),
        )
        self.progress = TableView()
        cards = row(self.assigned, self.second, self.confirm, spacing=10)
        for place in range(cards.count()):
            cards.setStretch(place, 1)
        tools = row(
            label("Progress", "section"),
            STRETCH,
            button("Assign frames…", self.assign, "cards-outline"),
            button("Rename or join…", self.rename, "account-edit-outline"),
            button("Hand out a copy…", command("hand-out"), "share-outline"),
            button("Merge…", command("merge"), "call-merge"),
            button("Team folder…", command("folder"), "folder-sync-outline"),
        )
        layout = column(cards, tools, self.progress, spacing=10, margin=12)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def assign(self) -> None:
        if self._context.act(partial(self._context.study.dataset, self._first_dataset())):
            AssignDialog(self._context).open()

    def rename(self) -> None:
        RenameDialog(self._context).open()

    def _first_dataset(self) -> str | None:
        return next((each.name for each in self._context.study.datasets), None)

    def _show(self, read: tuple[pd.DataFrame, list[int]]) -> None:
        table, (assigned, second, confirm) = read
        self.assigned.show_count(assigned, "frame")
        self.second.show_count(second, "frame")
        self.confirm.show_count(confirm, "finding")
        goals = [
            f"{each.assigned_reviewed:,} of {each.assigned:,} assigned; {each.reviewed:,} in all"
            if each.assigned
            else f"{each.reviewed:,} of {counted(each.frames, 'frame')}"
            for each in table.itertuples()
        ]
        theme = self._context.theme
        self.progress.show_table(
            table.assign(goal=pd.Series(goals, dtype=object)),
            _COLUMNS,
            formats={"done": ".0%", "tags": ",", "tagged_frames": ",", "rejections": ","},
            tint=lambda name, done: (
                blend(theme.good, theme.surface, 0.35 * done)
                if name == "done" and done > 0
                else None
            ),
        )
