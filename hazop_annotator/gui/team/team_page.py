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


class FigureCard(QFrame):
    def __init__(
        self, title: str, verb: str, on_click: Callable[[], object], *texts: QWidget, unit: str = ""
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.figure, self._button = label(role="title"), button(verb, on_click)
        self._button.setEnabled(False)  # until there is a figure
        top = row(self.figure, label(unit, "muted"), STRETCH, self._button)
        self.setLayout(column(label(title, "section"), top, *texts, STRETCH, spacing=4, margin=12))

    def show_figure(self, text: str, leads_on: bool) -> None:
        self.figure.setText(text)
        self._button.setEnabled(leads_on)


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
        self.reloader = Reloader(self, context, lambda: read, self._show, on_error=context.complain)

        def command(name: str) -> Callable[[], None]:
            return context.action(f"team.{name}").trigger

        advice = label("Dealt to you, and not yet marked reviewed.", "muted", wrap=True)
        self.assigned = FigureCard("Assigned to you", "Tag them", command("assigned"), advice)
        advice = label("What others have judged. You see none of their tags.", "muted", wrap=True)
        second = command("second-opinions")
        self.second = FigureCard("Second opinions", "Tag them blind", second, advice)
        advice = label(
            "Colleagues' findings, one key each. Faster, but not blind.", "muted", wrap=True
        )
        confirm = partial(self.queue_wanted.emit, TO_CONFIRM)
        self.confirm = FigureCard("For you to confirm", "Go through them", confirm, advice)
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
        layout = column(cards, tools, self.progress, spacing=10, margin=12, growing=self.progress)
        self.setLayout(layout)

    def assign(self) -> None:
        study = self._context.study
        first = next((each.name for each in study.datasets), None)
        if self._context.act(partial(study.dataset, first)):
            AssignDialog(self._context).open()

    def rename(self) -> None:
        RenameDialog(self._context).open()

    def _show(self, read: tuple[pd.DataFrame, list[int]]) -> None:
        table, (assigned, second, confirm) = read
        self.assigned.show_figure(counted(assigned, "frame"), assigned > 0)
        self.second.show_figure(counted(second, "frame"), second > 0)
        self.confirm.show_figure(counted(confirm, "finding"), confirm > 0)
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
