"""The scans that run while a study is open: one measures the cues, and one builds the index."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import UserError, counted
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.download import ask_to_download
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.tagging.candidates.scan import Scan
from hazop_annotator.gui.widgets import label, timer, tooltip
from hazop_annotator.networks.weights import DINO, NoWeights
from hazop_annotator.study import Topic
from hazop_annotator.study.candidates import search
from hazop_annotator.study.candidates.search import View
from hazop_annotator.tasks import HasCues

PREFERENCE = "finding/scan"
_DELAY_MS = 4000  # after opening, which has the machine to itself
_SHOW_EVERY_MS = 500
_IN_VIEW = 12  # frames, from the current one on


class Scanner(Extension):
    progressed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._is_possible = not context.desk.is_read_only
        self._has_cues = isinstance(context.study.task, HasCues)
        self.is_on = self._is_possible and bool(preferences().value(PREFERENCE, True, bool))
        self.cues, self.index = (Scan(context, lambda: self.is_on, self) for _ in range(2))
        self.index_error: UserError | None = None  # it rests until the analyst tries again
        self._examples: Sequence[View] = ()
        self._has_new_examples = False
        self._status = label(role="muted")
        self._status.setToolTip(tooltip("This finds the frames that may show an entry."))
        self._delay = timer(self, _DELAY_MS, self.start)
        self._delay.start()
        self._showing = timer(self, _SHOW_EVERY_MS, self._show_progress, repeats=True)
        self.cues.ended.connect(self._tell_of_damage)
        self.cues.failed.connect(lambda e: context.notify(f"The scan has stopped. {e}"))
        self.index.failed.connect(self._fail_index)
        for scan in (self.cues, self.index):
            scan.ended.connect(self._go_on)
        context.changed.connect(self._notice)

    @property
    def is_busy(self) -> bool:
        return self.cues.is_running or self.index.is_running or self._are_cues_due

    @property
    def can_learn(self) -> bool:
        return DINO.is_there and self.index_error is None

    @property
    def _are_cues_due(self) -> bool:
        return self.is_on and self._has_cues and self.cues.is_due

    def commands(self) -> list[Command]:
        return [
            Command(
                "candidates.scan",
                "Measure frames in the background",
                self.toggle,
                menu="Dataset",
                enabled=lambda: self._is_possible,
                checked=lambda: self.is_on,
                group=80,
            )
        ]

    def status_widget(self) -> QWidget:
        return self._status

    def shut_down(self) -> None:
        self.is_on = False

    def toggle(self) -> None:
        self.is_on = self.cues.is_due = self.index.is_due = not self.is_on
        preferences().setValue(PREFERENCE, self.is_on)
        self.start()
        self.progressed.emit()

    def start(self) -> None:
        """Now, if anything may be left to measure."""
        study, current = self.context.study, self.context.current
        if self._are_cues_due and not self.cues.is_running:
            self.cues.run(partial(search.scan_all, study, current.dataset))
            self._showing.start()
        is_wanted = self.is_on and (self.index.is_due or self._has_new_examples)
        if is_wanted and self.can_learn and not self.index.is_running:
            dataset = current.dataset if self.index.is_due else None
            self._has_new_examples = False
            self.index.run(partial(search.index_all, study, dataset, self._urgent))
            self._showing.start()

    def index_first(self, examples: Sequence[View]) -> None:
        self._has_new_examples |= not set(examples) <= set(self._examples)
        self._examples = examples
        self.start()

    def start_learning(self) -> None:
        """Ask for the weights if they are missing or wrong, and get over a failure."""

        def go_on() -> None:
            self.index_error, self.index.is_due = None, True
            self.start()
            self.progressed.emit()
            self.context.update_commands()

        if DINO.is_there and not isinstance(self.index_error, NoWeights):
            go_on()
        else:
            ask_to_download(self.context, DINO, go_on)

    def _urgent(self) -> list[View]:
        """In the background."""
        current, in_view = self.context.current, []
        with suppress(UserError, KeyError):  # there is no frame in view
            frames = self.context.study.frames(current.dataset)
            row = frames.row_of_id[current.frame]
            in_view = [View(key) for key in frames.keys[row : row + _IN_VIEW]]
        return [*self._examples, *in_view]

    def _notice(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.DATASETS, Topic.FRAMES, Topic.CHECKLIST)):
            self.cues.is_due = self.index.is_due = True
            self._delay.start()

    def _go_on(self) -> None:
        if not (self.cues.is_running or self.index.is_running):
            self._showing.stop()
        self.context.announce_changes()
        self._show_progress()
        self.start()

    def _tell_of_damage(self, troubled: int | None) -> None:
        if troubled:
            self.context.say(
                f"The scan for candidates was incomplete on {counted(troubled, 'frame')}. "
                "Check the dataset to see the damaged files."
            )

    def _fail_index(self, error: UserError) -> None:
        self.index_error = error
        verb = "Download…" if isinstance(error, NoWeights) else "Try again"
        self.context.notify(str(error), verb, self.start_learning)
        self.context.update_commands()

    def _show_progress(self) -> None:
        counts = (("Looking for candidates", *self.cues.count), ("Indexing", *self.index.count))
        said = (f"{name}: {done:,} of {total:,}" for name, done, total in counts if total)
        self._status.setText(next(said, ""))
        self.progressed.emit()
