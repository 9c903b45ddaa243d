"""From what the user picked or dropped to the datasets and recordings that they want of it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from hazop_annotator.datasets import Dataset, layout_info
from hazop_annotator.datasets.decoding.video import is_video
from hazop_annotator.errors import UserError, counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.widgets import label
from hazop_annotator.recordings.model import (
    CALIBRATION_SUFFIXES,
    RECORDING_SUFFIXES,
    NotStereo,
    Options,
    Recording,
)
from hazop_annotator.recordings.sources.sides import partners
from hazop_annotator.study import Study
from hazop_annotator.study.datasets.default_path import studies_folder

if TYPE_CHECKING:
    from hazop_annotator.recordings.planning import Plan

Found = Sequence[Dataset | Recording]
Chosen = Sequence["Dataset | Plan"]  # each recording with how it is to be unpacked


def is_data(path: Path) -> bool:
    return path.is_dir() or path.suffix[1:].lower() in ("yaml", "yml", *RECORDING_SUFFIXES)


def dropped(paths: Sequence[Path]) -> tuple[Path, Options]:
    """The one path that several stand for, and the calibrations among them."""
    texts = [path for path in paths if path.suffix[1:].lower() in CALIBRATION_SUFFIXES]
    data = [path for path in paths if path not in texts and is_data(path)]
    if not data:
        return paths[0], Options()
    is_pair = len(data) == 2 and bool(partners(path.stem for path in data))
    are_videos = all(is_video(path.name) for path in data)
    # A video finds its partner. Other pairs, and heaps of files, are found from their folder.
    is_folder_meant = not are_videos if is_pair else len(data) > 1 and data[0].is_file()
    return data[0].parent if is_folder_meant else data[0], Options(calibrations=tuple(texts))


def choose_recording(parent: QWidget, then: Callable[[Path], object]) -> None:
    kinds = f"Videos, bags and stereo pictures (*.{' *.'.join(RECORDING_SUFFIXES)})"
    dialogs.choose_file(parent, "Choose a recording", kinds, then)


def find_and_choose(
    parent: QWidget,
    background: Background,
    path: Path,
    options: Options,
    study: Study | None,
    then: Callable[[Chosen], object],
) -> None:
    """`study` is the one that they are for, if one is open."""
    task, destination = (study.task.name, study.path.parent) if study else (None, studies_folder())

    def find(_: object) -> Found | UserError:
        from hazop_annotator.recordings.discovery import discover

        try:
            return discover(path, options, task)
        except UserError as error:
            return error

    def again(said: Options) -> None:
        find_and_choose(parent, background, path, said, study, then)

    def offer(found: Found | UserError) -> None:
        if isinstance(found, NotStereo) and found.choices:
            from hazop_annotator.gui.recordings.views_dialog import ViewsDialog

            ViewsDialog(parent, found, again).open()
        elif isinstance(found, UserError) and path.is_dir():
            describe = lambda: describe_own_data(parent, background, path, then)  # noqa: E731
            dialogs.confirm(parent, str(found), "Describe my own data…", describe)
        elif isinstance(found, UserError):
            dialogs.complain(parent, str(found))
        elif len(found) == 1:
            preview(found)
        else:
            ChooseDatasets(parent, found, preview).open()

    def preview(waiting: Found, chosen: Chosen = ()) -> None:
        """Each recording in its turn."""
        for place, each in enumerate(waiting, 1):
            if isinstance(each, Recording):
                from hazop_annotator.gui.recordings.dialog import RecordingDialog

                def go_on(
                    plan: "Plan", rest: Found = waiting[place:], done: Chosen = chosen
                ) -> None:
                    preview(rest, [*done, plan])

                RecordingDialog(parent, background, each, destination, go_on).open()
                return
            chosen = [*chosen, each]
        then(chosen)

    dialogs.ProgressDialog(parent, background, f"Looking through {path.name}", find, offer)


def describe_own_data(
    parent: QWidget, background: Background, folder: Path | None, then: Callable[[Chosen], object]
) -> None:
    from hazop_annotator.gui.datasets.own_data_dialog import OwnDataDialog

    OwnDataDialog(parent, background, folder, then).open()


class ChooseDatasets(dialogs.Dialog):
    def __init__(self, parent: QWidget, found: Found, then: Callable[[Found], object]) -> None:
        super().__init__(parent, "Choose datasets")
        self.resize(560, 380)
        self._found = found
        self.choices = QListWidget()
        self.choices.setSpacing(3)
        for dataset in found:
            item = QListWidgetItem(f"{dataset.name}   ({_about(dataset)})", self.choices)
            item.setCheckState(Qt.CheckState.Checked)
        self.fill(label(f"This folder holds {len(found)} datasets", "heading"), self.choices)
        add = self.add_buttons("Open")
        self.choices.itemChanged.connect(lambda: add.setEnabled(bool(self._chosen())))
        self.accepted.connect(lambda: then(self._chosen()))

    def _chosen(self) -> Found:
        return [
            dataset
            for place, dataset in enumerate(self._found)
            if self.choices.item(place).checkState() == Qt.CheckState.Checked
        ]


def _about(found: Dataset | Recording) -> str:
    if isinstance(found, Recording):
        return f"{found.sources[0].kind}, to be unpacked"
    return f"{layout_info(found.layout).title}, {counted(len(found.frames), 'frame')}"
