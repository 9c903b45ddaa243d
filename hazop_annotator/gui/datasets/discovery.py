"""From a folder to the datasets that the user wants of it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from hazop_annotator.datasets import Dataset, find_datasets, layout_info
from hazop_annotator.errors import UserError, counted
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.widgets import label

Then = Callable[[Sequence[Dataset]], object]


def find_and_choose(parent: QWidget, background: Background, path: Path, then: Then) -> None:
    def find(_: object) -> list[Dataset] | UserError:
        try:
            return find_datasets(path)
        except UserError as error:
            return error

    def offer(found: list[Dataset] | UserError) -> None:
        if isinstance(found, UserError) and path.is_dir():
            describe = lambda: describe_own_data(parent, background, path, then)  # noqa: E731
            dialogs.confirm(parent, str(found), "Describe my own data…", describe)
        elif isinstance(found, UserError):
            dialogs.complain(parent, str(found))
        elif len(found) == 1:
            then(found)
        else:
            ChooseDatasets(parent, found, then).open()

    dialogs.ProgressDialog(parent, background, f"Looking through {path.name}", find, offer)


def describe_own_data(
    parent: QWidget, background: Background, folder: Path | None, then: Then
) -> None:
    from hazop_annotator.gui.datasets.own_data_dialog import OwnDataDialog

    OwnDataDialog(parent, background, folder, then).open()


class ChooseDatasets(dialogs.Dialog):
    def __init__(self, parent: QWidget, found: Sequence[Dataset], then: Then) -> None:
        super().__init__(parent, "Choose datasets")
        self.resize(560, 380)
        self._found = found
        self.choices = QListWidget()
        self.choices.setSpacing(3)
        for dataset in found:
            about = f"{layout_info(dataset.layout).title}, {counted(len(dataset.frames), 'frame')}"
            item = QListWidgetItem(f"{dataset.name}   ({about})", self.choices)
            item.setCheckState(Qt.CheckState.Checked)
        self.fill(label(f"This folder holds {len(found)} datasets", "heading"), self.choices)
        add = self.add_buttons("Open")
        self.choices.itemChanged.connect(lambda: add.setEnabled(bool(self._chosen())))
        self.accepted.connect(lambda: then(self._chosen()))

    def _chosen(self) -> list[Dataset]:
        return [
            dataset
            for place, dataset in enumerate(self._found)
            if self.choices.item(place).checkState() == Qt.CheckState.Checked
        ]
