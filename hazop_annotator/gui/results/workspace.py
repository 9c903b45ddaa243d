"""The results by question. Each has one or more pages, and the one that shows is kept current."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar

from hazop_annotator.figures import catalogue
from hazop_annotator.gui import widgets
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.results.comparison import DifferencesCard
from hazop_annotator.gui.results.figure_cards import FigureCard
from hazop_annotator.gui.results.pages import PAGES, Page
from hazop_annotator.gui.results.section import Card, View
from hazop_annotator.study import Topic
from hazop_annotator.study.results import summaries

_AROUND_A_FIGURE = 2 * Page.MARGIN + 18  # a card's edges, and the scroll bar
_WIDEST_FIGURE = 1800
_RESIZE_MS = 120
_SCROLLING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_EVALUATION_TOPICS = frozenset((Topic.SCORES, Topic.EXTENTS))


class ResultsWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        task = context.study.task
        self._plans = {name: plan for name, plan in PAGES.items() if plan.applies_to(task)}
        self.questions: dict[str, list[str]] = {}  # with the titles of their pages
        for title, plan in self._plans.items():
            self.questions.setdefault(plan.question or title, []).append(title)
        self._title = next(iter(self._plans))
        self.tabs = QTabBar(expanding=False)
        self.page_tabs = QTabBar(expanding=False)
        self.page_tabs.setObjectName("pages")
        self.dataset = QComboBox(minimumContentsLength=14)
        self.dataset.setAccessibleName("Dataset")
        self.dataset.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._stack = QStackedWidget()
        self._pages: dict[str, Page] = {}
        for question in self.questions:
            self.tabs.addTab(question)
        header = widgets.row(self.tabs, self.page_tabs, widgets.STRETCH, self.dataset, spacing=28)
        header.setContentsMargins(Page.MARGIN, 4, Page.MARGIN, 0)
        self.setLayout(widgets.column(header, self._stack, spacing=0))
        self.setFocusProxy(self.tabs)
        self.tabs.currentChanged.connect(lambda: self.show_page(self._titles[0]))
        self.page_tabs.currentChanged.connect(lambda place: self.show_page(self._titles[place]))
        self.dataset.activated.connect(self._reload)
        self.show_page(self._title)
        read_scores = partial(summaries.read_scores, context.study)
        context.in_background(read_scores, on_error=lambda error: None)  # a page says why

    @property
    def page(self) -> Page:
        return self._pages[self._title]

    @property
    def is_up_to_date(self) -> bool:
        return self.page.is_up_to_date

    def show_page(self, title: str) -> None:
        self._title, plan = title, self._plans[title]
        with QSignalBlocker(self.tabs), QSignalBlocker(self.page_tabs):
            self.tabs.setCurrentIndex(list(self.questions).index(plan.question or title))
            while self.page_tabs.count():
                self.page_tabs.removeTab(0)
            for each in self._titles:
                self.page_tabs.addTab(each)
            self.page_tabs.setCurrentIndex(self._titles.index(title))
        self.page_tabs.setVisible(len(self._titles) > 1)
        if title not in self._pages:
            self._pages[title] = Page(self.context, plan.sections(self.context), self._view)
            self._stack.addWidget(self.page)
        self._stack.setCurrentWidget(self.page)
        self._offer_datasets()

    def commands(self) -> list[Command]:
        command = partial(Command, menu="Results")
        return [
            *(
                command(
                    f"results.{question.split()[0].lower()}",
                    question,
                    partial(self._turn_to, question),
                    keys=(str(number),),
                    group=10,
                )
                for number, question in enumerate(self.questions, 1)
            ),
            *(
                Command(
                    f"results.{title.split()[0].lower()}",
                    f"{plan.question}: {title[0].lower()}{title[1:]}",
                    partial(self.show_page, title),
                )
                for title, plan in self._plans.items()
                if plan.question
            ),
            command(
                "results.figure",
                "Export this page's figure…",
                lambda: self._figures()[0].export_figure(),
                icon="image-outline",
                enabled=lambda: bool(self._figures()),
            ),
            command(
                "results.table",
                "Export this page's table…",
                lambda: self._exportable()[0].export_table(),
                icon="table-arrow-down",
                enabled=lambda: bool(self._exportable()),
            ),
        ]

    def refresh(self, topics: frozenset[str]) -> None:
        if Topic.DATASETS in topics:
            self._list_datasets()
        for reloader in self._reloaders():
            if topics <= _EVALUATION_TOPICS:
                reloader.reload_when_rested()
            else:
                reloader.reload()

    def restyle(self) -> None:
        self._reload()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The tabs hold the focus, so the keys that scroll come here."""
        if event.key() in _SCROLLING:
            self.page.keyPressEvent(event)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width() and event.oldSize().isValid():
            for reloader in self._reloaders():
                reloader.reload_after(_RESIZE_MS)

    @property
    def _titles(self) -> list[str]:
        """The pages of the chosen question."""
        return list(self.questions.values())[self.tabs.currentIndex()]

    def _reloaders(self) -> list[Reloader]:
        return [reloader for page in self._pages.values() for reloader in page.reloaders]

    def _reload(self) -> None:
        for reloader in self._reloaders():
            reloader.reload()

    def _exportable(self) -> list[Card]:
        cards = [each for each in self.page.sections if isinstance(each, Card)]
        return [card for card in cards if card.table and card.body.isVisible()]

    def _figures(self) -> list[FigureCard | DifferencesCard]:
        kinds = (FigureCard, DifferencesCard)
        return [card for card in self._exportable() if isinstance(card, kinds)]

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

    def _turn_to(self, question: str) -> None:
        """To its first page, or from one of its pages to the next."""
        titles = self.questions[question]
        place = titles.index(self._title) + 1 if self._title in titles else 0
        self.show_page(titles[place % len(titles)])

    def _view(self) -> View:
        is_chosen = self._plans[self._title].by_dataset and self.dataset.currentIndex() > 0
        width = min(max(self.width() - _AROUND_A_FIGURE, catalogue.NARROWEST), _WIDEST_FIGURE)
        return View(self.dataset.currentText() if is_chosen else None, width, self.context.theme)
