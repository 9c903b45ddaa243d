"""The Evaluate workspace: what to run on the left, and what has come of it on the right."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import pandas as pd
from PySide6.QtWidgets import QComboBox, QProgressBar, QTabWidget, QWidget

from hazop_annotator.analysis.evaluation.scores import difficulty_name
from hazop_annotator.errors import UserError, counted
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.evaluation.bins_panel import BinsPanel
from hazop_annotator.gui.evaluation.extension import Evaluator
from hazop_annotator.gui.evaluation.frames_panel import FramesPanel
from hazop_annotator.gui.evaluation.setup_panel import SetupPanel
from hazop_annotator.gui.layouts import Scroller, panel, stack
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.gui.widgets import (
    STRETCH,
    EmptyState,
    button,
    card,
    column,
    label,
    row,
    set_text,
)
from hazop_annotator.study import SCORE_TOPICS, Topic
from hazop_annotator.study.evaluation import progress
from hazop_annotator.study.evaluation.progress import Overview
from hazop_annotator.study.evaluation.runs import Evaluation
from hazop_annotator.tasks import HasMatchers, ScoresPixels

_PANEL_WIDTH = 372
_TALLEST_BINS = 290
_ESTIMATE_AFTER_MS = 150
_FAILURE_TITLES = {
    "dataset": "Dataset",
    "frame": "Frame",
    "algorithm": "Algorithm",
    "message": "Cause",
}


class _Summary(NamedTuple):
    names: list[str]  # of all algorithms
    overviews: list[Overview]
    failures: pd.DataFrame
    caption: str


class EvaluateWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.evaluator = context.extension(Evaluator)
        self._names: list[str] | None = None
        self._was_running = self.evaluator.is_running
        self._reloader = Reloader(self, context, self._job, self._show_summary, rest_ms=300)
        self._estimate = Reloader(
            self, context, self._preparing, self._show_estimate, on_error=self._refuse
        )

    def build(self) -> Iterator[None]:
        context = self.context
        self.setup = SetupPanel(context)
        self.setup.changed.connect(self._take_request)
        left = card(self.setup, self._controls())
        left.setFixedWidth(_PANEL_WIDTH)
        yield
        self._empty = EmptyState(
            "play-circle-outline",
            "No scores yet",
            "Choose datasets and algorithms, and press Evaluate. It runs in the background, so "
            "you can go on tagging. Or add the results of your own algorithm."
            if isinstance(context.study.task, HasMatchers)
            else f"Add your algorithm's results. {context.study.task.wording.results}",
        )
        self._right = stack(self._empty, self._scores_page())
        yield
        self.setLayout(row(left, self._right, spacing=12, margin=12))
        self.evaluator.ticked.connect(self._show_progress)
        self._show_progress()

    def refresh(self, topics: frozenset[str]) -> None:
        if Topic.DATASETS in topics:
            self._list_datasets()
        if not topics.isdisjoint((Topic.DATASETS, Topic.FRAMES, Topic.SETTING)):
            self.setup.reload()
        if not topics.isdisjoint((*SCORE_TOPICS, Topic.EXPOSURE)):
            self._reload(at_once=topics != {Topic.SCORES} or not self.evaluator.is_running)
        if not topics.isdisjoint((*SCORE_TOPICS, Topic.WORK)):
            self._estimate.reload_after(_ESTIMATE_AFTER_MS)

    def restyle(self) -> None:
        self.setup.reload()

    def shut_down(self) -> None:
        self.evaluator.ticked.disconnect(self._show_progress)

    def _controls(self) -> QWidget:
        act = self.context.action
        self.state = label(wrap=True)
        self.state.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.progress = QProgressBar(textVisible=False)
        self.start = button("Evaluate", self._start, primary=True)
        self.pause = button("Pause", act("evaluation.pause").trigger)
        self.cancel = button("Cancel", act("evaluation.cancel").trigger)
        self.retry = button("Retry what failed", self.evaluator.retry)
        buttons = row(self.start, self.pause, self.cancel, self.retry)
        return panel(column(self.state, self.progress, buttons, spacing=6))

    def _scores_page(self) -> QWidget:
        self.dataset = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.dataset.activated.connect(lambda: self._reload(at_once=True))
        self.caption = label(role="muted", wrap=True)
        self.bins = BinsPanel()
        self._bins_area = Scroller(self.bins)
        self.bins.setAutoFillBackground(False)
        self._bins_area.viewport().setAutoFillBackground(False)
        self.frames, self.failures = FramesPanel(self.context), TableView()
        self.failures.opened.connect(self._open_failure)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.frames, "Frames")
        self.tabs.addTab(self.failures, "Failures")
        heading = row(label("Difficulty on", "heading"), self.dataset, STRETCH)
        bins = card(heading, self._bins_area, self.caption)
        return panel(column(bins, self.tabs, spacing=6, growing=self.tabs))

    def _list_datasets(self) -> None:
        chosen = self.dataset.currentText() or self.context.current.dataset
        self.dataset.clear()
        self.dataset.addItems([each.name for each in self.context.study.all_datasets])
        self.dataset.setCurrentText(chosen)

    def _reload(self, *, at_once: bool) -> None:
        if at_once:
            self._reloader.reload()
        else:
            self._reloader.reload_when_rested()
        self.frames.show_dataset(self.dataset.currentText(), at_once=at_once)

    def _job(self) -> Callable[[], _Summary]:
        study, dataset = self.context.study, self.dataset.currentText()

        def load() -> _Summary:
            names = study.algorithm_names if dataset else []
            overviews = progress.overviews(study, dataset) if names else []
            rules = progress.caption(study, [dataset])
            caption = f"Difficulty is the {difficulty_name(study.store)}; {rules}."
            return _Summary(names, overviews, study.table("failures"), caption)

        return load

    def _show_summary(self, summary: _Summary) -> None:
        if summary.names != self._names:
            self._names = summary.names
            self.setup.reload()
        self._right.setCurrentIndex(bool(summary.names))
        overviews = summary.overviews
        self.bins.show_overviews(overviews)
        height = self.fontMetrics().height() + 24 * len(overviews)
        self._bins_area.setFixedHeight(min(height + 2, _TALLEST_BINS))
        caption = summary.caption
        if any(each.waiting for each in overviews):
            caption += " Until all frames are scored, the bars show a random sample."
        self.caption.setText(caption)
        count = len(summary.failures)
        self.tabs.setTabText(1, f"Failures ({count:,})")
        self.tabs.setTabVisible(1, count > 0)
        self.failures.show_table(summary.failures, _FAILURE_TITLES)
        self._show_progress()

    def _open_failure(self, record: pd.Series) -> None:
        self.context.show_frames(FrameList(record["dataset"], [record["frame"]], "Failed frame"))

    def _take_request(self) -> None:
        self.evaluator.choose(self.setup.request)
        self._estimate.reload_after(_ESTIMATE_AFTER_MS)

    def _start(self) -> None:
        self.setFocus()  # so that a search range that is being typed is taken first
        self.evaluator.start()

    def _preparing(self) -> Callable[[], Evaluation | None]:
        request = self.evaluator.request
        if self.evaluator.is_running or request.is_empty:
            return lambda: None
        return partial(request.prepare, self.context.study)

    def _show_estimate(self, evaluation: Evaluation | None) -> None:
        evaluator = self.evaluator
        if evaluator.is_running or self._estimate.is_due:
            return
        if evaluation is None:
            advice = "Choose at least one dataset and one algorithm."
            set_text(self.state, advice if self.setup.has_algorithms else "", "muted")
        elif evaluator.can_start():
            plan, text = evaluation.plan, "All of these are scored."
            if plan.steps:
                work = f"{counted(plan.steps, 'score')} on {counted(plan.frames, 'frame')} to do"
                is_remote = evaluator.request.scheduler is not None
                text = f"{work}." if is_remote else f"{work}: {evaluation.time_left}."
            set_text(self.state, text)

    def _refuse(self, error: UserError) -> None:
        set_text(self.state, str(error), "warning")

    def _show_progress(self) -> None:
        evaluator = self.evaluator
        self.setup.setEnabled(not evaluator.is_running)
        self.start.setVisible(
            not evaluator.is_running and isinstance(self.context.study.task, ScoresPixels)
        )
        self.start.setEnabled(evaluator.can_start())
        self.retry.setVisible(evaluator.has_failures and not evaluator.is_running)
        for each in (self.progress, self.pause, self.cancel):
            each.setVisible(evaluator.is_running)
        if evaluator.is_running:
            done, total = evaluator.progress
            self.progress.setMaximum(total)
            self.progress.setValue(done)
            self.pause.setText("Resume" if evaluator.is_paused else "Pause")
            set_text(self.state, evaluator.progress_text)
        elif self._was_running:
            set_text(self.state, evaluator.outcome.summary if evaluator.outcome else "")
            self._estimate.reload_after(_ESTIMATE_AFTER_MS)
            self._reload(at_once=True)
        self._was_running = evaluator.is_running
