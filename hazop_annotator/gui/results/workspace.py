"""The tabs of the results, which keep the page that shows up to date."""

import time
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar

from hazop_annotator.errors import UserError
from hazop_annotator.figures import catalogue
from hazop_annotator.gui import widgets
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.results.answer_cards import Answers
from hazop_annotator.gui.results.figure_cards import FigureCard
from hazop_annotator.gui.results.pages import PAGES, Page
from hazop_annotator.gui.results.section import Card, Section, View

SomeCard = TypeVar("SomeCard", bound=Card)
_AROUND_A_FIGURE = 2 * Page.MARGIN + 18  # a card's edges, and the scroll bar
_WIDEST_FIGURE = 1800
_RESIZE_MS = 120
_REST = 3  # times as long as an update took, which leaves the cores to a running evaluation
_SHORTEST_REST_S, _LONGEST_REST_S = 0.5, 4.0
_SCROLLING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_EVALUATION_TOPICS = frozenset(("scores", "extents"))


class ResultsWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        task = context.study.task
        self._plans = {name: plan for name, plan in PAGES.items() if plan.applies_to(task)}
        self.tabs = QTabBar(expanding=False)
        self.dataset = QComboBox(minimumContentsLength=14)
        self.dataset.setAccessibleName("Dataset")
        self.dataset.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._stack = QStackedWidget()
        self._pages: dict[str, Page] = {}
        self._stale: set[Section] = set()
        self._is_working = False
        self._rested_at = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._outdate_all)
        for title in self._plans:
            self.tabs.addTab(title)
        header = widgets.row(self.tabs, widgets.STRETCH, self.dataset)
        header.setContentsMargins(Page.MARGIN, 4, Page.MARGIN, 0)
        self.setLayout(widgets.column(header, self._stack, spacing=0))
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(self._turn_page)
        self.dataset.activated.connect(self._outdate_all)
        self._turn_page()

    @property
    def page(self) -> Page:
        return self._pages[self._title]

    @property
    def is_up_to_date(self) -> bool:
        is_due = self._is_working or self._timer.isActive()
        return not is_due and self._stale.isdisjoint(self.page.sections)

    def show_page(self, title: str) -> None:
        self.tabs.setCurrentIndex(list(self._plans).index(title))

    def commands(self) -> list[Command]:
        command = partial(Command, menu="Results")
        return [
            *(
                command(
                    f"results.{title.split()[0].lower()}",
                    title,
                    partial(self.show_page, title),
                    keys=(str(number % 10),),
                    group=10,
                )
                for number, title in enumerate(self._plans, 1)
            ),
            command(
                "results.figure",
                "Export this page's figure…",
                lambda: self._exportable(FigureCard)[0].export_figure(),
                icon="image-outline",
                enabled=lambda: bool(self._exportable(FigureCard)),
            ),
            command(
                "results.table",
                "Export this page's table…",
                lambda: self._exportable(Card)[0].export_table(),
                icon="table-arrow-down",
                enabled=lambda: bool(self._exportable(Card)),
            ),
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if "datasets" in topics:
            self._list_datasets()
        rest = self._rested_at - time.monotonic()
        if not topics <= _EVALUATION_TOPICS or (rest <= 0 and not self._is_working):
            self._outdate_all()
        elif not self._timer.isActive():
            self._timer.start(round(1000 * max(rest, _SHORTEST_REST_S)))

    def restyle(self) -> None:
        self._outdate_all()

    def shut_down(self) -> None:
        self._timer.stop()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._work)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The tabs hold the focus, so the keys that scroll come here."""
        if event.key() in _SCROLLING:
            self.page.keyPressEvent(event)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width() and self.page.sections[0].view:
            self._timer.start(_RESIZE_MS)

    @property
    def _title(self) -> str:
        return list(self._plans)[self.tabs.currentIndex()]

    def _all_sections(self) -> list[Section]:
        return [section for page in self._pages.values() for section in page.sections]

    def _exportable(self, kind: type[SomeCard]) -> list[SomeCard]:
        cards = [each for each in self.page.sections if isinstance(each, kind)]
        return [card for card in cards if card.table and card.body.isVisible()]

    def _list_datasets(self) -> None:
        chosen = self.dataset.currentData()
        self.dataset.clear()
        self.dataset.addItem("All datasets")
        for dataset in self.context.study.datasets:
            self.dataset.addItem(dataset.name, dataset.key)
        self.dataset.setCurrentIndex(max(self.dataset.findData(chosen), 0))
        self._offer_datasets()

    def _offer_datasets(self) -> None:
        self.dataset.setVisible(self._plans[self._title].by_dataset and self.dataset.count() > 2)

    def _turn_page(self) -> None:
        if self._title not in self._pages:
            page = self._pages[self._title] = Page(self._plans[self._title].sections(self.context))
            self._stack.addWidget(page)
            self._stale.update(page.sections)
            for section in page.sections:
                section.outdated.connect(partial(self._outdate, section))
                if isinstance(section, Answers):
                    section.page_wanted.connect(self.show_page)
        self._stack.setCurrentWidget(self.page)
        self._offer_datasets()
        self._work()

    def _view(self) -> View:
        is_chosen = self._plans[self._title].by_dataset and self.dataset.currentIndex() > 0
        width = min(max(self.width() - _AROUND_A_FIGURE, catalogue.NARROWEST), _WIDEST_FIGURE)
        return View(self.dataset.currentText() if is_chosen else None, width, self.context.theme)

    def _outdate(self, section: Section) -> None:
        self._stale.add(section)
        self._work()

    def _outdate_all(self) -> None:
        self._timer.stop()
        self._stale.update(self._all_sections())
        self._work()

    def _work(self) -> None:
        """One section at a time, since they share what they derive; the longest waiting first."""
        due = [section for section in self.page.sections if section in self._stale]
        if self._is_working or not due or not self.isVisible():
            return
        section, view = min(due, key=lambda each: each.computed_at), self._view()
        section.computed_at = time.monotonic()
        self._stale.discard(section)
        self._is_working = True

        def compute() -> Any:
            try:
                with self.context.study.store.reading():
                    return section.compute(view)
            except Exception:
                self._is_working = False  # or one failure would stop every page
                raise

        def done(result: Any) -> None:
            section.view = view
            section.present(result)
            if view.width != self._view().width:
                self._stale.add(section)
            self._go_on(section)

        def failed(error: UserError) -> None:
            self.context.say(str(error))
            self._work()

        self.context.in_background(compute, done, on_error=failed)

    def _go_on(self, section: Section) -> None:
        now = time.monotonic()
        rest = min(max(_REST * (now - section.computed_at), _SHORTEST_REST_S), _LONGEST_REST_S)
        self._rested_at = max(self._rested_at, now + rest)
        self._is_working = False
        self._work()
