"""Fog and particles, each at its depth in the scene. The truth stays that of the scene."""

from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.injection.paint import colour, mixed, soft
from hazop_annotator.injection.scene import LEFT, Change, Dice, Scene

_SUBPIXEL_BITS = 4  # OpenCV draws at whole numbers, shifted by this many bits


class _Particles(NamedTuple):
    radius: float  # px, of the nearest
    length: float  # of its streak, in radii
    opacity: float
    tint: tuple[float, float, float]


def fog(scene: Scene, thickness: float, dice: Dice) -> Change:
    """Koschmieder's law."""

    def misted(image: np.ndarray, distance: np.ndarray) -> np.ndarray:
        air = np.square(colour(image, 0.8, 0.81, 0.83))
        # Light adds up before it is encoded, for which a square is near enough.
        return np.sqrt(mixed(np.square(image), air, 1 - np.exp(-thickness * distance)))

    return Change.of_both(map(misted, scene.views, scene.distances))


def snow(scene: Scene, density: float, dice: Dice) -> Change:
    return _filled(scene, density, dice, _Particles(7, 0.5, 0.95, (0.97, 0.97, 1)))


def half_snow(scene: Scene, density: float, dice: Dice) -> Change:
    return _filled(scene, density, dice, _Particles(3.5, 0.5, 0.95, (0.97, 0.97, 1)), share=0.5)


def pollen(scene: Scene, density: float, dice: Dice) -> Change:
    return _filled(scene, density, dice, _Particles(2, 0, 0.9, (0.93, 0.89, 0.62)))


def rain(scene: Scene, density: float, dice: Dice) -> Change:
    return _filled(scene, density, dice, _Particles(0.9, 50, 0.6, (0.85, 0.87, 0.9)))


def _filled(scene: Scene, density: float, dice: Dice, kind: _Particles, share: float = 1) -> Change:
    """Each particle has a disparity, which sets its size, and hides behind what is nearer."""
    slant = dice.frame.uniform(-0.3, 0.3)
    nearest = 1.2 * float(np.percentile(scene.disparities[LEFT][::4, ::4], 99)) + 1
    span = scene.width * share + nearest * (share == 1)
    count = int(np.ceil(density * span * scene.height / 1e6))
    x, y, nearness, shine, sway = dice.frame.random((count, 5)).T
    nearness = 0.25 + 0.75 * nearness**1.5
    x, y, disparity = scene.width * (1 - share) + x * span, y * scene.height, nearness * nearest
    radii = kind.radius * nearness
    paths = np.stack([slant + 0.1 * (sway - 0.5), np.ones(count)], 1) * radii[:, None] * kind.length

    def cover(view: int) -> np.ndarray:
        places = np.stack([x - disparity * view, y], axis=1)
        behind = scene.disparities[view][
            y.astype(int), places[:, 0].clip(0, scene.width - 1).astype(int)
        ]
        drawn = np.zeros(scene.truth.shape, np.uint8)
        ends = np.rint(np.stack([places - paths / 2, places + paths / 2]) * 2**_SUBPIXEL_BITS)
        thicknesses = np.rint(2 * radii).clip(1).astype(int)
        columns = (*ends.astype(np.int32), 255 * (0.55 + 0.45 * shine), thicknesses)
        shown = (column[disparity > behind].tolist() for column in columns)
        for start, end, value, thickness in zip(*shown, strict=True):
            cv2.line(drawn, start, end, (value,), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
        return soft(drawn * np.float32(kind.opacity / 255), 0.5 + kind.radius / 8)

    left, right = (
        mixed(image, colour(image, *kind.tint), cover(view))
        for view, image in enumerate(scene.views)
    )
    half = np.broadcast_to(scene.x >= scene.width * (1 - share), scene.truth.shape)
    return Change(left, right, None if share == 1 else half)
