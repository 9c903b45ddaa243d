"""Telling that pictures have changed, and moving or keeping the work on them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLabel

from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.widgets import STRETCH, button, card, label, row, timer
from hazop_annotator.progress import Progress
from hazop_annotator.study import Topic
from hazop_annotator.study.pictures import changes
from hazop_annotator.study.pictures.changes import Change

_LOOK_AFTER_MS = 1500  # so that new work has been measured
_TOPICS = (Topic.WORK, Topic.DISMISSAL, Topic.FRAMES, Topic.EXTENTS)
_EXAMPLES = 3


class ChangedPictures(Extension):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._told: dict[str, int] = {}
        self._timer = timer(self, _LOOK_AFTER_MS, partial(context.in_a_pause, self._look))
        self._timer.start()
        context.changed.connect(self._on_change)

    def commands(self) -> list[Command]:
        context, current = self.context, self.context.current
        return [
            Command(
                "pictures.changed",
                "Changed pictures…",
                lambda: self.show(current.dataset or context.study.datasets[0].name),
                menu="Dataset",
                icon="image-sync-outline",
                enabled=lambda: bool(context.study.datasets),
            ),
            Command(
                "pictures.keep",
                "Keep the tags on this frame's new picture",
                lambda: self.keep(current.dataset, [current.frame]),
                ["Ctrl+Shift+K"],
                menu="Dataset",
                enabled=lambda: bool(self._told.get(current.dataset) and current.frame),
            ),
        ]

    def show(self, dataset: str) -> None:
        context = self.context

        def offer(found: list[Change]) -> None:
            if found:
                ChangesDialog(self, dataset, found).open()
            else:
                dialogs.inform(context.window, f"All work in “{dataset}” is on its own picture.")

        job = partial(context.study.changed_pictures, dataset)
        context.with_progress("Looking for the pictures", job, offer)

    def move(self, dataset: str) -> None:
        self._mend("Moved", partial(changes.move, self.context.desk, dataset, None))

    def keep(self, dataset: str, frames: Sequence[str] | None) -> None:
        self._mend("Kept", partial(changes.keep, self.context.desk, dataset, frames))

    def _mend(self, verb: str, job: Callable[[Progress], int]) -> None:
        def done(count: int) -> None:
            self.context.say(f"{verb} the work of {counted(count, 'frame')}.")
            self._look()

        self.context.with_progress("Comparing pictures", job, done)

    def _on_change(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint(_TOPICS) and not self._timer.isActive():
            self._timer.start()

    def _look(self) -> None:
        store, do_chore = self.context.study.store, self.context.do_chore
        count, read = partial(changes.changed_frames, store), partial(changes.read_all, store)
        do_chore(lambda _: count(), self._tell, key="changed pictures", on_error=lambda _: None)
        do_chore(read, key="pictures", on_error=lambda _: None)

    def _tell(self, counts: dict[str, int]) -> None:
        for dataset, count in counts.items():
            if count > self._told.get(dataset, 0):
                text = changes.warning(dataset, count)
                self.context.notify(text, "Move or keep…", partial(self.show, dataset))
        self._told = counts


class ChangesDialog(Dialog):
    def __init__(self, owner: ChangedPictures, dataset: str, found: Sequence[Change]) -> None:
        super().__init__(owner.context.window, "Changed pictures", least_width=560)
        self.fill(label(f"Work in “{dataset}” that is not on its picture", "heading"))
        if moved := [each for each in found if each.now_at]:
            move = button("Move the tags", self._then(partial(owner.move, dataset)), primary=True)
            title = f"{counted(len(moved), 'picture is', 'pictures are')} now at another frame"
            examples = _examples([f"{each.frame} → {each.now_at}" for each in moved])
            advice = "Reviews, rulings and dismissals go with the tags."
            self.fill(card(label(title, "section"), *_texts(examples, advice), row(STRETCH, move)))
        if others := list(dict.fromkeys(each.frame for each in found if not each.now_at)):
            queue = FrameList(dataset, others, "Changed pictures")
            look = button("Look at them", self._then(partial(owner.context.show_frames, queue)))
            keep = button("Keep all", self._then(partial(owner.keep, dataset, None)))
            title = f"{counted(len(others), 'picture is', 'pictures are')} no longer in the dataset"
            advice = owner.context.actions.spell(
                "Keep the tags if they fit the new pictures, as after saving them as JPEG. "
                "{pictures.keep} keeps those of the frame in view."
            )
            texts = _texts(_examples(others), advice)
            self.fill(card(label(title, "section"), *texts, row(STRETCH, look, keep)))
        self.add_buttons("Close", "")

    def _then(self, act: Callable[[], object]) -> Callable[[], None]:
        def close_and_act() -> None:
            self.accept()
            act()

        return close_and_act


def _examples(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _EXAMPLES:,} more"] if len(lines) > _EXAMPLES else []
    return "\n".join([*lines[:_EXAMPLES], *more])


def _texts(examples: str, advice: str) -> tuple[QLabel, QLabel]:
    return label(examples), label(advice, "muted", wrap=True)
