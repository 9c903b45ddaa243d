"""Dirt, drops and cracks on the front of a lens. The truth stays that of the scene behind them."""

import cv2
import numpy as np

from hazop_annotator.injection.paint import clouds, colour, highest, mixed, ramp, soft
from hazop_annotator.injection.scene import LEFT, Change, Dice, Scene

_MOST_DROPS = 100
_RAYS, _BENDS = 13, 10


def dirt_on_one(scene: Scene, percent: float, dice: Dice) -> Change:
    left, region = _dirty(scene, scene.views[LEFT], percent, dice.frame)
    return Change(left, None, region)


def dirt_on_both(scene: Scene, percent: float, dice: Dice) -> Change:
    (left, region), (right, _) = (_dirty(scene, view, percent, dice.frame) for view in scene.views)
    return Change(left, right, region)


def drops(scene: Scene, count: float, dice: Dice) -> Change:
    (left, region), (right, _) = (_wet(scene, view, count, dice.frame) for view in scene.views)
    return Change(left, right, region)


def crack(scene: Scene, percent: float, dice: Dice) -> Change:
    """Rays and rings from a hit near the centre. Each shard shifts and dulls what it shows."""
    rng = dice.frame
    hit = rng.uniform(0.47, 0.53, 2) * (scene.width, scene.height)
    reach = float(np.hypot(scene.width, scene.height)) / 2 * percent / 100
    angles = (np.arange(_RAYS) + rng.uniform(-0.35, 0.35, _RAYS)) * 2 * np.pi / _RAYS
    bent = angles[:, None] + rng.normal(0, 0.035, (_RAYS, _BENDS))
    lengths = np.linspace(0, 1, _BENDS) ** 1.5 * rng.uniform(0.6, 1, (_RAYS, 1)) * reach
    rays = (hit + np.stack([np.cos(bent), np.sin(bent)], 2) * lengths[..., None]).astype(np.int32)

    shifts = np.zeros((scene.height, scene.width, 3), np.float32)
    lines = list(rays)
    for ray, neighbour in zip(rays, np.roll(rays, 1, axis=0), strict=True):
        for ring in (6, 4, 2):
            shift, is_broken = rng.normal(0, scene.size / 200, 2), rng.random() < 0.75
            if is_broken:
                shard = np.concatenate([ray[: ring + 1], neighbour[ring:0:-1]])
                cv2.fillPoly(shifts, [shard], (*shift.tolist(), 1))
                lines.append(np.stack([ray[ring], neighbour[ring]]))
    drawn = np.zeros(scene.truth.shape, np.uint8)
    cv2.polylines(drawn, lines, False, (255,), max(1, round(scene.size / 400)), cv2.LINE_AA)
    edges = drawn * np.float32(1 / 255)
    glow = soft(edges, 1 + scene.size / 200)
    left = scene.sampled(scene.views[LEFT], scene.x + shifts[..., 0], scene.y + shifts[..., 1])
    # A crack has a dark side too, which is what shows against a bright scene.
    left = mixed(left, 0.05, 0.8 * soft(np.roll(edges, 1 + round(scene.size / 400), (0, 1)), 0.8))
    left = mixed(left, 0.9, (0.6 * soft(edges, 0.8) + 0.8 * glow).clip(0, 1))
    return Change(left, None, (shifts[..., 2] > 0) | (glow > 0.05))


def _dirty(
    scene: Scene, view: np.ndarray, percent: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Mud is opaque where it is thick, and only scatters the light around that."""
    thickness = clouds(scene, rng, 0.22, 4)
    film, crust = highest(thickness, percent / 100, 0.7), highest(thickness, percent / 160, 1.1)
    mud = colour(view, 0.27, 0.21, 0.14) * (1 + 0.12 * clouds(scene, rng, 0.03, 2))[..., None]
    return mixed(mixed(view, soft(view, scene.size / 120), film), mud, 0.93 * crust), film > 0.5


def _wet(
    scene: Scene, view: np.ndarray, count: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A drop is a small lens: it shows a wide, soft, upside-down view, with a dark rim."""
    x, y = (np.broadcast_to(each, scene.truth.shape).copy() for each in (scene.x, scene.y))
    depth = np.zeros(scene.truth.shape, np.float32)  # 0 at a drop's rim and 1 at its centre
    for across, down, size, sag in rng.random((_MOST_DROPS, 4))[: int(np.ceil(count))].tolist():
        across, down = across * scene.width, down * scene.height
        wide = scene.size * (0.018 + 0.045 * size**2)
        high = wide * (1 + 0.4 * sag)
        rows = slice(max(0, int(down - high)), int(down + high) + 2)
        columns = slice(max(0, int(across - wide)), int(across + wide) + 2)
        right, below = scene.x[:, columns] - across, scene.y[rows] - down
        inside = 1 - np.hypot(right / wide, below / high)
        wins = inside > depth[rows, columns]
        for layer, value in ((x, across - 2.5 * right), (y, down - 2.5 * below), (depth, inside)):
            np.copyto(layer[rows, columns], value, where=wins)
    seen = scene.sampled(soft(view, scene.size / 150), x, y)
    seen *= (0.6 + 0.5 * ramp(depth * 2.5))[..., None]
    return mixed(view, seen, ramp(depth * 6)), depth > 0.05
