"""The range that images of more than 8 bits use.

A 16-bit file often holds only 10, 12 or 14 bits, or a narrow band far from zero, as from a thermal
camera. Once an image is `stretched`, its white is the highest value of its type.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

_FULL = 65535
_STRAY_PERCENT = 0.5  # at each end
_MOST_COUNTED = 100_000  # values of one image
_BRIGHTEST_RADIANCE = 16  # floats up to this have their white near 1, and not at 255


class Range(NamedTuple):
    black: float
    white: float


class Spread(NamedTuple):
    """The values of one image."""

    low: float  # `low` and `high` hold nearly all of them
    high: float
    peak: float  # the highest, but for hot pixels
    is_whole: bool


def bits_in_use(peak: float) -> int:
    """The fewest of 8, 10, 12, 14 and 16 bits that hold it, or an even number above those."""
    bits = int(max(peak, 0)).bit_length()
    return max(bits + bits % 2, 8)


def spread_of(image: np.ndarray) -> Spread:
    import cv2

    values = image if image.dtype == np.uint16 else _finite(image)
    peak = float(cv2.medianBlur(values, 3).max())
    # Rectifying leaves a border of zeros, and blends it into the pixels beside it.
    is_inside = cv2.erode((values != 0).view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    step = math.isqrt(values.size // _MOST_COUNTED) + 1
    counted = values[::step, ::step][is_inside[::step, ::step]]
    ends = (_STRAY_PERCENT, 100 - _STRAY_PERCENT)
    low, high = np.percentile(counted, ends).tolist() if counted.size else (math.inf, -math.inf)
    return Spread(low, high, peak, image.dtype.kind != "f")


def range_in_use(spreads: Iterable[Spread]) -> Range:
    """One for all those images, so that their differences in exposure stay."""
    lows, highs, peaks, are_whole = zip(*spreads, strict=True)
    low, high, peak, is_whole = min(lows), max(highs), max(peaks), all(are_whole)
    white: float = 2 ** bits_in_use(peak) - 1
    if not is_whole and peak <= _BRIGHTEST_RADIANCE:
        white = max(math.ceil(peak), 1)
    span = high - low
    is_band = span < white / 3 and low > span / 2
    if span <= 0 or not (is_band or low < -span / 8) or (is_whole and low >= 0 and white == 255):
        return Range(0, white)
    # A margin keeps the ends from looking clipped, and round ends seldom move as frames are added.
    margin = max(span / 16, (255 - span) / 2 if is_whole else 0)
    step = 2.0 ** math.floor(math.log2(span / 8))
    black = math.floor((low - margin) / step) * step
    return Range(black if low < 0 else max(black, 0), math.ceil((high + margin) / step) * step)


def stretched(image: np.ndarray, used: Range) -> np.ndarray:
    """As uint16, from black at 0 to white at 65535."""
    if image.dtype == np.uint16 and used == (0, _FULL):
        return image
    values = (_finite(image) - np.float32(used.black)) * np.float32(
        _FULL / (used.white - used.black)
    )
    return np.rint(values.clip(0, _FULL, out=values), out=values).astype(np.uint16)


def eight_bits(image: np.ndarray) -> np.ndarray:
    """Of an image that is uint8, or stretched."""
    return image if image.itemsize == 1 else (image >> 8).astype(np.uint8)


def stretched_together(*images: np.ndarray) -> list[np.ndarray]:
    """For images that belong to no dataset. Those of 8 bits stay as they are."""
    if not (spreads := [spread_of(image) for image in images if image.itemsize > 1]):
        return list(images)
    used = range_in_use(spreads)
    return [image if image.itemsize == 1 else stretched(image, used) for image in images]


def _finite(image: np.ndarray) -> np.ndarray:
    values = image.astype(np.float32)
    return np.nan_to_num(values, False, 0, 0, 0) if image.dtype.kind == "f" else values
