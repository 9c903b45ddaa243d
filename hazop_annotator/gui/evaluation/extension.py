"""The running evaluation, which goes on whichever workspace shows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.algorithms import Choice
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.evaluation.status import StatusWidget
from hazop_annotator.gui.parts import Extension
from hazop_annotator.store.evaluation import scores
from hazop_annotator.study import Study

if TYPE_CHECKING:
    from hazop_annotator.evaluation.runner import Evaluation, Outcome

_TICK_MS = 250
_REGIONS_AFTER_MS = 1500  # so that a region is not scored at each step of its editing


class Request(NamedTuple):
    """What the start command evaluates. None stands for the study's defaults."""

    algorithms: Sequence[Choice] | None = None
    datasets: Sequence[str] | None = None
    frames: Any = "all"
    jobs: int | None = None
    scheduler: str | None = None

    def prepare(self, study: Study) -> "Evaluation":
        return study.prepare_evaluation(**self._asdict())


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
        self._regions_stamp: object = None
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._follow)
        self._regions = QTimer(self, singleShot=True, interval=_REGIONS_AFTER_MS)
        self._regions.timeout.connect(self._score_regions)
        self._regions.start()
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
        self.status = StatusWidget(self)
        return self.status

    def shut_down(self) -> None:
        self._tick.stop()
        self._regions.stop()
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
        has_choice = self.request.algorithms != [] and self.request.datasets != []
        if not has_choice or self.is_running or not self._can_write():
            return False
        study = self.context.study
        return study.task.has_matchers or (
            study.task.scores_pixels and bool(scores.algorithm_names(study.store))
        )

    def start(self, request: Request | None = None) -> None:
        self.is_running, self._is_cancelled, self.outcome = True, False, None
        prepare = partial((request or self.request).prepare, self.context.study)
        self.context.in_background(partial(_guarded, prepare), self._run)
        self._tick.start()
        self._follow()

    def retry(self) -> None:
        names = scores.algorithm_names(self.context.study.store)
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
        study = self.context.study
        try:
            return not study.store.read_only and bool(study.datasets)
        except UserError:  # its drive has gone
            return False

    def _run(self, prepared: "Evaluation | Exception") -> None:
        if isinstance(prepared, Exception):
            self._finish(prepared)
            return
        self.evaluation = prepared
        if self._is_cancelled:
            prepared.cancel()
        self._put_open_frame_first()
        self._follow()
        self.context.in_background(partial(_guarded, prepared.run), self._finish)

    def _finish(self, outcome: "Outcome | Exception") -> None:
        self.is_running, self.evaluation = False, None
        self.outcome = None if isinstance(outcome, Exception) else outcome
        self._tick.stop()
        self._regions.start()
        self.context.announce_changes()
        self._follow()
        if isinstance(outcome, UserError):
            self.context.complain(str(outcome))
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            self.context.say(outcome.summary)
            for message in outcome.unreachable:
                self.context.notify(message)

    def _put_open_frame_first(self) -> None:
        if self.evaluation is not None:
            self.evaluation.open_frame = self.context.current.frame_key

    def _follow(self) -> None:
        self.context.update_commands()
        self.ticked.emit()

    def _note_changes(self, topics: frozenset[str]) -> None:
        if "work" in topics or (not self.is_running and not topics.isdisjoint(scores.TOPICS)):
            self._regions.start()
        chosen = self.request.datasets or ()
        if "datasets" in topics and not all(map(self.context.has_dataset, chosen)):
            self.request = self.request._replace(datasets=None)

    def _score_regions(self) -> None:
        store, check = self.context.study.store, self.context.background.check

        def score() -> None:
            from hazop_annotator.study.evaluation.runs import prepare_regions, regions_stamp

            if (stamp := regions_stamp(store)) != self._regions_stamp:
                prepare_regions(store, jobs=1).run(check)
                self._regions_stamp = stamp

        if self._can_write() and scores.algorithm_names(store):
            self.context.in_background(score, key="regions")

    def _add_results(self) -> None:
        from hazop_annotator.gui.evaluation.results_dialog import ResultsDialog

        ResultsDialog(self.context).open()


def _guarded(function: Callable[[], Any]) -> Any:
    """The result or the error, so that even a bug ends the run in the window."""
    try:
        return function()
    except Exception as error:
        return error
