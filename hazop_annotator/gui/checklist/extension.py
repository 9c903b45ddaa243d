"""The open study takes a revised checklist, and its analyst looks again at reworded tags."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hazop_annotator.checklist.difference import Difference
from hazop_annotator.checklist.draft import Draft
from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.widgets import button, row, tooltip
from hazop_annotator.study import Topic
from hazop_annotator.study.checklist import revise
from hazop_annotator.study.checklist.revise import Reworded

CHECKLIST_FILES = "Checklists (*.yaml *.yml *.csv *.tsv *.xlsx);;All files (*)"


class ChecklistChanges(Extension):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.waiting: list[Reworded] = []
        self._queue: Reworded | None = None
        self._look = button("", self.look_again, "text-box-search-outline")
        self._confirm = button("", self._confirm_tag, "check")
        keep_spelled = context.actions.keep_spelled
        keep_spelled(self._confirm, self._confirm.setText, "Still applies ({checklist.confirm})")
        why = "Their criteria have been reworded since you gave them ({checklist.look})"
        keep_spelled(self._look, lambda text: self._look.setToolTip(tooltip(text)), why)
        self._status = panel(row(self._look, self._confirm, spacing=4))
        for each in (self._look, self._confirm):
            each.hide()
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setStyleSheet("padding: 1px 8px")
        context.action("checklist.confirm").enabledChanged.connect(self._confirm.setVisible)
        context.changed.connect(self._follow)
        context.current.frame_changed.connect(lambda: self._queue and context.update_commands())
        self._follow(frozenset({Topic.WORK}))

    def commands(self) -> list[Command]:
        editing = partial(Command, menu="Edit", group=80)
        return [
            Command(
                "checklist.take",
                "Take a revised checklist…",
                self._choose,
                menu="File",
                enabled=lambda: not self.context.desk.is_read_only,
                group=5,
            ),
            editing(
                "checklist.look",
                "Look again at tags of reworded entries",
                self.look_again,
                ["Ctrl+L"],
                enabled=lambda: bool(self.waiting),
            ),
            editing(
                "checklist.confirm",
                "The tag still applies",
                self._confirm_tag,
                ["Ctrl+Return", "Ctrl+Enter"],
                enabled=lambda: bool(self._in_view()) and not self.context.desk.is_read_only,
                repeats=False,
            ),
        ]

    def status_widget(self) -> QWidget:
        return self._status

    def offer(self, draft: Draft, parent: QWidget) -> None:
        """Show the difference over that window, and take the list if it is accepted."""
        context = self.context
        revise_list = partial(context.study.revise_checklist, draft, by=context.desk.analyst)

        def show(difference: Difference) -> None:
            from hazop_annotator.gui.checklist.difference import DifferenceDialog

            if difference.is_empty:
                dialogs.inform(parent, difference.lines[0])
            else:
                DifferenceDialog(parent, draft.name, difference, context.theme, take).open()

        def take() -> None:
            if parent is not context.window:
                parent.close()
            context.with_progress(
                "Taking the checklist…",
                lambda _: revise_list(),
                lambda done: context.say(" ".join(done.lines)),
            )

        context.in_background(
            partial(revise_list, dry_run=True),
            show,
            on_error=partial(dialogs.complain, parent),
        )

    def look_again(self) -> None:
        """Open the first entry's flagged frames as a queue."""
        if self.waiting:
            self._open(self.waiting[0])

    def _open(self, queue: Reworded) -> None:
        self._queue = queue
        title = f"{queue.hid} was reworded"
        if queue.before:
            title += f". Before: “{queue.before}”"
        self.context.show_frames(FrameList(queue.dataset, queue.frames, title, queue.hid))

    def _choose(self) -> None:
        context = self.context

        def read(path: Path) -> None:
            context.with_progress(
                f"Reading {path.name}…",
                lambda _: revise.read_revised(context.study, path),
                lambda draft: self.offer(draft, context.window),
            )

        dialogs.choose_file(context.window, "Take a revised checklist", CHECKLIST_FILES, read)

    def _follow(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint(
            (Topic.WORK, Topic.ALIAS, Topic.CHECKLIST, Topic.DATASETS, Topic.FRAMES)
        ):
            job = partial(revise.reworded_tags, self.context.desk)
            self.context.in_background(job, self._show_waiting, key=self)

    def _show_waiting(self, waiting: list[Reworded]) -> None:
        self.waiting = waiting
        self._look.setText(
            f"{counted(sum(len(each.frames) for each in waiting), 'tag')} to look at again"
        )
        self._look.setVisible(bool(waiting))
        self.context.update_commands()

    def _in_view(self) -> Reworded | None:
        """The queue, if the frame in view is one of it that still waits."""
        queue = self._queue
        if queue is None or not self.context.action("workspace.tag").isChecked():
            return None
        current = self.context.current
        same = (each for each in self.waiting if each[:2] == (current.dataset, queue.hid))
        return next((each for each in same if current.frame in each.frames), None)

    def _confirm_tag(self) -> None:
        context, queue = self.context, self._in_view()
        if queue is None:
            return
        dataset, frame = context.current.dataset, context.current.frame
        if context.act(partial(revise.confirm, context.desk, dataset, frame, queue.hid)) is None:
            return
        place = queue.frames.index(frame)
        rest = queue._replace(frames=queue.frames[place + 1 :] + queue.frames[:place])
        others = [each for each in self.waiting if each is not queue]
        self._show_waiting([rest, *others] if rest.frames else others)
        if self.waiting:
            self.look_again()
        else:
            context.show_frames(FrameList(dataset, (), ""))
            context.say("You have looked again at every tag of a reworded entry.")
