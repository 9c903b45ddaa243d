"""The results pages, and the sections on each."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.results import breaking_cards
from hazop_annotator.gui.results.answer_cards import Answers, SentencesCard
from hazop_annotator.gui.results.figure_cards import FigureCard, FilteredFigureCard
from hazop_annotator.gui.results.frame_lists import CompactCard, UnexplainedCard
from hazop_annotator.gui.results.section import Section
from hazop_annotator.gui.results.table_cards import MissingCard, TableCard
from hazop_annotator.tasks import HasInjection, Task

_CONTRIBUTIONS = {
    "dataset": "Dataset",
    "covered": "Covered",
    "unusable": "Seen, not counted",
    "analysts": "Analysts",
    "only_here": "Only here",
    "only_here_hids": "Their HIDs",
    "note": "Note",
}
_RANKING = {
    "dataset": "Dataset",
    "algorithm": "Algorithm",
    "mean_all": "Difficulty, all frames",
    "rank_all": "Rank",
    "mean_hazard": "Difficulty, hazard frames",
    "rank_hazard": "Rank",
    "note": "Note",
}
_METRICS = {
    "dataset": "Dataset",
    "algorithm": "Algorithm",
    "metric": "Metric",
    "value": "Value",
    "note": "Note",
}


class Plan(NamedTuple):
    sections: Callable[[Context], list[Section]]
    by_dataset: bool = True  # else it is about the whole study
    applies_to: Callable[[Task], bool] = lambda task: True


PAGES = {
    "Overview": Plan(
        lambda context: [
            Answers(context),
            FigureCard(context, "coverage"),
            FigureCard(context, "bins"),
        ],
        by_dataset=False,
    ),
    "Coverage": Plan(
        lambda context: [
            FilteredFigureCard(context, "coverage"),
            TableCard(context, "What each dataset adds", "contributions", _CONTRIBUTIONS),
        ]
    ),
    "Missing": Plan(lambda context: [MissingCard(context)], by_dataset=False),
    "Difficulty": Plan(lambda context: [FigureCard(context, "bins")]),
    "Correlation": Plan(
        lambda context: [FigureCard(context, "correlation"), SentencesCard(context)]
    ),
    "Impact": Plan(lambda context: [FilteredFigureCard(context, "impact")]),
    "Subsets": Plan(
        lambda context: [
            FigureCard(context, "subsets"),
            TableCard(context, "Ranking of the algorithms", "ranking", _RANKING),
        ]
    ),
    "Unexplained": Plan(lambda context: [UnexplainedCard(context)]),
    "Compact set": Plan(lambda context: [CompactCard(context)]),
    "Breaking points": Plan(
        breaking_cards.sections, applies_to=lambda task: isinstance(task, HasInjection)
    ),
    "Metrics": Plan(
        lambda context: [
            TableCard(context, "Whole-dataset figures", "metrics", _METRICS, {"value": ".4f"}),
            *(FigureCard(context, name) for name in context.study.task.breakdowns),
        ],
        applies_to=lambda task: bool(task.breakdowns),
    ),
}


class Page(QScrollArea):
    MARGIN = 12

    def __init__(self, sections: list[Section]) -> None:
        super().__init__(widgetResizable=True)
        self.sections = sections
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        stretch = [] if sections[-1].fills_page else [widgets.STRETCH]
        content = QWidget()
        content.setLayout(widgets.column(*sections, *stretch, spacing=12, margin=self.MARGIN))
        self.setWidget(content)
