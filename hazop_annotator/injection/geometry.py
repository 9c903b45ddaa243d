"""Pixels in the wrong place, or too few of them."""

import math

import cv2
import numpy as np

from hazop_annotator.injection.paint import resized
from hazop_annotator.injection.scene import RIGHT, Change, Dice, Scene

_WOBBLE = 0.02  # of the skew across the whole height


def misalignment(scene: Scene, pixels: float, dice: Dice) -> Change:
    """Only the right image moves, and only down, so every disparity of the left one holds."""
    return Change(right=scene.sampled(scene.views[RIGHT], scene.x, scene.y - pixels))


def rolling_shutter(scene: Scene, degrees: float, dice: Dice) -> Change:
    """The rig pans and shakes. A row shifts alike in both images, and its truth goes with it."""
    skew = math.tan(math.radians(degrees))
    wobble = np.sin(scene.y * (6 * np.pi / scene.height) + dice.frame.uniform(0, 2 * np.pi))
    x = scene.x + skew * (scene.y - scene.height / 2 + _WOBBLE * scene.height * wobble)
    columns = np.rint(x).astype(np.intp)
    inside = (columns >= 0) & (columns < scene.width)

    def move(layer: np.ndarray) -> np.ndarray:
        """The nearest values, never a blend of two surfaces."""
        values = np.take_along_axis(layer, columns.clip(0, scene.width - 1), axis=1)
        return np.where(inside, values, False if layer.dtype == bool else np.nan)

    # What comes in from outside is a mirror image without truth: black would add a false edge.
    last = scene.width - 1
    left, right = (scene.sampled(view, last - abs(last - abs(x)), scene.y) for view in scene.views)
    return Change(left, right, move=move)


def low_resolution(scene: Scene, added: float, dice: Dice) -> Change:
    return _resampled(scene, 1 + added, 1 + added, cv2.INTER_AREA, cv2.INTER_LINEAR)


def wide_pixels(scene: Scene, percent: float, dice: Dice) -> Change:
    return _resampled(scene, 1 + percent / 100, 1, cv2.INTER_AREA, cv2.INTER_LINEAR)


def aliasing(scene: Scene, skipped: float, dice: Dice) -> Change:
    nearest = cv2.INTER_NEAREST_EXACT
    return _resampled(scene, 1 + skipped, 1 + skipped, nearest, nearest)


def _resampled(scene: Scene, across: float, down: float, shrink: int, enlarge: int) -> Change:
    """Through larger pixels and back to the stored size, in which the truth is measured."""
    width, height = scene.width, scene.height
    return Change.of_both(
        resized(resized(view, width / across, height / down, shrink), width, height, enlarge)
        for view in scene.views
    )
