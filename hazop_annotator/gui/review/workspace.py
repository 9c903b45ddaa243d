"""The Review workspace: findings to settle, agreement, the team's progress, and conflicts."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from hazop_annotator.analysis.team.conflicts import conflicts
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.review.findings_page import TO_CONFIRM, FindingsPage
from hazop_annotator.gui.team.agreement_page import AgreementPage
from hazop_annotator.gui.team.conflicts_page import ConflictsPage
from hazop_annotator.gui.team.team_page import TeamPage
from hazop_annotator.gui.widgets import column

_TOPICS = frozenset(("work", "alias", "setting", "datasets", "frames", "extents", "checklist"))


class ReviewWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.findings, self.agreement = FindingsPage(context), AgreementPage(context)
        self.team, self.conflicts = TeamPage(context), ConflictsPage(context)
        self._pages: dict[Any, str] = {
            self.findings: "Findings",
            self.agreement: "Agreement",
            self.team: "Team",
            self.conflicts: "Conflicts",
        }
        self._outdated: set[Any] = set()
        self.tabs = QTabWidget()
        for page, title in self._pages.items():
            self.tabs.addTab(page, title)
        self.tabs.setTabVisible(self.tabs.indexOf(self.conflicts), False)
        self.setLayout(column(self.tabs))
        self.setFocusProxy(self.findings)
        self.tabs.currentChanged.connect(self._turn_page)
        self.agreement.findings_wanted.connect(self._show_chosen)
        self.team.confirming_wanted.connect(self._show_confirming)

    def commands(self) -> list[Command]:
        return [
            *self.findings.decisions.commands(),
            *(
                Command(f"review.{name}", title, run, menu="Team", group=30)
                for name, title, run in (
                    ("confirming", "Confirm or reject colleagues' findings", self._show_confirming),
                    ("assign", "Assign frames…", self.team.assign),
                    ("rename", "Rename or join analysts…", self.team.rename),
                )
            ),
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint(_TOPICS):
            if "datasets" in topics:
                self.findings.picture.loader.forget()
            self._outdated = set(self._pages)
            self._refresh_page()
            store = self.context.study.store
            self.context.in_background(lambda: conflicts(store), self._show_conflicts, key=self)

    def restyle(self) -> None:
        self.findings.picture.restyle()
        self.refresh(_TOPICS)

    def shut_down(self) -> None:
        self.findings.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        self.tabs.currentWidget().setFocus()

    def _turn_page(self) -> None:
        self._refresh_page()
        self.tabs.currentWidget().setFocus()
        self.context.update_commands()

    def _refresh_page(self) -> None:
        page: Any = self.tabs.currentWidget()
        if page in self._outdated:
            self._outdated.remove(page)
            page.refresh()

    def _show_conflicts(self, table: pd.DataFrame) -> None:
        place = self.tabs.indexOf(self.conflicts)
        self.tabs.setTabText(place, f"Conflicts ({len(table):,})")
        self.tabs.setTabVisible(place, len(table) > 0)
        self.conflicts.load(table)
        self._outdated.add(self.conflicts)
        self._refresh_page()

    def _show_chosen(self, description: str, find: Callable[[], pd.DataFrame]) -> None:
        self.findings.show_chosen(description, find)
        self.tabs.setCurrentWidget(self.findings)

    def _show_confirming(self) -> None:
        self.findings.show_queue(TO_CONFIRM)
        self.tabs.setCurrentWidget(self.findings)
