"""The Dataset menu, and keeping up with datasets that move and change."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStringListModel, QTimer, Signal
from PySide6.QtWidgets import QInputDialog, QListView

from hazop_annotator.datasets import Dataset, Problem, check, quick_check
from hazop_annotator.errors import counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.datasets.discovery import (
    Chosen,
    choose_recording,
    describe_own_data,
    find_and_choose,
)
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.widgets import label
from hazop_annotator.progress import Progress
from hazop_annotator.recordings.model import NO_OPTIONS, Options
from hazop_annotator.study import Study
from hazop_annotator.study.datasets.refresh import Changes
from hazop_annotator.tasks import HasMatchers

_AFTER_FIRST_FRAME_MS = 700


def with_frames_read(study: Study) -> Study:
    """The store keeps the lists, so the window's thread need not wait for them."""
    for dataset in study.datasets:
        study.frames(dataset.name)
    return study


class Datasets(Extension):
    # Each workspace is built for its task, so the study has to be opened anew to take these.
    task_adopted = Signal(object, object)  # the study's path, and the datasets

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.new: Sequence[Dataset] = ()  # added as the study was opened

    def commands(self) -> list[Command]:
        context = self.context
        adding = partial(Command, menu="Dataset", group=0)
        of_any = partial(Command, menu="Dataset", enabled=lambda: bool(context.study.datasets))

        def of_one(name: str, title: str, run: Callable[[str], None], **more: Any) -> Command:
            def on_current() -> None:
                run(context.current.dataset or context.study.datasets[0].name)

            return of_any(name, title, on_current, **more)

        return [
            adding(
                "dataset.add",
                "Add a dataset…",
                lambda: dialogs.choose_folder(context.window, "Add a dataset", self.add),
                icon="folder-plus-outline",
            ),
            adding(
                "dataset.recording",
                "Add a video or a bag…",
                lambda: choose_recording(context.window, self.add),
                icon="video-plus-outline",
            ),
            adding(
                "dataset.own",
                "Add your own data…",
                lambda: describe_own_data(context.window, context.background, None, self.take),
                enabled=lambda: isinstance(
                    context.study.task, HasMatchers
                ),  # it describes stereo pairs
            ),
            of_one("dataset.check", "Check the dataset", self._check, icon="stethoscope"),
            of_any("dataset.refresh", "Look for new and changed files", self._refresh, ["F5"]),
            of_one("dataset.relink", "Find the moved dataset…", self._relink, icon="link-variant"),
            of_one("dataset.rename", "Rename the dataset…", self._rename, group=90),
            of_one("dataset.remove", "Remove the dataset…", self._remove, group=90),
        ]

    def catch_up(self, new: Sequence[Dataset]) -> None:
        """On opening a study: check what is new to it, or else see what has changed since."""
        self.new = new
        later = partial(self._check_quickly, new) if new else partial(self._refresh, quietly=True)
        QTimer.singleShot(_AFTER_FIRST_FRAME_MS, self, partial(self.context.in_a_pause, later))
        for dataset in self.context.study.datasets:
            if dataset.folder is None:
                self.context.notify(
                    f"“{dataset.name}” is not where it was. Its tags and results are safe.",
                    "Find it…",
                    partial(self._relink, dataset.name),
                )

    def add(self, path: Path, options: Options = NO_OPTIONS) -> None:
        context = self.context
        find_and_choose(context.window, context.background, path, options, context.study, self.take)

    def take(self, chosen: Chosen) -> None:
        def unpack(progress: Progress) -> list[Dataset]:
            from hazop_annotator.study.recordings.unpack import unpack_all

            return unpack_all(study.store, chosen, progress=progress)

        study = self.context.study
        if study.adopt_task(chosen):
            self.task_adopted.emit(study.path, chosen)
        else:
            self.context.with_progress("Unpacking", unpack, self._add)

    def _add(self, found: Sequence[Dataset]) -> None:
        def added(results: list[Changes]) -> None:
            self.context.say(" ".join(changes.summary for changes in results))
            self.context.show_frames(FrameList(results[0].dataset, (), ""))
            self._check_quickly(found)

        def add(_: Progress) -> list[Changes]:
            results = self.context.study.add(found)
            with_frames_read(self.context.study)
            return results

        self.context.with_progress("Adding", add, added)

    def _check_quickly(self, found: Sequence[Dataset]) -> None:
        def warn(dataset: Dataset, problems: list[Problem]) -> None:
            if messages := [*dataset.warnings, *(problem.message for problem in problems)]:
                more = f" ({len(messages) - 1:,} more.)" if len(messages) > 1 else ""
                text = f"“{dataset.name}”: {messages[0]}{more}"
                check_all = partial(self._check, dataset.name, dataset.warnings)
                self.context.notify(text, "Check it all", check_all)

        for dataset in found:
            self.context.in_background(partial(quick_check, dataset), partial(warn, dataset))
        self.context.in_background(self.context.study.survey)

    def _refresh(self, *, quietly: bool = False) -> None:
        def tell(results: list[Changes]) -> None:
            self.context.announce_changes()
            for changes in results:
                if changes.other_data_at:
                    relink = partial(self._relink, changes.dataset)
                    self.context.notify(changes.warnings[0], "Find it…", relink)
                elif changes.added or changes.gone or changes.changed:
                    self.context.notify(changes.summary)
                elif not quietly:
                    self.context.say(changes.summary)

        self.context.do_chore(self.context.study.refresh, tell, key="refresh")

    def _check(self, name: str, warnings: Sequence[str] = ()) -> None:
        """`warnings` are from when it was added. Those of unpacking cannot be found again."""

        def show(found: list[Problem]) -> None:
            listed = {problem.message for problem in found}
            earlier = [Problem("", "", "unpaired", text) for text in warnings if text not in listed]
            if problems := earlier + found:
                ProblemsDialog(self.context, name, problems).open()
            else:
                frames = counted(len(self.context.study.frames(name)), "frame")
                dialogs.inform(self.context.window, f"Checked {frames} of “{name}”: all is well.")

        study = self.context.study
        self.context.with_progress(
            f"Checking “{name}”", lambda progress: check(study.scan(name), progress), show
        )

    def _relink(self, name: str) -> None:
        context = self.context

        def relink(folder: Path) -> None:
            job = partial(context.study.relink, name, folder)
            context.with_progress("Comparing files", job, lambda found: context.say(found.summary))

        dialogs.choose_folder(context.window, f"Where is “{name}” now?", relink)

    def _rename(self, name: str) -> None:
        context = self.context
        dialog = QInputDialog(context.window)
        dialog.setWindowTitle("Rename the dataset")
        dialog.setLabelText("Its new name:")
        dialog.setTextValue(name)
        dialog.textValueSelected.connect(
            lambda new: context.act(lambda: context.study.rename_dataset(name, new))
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _remove(self, name: str) -> None:
        context = self.context
        dialogs.confirm(
            context.window,
            f"Remove “{name}” and its scores from the study? Its files stay where they are.",
            "Remove",
            lambda: context.with_progress("Removing", lambda _: context.study.remove_dataset(name)),
        )


class ProblemsDialog(Dialog):
    def __init__(self, context: Context, dataset: str, problems: Sequence[Problem]) -> None:
        super().__init__(context.window, "Dataset check")
        self.resize(760, 440)
        self.messages = QListView(wordWrap=True, spacing=4, layoutMode=QListView.LayoutMode.Batched)
        self.messages.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.messages.setModel(QStringListModel([problem.message for problem in problems], self))
        self.fill(label(f"{counted(len(problems), 'problem')} in “{dataset}”", "heading"))
        self.fill(self.messages)
        known = context.study.frames(dataset).row_of_id
        frames = list(dict.fromkeys(each.frame for each in problems if each.frame in known))
        self.add_buttons(f"Show {counted(len(frames), 'frame')}", "Close").setVisible(bool(frames))
        queue = FrameList(dataset, frames, "Frames with problems")
        self.accepted.connect(lambda: context.show_frames(queue))
