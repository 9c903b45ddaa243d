"""The Evaluate workspace: what to run on the left, and what has come of it on the right."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QProgressBar,
    QScrollArea,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from hazop_annotator.analysis.evaluation.scores import failures_table, protocol_caption
from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.runner import Evaluation
from hazop_annotator.evaluation.summary import Overview, overview
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.evaluation.bins_panel import BinsPanel
from hazop_annotator.gui.evaluation.extension import Evaluator
from hazop_annotator.gui.evaluation.frames_panel import FramesPanel
from hazop_annotator.gui.evaluation.setup_panel import SetupPanel
from hazop_annotator.gui.parts import Workspace
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.gui.widgets import (
    STRETCH,
    EmptyState,
    Role,
    button,
    card,
    column,
    label,
    row,
    set_role,
)
from hazop_annotator.store.evaluation import scores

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
    caption: str
    failures: pd.DataFrame


class EvaluateWorkspace(Workspace):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.evaluator = context.extension(Evaluator)
        self._names: list[str] | None = None
        self._was_running = self.evaluator.is_running
        self._reloader = Reloader(self, context, self._job, self._show_summary, rest_ms=300)
        self._estimate = QTimer(self, singleShot=True, interval=_ESTIMATE_AFTER_MS)
        self._estimate.timeout.connect(self._ask_estimate)
        self.setup = SetupPanel(context)
        self.setup.changed.connect(self._take_request)
        left = card(self.setup, self._controls())
        left.setFixedWidth(_PANEL_WIDTH)
        self._empty = EmptyState(
            "play-circle-outline",
            "No scores yet",
            "Choose datasets and algorithms, and press Evaluate. It runs in the background, so "
            "you can go on tagging. Or add the results of your own algorithm."
            if context.study.task.has_matchers
            else f"Add your algorithm's results. {context.study.task.wording.results}",
        )
        self._right = QStackedWidget()
        self._right.addWidget(self._empty)
        self._right.addWidget(self._scores_page())
        self.setLayout(row(left, self._right, spacing=12, margin=12))
        self.evaluator.ticked.connect(self._show_progress)
        self._show_progress()

    def refresh(self, topics: frozenset[str]) -> None:
        if "datasets" in topics:
            self._list_datasets()
        if not topics.isdisjoint(("datasets", "frames", "setting")):
            self.setup.reloader.reload()
        if not topics.isdisjoint((*scores.TOPICS, "exposure")):
            self._reload(at_once=topics != {"scores"} or not self.evaluator.is_running)
        if not topics.isdisjoint((*scores.TOPICS, "work")):
            self._estimate.start()

    def restyle(self) -> None:
        self.setup.reloader.reload()

    def shut_down(self) -> None:
        self._estimate.stop()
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
        controls = QWidget()
        buttons = row(self.start, self.pause, self.cancel, self.retry)
        controls.setLayout(column(self.state, self.progress, buttons, spacing=6))
        return controls

    def _scores_page(self) -> QWidget:
        self.dataset = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.dataset.activated.connect(lambda: self._reload(at_once=True))
        self.caption = label(role="muted", wrap=True)
        self.bins = BinsPanel()
        self._bins_area = QScrollArea(widgetResizable=True)
        self._bins_area.setFrameShape(QFrame.Shape.NoFrame)
        self._bins_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bins_area.setWidget(self.bins)
        self.bins.setAutoFillBackground(False)
        self._bins_area.viewport().setAutoFillBackground(False)
        self.frames, self.failures = FramesPanel(self.context), TableView()
        self.failures.opened.connect(self._open_failure)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.frames, "Frames")
        self.tabs.addTab(self.failures, "Failures")
        heading = row(label("Difficulty on", "heading"), self.dataset, STRETCH)
        page = QWidget()
        layout = column(card(heading, self._bins_area, self.caption), self.tabs, spacing=6)
        layout.setStretch(1, 1)
        page.setLayout(layout)
        return page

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
            store = study.store
            with store.reading():
                names = scores.algorithm_names(store) if dataset else []
                overviews = [overview(store, study.dataset(dataset).key, name) for name in names]
                return _Summary(names, overviews, protocol_caption(store), failures_table(store))

        return load

    def _show_summary(self, summary: _Summary) -> None:
        if summary.names != self._names:
            self._names = summary.names
            self.setup.reloader.reload()
        self._right.setCurrentIndex(bool(summary.names))
        overviews = [each for each in summary.overviews if each.scored + each.failed + each.waiting]
        self.bins.show_overviews(overviews)
        height = self.fontMetrics().height() + 24 * len(overviews)
        self._bins_area.setFixedHeight(min(height + 2, _TALLEST_BINS))
        is_partial = any(each.waiting for each in overviews)
        self.caption.setText(
            f"Difficulty is {self.context.study.task.wording.difficulty}, by {summary.caption}."
            + " Until all frames are scored, the bars show a random sample." * is_partial
        )
        count = len(summary.failures)
        self.tabs.setTabText(1, f"Failures ({count:,})")
        self.tabs.setTabVisible(1, count > 0)
        self.failures.show_table(summary.failures, _FAILURE_TITLES)
        self._show_progress()

    def _open_failure(self, record: pd.Series) -> None:
        self.context.show_frames(FrameList(record["dataset"], [record["frame"]], "Failed frame"))

    def _take_request(self) -> None:
        self.evaluator.request = self.setup.request
        self.context.update_commands()
        self._show_progress()
        self._estimate.start()

    def _start(self) -> None:
        self.setFocus()  # so that a search range that is being typed is taken first
        self.evaluator.start()

    def _ask_estimate(self) -> None:
        request = self.evaluator.request
        if self.evaluator.is_running:
            return
        if request.algorithms == [] or request.datasets == []:
            has_choice = self.setup.algorithms.items
            self._tell("Choose at least one dataset and one algorithm." * bool(has_choice), "muted")
            return
        prepare = partial(request.prepare, self.context.study)
        self.context.in_background(
            prepare, self._show_estimate, key="estimate", on_error=self._refuse
        )

    def _show_estimate(self, evaluation: Evaluation) -> None:
        plan = evaluation.plan
        text = "All of these are scored."
        if plan.steps:
            time = "" if self.evaluator.request.scheduler else f": {evaluation.time_left}"
            text = f"{counted(plan.steps, 'score')} on {counted(plan.frames, 'frame')} to do{time}."
        if not self.evaluator.is_running and self.evaluator.can_start():
            self._tell(text, "")

    def _refuse(self, error: UserError) -> None:
        self._tell(str(error), "warning")

    def _tell(self, text: str, role: Role) -> None:
        self.state.setText(text)
        if role != self.state.property("role"):
            set_role(self.state, role)

    def _show_progress(self) -> None:
        evaluator = self.evaluator
        self.setup.setEnabled(not evaluator.is_running)
        self.start.setVisible(not evaluator.is_running and self.context.study.task.scores_pixels)
        self.start.setEnabled(evaluator.can_start())
        self.retry.setVisible(evaluator.has_failures and not evaluator.is_running)
        for each in (self.progress, self.pause, self.cancel):
            each.setVisible(evaluator.is_running)
        if evaluator.is_running:
            done, total = evaluator.progress
            self.progress.setMaximum(total)
            self.progress.setValue(done)
            self.pause.setText("Resume" if evaluator.is_paused else "Pause")
            self._tell(evaluator.progress_text, "")
        elif self._was_running:
            self._tell(evaluator.outcome.summary if evaluator.outcome else "", "")
            self._estimate.start()
            self._reload(at_once=True)
        self._was_running = evaluator.is_running
