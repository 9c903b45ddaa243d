"""The running evaluation, which goes on whichever workspace shows."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import UserError, counted
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.evaluation.status import StatusWidget
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.widgets import timer
from hazop_annotator.study import SCORE_TOPICS, Study, Topic
from hazop_annotator.study.evaluation.progress import RegionScorer, has_failures
from hazop_annotator.tasks import HasMatchers, ScoresPixels

if TYPE_CHECKING:
    from hazop_annotator.study.evaluation.choices import Choice
    from hazop_annotator.study.evaluation.runs import Evaluation, Outcome

_TICK_MS, _AFTER_FIRST_FRAME_MS = 250, 500
_REGIONS_AFTER_MS = 1500  # so that a region is not scored at each step of its editing


class Request(NamedTuple):
    """What the start command evaluates. None is the last run's algorithms, or all datasets."""

    algorithms: "Sequence[Choice] | None" = None
    datasets: Sequence[str] | None = None
    frames: Any = "all"
    jobs: int | None = None
    scheduler: str | None = None

    @property
    def is_empty(self) -> bool:
        return self.algorithms == [] or self.datasets == []

    def prepare(self, study: Study) -> "Evaluation":
        from hazop_annotator.study.evaluation.choices import last_names

        algorithms = self.algorithms or last_names(study) or None
        return study.prepare_evaluation(**self._replace(algorithms=algorithms)._asdict())


class Evaluator(Extension):
    ticked = Signal()  # its state or its progress has changed

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.request = Request()
        self.evaluation: Evaluation | None = None
        self.outcome: Outcome | None = None  # of the last run
        self.is_running = False
        self.has_failures = False
        self._is_cancelled = False
        self._region_scorer = RegionScorer(context.study)
        self._tick = timer(self, _TICK_MS, self._follow, repeats=True)
        self._regions = timer(
            self, _REGIONS_AFTER_MS, partial(context.in_a_pause, self._score_regions)
        )
        self._regions.start()
        self.status = StatusWidget(self)
        look = partial(has_failures, context.study)
        self._failures = Reloader(self.status, context, lambda: look, self._note_failures)
        for reloader in (self.status.reloader, self._failures):
            reloader.reload_after(_AFTER_FIRST_FRAME_MS)
        context.changed.connect(self._note_changes)
        context.current.frame_changed.connect(self._put_open_frame_first)

    def commands(self) -> list[Command]:
        running = partial(Command, menu="Evaluate", group=0)
        return [
            running(
                "evaluation.start",
                "Evaluate",
                self.start,
                ["Ctrl+R"],
                icon="play",
                enabled=self.can_start,
            ),
            running(
                "evaluation.pause",
                "Pause",
                self.pause,
                icon="pause",
                enabled=lambda: self.evaluation is not None,
                checked=lambda: self.is_paused,
            ),
            running(
                "evaluation.cancel",
                "Cancel the evaluation",
                self.cancel,
                icon="stop",
                enabled=lambda: self.is_running,
            ),
            running(
                "evaluation.retry",
                "Retry what failed",
                self.retry,
                icon="refresh",
                enabled=lambda: self.has_failures and self.can_start(),
            ),
            Command(
                "evaluation.add_results",
                "Add results…",
                self._add_results,
                menu="Evaluate",
                icon="folder-download-outline",
                enabled=self._can_write,
            ),
        ]

    def status_widget(self) -> QWidget:
        return self.status

    def shut_down(self) -> None:
        self.cancel()

    @property
    def is_paused(self) -> bool:
        return self.evaluation is not None and self.evaluation.is_paused

    @property
    def progress(self) -> tuple[int, int]:
        """Done and total, which is 0 while it is not known."""
        if self.evaluation is None:
            return 0, 0
        outcome = self.evaluation.outcome
        return outcome.scored + outcome.failed, outcome.steps

    @property
    def progress_text(self) -> str:
        if self._is_cancelled:
            return "Stopping…"
        if self.evaluation is None:
            return "Preparing…"
        done, total = self.progress
        if not done and not self.is_paused:  # no estimate knows how long compiling takes
            return f"Starting on {counted(total, 'score')}…"
        state = "paused" if self.is_paused else f"{self.evaluation.time_left} left"
        return f"{done:,} of {total:,} scores, {state}"

    def can_start(self) -> bool:
        if self.request.is_empty or self.is_running or not self._can_write():
            return False
        study = self.context.study
        return isinstance(study.task, HasMatchers) or (
            isinstance(study.task, ScoresPixels) and bool(study.algorithm_names)
        )

    def choose(self, request: Request) -> None:
        self.request = request
        self._follow()

    def start(self, request: Request | None = None) -> None:
        self.is_running, self._is_cancelled, self.outcome = True, False, None
        prepare = partial((request or self.request).prepare, self.context.study)
        self.context.background.start(prepare, self._run, on_end=self._end_unless_prepared)
        self._tick.start()
        self._follow()

    def retry(self) -> None:
        names = self.context.study.algorithm_names
        self.start(self.request._replace(algorithms=names, datasets=None, frames="failed"))

    def pause(self) -> None:
        if self.evaluation is not None:
            self.evaluation.is_paused = not self.evaluation.is_paused
            self._follow()

    def cancel(self) -> None:
        self._is_cancelled = True
        if self.evaluation is not None:
            self.evaluation.cancel()

    def _can_write(self) -> bool:
        try:
            return not self.context.desk.is_read_only and bool(self.context.study.datasets)
        except UserError:  # its drive has gone
            return False

    def _run(self, prepared: "Evaluation") -> None:
        self.evaluation = prepared
        if self._is_cancelled:
            prepared.cancel()
        self._put_open_frame_first()
        self._follow()
        self.context.background.start(prepared.run, self._report, on_end=self._end)

    def _report(self, outcome: "Outcome") -> None:
        self.outcome = outcome
        self.context.say(outcome.summary)
        for message in outcome.unreachable:
            self.context.notify(message)

    def _end_unless_prepared(self) -> None:
        if self.evaluation is None:
            self._end()

    def _end(self) -> None:
        self.is_running, self.evaluation = False, None
        self._tick.stop()
        self._regions.start()
        self.context.announce_changes()
        self._follow()

    def _note_failures(self, has_failures: bool) -> None:
        self.has_failures = has_failures
        self._follow()

    def _put_open_frame_first(self) -> None:
        if self.evaluation is not None:
            self.evaluation.open_frame = self.context.current.frame_key

    def _follow(self) -> None:
        self.context.update_commands()
        self.ticked.emit()

    def _note_changes(self, topics: frozenset[str]) -> None:
        if concerns_scores := not topics.isdisjoint(SCORE_TOPICS):
            self.status.reloader.reload_when_rested()
            self._failures.reload_when_rested()
        if Topic.WORK in topics or (concerns_scores and not self.is_running):
            self._regions.start()
        chosen = self.request.datasets or ()
        if Topic.DATASETS in topics and not all(map(self.context.has_dataset, chosen)):
            self.request = self.request._replace(datasets=None)

    def _score_regions(self) -> None:
        if self._can_write() and self.context.study.algorithm_names:
            self.context.do_chore(self._region_scorer.score_new, key="regions")

    def _add_results(self) -> None:
        from hazop_annotator.gui.evaluation.results_dialog import ResultsDialog

        ResultsDialog(self.context).open()
