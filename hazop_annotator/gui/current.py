"""The frame and the entry that the analyst is at."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from hazop_annotator.errors import UserError
from hazop_annotator.study import Study


class Current(QObject):
    """The Tag workspace moves it, and any part may follow its signals.

    An undo or another program can take a dataset or a frame away at any time. Its name is then
    empty here, as it is before anything has been shown.
    """

    dataset_changed = Signal()
    frame_changed = Signal()
    entry_changed = Signal()

    def __init__(self, study: Study, parent: QObject) -> None:
        super().__init__(parent)
        self._study = study
        self._dataset = self._frame = ""
        self.hid: int | None = None

    @property
    def dataset(self) -> str:
        is_there = any(each.name == self._dataset for each in self._study.all_datasets)
        return self._dataset if is_there else ""

    @property
    def frame(self) -> str:
        return "" if self.frame_key is None else self._frame

    @property
    def frame_key(self) -> int | None:
        with suppress(UserError, KeyError):
            index = self._study.frames(self._dataset)
            return index.keys[index.row_of_id[self._frame]]
        return None

    def go(self, dataset: str, frame: str) -> None:
        before = self._dataset, self._frame
        self._dataset, self._frame = dataset, frame
        if dataset != before[0]:
            self.dataset_changed.emit()
        if (dataset, frame) != before:
            self.frame_changed.emit()

    def choose(self, hid: int | None) -> None:
        if hid != self.hid:
            self.hid = hid
            self.entry_changed.emit()
