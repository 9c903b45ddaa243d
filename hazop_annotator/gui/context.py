"""The open study as the parts of the window see it, and the services that they share."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QToolButton

from hazop_annotator.errors import UserError
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background, Cancelled, Urgency
from hazop_annotator.gui.commands import ActionTable
from hazop_annotator.gui.current import Current
from hazop_annotator.gui.widgets import timer, tool_button
from hazop_annotator.progress import Progress
from hazop_annotator.study import Study, Topic
from hazop_annotator.study.tagging import NO_HID, lifts
from hazop_annotator.study.tagging.lifts import Lift

T = TypeVar("T")
FRAMES_GONE = "Those frames are no longer there."
OUTLINING = "Outlining what you clicked on. Its frame is still being prepared…"
_LOOK_EVERY_MS = 300
_MEASURED_TOPICS = (Topic.WORK, Topic.SETTING, Topic.DATASETS)
_PAUSE_S = 0.4
_LONGEST_WAIT_S = 5  # of a chore for a view, whose load may be waiting for the chore's lock
_LAST_MEASURING_S = 1.0


@dataclass(frozen=True)
class FrameList:
    """Frames to open as a queue, with the entry to select and the algorithm whose error to show."""

    dataset: str
    frames: Sequence[str]
    title: str
    hid: int | None = None
    algorithm: str | None = None
    is_suggested: bool = False  # they are the entry's candidates, so its tags get that origin


class Context(QObject):
    changed = Signal(object)  # a frozenset of topics
    undone = Signal(object)  # what an undo or a redo did
    theme_changed = Signal()
    said = Signal(str)
    noticed = Signal(str, str, object)
    reported = Signal(str, str, object)
    workspace_wanted = Signal(str, object)  # its name, and a FrameList or None

    def __init__(
        self, window: QMainWindow, actions: ActionTable, study: Study, analyst: str, theme: Theme
    ) -> None:
        super().__init__(window)
        self.window = window
        self.study = study
        self.desk = study.desk(analyst, measures=False)
        self.theme = theme
        self.current = Current(study, self)
        self.extensions: list[Any] = []
        self.actions = actions
        actions.at_once = study.reading
        self.background = Background(self)
        self.background.failed.connect(self.complain)
        self.are_clicks_waiting: Callable[[], bool] = lambda: False  # any thread may ask
        self._watcher = study.watch()
        self._needs_measuring = False
        self._put_off: dict[Callable[[], object], None] = {}
        self._watch = timer(self, _LOOK_EVERY_MS, self._look, repeats=True)
        self._watch.start()

    def act(self, function: Callable[[], T]) -> T | None:
        """Make a quick change and tell every view. None if it was refused, which is shown."""
        try:
            return function()
        except UserError as error:
            self.complain(error)
            return None
        finally:
            self.announce_changes()

    def attempt(self, change: Callable[[], object]) -> bool:
        """Like `act`, but it returns whether the change was made."""
        return self.act(lambda: [change()]) is not None

    def announce_changes(self) -> None:
        """Emit `changed` now rather than at the next look."""
        try:
            topics = self._watcher.changes()
        except UserError:  # its drive has gone; the next change says so
            return
        if topics:
            self._needs_measuring |= not topics.isdisjoint(_MEASURED_TOPICS)
            self.changed.emit(topics)

    def in_background(
        self,
        function: Callable[[], T],
        on_done: Callable[[T], object] | None = None,
        *,
        key: Hashable = None,
        on_error: Callable[[UserError], object] | None = None,
    ) -> None:
        """Of the jobs under one key, one runs at a time and only the newest reports."""
        self.background.start(function, on_done, key=key, on_error=on_error)

    def do_chore(
        self,
        function: Callable[[Progress], T],
        on_done: Callable[[T], object] | None = None,
        *,
        key: Hashable = None,
        on_error: Callable[[UserError], object] | None = None,
    ) -> None:
        """Like `in_background`, for a job that nobody waits for. Its progress calls give way."""
        job = partial(function, self.give_way)
        self.background.start(job, on_done, key=key, on_error=on_error, urgency=Urgency.CHORE)

    def in_a_pause(self, start: Callable[[], object]) -> None:
        """Call it once neither keys come fast nor a view loads. That may be now."""
        if self.actions.idle_seconds < _PAUSE_S or self.background.is_awaited:
            self._put_off[start] = None
        else:
            start()

    def with_progress(
        self,
        title: str,
        function: Callable[[Progress], T],
        on_done: Callable[[T], object] | None = None,
    ) -> None:
        def finish(result: T) -> None:
            self.announce_changes()
            if on_done:
                on_done(result)

        dialogs.ProgressDialog(self.window, self.background, title, function, finish)

    def write_out(
        self, title: str, function: Callable[[Progress], T], on_done: Callable[[T], object]
    ) -> None:
        """Like `with_progress`, for a copy or an export, which must have all work until now."""
        if self.are_clicks_waiting():
            again = partial(self.write_out, title, function, on_done)
            self.with_progress(OUTLINING, self.wait_for_clicks, lambda _: again())
        else:
            self.with_progress(title, function, on_done)

    def wait_for_clicks(self, progress: Progress) -> None:
        """In the background: until the outlines that were asked for are stored, or cannot be."""
        while self.are_clicks_waiting():
            progress(0, 0)
            time.sleep(0.02)

    def say(self, text: str) -> None:
        """For a few seconds, in the status bar."""
        self.said.emit(text)

    def notify(self, text: str, verb: str = "", then: Callable[[], object] | None = None) -> None:
        """Above the workspace until it is dismissed, with a button if there is a remedy."""
        self.noticed.emit(text, verb, then)

    def report(self, text: str, verb: str = "", then: Callable[[], object] | None = None) -> None:
        """Like `notify`, for a job that went well: the next report takes its place."""
        self.reported.emit(text, verb, then)

    def complain(self, problem: str | UserError) -> None:
        dialogs.complain(self.window, problem)

    def action(self, command_id: str) -> QAction:
        return self.actions.action(command_id)

    def button(self, command_id: str, text: str = "") -> QToolButton:
        """A flat button for the command: its icon, and the text, in which `{id}` is a key."""
        if text:
            action = self.action(command_id)
            self.actions.keep_spelled(action, action.setIconText, text)
        return tool_button(self.action(command_id), with_text=bool(text))

    def update_commands(self) -> None:
        self.actions.update()

    def extension(self, kind: type[T]) -> T:
        return next(each for each in self.extensions if isinstance(each, kind))

    def show_workspace(self, name: str) -> None:
        self.workspace_wanted.emit(name, None)

    def has_dataset(self, name: str) -> bool:
        """An undo can take a synthetic dataset away before every view has heard of it."""
        return any(each.name == name for each in self.study.all_datasets)

    def say_if_gone(self, dataset: str) -> bool:
        if is_gone := not self.has_dataset(dataset):
            self.say(FRAMES_GONE)
        return is_gone

    def show_frames(self, frames: FrameList) -> None:
        self.workspace_wanted.emit("tag", frames)

    def ask_to_lift(self, needed: Callable[[], Lift | None], then: Callable[[], object]) -> None:
        """Call `then` once the analyst has agreed to the lift, or at once if none is needed."""

        def lift_and_go_on(lift: Lift) -> None:
            if self.attempt(lift.apply):
                then()

        try:
            lift = needed()
        except UserError as error:
            self.complain(error)
            return
        if lift is None:
            then()
        else:
            go_on = partial(lift_and_go_on, lift)
            dialogs.confirm(self.window, lift.question, "Lift the blind", go_on)

    def ask_to_see_errors(
        self, dataset: str, frames: Sequence[str] | None, then: Callable[[], object]
    ) -> None:
        if not self.say_if_gone(dataset):
            self.ask_to_lift(partial(lifts.for_errors, self.desk, dataset, frames), then)

    def ask_to_see_tags(
        self,
        dataset: str,
        frames: Sequence[str] | None,
        then: Callable[[], object],
        hid: int = NO_HID,
    ) -> None:
        if not self.say_if_gone(dataset):
            self.ask_to_lift(partial(lifts.for_tags, self.desk, dataset, frames, hid), then)

    def ask_to_see_all(self, then: Callable[[], object], *, tags: bool, errors: bool) -> None:
        self.ask_to_lift(partial(lifts.for_study, self.desk, tags=tags, errors=errors), then)

    def give_way(self, done: int = 0, total: int = 0) -> None:
        """The progress callback of a chore: it waits during fast keys, a drag or a view's load."""
        self._wait_for_a_pause(_PAUSE_S)

    def give_way_to_views(self, done: int = 0, total: int = 0) -> None:
        """Likewise, for a job that the analyst needs even while keys come fast."""
        self._wait_for_a_pause(0)

    def shut_down(self) -> None:
        self._watch.stop()
        self.background.stop()
        self.blockSignals(True)

    def measure_briefly(self) -> None:
        """In the background, as the study closes."""
        deadline = time.monotonic() + _LAST_MEASURING_S

        def hurry(done: int, total: int) -> None:
            if time.monotonic() > deadline:
                raise Cancelled

        with suppress(Cancelled, UserError):  # the rest is measured when the study is next opened
            if self._needs_measuring:
                self.study.measure(hurry)

    def _wait_for_a_pause(self, seconds: float) -> None:
        self.background.check()
        end = time.monotonic() + _LONGEST_WAIT_S
        while self.actions.idle_seconds < seconds or (
            self.background.is_awaited and time.monotonic() < end
        ):
            time.sleep(_PAUSE_S / 4)
            self.background.check()

    def _look(self) -> None:
        self.announce_changes()
        self.actions.update()
        if self._needs_measuring and self.actions.idle_seconds > _PAUSE_S:
            self._needs_measuring = False
            self.do_chore(self.study.measure, key="measure")
        put_off, self._put_off = self._put_off, {}
        for start in put_off:
            self.in_a_pause(start)
