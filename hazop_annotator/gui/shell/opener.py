"""From what the user picked or dropped to an open study, without holding up the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from hazop_annotator.datasets import Dataset
from hazop_annotator.errors import UserError
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.datasets.discovery import Chosen, find_and_choose, is_data
from hazop_annotator.gui.datasets.extension import with_frames_read
from hazop_annotator.gui.preferences import recent_studies
from hazop_annotator.progress import Progress
from hazop_annotator.recordings.model import NO_OPTIONS, Options
from hazop_annotator.study import Study, backups
from hazop_annotator.study.datasets.default_path import study_for


def _open_unless_recoverable(path: Path) -> Study | None:
    try:
        return with_frames_read(Study.open(path, refresh=False))
    except UserError:
        if backups.can_recover(path):
            return None
        raise


class Opener(QObject):
    opened = Signal(object, str, object)  # the study, its first workspace, datasets new to it

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.background = Background(self)
        self.background.failed.connect(lambda text: dialogs.complain(window, text))

    def open_path(self, path: Path, workspace: str | None = None) -> None:
        if is_data(path):
            self.open_data(path)
        else:
            show = partial(self._show, path, workspace or "tag")
            self._run(f"Opening {path.name}", lambda _: _open_unless_recoverable(path), show)

    def open_data(self, path: Path, options: Options = NO_OPTIONS) -> None:
        find_and_choose(self._window, self.background, path, options, None, self._open_chosen)

    def choose_dataset(self) -> None:
        dialogs.choose_folder(self._window, "Open a dataset", self.open_path)

    def choose_study(self) -> None:
        dialogs.choose_file(self._window, "Open a study", dialogs.STUDY_FILES, self.open_path)

    def new_study(self) -> None:
        def create(path: Path) -> None:
            try:
                self.opened.emit(Study.create(path), "tag", ())
            except UserError as error:
                dialogs.complain(self._window, str(error))

        dialogs.choose_new_file(
            self._window, "New study", dialogs.STUDY_FILES, "study.hazop", create
        )

    def open_demo(self) -> None:
        def build(progress: Progress) -> Path:
            from hazop_annotator.demo import build_demo, default_folder

            return build_demo(default_folder(), progress)

        title = "Rendering and evaluating the demo. The first time, this takes half a minute."
        self._run(title, build, lambda path: self.open_path(path, "results"))

    def _show(self, path: Path, workspace: str, study: Study | None) -> None:
        if study is None:
            self.offer_recovery(path)
        else:
            self.opened.emit(study, workspace, ())

    def offer_recovery(self, path: Path) -> None:
        def restored(summary: str) -> None:
            dialogs.inform(self._window, summary).finished.connect(lambda: self.open_path(path))

        problem = "is damaged" if path.exists() else "is no longer there"
        dialogs.confirm(
            self._window,
            f"{path} {problem}. Its last backup is from {backups.last_made(path)}.",
            "Restore it",
            lambda: self._run("Restoring", lambda _: backups.recover(path), restored),
        )

    def _open_chosen(self, chosen: Chosen) -> None:
        datasets, recent = [each for each in chosen if isinstance(each, Dataset)], recent_studies()

        def unpack(progress: Progress) -> tuple[Study, list[Dataset]]:
            from hazop_annotator.study.recordings.default_path import study_with

            study, new = study_with(chosen, recent, progress)
            return with_frames_read(study), new

        if len(datasets) == len(chosen):
            self._open_datasets(datasets)
        else:
            title = f"Unpacking {chosen[0].name}"
            self._run(title, unpack, lambda made: self.opened.emit(made[0], "tag", made[1]))

    def _open_datasets(self, found: Sequence[Dataset]) -> None:
        recent = recent_studies()

        def place(_: Progress) -> tuple[Study, bool]:
            study, is_new = study_for(found, recent)
            return with_frames_read(study), is_new

        self._run(
            f"Opening {found[0].name}",
            place,
            lambda made: self.opened.emit(made[0], "tag", found if made[1] else ()),
        )

    def _run(
        self, title: str, function: Callable[[Progress], Any], on_done: Callable[[Any], object]
    ) -> None:
        dialogs.ProgressDialog(self._window, self.background, title, function, on_done)
