"""A rendered pair whose disparity we know, to try a network's conventions on.

Networks forgive a wrong value range on easy pairs, so this one has dark, bright and faint
surfaces, sensor noise, and views of unequal exposure. Its disparities suit the smallest network.
"""

from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.matchers.model import Disparity, Image


class Surface(NamedTuple):
    box: tuple[float, float, float, float]  # left, top, right, bottom, as shares of the image
    disparities: tuple[float, float]  # at the top of the image, and at its bottom
    colour: tuple[int, int, int]  # warm, as photographs are on average
    contrast: float


_FAR_TO_NEAR = (
    Surface((-1, 0, 2, 1), (1, 7), (135, 120, 100), 40),
    Surface((0.12, 0.05, 0.42, 0.45), (9, 9), (40, 32, 24), 9),
    Surface((0.55, 0.08, 0.92, 0.42), (10, 14), (225, 212, 190), 12),
    Surface((0.15, 0.55, 0.5, 0.95), (14, 14), (170, 95, 60), 30),
    Surface((0.62, 0.52, 0.9, 0.92), (8, 12), (80, 75, 50), 8),
)
_NOISE, _RIGHT_GAIN = 1.5, 0.97


class KnownPair(NamedTuple):
    left: Image
    right: Image
    truth: Disparity  # NaN where the right view does not see the point


def known_pair(width: int, height: int) -> KnownPair:
    random = np.random.RandomState(0)  # whose numbers stay the same in every numpy
    y, x = np.mgrid[:height, :width].astype(np.float32)
    left, right = np.zeros((2, height, width, 3), np.float32)
    truth, right_truth = np.zeros((2, height, width), np.float32)
    for surface in _FAR_TO_NEAR:
        x0, y0, x1, y1 = np.multiply(surface.box, (width, height, width, height))
        disparity = np.interp(y, (0, height), surface.disparities).astype(np.float32)
        texture = surface.colour + surface.contrast * _texture(random, width + 16, height)
        for view, depth, column in (left, truth, x), (right, right_truth, x + disparity):
            inside = (x0 <= column) & (column < x1) & (y0 <= y) & (y < y1)
            view[inside] = cv2.remap(texture, column, y, cv2.INTER_CUBIC)[inside]
            depth[inside] = disparity[inside]
    seen = cv2.remap(right_truth, x - truth, y, cv2.INTER_NEAREST)
    truth[np.abs(seen - truth) > 0.5] = np.nan
    views = (view + random.normal(0, _NOISE, view.shape) for view in (left, right * _RIGHT_GAIN))
    first, second = (view.round().clip(0, 255).astype(np.uint8) for view in views)
    return KnownPair(first, second, truth)


def _texture(random: np.random.RandomState, width: int, height: int) -> np.ndarray:
    """Detail at every scale, mostly in brightness, with a spread of 1."""
    total = np.zeros((height, width, 3))
    for step in (1.5, 3, 6, 12, 24):
        shape = int(height / step) + 2, int(width / step) + 2
        coarse = random.normal(0, 1, (*shape, 1)) + random.normal(0, 0.3, (*shape, 3))
        total += cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    return total / total.std()
