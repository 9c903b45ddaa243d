"""Areas of like brightness and colour, and tidying the pixels of a mask."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.bool_]
MOST_TOLERANCE = 250  # in hundredths of a stop, roughly
_WORKING_PIXELS = 1_000_000
_BLACK = 12  # added before taking logarithms, since the darkest values are mostly noise
_COLOUR_WEIGHT = 2.5  # a shadow changes brightness much and colour little
_CLIPPED = 250
_CLIPPED_TOLERANCE = 4
_TRIED_TOLERANCES = (10, 14, 19, 25, 32, 40, 50, 62, 76, 92)
_SPECK = 0.02  # of the largest piece


class Fill:
    """The area around a pixel of a uint8 grey or RGB image that looks like it.

    Brightness is compared by ratio, so that one tolerance suits a shadow and a sunlit wall.
    """

    def __init__(self, image: np.ndarray, x: int, y: int) -> None:
        import cv2

        height, width = image.shape[:2]
        self._size = width, height
        scale = min((_WORKING_PIXELS / (width * height)) ** 0.5, 1)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        small = cv2.medianBlur(cv2.resize(image, size, interpolation=cv2.INTER_AREA), 5)
        self._seed = x * size[0] // width, y * size[1] // height
        value = np.atleast_1d(small[self._seed[::-1]])
        self._is_clipped = value.min() >= _CLIPPED
        stops = np.log2(np.arange(256, dtype=np.float32) + _BLACK) * 100
        changes = [
            cv2.LUT(plane, stops - stops[own])
            for plane, own in zip(cv2.split(small), value, strict=True)
        ]
        brighter = sum(changes) / len(changes)
        tinted = np.max([abs(each - brighter) for each in changes], axis=0)
        self._unlike = cv2.convertScaleAbs(np.hypot(brighter, _COLOUR_WEIGHT * tinted))

    def natural_tolerance(self) -> int:
        """Where the area grows least with the tolerance, which is where it has met its edges."""
        if self._is_clipped:
            return _CLIPPED_TOLERANCE
        areas = [np.count_nonzero(self._flooded(each)) for each in _TRIED_TOLERANCES]
        growth = [after / before for before, after in pairwise(areas)]
        return _TRIED_TOLERANCES[int(np.argmin(growth))]

    def pixels(self, tolerance: float) -> Pixels:
        import cv2

        # Closing takes in the flecks of light in a tree's shadow, and the grain of a road.
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
        closed = cv2.morphologyEx(self._flooded(tolerance), cv2.MORPH_CLOSE, disc)
        return cv2.resize(without_specks(closed > 0).view(np.uint8) * 255, self._size) > 127

    def _flooded(self, tolerance: float) -> np.ndarray:
        import cv2

        alike = (self._unlike <= tolerance).view(np.uint8)
        cv2.floodFill(alike, None, self._seed, (2,))  # type: ignore[call-overload]
        return (alike == 2).view(np.uint8)


def without_specks(pixels: Pixels) -> Pixels:
    """Without the pieces and holes that are tiny beside the largest piece."""
    import cv2

    _, pieces, stats, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8))
    least = _SPECK * stats[1:, cv2.CC_STAT_AREA].max(initial=0)
    gaps = ~(pixels & (stats[:, cv2.CC_STAT_AREA] >= least)[pieces])
    _, holes, stats, _ = cv2.connectedComponentsWithStats(gaps.view(np.uint8), connectivity=4)
    return ~(gaps & (stats[:, cv2.CC_STAT_AREA] >= least / 4)[holes])


def deepest(pixels: Pixels) -> tuple[int, int]:
    """The x and y of the pixel that is farthest from the mask's edge."""
    import cv2

    depths = cv2.distanceTransform(np.pad(pixels, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    y, x = divmod(int(depths.argmax()), pixels.shape[1])
    return x, y


def iou(first: Pixels, second: Pixels) -> float:
    return int(np.count_nonzero(first & second)) / max(int(np.count_nonzero(first | second)), 1)
