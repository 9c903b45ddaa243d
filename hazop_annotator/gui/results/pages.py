"""The results pages, and the sections on each."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from hazop_annotator.figures.charts.breakdowns import METRIC_TITLES
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.results import comparison
from hazop_annotator.gui.results.answer_cards import Answers
from hazop_annotator.gui.results.figure_cards import FigureCard, FilteredFigureCard
from hazop_annotator.gui.results.frame_lists import CompactCard, UnexplainedCard
from hazop_annotator.gui.results.load_card import LoadCard
from hazop_annotator.gui.results.section import Section, View
from hazop_annotator.gui.results.table_cards import JoinedCard, MissingCard, TableCard
from hazop_annotator.study import Study
from hazop_annotator.study.results import summaries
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
_UNITS = {
    "dataset": "Dataset",
    "frames": "Frames",
    "sequences": "Sequences",
    "units": "Units",
    "largest": "Frames in the largest",
    "note": "How they came about",
}
_MEANS = {
    "dataset": "Dataset",
    "algorithm": "Algorithm",
    "hazard_frames": "Hazard frames",
    "mean_hazard": "Their mean (%)",
    "other_frames": "Other frames",
    "mean_other": "Their mean (%)",
    "auc": "Chance of harder (AUC)",
    "verdict": "Verdict",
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
_BREAKING = {
    "dataset": "Dataset",
    "hid": "HID",
    "title": "Entry",
    "algorithm": "Algorithm",
    "frames": "Frames",
    "clean_bad4": "Difficulty, clean (%)",
    "strongest_bad4": "At its strongest (%)",
    "note": "Breaking point",
}
_METRICS = {
    "dataset": "Dataset",
    "algorithm": "Algorithm",
    "metric": "Metric",
    "value": "Value",
    "note": "Note",
}


def _metrics(study: Study) -> pd.DataFrame:
    return study.table("metrics").replace({"metric": METRIC_TITLES})


class Plan(NamedTuple):
    sections: Callable[[Context], Iterable[Section]]
    by_dataset: bool = True  # else it is about the whole study
    applies_to: Callable[[Task], bool] = lambda task: True
    question: str = ""  # the tab that it shares with other pages; none: it has its own


def _overview(context: Context) -> Iterator[Section]:
    yield Answers(context)
    yield LoadCard(context)
    yield FigureCard(context, "coverage")


def _matrix(context: Context) -> Iterator[Section]:
    yield FilteredFigureCard(context, "coverage")
    yield TableCard(context, "What each dataset adds", "contributions", _CONTRIBUTIONS)


def _trend(context: Context) -> Iterator[Section]:
    yield FigureCard(context, "trend")
    yield LoadCard(context)
    yield TableCard(context, "Units of evidence", "units", _UNITS, summary=summaries.units)
    yield JoinedCard(context)


def _bins(context: Context) -> Iterator[Section]:
    yield FigureCard(context, "bins")
    yield FigureCard(context, "correlation")
    yield TableCard(context, "Mean difficulty", "correlation", _MEANS, summary=summaries.means)


def _subsets(context: Context) -> Iterator[Section]:
    yield FigureCard(context, "subsets")
    yield TableCard(context, "Ranking of the algorithms", "ranking", _RANKING)


def _whole_datasets(context: Context) -> Iterator[Section]:
    formats = {"value": ".4f"}
    yield TableCard(
        context, "Whole-dataset figures", "metrics", _METRICS, formats, summary=_metrics
    )
    for name in context.study.task.breakdowns:
        yield FigureCard(context, name)


def _breaking(context: Context) -> Iterator[Section]:
    yield FilteredFigureCard(context, "breaking")
    yield TableCard(context, "By algorithm", "breaking", _BREAKING)


PAGES = {
    "Overview": Plan(_overview, by_dataset=False),
    "Matrix": Plan(_matrix, question="Coverage"),
    "Missing": Plan(lambda context: [MissingCard(context)], by_dataset=False, question="Coverage"),
    "Compact set": Plan(lambda context: [CompactCard(context)], question="Coverage"),
    "Trend": Plan(_trend, question="Difficulty"),
    "Bins and AUC": Plan(_bins, question="Difficulty"),
    "Subsets": Plan(_subsets, question="Difficulty"),
    "Unexplained": Plan(lambda context: [UnexplainedCard(context)], question="Difficulty"),
    "Metrics": Plan(
        _whole_datasets, applies_to=lambda task: bool(task.breakdowns), question="Difficulty"
    ),
    "Ranking": Plan(lambda context: [FilteredFigureCard(context, "hazards")], question="Hazards"),
    "Impact": Plan(lambda context: [FilteredFigureCard(context, "impact")], question="Hazards"),
    "Breaking points": Plan(
        _breaking, applies_to=lambda task: isinstance(task, HasInjection), question="Hazards"
    ),
    "Compare": Plan(comparison.sections),
}


class Page(QScrollArea):
    """Its sections load one at a time, since they share what they derive."""

    MARGIN = 12

    def __init__(
        self, context: Context, sections: Iterable[Section], view: Callable[[], View]
    ) -> None:
        """Between two sections the window gets its turn."""
        super().__init__(widgetResizable=True)
        self._context, self._view = context, view
        self.sections: list[Section] = []
        self.reloaders: list[Reloader] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._column = widgets.column(widgets.STRETCH, spacing=12, margin=self.MARGIN)
        content = QWidget()
        content.setLayout(self._column)
        self.setWidget(content)
        self._coming = iter(sections)
        self._builder = widgets.timer(self, 1, self._add_section, repeats=True)
        self._builder.start()
        context.background.set_awaited(self, True)

    @property
    def is_up_to_date(self) -> bool:
        is_loaded = bool(self.reloaders) and all(each.is_up_to_date for each in self.reloaders)
        return is_loaded and all(section.is_complete for section in self.sections)

    def _add_section(self) -> None:
        if (section := next(self._coming, None)) is not None:
            self._column.insertWidget(len(self.sections), section)
            self.sections.append(section)
            return
        self._builder.stop()
        if self.sections[-1].fills_page:
            self._column.takeAt(len(self.sections))  # the stretch
        queue: list[Reloader] = []
        # When the page shows, Qt tells the newest reloader first. That should be the top one.
        self.reloaders = [self._reloader(section, queue) for section in reversed(self.sections)]
        self.reloaders.reverse()
        for reloader in self.reloaders:
            reloader.reload()
        self._context.background.set_awaited(self, False)
        self._context.update_commands()

    def _advise_once(self) -> None:
        """What stands in the way of one section mostly stands in the way of those below."""
        for place, section in enumerate(each for each in self.sections if each.advice):
            section.setVisible(place == 0)

    def _reloader(self, section: Section, queue: list[Reloader]) -> Reloader:
        context = self._context

        def job() -> Callable[[], Any]:
            view = self._view()
            return partial(load, view, section.job(view))

        def load(view: View, function: Callable[[], Any]) -> tuple[View, Any]:
            with context.study.reading():
                return view, function()

        def show(loaded: tuple[View, Any]) -> None:
            section.view, result = loaded
            section.present(result)
            self._advise_once()

        reloader = Reloader(
            self, context, job, show, on_error=lambda error: context.say(str(error)), queue=queue
        )
        section.outdated.connect(reloader.reload)
        return reloader
