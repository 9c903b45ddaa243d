"""Filtered look-ups in the painted textures."""

from functools import cache

import cv2
import numpy as np

from .painting import PAINTERS, SIZE, noise

NUMBERS = {name: index for index, name in enumerate(PAINTERS)}
_LEVELS = 8


def sample(numbers: np.ndarray, u: np.ndarray, v: np.ndarray, *blurs: np.ndarray) -> np.ndarray:
    """Red, green, blue and tint weight at (u, v), averaged over a blur along each; all in tiles."""
    places = []
    for place, blur in zip((u, -v), blurs, strict=True):
        level = np.floor(np.log2(np.clip(blur * (1.5 * SIZE), 1, 2 ** (_LEVELS - 1))))
        size = SIZE * np.exp2(-level)
        inside = np.clip((place - np.floor(place)) * size - 0.5, 0, size - 1)
        places.append(2 * (SIZE - size) + inside)
    rows = places[1] + numbers * (2 * SIZE)
    texels = cv2.remap(_atlas(), places[0][None], rows[None], cv2.INTER_LINEAR)[0]
    return texels.T.astype(np.float32, order="C") * np.float32(1 / 255)


def grain(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return _tiled(_field(1, 0.75), x[None], y[None])[0]


def clouds(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return _tiled(_field(2, 1.55), x, y)


def _tiled(field: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    x, y = (place - SIZE * np.floor(place * (1 / SIZE)) for place in (x, y))
    return cv2.remap(field, x, y, cv2.INTER_LINEAR)


@cache
def _field(seed: int, smoothness: float) -> np.ndarray:
    wrapped = np.pad(noise(np.random.default_rng(seed), smoothness), 4, "wrap")
    field = cv2.GaussianBlur(wrapped, (5, 5), 0.8)
    return np.ascontiguousarray(field[4:, 4:])


@cache
def _atlas() -> np.ndarray:
    """Every texture at every pair of horizontal and vertical scales, one texture below another."""
    blocks = []
    for index, paint in enumerate(PAINTERS.values()):
        block = paint(np.random.default_rng(index))
        for axis, (fx, fy) in enumerate([(1, 0.5), (0.5, 1)]):
            scales = [block]
            for _ in range(_LEVELS):
                scales.append(cv2.resize(scales[-1], None, None, fx, fy, cv2.INTER_AREA))
            block = np.concatenate([*scales, scales[-1]], axis)
        blocks.append(block)
    return np.concatenate(blocks)
