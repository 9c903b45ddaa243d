"""What the lens and the sensor do to both images: blur, noise, stripes and lost levels."""

import cv2
import numpy as np

from hazop_annotator.cues.maps import (
    NOT_MEASURABLE,
    Evidence,
    anywhere,
    below,
    mean,
    quantile,
    ramp,
    smoothed,
)
from hazop_annotator.cues.pair import Pair, View

_GRAIN_OF_UNIT_NOISE = 2 * (2 / np.pi) ** 0.5


def noise(pair: Pair) -> Evidence:
    """Its standard deviation in levels, from the calmest cells that are not clipped."""

    def sigma(view: View) -> float:
        return quantile(view.fine.grain[_is_free(view)], 0.1) / _GRAIN_OF_UNIT_NOISE

    found = max(sigma(pair.left), sigma(pair.right))
    if (depth := pair.depth) is not None:  # a fine texture is grainy too, but both views have it
        is_free = depth.is_compared & _is_free(pair.left)
        if is_free.any():
            found = min(found, abs(quantile(depth.unshared[is_free], 0.1)) ** 0.5)
    return Evidence(found * pair.step)


def blur(pair: Pair) -> Evidence:
    """Edges are soft, in at least one direction, in both images."""
    return Evidence(float(below(max(min(_sharpness(pair.left)), min(_sharpness(pair.right))), 0.5)))


def low_resolution(pair: Pair) -> Evidence:
    return Evidence(float(below(max(*_sharpness(pair.left), *_sharpness(pair.right)), 0.5)))


def wide_pixels(pair: Pair) -> Evidence:
    across, down = _sharpness(pair.left)
    return Evidence(float(np.log((across + 0.01) / (down + 0.01)) ** 2))


def partial_blur(pair: Pair) -> Evidence:
    stats = pair.left.fine

    def softness(slope: np.ndarray, bend: np.ndarray) -> np.ndarray:
        # Noise and rounding bend a soft edge too, by about as much as they add to the grain.
        crisp, slope = np.maximum(smoothed(bend - stats.grain / 2, 5), 0), smoothed(slope, 5)
        return below(crisp / (slope + 0.01), 0.3) * ramp(slope, 0.35, 1.25)

    soft = np.maximum(softness(stats.slope_x, stats.bend_x), softness(stats.slope_y, stats.bend_y))
    return anywhere(soft * (1 - pair.sky))


def aliasing(pair: Pair) -> Evidence:
    """Edges are as hard as they can be."""
    return Evidence(float(min(_sharpness(pair.left)) / 2) ** 4)


def stripes(pair: Pair) -> Evidence:
    """The amplitude, in levels, of what all rows or all columns have in common."""

    def amplitude(profiles: np.ndarray) -> float:
        steps = np.diff(profiles, axis=1)
        shared = np.maximum(steps.min(axis=0), 0) - np.minimum(steps.max(axis=0), 0)
        return quantile(shared, 0.75) + 0.2 * mean(shared)

    found = []
    for view in (pair.left, pair.right):
        columns = [_profile(part, 0) for part in np.array_split(view.grey[::2], 4)]
        rows = [_profile(part, 1) for part in np.array_split(view.grey, 4, axis=1)]
        found += [amplitude(np.stack(columns)), amplitude(np.stack(rows))]
    return Evidence(max(found))


def quantisation(pair: Pair) -> Evidence:
    """Unused levels between the used ones, or steps at the borders of compression blocks."""
    view = pair.left
    # Mixing channels into grey would fill the gaps.
    green = [view.image.ndim - 2]
    counts = cv2.calcHist([view.image[::3]], green, None, [256], [0, 256]).ravel()[1:-1]
    comb = float(np.abs(np.diff(counts, 2)).sum() / (4 * counts.sum() + 1))
    rows = view.grey[::4]
    steps = _profile(cv2.absdiff(rows[:, 1:-7], rows[:, :-8]), 0).reshape(-1, 8).mean(axis=0)
    blocks = float(ramp(steps[7] / (np.median(steps) + 0.1), 1.05, 3))
    return Evidence(max(comb, blocks))


def colour_fringes(pair: Pair) -> Evidence:
    """Red and blue have their edges in different places."""
    if not pair.is_colour or pair.left.image.ndim == 2:
        return NOT_MEASURABLE
    rows = pair.left.image[::8].astype(np.float32)
    red, blue = (np.abs(rows[:, 2:, channel] - rows[:, :-2, channel]) for channel in (0, 2))
    shared = float((red * blue).sum() / (np.sqrt((red * red).sum() * (blue * blue).sum()) + 1))
    return Evidence((1 - shared) ** 2)


def _is_free(view: View) -> np.ndarray:
    """The cells that are not stuck at one level, where noise can show."""
    return (view.fine.white < 0.1) & (view.fine.repeats < 0.7)


def _sharpness(view: View) -> tuple[float, float]:
    """Across and down, at the strongest edges: 2 for a step, and toward 0 as it is blurred."""
    fine, coarse = view.fine, view.coarse

    def along(slope: np.ndarray, bend: np.ndarray, strength: np.ndarray) -> float:
        weights = strength * strength
        return float(((bend * weights).sum() + 1) / ((slope * weights).sum() + 1))

    return (
        along(fine.slope_x, fine.bend_x, coarse.slope_x),
        along(fine.slope_y, fine.bend_y, coarse.slope_y),
    )


def _profile(image: np.ndarray, axis: int) -> np.ndarray:
    return image.sum(axis=axis, dtype=np.uint32).astype(np.float32) / image.shape[axis]
