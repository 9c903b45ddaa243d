"""Too much or too little light, in the whole image or in part of it."""

import cv2
import numpy as np

from hazop_annotator.cues.depth import Depth
from hazop_annotator.cues.maps import (
    NOT_MEASURABLE,
    Evidence,
    anywhere,
    below,
    grown,
    in_one_area,
    mean,
    quantile,
    ramp,
    resized,
    shrunk,
    smoothed,
    solid,
    weighted,
)
from hazop_annotator.cues.pair import Pair

_SUN_OVER_SHADE = 0.3  # how far, in log level, light and shade each lie from their mean


def darkness(pair: Pair) -> Evidence:
    return Evidence(float(below(quantile(pair.left.fine.level, 0.97), 40)))


def underexposure(pair: Pair) -> Evidence:
    level = pair.left.fine.level
    cells = below(level, 35)
    return Evidence(mean(cells) * (0.2 + 0.8 * float(below(quantile(level, 0.9), 110))), cells)


def overexposure(pair: Pair) -> Evidence:
    stats = pair.left.fine
    return anywhere((0.8 * stats.white + 0.2 * ramp(stats.level, 150, 250)) * (1 - pair.sky))


def clipped_surface(pair: Pair) -> Evidence:
    white = pair.left.fine.white
    clipped = white * ramp(smoothed(white), 0.15, 0.6)
    return anywhere(clipped * pair.surface**2, pair.well_exposed)


def glare(pair: Pair) -> Evidence:
    """A clipped spot that fades smoothly on every side. Sunlit things end in edges or texture."""
    stats = pair.left.fine
    cores = solid((stats.white > 0.7).view(np.uint8), 2)
    count, labels = cv2.connectedComponents(cores)
    around = grown(labels.astype(np.float32)).astype(np.intp)
    is_rim = (around > 0) & (cores == 0)
    fades = ramp(stats.level, 175, 215) * below(pair.left.coarse.bend, 24)
    rims = np.bincount(around[is_rim], minlength=count)
    fading = np.bincount(around[is_rim], fades[is_rim], count) / np.maximum(rims, 1)
    cells = ramp(fading[around].astype(np.float32), 0.55, 0.9) ** 2
    in_both = min(mean(pair.right.fine.white) / (mean(stats.white) + 1e-6), 1)
    return in_one_area(cells * pair.surface**0.5, in_both)


def bright_and_dark(pair: Pair) -> Evidence:
    stats = pair.left.fine
    clipped = mean(stats.white * (1 - 0.7 * pair.sky))
    return Evidence(2 * clipped * mean(stats.black) / (clipped + mean(stats.black) + 1e-6))


def deep_shadow(pair: Pair) -> Evidence:
    dark = below(pair.left.fine.level, 26) * below(pair.left.coarse.slope, 7)
    return in_one_area(solid(dark) * pair.surface, pair.well_exposed)


def black_surface(pair: Pair) -> Evidence:
    black = below(pair.left.fine.level, 18) * below(pair.left.coarse.slope, 1.5)
    return in_one_area(solid(black) * pair.surface, pair.well_exposed)


def beam(pair: Pair) -> Evidence:
    level = pair.left.fine.level
    lit = quantile(level, 0.97)
    dark = below(level, 0.12 * lit + 1)
    return Evidence(mean(dark) ** 2 * float(ramp(lit, 20, 80)), dark)


def fall_off(pair: Pair, depth: Depth) -> Evidence:
    level = pair.left.fine.level
    is_far = depth.is_known & (depth.disparity <= depth.at(0.3))
    near = quantile(level[depth.is_known & (depth.disparity >= depth.at(0.8))], 0.8)
    ratio = (quantile(level[is_far], 0.9) + 2) / (near + 2)
    return Evidence(float(below(ratio, 0.4)), is_far * below(level, 0.5 * near + 1))


def dappled_shadows(pair: Pair) -> Evidence:
    """Sun and shade in equal parts, with edges that run every way, on one surface."""
    light = cv2.log(pair.left.quarter.astype(np.float32) + 8)
    relative = light - smoothed(light, 15)
    sun, shade = (
        smoothed(resized(ramp(relative, sign * 0.5 * _SUN_OVER_SHADE, sign * 0.45), pair.shape), 7)
        for sign in (1, -1)
    )
    across, down = cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1)
    xx, yy, xy = (
        smoothed(resized(product, pair.shape), 7)
        for product in (across * across, down * down, across * down)
    )
    one_way = np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-3)
    cells = ramp(np.minimum(sun, shade), 0.08, 0.28) * ramp(one_way, 0.97, 0.75)
    if (depth := pair.depth) is None:  # foliage looks the same, but is seldom low in the image
        return in_one_area(cells * np.linspace(0, 1, len(cells), dtype=np.float32)[:, None] ** 2)
    is_ground = ramp(depth.slopes[1], 0.02, 0.12)
    on_surface = smoothed(depth.smooth * (0.25 + 0.75 * is_ground))
    return anywhere(smoothed(cells * np.maximum(on_surface, 0.03 * pair.surface), 5))


def haze(pair: Pair) -> Evidence:
    """Air light lifts the darkest channel and drains contrast, the more the farther away."""
    darkest = shrunk(pair.left.colours.min(axis=0), 5)
    cells = ramp(darkest, 40, 200) * below(smoothed(pair.left.coarse.slope, 5), 8)
    white = ramp(darkest, 240, 254)  # overexposure washes an image out too
    cells *= (1 - white) * (1 - weighted(white, pair.surface))
    if (depth := pair.depth) is not None:
        cells *= np.where(depth.is_known & (depth.disparity > depth.at(0.6)), 0.5, 1)
    no_blacks = float(ramp(quantile(darkest, 0.02), 0, 140))
    return Evidence(weighted(cells, pair.surface) ** 0.5 * (0.02 + no_blacks), cells * pair.surface)


def one_colour(pair: Pair) -> Evidence:
    if not pair.is_colour:
        return NOT_MEASURABLE
    colours = pair.left.colours.reshape(3, -1)
    light = colours.sum(axis=0)
    tints = colours / (light + 1) - 1 / 3
    cast = (tints * light).sum(axis=1, keepdims=True) / (light.sum() + 1)
    variety = weighted(np.abs(tints - cast).sum(axis=0), light)
    strength = float(np.abs(cast).sum())
    return Evidence(strength**2 / (strength + 10 * variety + 1e-6))


def vignetting(pair: Pair) -> Evidence:
    corners, centre = _corner_levels(pair, 0.2)
    return Evidence(float(below((sorted(corners)[-2] + 2) / (centre + 2), 0.4)))


def blocked_corners(pair: Pair) -> Evidence:
    corners, centre = _corner_levels(pair, 0.08)
    cells = below(pair.left.fine.level, 0.2 * centre + 1) * ramp(_radius(pair), 0.5, 0.6)
    return Evidence(float(below((sorted(corners)[-2] + 2) / (centre + 2), 0.25)), cells)


def _radius(pair: Pair) -> np.ndarray:
    down, across = (np.linspace(-1, 1, count, dtype=np.float32) for count in pair.shape)
    return np.sqrt((down[:, None] ** 2 + across**2) / 2)


def _corner_levels(pair: Pair, share: float) -> tuple[list[float], float]:
    level, (rows, columns) = pair.left.fine.level, pair.shape
    high, wide = max(round(rows * share), 1), max(round(columns * share), 1)
    corners = [
        mean(level[::down, ::across][:high, :wide]) for down in (1, -1) for across in (1, -1)
    ]
    return corners, mean(level[rows // 4 : -rows // 4, columns // 4 : -columns // 4])
