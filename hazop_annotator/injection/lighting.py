"""Light and shadow that lie on the scene, so that both cameras see them on the same surfaces."""

import numpy as np

from hazop_annotator.injection.paint import clouds, gain, highest, ramp, spot_with_truth
from hazop_annotator.injection.scene import LEFT, VIEWS, Change, Dice, Scene

_SHADOW_BARS = 16


def fall_off(scene: Scene, percent: float, dice: Dice) -> Change:
    """The inverse-square law, exposed for the nearest things."""
    near = float(np.percentile(scene.distances[LEFT][::4, ::4], 10))
    lights = [gain(-0.03 * percent * np.log2(each / near).clip(0)) for each in scene.distances]
    return Change.of_both(scene.views[view] * lights[view][..., None] for view in VIEWS)


def beam(scene: Scene, stops: float, dice: Dice) -> Change:
    x, y = spot_with_truth(scene, dice.frame)
    return _lit(scene, ramp(np.hypot(scene.x - x, scene.y - y) / (0.1 * scene.size) - 2), -stops)


def strong_light(scene: Scene, stops: float, dice: Dice) -> Change:
    return _lit(scene, _patch(scene, dice, 0.15), stops)


def deep_shadow(scene: Scene, stops: float, dice: Dice) -> Change:
    return _lit(scene, _patch(scene, dice, 0.25), -stops)


def dappled_shadows(scene: Scene, stops: float, dice: Dice) -> Change:
    canopy = _patch(scene, dice, 0.4)
    leaves = highest(clouds(scene, dice.frame, 0.025, stretch=2.5), 0.6, 0.5)
    return _lit(scene, canopy * leaves, -stops)._replace(region=canopy > 0.5)


def regular_shadows(scene: Scene, stops: float, dice: Dice) -> Change:
    fence = _patch(scene, dice, 0.4)
    turns = (scene.x + dice.frame.uniform(-0.6, 0.6) * scene.y) * (_SHADOW_BARS / scene.size)
    bars = ramp(np.sin(2 * np.pi * turns) * 2 + 0.5)
    return _lit(scene, fence * bars, -stops)._replace(region=fence > 0.5)


def _patch(scene: Scene, dice: Dice, share: float) -> np.ndarray:
    """One ragged area with that share of the image."""
    x, y = spot_with_truth(scene, dice.frame)
    away = np.hypot((scene.x - x) / scene.width, (scene.y - y) / scene.height)
    return highest(0.035 * clouds(scene, dice.frame, 0.2, 4) - away, share, 0.015)


def _lit(scene: Scene, cover: np.ndarray, stops: float) -> Change:
    lights = scene.on_surfaces(gain(cover * stops))
    left, right = (scene.views[view] * lights[view][..., None] for view in VIEWS)
    return Change(left, right, cover > 0.5)
