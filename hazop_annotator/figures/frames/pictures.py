"""Pictures of a frame's arrays, as uint8 grey or RGB. Nothing here needs Qt."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

UNKNOWN = (24, 24, 28)  # where a map has no value
DIVERGING = "blue-red"  # colours for a difference, with white for none
_SMALLEST_GAP = 24  # pixels of disparity that can part a stray patch from the scene


class Tone(NamedTuple):
    exposure: float = 0.0  # stops
    gamma: float = 1.0  # above 1 lifts the shadows
    low: float | None = None  # the ends of the colours of disparity, where the user has set them
    high: float | None = None

    @property
    def alters_images(self) -> bool:
        return (self.exposure, self.gamma) != (0, 1)


AS_STORED = Tone()


class Scale(NamedTuple):
    """What the colours of a map stand for."""

    low: float
    high: float
    colours: str = "plasma"
    unit: str = "px"


def toned(image: np.ndarray, tone: Tone = AS_STORED) -> Pixels:
    """An image for the screen. Its white is the highest value of its type."""
    import cv2

    if image.dtype == np.uint8 and not tone.alters_images:
        return image
    levels = np.linspace(0, 1, np.iinfo(image.dtype).max + 1)
    curve = np.minimum(levels * 2**tone.exposure, 1) ** (1 / tone.gamma)
    table = np.rint(curve * 255).astype(np.uint8)
    return np.asarray(cv2.LUT(image, table)) if image.dtype == np.uint8 else table[image]


def grey(pixels: Pixels) -> Pixels:
    import cv2

    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def anaglyph(left: Pixels, right: Pixels) -> Pixels:
    """For red and cyan glasses. In grey, so that no colour is seen by one eye alone."""
    cyan = grey(right)
    return np.dstack([grey(left), cyan, cyan])


def warped(right: Pixels, truth: NDArray[np.float32]) -> Pixels:
    """The right image moved onto the left one. Where the views agree, it is the left image."""
    import cv2

    sources = np.indices(truth.shape, np.float32)  # rows, then columns
    sources[1] = np.nan_to_num(sources[1] - truth, nan=-2.0)
    return np.asarray(cv2.remap(right, sources[1], sources[0], cv2.INTER_LINEAR))


@cache
def colour_table(name: str) -> Pixels:
    """The 256 RGB colours of one of OpenCV's maps, or of `DIVERGING`, from low to high."""
    import cv2

    if name == DIVERGING:
        blue, white, red = (25, 95, 185), (244, 244, 244), (195, 35, 35)
        halves = np.linspace(blue, white, 128), np.linspace(white, red, 128)
        return np.vstack(halves).round().astype(np.uint8)
    ramp = np.arange(256, dtype=np.uint8)[:, None]
    table = cv2.applyColorMap(ramp, getattr(cv2, f"COLORMAP_{name.upper()}"))
    return table[:, 0, ::-1].astype(np.uint8)


def scale_of(values: NDArray[np.float32], tone: Tone = AS_STORED) -> Scale:
    """Whole numbers around the known values, without those that lie far from all the rest."""
    known = np.sort(values[np.isfinite(values)])
    low, high = (-_end(-known[::-1]), _end(known)) if known.size else (0, 1)
    low = float(np.floor(low)) if tone.low is None else tone.low
    high = float(np.ceil(high)) if tone.high is None else tone.high
    if low < high:
        return Scale(low, high)
    is_high_set = tone.high is not None and tone.low is None
    return Scale(high - 1, high) if is_high_set else Scale(low, low + 1)


def _end(rising: NDArray[np.float32]) -> float:
    """The last value before a gap in the top third that is wider than the scene below it."""
    centiles = rising[np.linspace(0, rising.size - 1, 101).astype(int)]
    reach = centiles + np.maximum(centiles - centiles[33], _SMALLEST_GAP)
    last = next((at for at in range(67, 100) if centiles[at + 1] > reach[at]), 100)
    return float(rising[np.searchsorted(rising, reach[last], "right") - 1])


def coloured(values: NDArray[np.float32], scale: Scale) -> Pixels:
    """A map in the scale's colours. Values past its ends take the end colours, NaN none."""
    shares = np.clip((values - scale.low) / (scale.high - scale.low), 0, 1)
    places = np.nan_to_num(shares * 255 + 0.5, nan=256).astype(np.uint16)
    table = np.vstack([colour_table(scale.colours), np.array(UNKNOWN, np.uint8)])
    return table.take(places, axis=0)


def resized(pixels: Pixels, width: int) -> Pixels:
    """A smaller copy of that width, averaged so that thin things do not vanish."""
    import cv2

    # OpenCV halves much faster than it shrinks by any other factor.
    while pixels.shape[1] >= 2 * width and not (pixels.shape[0] % 2 or pixels.shape[1] % 2):
        pixels = np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    height = max(1, round(pixels.shape[0] * width / pixels.shape[1]))
    method = cv2.INTER_AREA if pixels.shape[1] > 1.5 * width else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method))
