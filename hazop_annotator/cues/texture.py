"""Too little texture, or texture that repeats."""

import numpy as np

from hazop_annotator.cues.maps import (
    Evidence,
    anywhere,
    below,
    in_one_area,
    mean,
    ramp,
    smoothed,
    solid,
)
from hazop_annotator.cues.pair import Pair


def no_texture(pair: Pair) -> Evidence:
    return anywhere(solid(below(_texture(pair), 1.3)) * _plainly_seen(pair))


def weak_texture(pair: Pair) -> Evidence:
    texture = _texture(pair)
    faint = solid(below(texture, 2.2)) * ramp(smoothed(texture), 0, 0.15)
    return anywhere(faint * _plainly_seen(pair))


def empty_scene(pair: Pair) -> Evidence:
    return Evidence(mean(below(pair.left.coarse.bend, 3)) ** 4)


def repeating_texture(pair: Pair) -> Evidence:
    """Two or three edges may be evenly spaced by chance, so the area must be full of them."""
    busy = ramp(smoothed(ramp(pair.left.fine.slope_x, 1, 3), 5), 0.3, 0.7)
    repeating = solid(ramp(pair.repetition, 0.08, 0.7) ** 2, 2)
    return anywhere(repeating * (0.1 + 0.9 * busy) * pair.surface**0.5)


def regular_shadows(pair: Pair) -> Evidence:
    """A repeating pattern that is deep, and not a relief."""
    stats = pair.left.coarse
    deep = ramp(smoothed(stats.slope_x / (stats.level + 10), 5), 0.03, 0.12)
    flat = 1 if pair.depth is None else 0.3 + 0.7 * smoothed(pair.depth.smooth)
    return in_one_area(solid(ramp(pair.repetition, 0.2, 0.6), 2) * deep * flat)


def _texture(pair: Pair) -> np.ndarray:
    """Shading is no texture, and in the dark a few levels are a lot."""
    stats = pair.left.coarse
    return stats.bend * np.sqrt(128 / (stats.level + 8))


def _plainly_seen(pair: Pair) -> np.ndarray:
    """What is clipped or black may well have a texture, and has entries of its own."""
    stats = pair.left.fine
    return pair.surface**0.5 * (1 - 0.6 * (stats.white + stats.black))
