"""Stored values to disparity: float32 pixels, NaN where there is none."""

from pathlib import Path
from typing import TypedDict

import numpy as np

from hazop_annotator.datasets.decoding.files import MAX_SIDE, damaged
from hazop_annotator.datasets.decoding.images import decode, one_channel, read_array
from hazop_annotator.errors import UserError

KITTI_SCALE = 256
_SMALLEST_16_BIT_SCALE = 100
_MOST_MARKS = 3  # such as one value for occluded pixels and another for unmeasured ones
_USUAL_MARKS = (-1, -16, -999, -9999, -32768)


class Encoding(TypedDict, total=False):
    """How a file holds ground truth. Values that are not finite are always unknown."""

    scale: float  # value = stored / scale; whole numbers need one
    invalid: float  # the stored value that means unknown; 0 unless stated
    focal_baseline: float  # the value is depth, and disparity = this / value
    absolute: bool  # the sign is a convention to drop, and every finite value is known
    sintel: bool  # short for Sintel's `channels`
    channels: list[float]  # the value is spread over red, green and blue, with these weights
    step: int  # the map is so many times as wide and high as its image


KITTI_ENCODING: Encoding = {"scale": KITTI_SCALE, "invalid": 0}
ZERO_IS_KNOWN: Encoding = {"invalid": -1}  # as in the benchmarks' PFM files
_SINTEL_CHANNELS = [4, 1 / 64, 1 / 16384]


def to_disparity(stored: np.ndarray, encoding: Encoding, name: object) -> np.ndarray:
    """Ground truth in pixels."""
    if step := encoding.get("step"):
        stored = stored[::step, ::step]
    if weights := _SINTEL_CHANNELS if encoding.get("sintel") else encoding.get("channels"):
        if stored.ndim != 3 or stored.dtype != np.uint8:
            raise damaged(name, "this dataset's disparity is an 8-bit RGB image, and this is not")
        return stored.astype(np.float32) @ np.array(weights, np.float32)
    stored = one_channel(stored, name)
    if stored.dtype == np.uint8 and encoding.get("scale", 1) >= _SMALLEST_16_BIT_SCALE:
        raise damaged(name, f"it has only 8 bits a pixel, and the scale is {encoding['scale']:g}")
    if stored.dtype.kind != "f" and "scale" not in encoding:
        raise UserError(
            f"{name} holds whole numbers, which do not say how many make a pixel (or a metre "
            "of depth). Describe the data with a scale, or save the ground truth as PFM."
        )
    if encoding.get("absolute"):
        return np.abs(_scaled(stored, encoding))
    disparity = _scaled(stored, {"invalid": 0, **encoding})
    if stored.dtype.kind != "u":
        disparity[np.abs(disparity) > MAX_SIDE] = np.nan  # such as 1e10, for a hole
        if _has_other_sign(stored, disparity, name):
            np.negative(disparity, out=disparity)
        disparity[disparity < 0] = np.nan
    return disparity


def _has_other_sign(stored: np.ndarray, disparity: np.ndarray, name: object) -> bool:
    """Whether the negative values are the map itself, and not marks for its holes."""
    is_negative, is_positive = disparity < 0, disparity > 0
    if np.count_nonzero(is_negative) <= np.count_nonzero(is_positive):
        return False
    below, above = stored[is_negative], stored[is_positive]
    if len(marks := np.unique(below)) <= _MOST_MARKS and (above.size or marks[-1] in _USUAL_MARKS):
        return False
    if above.size and above.min() != above.max():
        raise UserError(
            f"{name} is mostly negative and partly positive, but disparity has one sign here: "
            "left x matches right x - d. Rectify the pair so, or mark the holes with 0."
        )
    return True


def is_read_literally(stored: np.ndarray, encoding: Encoding, name: object) -> bool:
    """Whether a map has no float 0 for a hole, no huge mark for one, and the usual sign."""
    if encoding.get("absolute") or stored.dtype.kind == "u":
        return True
    literal = _scaled(one_channel(stored, name), encoding)
    literal[literal < 0] = np.nan
    return np.array_equal(literal, to_disparity(stored, encoding, name), equal_nan=True)


def _scaled(stored: np.ndarray, encoding: Encoding) -> np.ndarray:
    invalid = encoding.get("invalid", None if stored.dtype.kind == "f" else 0)
    with np.errstate(all="ignore"):
        values = stored.astype(np.float32)
        values /= encoding.get("scale", 1)
        known = np.isfinite(values)
        if "focal_baseline" in encoding:
            np.divide(encoding["focal_baseline"], values, out=values)
            known &= np.isfinite(values)
        if invalid is not None:
            known &= stored != invalid
        # 0 / 0 is NaN, and several times faster than assigning through a scattered mask.
        values *= known
        values /= known
    return values


def read_disparity(
    source: Path | str | bytes, name: str = "", *, scale: float | None = None
) -> np.ndarray:
    """An algorithm's result, from a path or from a file's bytes and name.

    Disparity is the stored value / `scale`. Without a scale, floats are pixels and a 16-bit PNG
    is KITTI's; other whole numbers could mean anything, and are refused. Zero in whole numbers,
    and values that are negative or not finite, mean no estimate.
    """
    if scale is not None and not 0 < scale < np.inf:
        raise UserError(f"The scale {scale:g} is not a positive number. Give one such as 256.")
    name = name or ("The disparity map" if isinstance(source, bytes) else str(source))
    array = decode(source, name) if isinstance(source, bytes) else read_array(Path(source))
    stored = one_channel(array, name)
    if stored.dtype.kind == "f":
        disparity = _scaled(stored, {"scale": scale or 1})
    elif scale is not None or (stored.dtype == np.uint16 and name.lower().endswith(".png")):
        disparity = _scaled(stored, {"scale": scale or KITTI_SCALE})
    else:
        raise UserError(
            f"{name} holds {8 * stored.itemsize}-bit whole numbers, which do not say how many "
            "make a pixel. Give the scale (disparity = value / scale), or save the map as PFM."
        )
    negative = disparity < 0
    if negative.any():
        below = disparity[negative]
        # One negative value is a marker for holes; many different ones are the map itself.
        if below.size > np.count_nonzero(disparity >= 0) and below.min() != below.max():
            raise UserError(
                f"{name} is mostly negative, but disparity is positive here: left x matches "
                "right x - d. Save the map with the other sign."
            )
        disparity[negative] = np.nan
    return disparity
