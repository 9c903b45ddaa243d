"""The Review workspace: findings to settle, agreement, the team's progress, and conflicts."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.review.findings_page import FindingsPage
from hazop_annotator.gui.team.agreement_page import AgreementPage
from hazop_annotator.gui.team.conflicts_page import ConflictsPage
from hazop_annotator.gui.team.team_page import TeamPage
from hazop_annotator.gui.widgets import column
from hazop_annotator.study import Topic
from hazop_annotator.study.review.worklist import TO_CONFIRM, Queue

_TOPICS = frozenset(
    (
        Topic.WORK,
        Topic.ALIAS,
        Topic.SETTING,
        Topic.DATASETS,
        Topic.FRAMES,
        Topic.EXTENTS,
        Topic.CHECKLIST,
    )
)


class ReviewWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        context = self.context
        self.findings = FindingsPage(context)
        yield
        self.agreement = AgreementPage(context)
        self.team, self.conflicts = TeamPage(context), ConflictsPage(context)
        yield
        self.tabs = QTabWidget()
        self.tabs.addTab(self.findings, "Findings")
        self.tabs.addTab(self.agreement, "Agreement")
        self.tabs.addTab(self.team, "Team")
        self.tabs.addTab(self.conflicts, "Conflicts")
        self.tabs.setTabVisible(self.tabs.indexOf(self.conflicts), False)
        yield
        self.setLayout(column(self.tabs))
        self.setFocusProxy(self.findings)
        self.tabs.currentChanged.connect(self._turn_page)
        self.agreement.queue_wanted.connect(self._show_queue)
        self.team.queue_wanted.connect(self._show_queue)
        read = partial(context.study.table, "conflicts")
        self._conflict_counter = Reloader(
            self, context, lambda: read, self._count_conflicts, on_error=context.complain
        )

    def commands(self) -> list[Command]:
        confirm = partial(self._show_queue, TO_CONFIRM)
        return [
            *self.findings.commands(),
            *(
                Command(f"review.{name}", title, run, menu="Team", group=30)
                for name, title, run in (
                    ("confirming", "Confirm or reject colleagues' findings", confirm),
                    ("assign", "Assign frames…", self.team.assign),
                    ("rename", "Rename or join analysts…", self.team.rename),
                )
            ),
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.DATASETS, Topic.FRAMES)):
            self.findings.forget_pictures()
        if Topic.SCORES in topics:
            self.findings.picture.list_algorithms()
        if not topics.isdisjoint(_TOPICS):
            self.findings.refresh()
            for reloader in (self.agreement.reloader, self.team.reloader, self._conflict_counter):
                reloader.reload()
        if not topics.isdisjoint((*_TOPICS, Topic.EXPOSURE)):
            self.conflicts.reloader.reload()

    def restyle(self) -> None:
        self.refresh(_TOPICS)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # as it is when the window is restored
            self.findings.seek_work()
        self.tabs.currentWidget().setFocus()

    def _turn_page(self) -> None:
        self.tabs.currentWidget().setFocus()
        self.context.update_commands()

    def _count_conflicts(self, table: pd.DataFrame) -> None:
        place = self.tabs.indexOf(self.conflicts)
        self.tabs.setTabText(place, f"Conflicts ({len(table):,})")
        self.tabs.setTabVisible(place, len(table) > 0)

    def _show_queue(self, queue: Queue) -> None:
        self.findings.show_queue(queue)
        self.tabs.setCurrentWidget(self.findings)
