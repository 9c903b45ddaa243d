"""A frame's layers as arrays."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from hazop_annotator.datasets.calibration import Calibration, read_calibration
from hazop_annotator.datasets.decoding.disparity import to_disparity
from hazop_annotator.datasets.decoding.images import image_size, one_channel, read_array, read_image
from hazop_annotator.datasets.model import IMAGE, TRUTH, Frame
from hazop_annotator.errors import UserError

LAYERS = ("left", "right", TRUTH, "truth_right", "visible", "foreground")
WHITE = "white"  # of a mask: 1 or 255, but not the 128 that Middlebury gives occluded pixels


class FrameLayers(Mapping[str, np.ndarray]):
    """Decodes each layer when it is first asked for. The arrays are read-only.

    `left`, `right`: grey or RGB, uint8 or uint16. `truth`, `truth_right`: float32 pixels, NaN
    where unknown. `visible` (not occluded), `foreground`: bool. Threads may share one object.
    """

    is_stored = True  # its images are those in its files

    names: tuple[str, ...] = LAYERS  # the image comes first

    def __init__(self, folder: Path, frame: Frame) -> None:
        self.folder = Path(folder)
        self.frame = frame
        self._arrays: dict[str, np.ndarray] = {}

    def __contains__(self, name: object) -> bool:
        return name in self.names and name in self.frame.files

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.names if name in self.frame.files)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self:
            if name == IMAGE:
                self.require_image()
            raise KeyError(name)
        if name not in self._arrays:
            array = self._read(name)
            array.flags.writeable = False
            self._arrays[name] = array
        return self._arrays[name]

    def path(self, name: str) -> Path:
        return self.folder / self.frame.files[name]

    def require_image(self) -> str:
        """The name of the layer that stands for the frame."""
        if self.names[0] not in self.frame.files:
            raise UserError(
                f"There is no image of {self.frame.id}: the dataset has only its labels."
            )
        return self.names[0]

    @cached_property
    def size(self) -> tuple[int, int]:
        """(width, height), from the header of its image, or without one of its ground truth."""
        return image_size(self.path(next(iter(self))))

    @cached_property
    def calibration(self) -> Calibration | None:
        if "calibration" in self.frame.files:
            return read_calibration(self.path("calibration"))
        stated = self.frame.details.get("calibration")
        return Calibration(**stated) if stated else None

    def _read(self, name: str) -> np.ndarray:
        path = self.path(name)
        if name in ("left", "right"):
            return read_image(path)
        if name in (TRUTH, "truth_right"):
            return to_disparity(read_array(path), self.frame.details.get(TRUTH, {}), path)
        mask = self._mask(name, self.frame.details.get(name))
        if name == "visible" and "out_of_frame" in self.frame.files:
            in_frame = self._mask("out_of_frame", 0)
            if in_frame.shape != mask.shape:
                raise UserError(
                    f"{self.path('out_of_frame')} and {path} differ in size. "
                    "Replace them with the dataset's own files."
                )
            mask &= in_frame
        return mask

    def _mask(self, name: str, true_value: int | str | None) -> np.ndarray:
        """Where the file has this value, or is white, or with None where it is not zero."""
        stored = one_channel(read_array(self.path(name)), self.path(name))
        if true_value == WHITE:
            return (stored == 1) | (stored >= 255)
        return stored != 0 if true_value is None else stored == true_value
