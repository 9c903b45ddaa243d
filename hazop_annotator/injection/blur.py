"""Defocus and motion. Every blur is centred, so that nothing moves from its true place."""

import math

import cv2
import numpy as np

from hazop_annotator.injection.paint import mixed
from hazop_annotator.injection.scene import LEFT, RIGHT, VIEWS, Change, Dice, Scene

_DEPTH_SLICES = 3
_DOUBLINGS = 4  # a path is sampled at 2 ** this many moments


def one_out_of_focus(scene: Scene, radius: float, dice: Dice) -> Change:
    return Change(right=_defocused(scene.views[RIGHT], radius))


def depth_of_field(scene: Scene, radius: float, dice: Dice) -> Change:
    """Focused on the nearest things. The blur grows with the difference in disparity."""
    far, near = np.percentile(scene.disparities[LEFT][::4, ::4], (10, 95)).tolist()
    blurs = [(np.abs(each - near) / max(near - far, 1)).clip(0, 1) for each in scene.disparities]

    def blurred(view: int) -> np.ndarray:
        image = scene.views[view]
        for step in range(_DEPTH_SLICES):
            softer = _defocused(scene.views[view], radius * (step + 1) / _DEPTH_SLICES)
            image = mixed(image, softer, (blurs[view] * _DEPTH_SLICES - step).clip(0, 1))
        return image

    return Change.of_both(map(blurred, VIEWS), blurs[LEFT] * radius > 1)


def shake(scene: Scene, length: float, dice: Dice) -> Change:
    angle = dice.frame.uniform(-0.5, 0.5)
    x, y = _offsets(length / 2)
    along = np.abs(x * math.cos(angle) + y * math.sin(angle))
    beside = np.abs(y * math.cos(angle) - x * math.sin(angle))
    kernel = (1 - beside).clip(0) * (length / 2 + 1 - along).clip(0, 1)
    return Change.of_both(_filtered(view, kernel) for view in scene.views)


def driving(scene: Scene, percent: float, dice: Dice) -> Change:
    """Straight ahead: things stream from the centre, the faster the nearer they are."""
    across, down = scene.x - scene.width / 2, scene.y - scene.height / 2
    growths = [np.minimum(percent / 100 / distance, 0.5) for distance in scene.distances]

    def blurred(view: int) -> np.ndarray:
        image = scene.views[view]
        x, y = across * growths[view], down * growths[view]
        for doubling in range(_DOUBLINGS):
            part = 0.25 / 2**doubling
            ahead = scene.sampled(image, scene.x + x * part, scene.y + y * part)
            image = (ahead + scene.sampled(image, scene.x - x * part, scene.y - y * part)) / 2
        return image

    return Change.of_both(map(blurred, VIEWS), np.hypot(across, down) * growths[LEFT] > 3)


def _defocused(view: np.ndarray, radius: float) -> np.ndarray:
    return _filtered(view, (radius + 1 - np.hypot(*_offsets(radius))).clip(0, 1))


def _offsets(reach: float) -> tuple[np.ndarray, np.ndarray]:
    steps = np.arange(-math.ceil(reach), math.ceil(reach) + 1, dtype=np.float32)
    return steps[None, :], steps[:, None]


def _filtered(view: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return cv2.filter2D(view, -1, kernel / kernel.sum()).reshape(view.shape)
