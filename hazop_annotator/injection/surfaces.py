"""A new finish for one surface of the scene, the same for both cameras."""

import cv2
import numpy as np

from hazop_annotator.injection.paint import gain, mixed, ramp, soft
from hazop_annotator.injection.scene import LEFT, RIGHT, VIEWS, Change, Dice, Scene

_LEAST_SHARE = 0.1  # of the image
_SAMPLE, _TRIES = 1500, 200
_ON_PLANE = 1.5  # px of disparity
_STRIPE_PERIOD = 14  # px


def no_texture(scene: Scene, percent: float, dice: Dice) -> Change:
    covers = _surface(scene, dice, percent / 100)
    return _painted(scene, covers, [_mean_colour(scene, covers, view) for view in VIEWS], 1)


def weak_texture(scene: Scene, halvings: float, dice: Dice) -> Change:
    covers = _surface(scene, dice)
    paints = [_mean_colour(scene, covers, view) for view in VIEWS]
    return _painted(scene, covers, paints, 1 - 0.5**halvings)


def black(scene: Scene, stops: float, dice: Dice) -> Change:
    covers = _surface(scene, dice)
    return _painted(scene, covers, [np.zeros(1, np.float32)] * 2, 1 - float(gain(-stops)))


def stripes(scene: Scene, percent: float, dice: Dice) -> Change:
    covers = _surface(scene, dice)
    places = [scene.x, scene.x + scene.disparities[RIGHT]]
    paints = [0.5 + 0.3 * np.sin(x * (2 * np.pi / _STRIPE_PERIOD))[..., None] for x in places]
    return _painted(scene, covers, paints, percent / 100)


def _surface(scene: Scene, dice: Dice, share: float = 1) -> list[np.ndarray]:
    """Per view, 1 on that share of the scene's largest plane, from its middle outward."""
    disparity = scene.disparities[LEFT]
    away = np.abs(disparity - _largest_plane(scene, dice.frame))
    is_scanned = _closed(np.isfinite(scene.truth))
    # A scene without a plane still gets a large surface, which then is a curved one.
    tolerance = max(_ON_PLANE, float(np.quantile(np.where(is_scanned, away, 1e6), _LEAST_SHARE)))
    is_on = _closed((away <= tolerance) & is_scanned)
    rows, columns = np.nonzero(is_on)
    if share < 1 and rows.size:
        reach = np.hypot(
            (scene.x - float(np.median(columns))) / scene.width,
            (scene.y - float(np.median(rows))) / scene.height,
        )
        is_on &= reach <= np.quantile(reach[is_on], share)
    left, right = scene.on_surfaces(ramp(soft(is_on.astype(np.float32), 1) * 1.2))
    # What the right camera sees behind the surface's edge is not the surface.
    behind = scene.on_surfaces(disparity)[RIGHT] - scene.disparities[RIGHT]
    return [left, right * (behind < 3 * _ON_PLANE)]


def _largest_plane(scene: Scene, rng: np.random.Generator) -> np.ndarray:
    """Its disparity at every pixel, by RANSAC on the ground truth."""
    known = np.flatnonzero(np.isfinite(scene.truth))
    if not known.size:
        return scene.disparities[LEFT]
    places = rng.choice(known, _SAMPLE)
    rows, columns = np.divmod(places, scene.width)
    points, values = np.stack([columns, rows, np.ones(_SAMPLE)], 1), scene.truth.take(places)
    corners = rng.integers(_SAMPLE, size=(_TRIES, 3))
    planes = (np.linalg.pinv(points[corners]) @ values[corners, None])[..., 0]
    fits = np.abs(planes @ points.T - values) <= _ON_PLANE
    best = fits[fits.sum(axis=1).argmax()]
    across, down, offset = np.linalg.lstsq(points[best], values[best])[0].tolist()
    return across * scene.x + down * scene.y + offset


def _closed(mask: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8)) > 0


def _mean_colour(scene: Scene, covers: list[np.ndarray], view: int) -> np.ndarray:
    mean = cv2.mean(scene.views[view], (covers[view] > 0.5).view(np.uint8))
    return np.array(mean[: scene.views[view].shape[2]], np.float32)


def _painted(
    scene: Scene, covers: list[np.ndarray], paints: list[np.ndarray], opacity: float
) -> Change:
    left, right = (mixed(scene.views[view], paints[view], covers[view] * opacity) for view in VIEWS)
    return Change(left, right, covers[LEFT] > 0.5)
