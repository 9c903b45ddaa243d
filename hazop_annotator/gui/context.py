"""The open study as the parts of the window see it, and the services that they share."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from hazop_annotator.errors import UserError, counted
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background, Cancelled
from hazop_annotator.gui.commands import ActionTable
from hazop_annotator.gui.current import Current
from hazop_annotator.progress import Progress
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.evaluation.scores import algorithm_names
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.tagging.blind import Seen

T = TypeVar("T")
EVERY_TOPIC = frozenset(
    ("log", "work", "alias", "setting", "exposure", "datasets", "frames", "extents", "scores")
)
FRAMES_GONE = "Those frames are no longer there."
_LOOK_EVERY_MS = 300
_PAUSE_S = 0.4
_LAST_MEASURING_S = 1.0


@dataclass(frozen=True)
class FrameList:
    """Frames to open as a queue, with the entry to select and the algorithm whose error to show."""

    dataset: str
    frames: Sequence[str]
    title: str
    hid: int | None = None
    algorithm: str | None = None


class Context(QObject):
    changed = Signal(object)  # a frozenset of the store's topics
    turned = Signal(object)  # what an undo or a redo did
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
        self.desk = Desk(study.store, analyst, measures=False)
        self.theme = theme
        self.current = Current(study, self)
        self.extensions: list[Any] = []
        self.actions = actions
        actions.at_once = study.store.reading
        self.background = Background(self)
        self.background.failed.connect(self.complain)
        self._versions = study.store.versions()
        self._needs_measuring = False
        self._watch = QTimer(self, interval=_LOOK_EVERY_MS)
        self._watch.timeout.connect(self._look)
        self._watch.start()

    def act(self, function: Callable[[], T]) -> T | None:
        """Make a quick change and tell every view. None if it was refused, which is shown."""
        try:
            return function()
        except UserError as error:
            self.complain(str(error))
            return None
        finally:
            self.announce_changes()

    def announce_changes(self) -> None:
        """Emit `changed` now rather than at the next look."""
        try:
            versions = self.study.store.versions()
        except UserError:  # its drive has gone; the next change says so
            return
        news = versions.items() - self._versions.items()
        topics = frozenset(topic.partition(":")[0] for topic, _ in news)  # "scores:7" is "scores"
        self._versions = versions
        if topics:
            self._needs_measuring |= not topics.isdisjoint(("work", "setting", "datasets"))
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

    def say(self, text: str) -> None:
        """For a few seconds, in the status bar."""
        self.said.emit(text)

    def notify(self, text: str, verb: str = "", then: Callable[[], object] | None = None) -> None:
        """Above the workspace until it is dismissed, with a button if there is a remedy."""
        self.noticed.emit(text, verb, then)

    def report(self, text: str, verb: str = "", then: Callable[[], object] | None = None) -> None:
        """Like `notify`, for a job that went well: the next report takes its place."""
        self.reported.emit(text, verb, then)

    def complain(self, text: str) -> None:
        dialogs.complain(self.window, text)

    def action(self, command_id: str) -> QAction:
        return self.actions.action(command_id)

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

    def ask_to_see_errors(
        self, dataset: str, frames: Sequence[str] | None, then: Callable[[], object]
    ) -> None:
        """Call `then` once the analyst may see the errors and bins of the frames, or of all."""
        if self.say_if_gone(dataset):
            return
        blind = self.desk.blind
        self._ask(
            self._unseen(blind.errors_seen(dataset), dataset, frames, NO_HID),
            "Show the errors and bins of {}?\n\nWhat you tag there afterwards is marked as "
            "assisted and left out of the correlation, which it would make circular.",
            lambda: blind.see_errors(dataset, frames),
            then,
        )

    def ask_to_see_tags(
        self,
        dataset: str,
        frames: Sequence[str] | None,
        then: Callable[[], object],
        hid: int = NO_HID,
    ) -> None:
        """Call `then` once the analyst may see the others' tags on the frames, or on all."""
        if self.say_if_gone(dataset):
            return
        blind = self.desk.blind
        self._ask(
            "" if self._is_alone else self._unseen(blind.tags_seen(dataset), dataset, frames, hid),
            "Show the other analysts' tags on {}?\n\nWhat you say there afterwards is marked as "
            "prompted and left out of the blind agreement.",
            lambda: blind.see_tags(dataset, frames, hid),
            then,
        )

    def ask_to_see_all(self, then: Callable[[], object], *, tags: bool, errors: bool) -> None:
        """Call `then` once the analyst may see the others' tags, or the errors, in all datasets."""
        blind, names = self.desk.blind, [each.name for each in self.study.datasets]
        tags = tags and not self._is_alone
        errors = errors and bool(algorithm_names(self.study.store))
        of_tags = [name for name in names if tags and not blind.tags_seen(name).everywhere]
        of_errors = [name for name in names if errors and not blind.errors_seen(name).everywhere]

        def lift() -> None:
            for name in of_tags:
                blind.see_tags(name, None)
            for name in of_errors:
                blind.see_errors(name, None)

        unseen = ["the other analysts' tags"] * bool(of_tags) + ["the errors"] * bool(of_errors)
        marks = " and ".join(["prompted"] * bool(of_tags) + ["assisted"] * bool(of_errors))
        question = f"Show {{}} on every frame?\n\nWhat you tag afterwards is marked as {marks}."
        self._ask(" and ".join(unseen), question, lift, then)

    def give_way(self, done: int = 0, total: int = 0) -> None:
        """The progress callback of a chore: it waits while the analyst's keys are coming fast."""
        self.background.check()
        while self.actions.idle_seconds < _PAUSE_S:
            time.sleep(_PAUSE_S / 4)
            self.background.check()

    def shut_down(self) -> None:
        self._watch.stop()
        self.background.stop()
        deadline = time.monotonic() + _LAST_MEASURING_S

        def hurry(done: int, total: int) -> None:
            if time.monotonic() > deadline:
                raise Cancelled

        with suppress(Cancelled, UserError):  # the rest is measured when the study is next opened
            if self._needs_measuring:
                self.study.measure(hurry)

    @property
    def _is_alone(self) -> bool:
        return set(self.study.analysts) <= {self.desk.analyst}

    def _unseen(self, seen: Seen, dataset: str, frames: Sequence[str] | None, hid: int) -> str:
        """A phrase for the frames that are still behind the blind; empty if none is."""
        if frames is None:
            return "" if seen.covers(0, hid) else f"every frame of “{dataset}”"
        keys = keys_of(self.study.store, self.study.dataset(dataset), frames)
        unseen = sum(not seen.covers(key, hid) for key in keys)
        return counted(unseen, "frame") if unseen else ""

    def _ask(
        self, unseen: str, question: str, lift: Callable[[], None], then: Callable[[], object]
    ) -> None:
        def lift_and_go_on() -> None:
            try:
                lift()
            except UserError as error:
                self.complain(str(error))
            else:
                self.announce_changes()
                then()

        if not unseen:
            then()
        elif self.desk.blind.may_lift:
            text = f"{question.format(unseen)} This cannot be undone."
            dialogs.confirm(self.window, text, "Lift the blind", lift_and_go_on)
        else:
            lift_and_go_on()  # which is refused, with the reason

    def _look(self) -> None:
        self.announce_changes()
        self.actions.update()
        if self._needs_measuring and self.actions.idle_seconds > _PAUSE_S:
            self._needs_measuring = False
            self.in_background(lambda: self.study.measure(self.background.check), key="measure")
