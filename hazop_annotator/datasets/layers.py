"""A frame's layers as arrays."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from hazop_annotator.bit_depth import Range, range_in_use, spread_of, stretched
from hazop_annotator.datasets.calibration import Calibration, read_calibration
from hazop_annotator.datasets.decoding.disparity import ZERO_IS_KNOWN, to_disparity
from hazop_annotator.datasets.decoding.images import image_size, one_channel, read_array
from hazop_annotator.datasets.model import IMAGE, RANGE, TRUTH, Frame
from hazop_annotator.errors import UserError

LAYERS = ("left", "right", TRUTH, "truth_right", "visible", "foreground")
VIEWS = ("left", "right", IMAGE)  # the layers that a camera took
WHITE = "white"  # of a mask: 1 or 255, but not the 128 that Middlebury gives occluded pixels


class FrameLayers(Mapping[str, np.ndarray]):
    """Decodes each layer when it is first asked for. The arrays are read-only.

    `left`, `right`: grey or RGB, uint8, or uint16 with the dataset's range stretched to all 16
    bits. `truth`, `truth_right`: float32 pixels, NaN where unknown. `visible` (not occluded),
    `foreground`: bool. Threads may share one object.
    """

    is_stored = True  # its images are those in its files

    names: tuple[str, ...] = LAYERS  # the image comes first

    def __init__(self, folder: Path, frame: Frame) -> None:
        self.folder = Path(folder)
        self.frame = frame
        self._arrays: dict[str, np.ndarray] = {}
        self._stored: dict[str, np.ndarray] = {}
        self._range: Range | None = None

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

    def as_stored(self, view: str) -> np.ndarray:
        """An image with the values of its file, whatever their range."""
        if view not in self._stored:
            image = self._decode(view)
            image.flags.writeable = False
            self._stored[view] = image
        return self._stored[view]

    def image_range(self) -> Range:
        """Of images with more than 8 bits: the dataset's, widened if they would be clipped."""
        known = self.frame.details.get(RANGE, {})
        if "stated" in known:
            return Range(*known["stated"])
        if self._range is None:
            spreads = []
            for view in filter(self.__contains__, VIEWS):
                with suppress(UserError):  # one view is still of use without the other
                    if self.as_stored(view).itemsize > 1:
                        spreads.append(spread_of(self.as_stored(view)))
            black, white = known.get("measured") or range_in_use(spreads)
            lows, highs = [each.low for each in spreads], [each.high for each in spreads]
            self._range = Range(min([black, *lows]), max([white, *highs]))
        return self._range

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

    def size_of(self, name: str) -> tuple[int, int]:
        """That of a layer once it is decoded, from its header."""
        step = self.frame.details.get(TRUTH, {}).get("step", 1) if name.startswith(TRUTH) else 1
        width, height = image_size(self.path(name))
        return -(-width // step), -(-height // step)

    @cached_property
    def calibration(self) -> Calibration | None:
        if "calibration" in self.frame.files:
            return read_calibration(self.path("calibration"))
        stated = self.frame.details.get("calibration")
        return Calibration(**stated) if stated else None

    def _decode(self, view: str) -> np.ndarray:
        return read_array(self.path(view))

    def _read(self, name: str) -> np.ndarray:
        path = self.path(name)
        if name in VIEWS:
            image = self.as_stored(name)
            if image.itemsize == 1:
                return image.astype(np.uint8, copy=False)
            return stretched(image, self.image_range())
        if name in (TRUTH, "truth_right"):
            encoding = self.frame.details.get(TRUTH, ZERO_IS_KNOWN)
            return to_disparity(read_array(path), encoding, path)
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
