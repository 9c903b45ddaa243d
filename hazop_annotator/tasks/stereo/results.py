"""Disparity maps that users bring."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import Calibration, FrameLayers
from hazop_annotator.datasets.decoding.disparity import KITTI_SCALE
from hazop_annotator.datasets.decoding.images import decode, one_channel
from hazop_annotator.errors import UserError, listing
from hazop_annotator.tasks.base import ResultOptions
from hazop_annotator.tasks.stereo.placement import FLIPS, Placement, Shape, checked_sides, place

SUFFIXES = (".pfm", ".npy", ".npz", ".tif", ".tiff", ".png", ".pgm")  # the most exact first
OPTIONS = (
    *("scale", "depth", "focal_baseline", "negative", "invalid"),
    *("flip", "padded", "cropped", "resized", "insist", "files"),
)
_LEAST_WRAPPED = 2**15  # from here on, 16 bits are a negative number if they have a sign


class StoredMap(NamedTuple):
    """A result as it is in its file."""

    name: str
    values: NDArray[Any]
    calibration: Calibration | None = None  # of its frame

    @property
    def shape(self) -> Shape:
        return self.values.shape[0], self.values.shape[1]

    @property
    def usual_scale(self) -> float | None:
        """Floats are pixels, and a 16-bit PNG is KITTI's. Other whole numbers could be anything."""
        if self.values.dtype.kind == "f":
            return 1
        is_kitti = self.values.dtype == np.uint16 and self.name.lower().endswith(".png")
        return KITTI_SCALE if is_kitti else None

    def scale(self, options: ResultOptions) -> float:
        if not (scale := options.get("scale") or self.usual_scale):
            raise UserError(
                f"{self.name} holds {8 * self.values.itemsize}-bit whole numbers, which do not "
                "say how many make a pixel. Give the scale (disparity = value / scale), or save "
                "the map as PFM."
            )
        return scale

    def wrapped(self, values: NDArray[Any], options: ResultOptions) -> NDArray[np.bool_] | None:
        """Negative values that were saved without their sign: no disparity exceeds the width."""
        scale = options.get("scale")
        if values.dtype != np.uint16 or not scale or is_depth(options):
            return None
        return values >= max(_LEAST_WRAPPED, scale * self.shape[1])

    def disparities(
        self, values: NDArray[Any], factor: float, options: ResultOptions
    ) -> NDArray[np.float32]:
        """Of any of its values, in the frame's pixels. They can be negative, and NaN is a hole."""
        with np.errstate(all="ignore"):
            found = values.astype(np.float32)
            found /= -self.scale(options) if options.get("negative") else self.scale(options)
            known = np.isfinite(found)
            if values.dtype.kind != "f":
                known &= values != 0
            if (invalid := options.get("invalid")) is not None:
                known &= values != invalid
            if (wrapped := self.wrapped(values, options)) is not None:
                known &= ~wrapped
            if is_depth(options):  # which is the same at any resolution
                known &= found > 0
                focal_baseline, doffs = self._cameras(options)
                found = np.float32(focal_baseline) / found - np.float32(doffs)
            elif factor != 1:
                found *= np.float32(factor)
            # 0 / 0 is NaN, and several times faster than assigning through a scattered mask.
            found *= known
            found /= known
        return found

    def _cameras(self, options: ResultOptions) -> tuple[float, float]:
        """Disparity is the first over the depth, less the second."""
        if given := options.get("focal_baseline"):
            return given, 0
        if (known := self.calibration) and known.focal_length and known.baseline:
            return known.focal_length * known.baseline, known.doffs
        raise UserError(
            f"{self.name} holds depth, and its frame has no calibration. Give the focal length in "
            "pixels times the baseline (--focal-baseline)."
        )


def is_depth(options: ResultOptions) -> bool:
    return bool(options.get("depth") or options.get("focal_baseline"))


def checked_options(options: ResultOptions) -> ResultOptions:
    checked: dict[str, Any] = {name: value for name, value in options.items() if value is not False}
    for name in checked.keys() & {"scale", "focal_baseline", "invalid"}:
        number = checked[name] = float(checked[name])
        if not math.isfinite(number) or (number <= 0 and name != "invalid"):
            wanted = "finite" if name == "invalid" else "positive"
            option = name.replace("_", "-")
            raise UserError(f"--{option} cannot be {number:g}. Give a {wanted} number.")
    for name in checked.keys() & {"padded", "cropped"}:
        checked[name] = checked_sides(checked[name], name)
    if "flip" in checked and checked["flip"] not in FLIPS:
        raise UserError(f"--flip cannot be “{checked['flip']}”. Give one of: {listing(FLIPS)}.")
    if "resized" in checked and checked.keys() & {"padded", "cropped"}:
        raise UserError("A map is either --resized, or --padded or --cropped. Leave one out.")
    return cast(ResultOptions, checked)


def stored_map(files: Mapping[str, bytes], calibration: Calibration | None = None) -> StoredMap:
    ((name, data),) = files.items()
    return StoredMap(name, one_channel(decode(data, name), name), calibration)


def require_result(files: Mapping[str, bytes], options: ResultOptions) -> None:
    stored_map(files).scale(options)


def read_result(
    files: Mapping[str, bytes], options: ResultOptions, layers: FrameLayers, shape: Shape
) -> tuple[NDArray[np.float32], Sequence[str]]:
    return read_map(
        stored_map(files, layers.calibration if is_depth(options) else None), options, shape
    )


def read_map(
    stored: StoredMap, options: ResultOptions, shape: Shape
) -> tuple[NDArray[np.float32], Sequence[str]]:
    placement = place(stored.name, stored.shape, shape, options)
    disparity = stored.disparities(stored.values, placement.factor, options)
    _drop_negative(disparity, stored.name)
    wrapped = stored.wrapped(stored.values, options)
    remarks = {"RESCALED": placement.is_resized, "WRAPPED": wrapped is not None and wrapped.any()}
    if stored.shape != shape or options.get("flip"):
        disparity = _placed(disparity, placement)
    return disparity, [name for name, applies in remarks.items() if applies]


def _drop_negative(disparity: NDArray[np.float32], name: str) -> None:
    negative = disparity < 0
    if negative.any():
        below = disparity[negative]
        # One negative value is a marker for holes; many different ones are the map itself.
        if below.size > np.count_nonzero(disparity >= 0) and below.min() != below.max():
            raise UserError(
                f"{name} is mostly negative as it is read, but disparity is positive here: left x "
                "matches right x - d. The option --negative changes the sign."
            )
        disparity[negative] = np.nan


def _placed(disparity: NDArray[np.float32], placement: Placement) -> NDArray[np.float32]:
    placed = disparity.take(placement.rows, 0).take(placement.columns, 1)
    placed[placement.rows < 0] = placed[:, placement.columns < 0] = np.nan
    return placed
