"""The scan that runs while a study is open."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import UserError, counted
from hazop_annotator.gui.background import Cancelled
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.widgets import label, timer, tooltip
from hazop_annotator.study import Topic
from hazop_annotator.tasks import HasCues

PREFERENCE = "finding/scan"
_DELAY_MS = 4000  # after opening, which has the machine to itself
_SHOW_EVERY_MS = 500


class Scanner(Extension):
    progressed = Signal()
    _stepped = Signal(int, int)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._is_possible = (
            isinstance(context.study.task, HasCues) and not context.desk.is_read_only
        )
        self.is_on = self._is_possible and bool(preferences().value(PREFERENCE, True, bool))
        self.is_running = False
        self.count = (0, 0)  # done, of how many
        self._is_due = True
        self._status = label(role="muted")
        self._status.setToolTip(tooltip("Cues point at the frames that may show an entry."))
        self._delay = timer(self, _DELAY_MS, self.start)
        self._delay.start()
        self._showing = timer(self, _SHOW_EVERY_MS, self._show_progress, repeats=True)
        self._stepped.connect(self._note_count)
        context.changed.connect(self._notice)

    @property
    def is_busy(self) -> bool:
        return self.is_running or (self.is_on and self._is_due)

    def commands(self) -> list[Command]:
        if not isinstance(self.context.study.task, HasCues):
            return []
        return [
            Command(
                "candidates.scan",
                "Measure cues in the background",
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
        self._delay.stop()
        self._showing.stop()

    def toggle(self) -> None:
        self.is_on = self._is_due = not self.is_on
        preferences().setValue(PREFERENCE, self.is_on)
        self.start()
        self.progressed.emit()

    def start(self) -> None:
        """Now, if anything may be left to measure."""
        if self.is_on and self._is_due and not self.is_running:
            self._is_due, self.is_running = False, True
            self._showing.start()
            scan = partial(self._scan, self.context.current.dataset)
            self.context.in_background(scan, self._finish, key=self, on_error=self._fail)

    def _notice(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.DATASETS, Topic.FRAMES, Topic.CHECKLIST)):
            self._is_due = True
            self._delay.start()

    def _scan(self, first: str) -> int:
        """In the background. It returns how many frames could not be measured in full."""
        from hazop_annotator.study.candidates import search

        try:
            return search.scan_all(self.context.study, first, self._step)
        except Cancelled:
            return 0

    def _step(self, done: int, total: int) -> None:
        self._stepped.emit(done, total)
        self.context.give_way()
        if not self.is_on:
            raise Cancelled

    def _note_count(self, done: int, total: int) -> None:
        self.count = (done, total)

    def _finish(self, troubled: int) -> None:
        self.is_running, self.count = False, (0, 0)
        self._showing.stop()
        self.context.announce_changes()
        self._show_progress()
        if troubled:
            self.context.say(
                f"Cues could not be measured in full on {counted(troubled, 'frame')}. "
                "Check the dataset to see the damaged files."
            )
        self.start()

    def _fail(self, error: UserError) -> None:
        self._finish(0)
        self.context.notify(f"Measuring cues has stopped. {error}")

    def _show_progress(self) -> None:
        done, total = self.count
        self._status.setText(f"Measuring cues: {done:,} of {total:,}" if total else "")
        self.progressed.emit()
