"""Places where the two views differ although the ground truth says that they show one point."""

import numpy as np

from hazop_annotator.cues.depth import Depth
from hazop_annotator.cues.maps import (
    Evidence,
    anywhere,
    in_one_area,
    mean,
    quantile,
    ramp,
    smoothed,
)
from hazop_annotator.cues.pair import Pair

_NOISE = 2  # its variance, in levels


def reflection(pair: Pair, depth: Depth) -> Evidence:
    """On one smooth surface, while the rest of the scene agrees: a mirror, or glass."""
    usual = quantile(depth.mismatch[depth.is_compared], 0.3)
    cells = ramp(smoothed(depth.mismatch * depth.smooth) - usual, 0.15, 0.6)
    return in_one_area(cells)


def highlight(pair: Pair, depth: Depth) -> Evidence:
    """A bright place that is brighter in one view."""
    bright = ramp(np.maximum(*depth.levels), 120, 220)
    return anywhere(ramp(np.abs(depth.level_difference), 10, 50) * bright * depth.smooth)


def lens_patches(pair: Pair, depth: Depth) -> Evidence:
    """Patches that only one view has, and that hide the scene's pattern there."""
    correlation = depth.covariance / np.sqrt(np.maximum(np.multiply(*depth.variances), 1))
    hidden = _washed_out(depth) * ramp(correlation, 0.95, 0.6)
    cells = smoothed(ramp(np.abs(depth.level_difference), 8, 40) * hidden)
    return Evidence(mean(cells[depth.is_compared]), cells)


def veil(pair: Pair, depth: Depth) -> Evidence:
    """One view is lighter over a wide area, and has less contrast there."""
    weight = smoothed(depth.is_compared.astype(np.float32), 7) + 0.05
    lighter = smoothed(depth.level_difference, 7) / weight
    cells = np.square(ramp(np.abs(lighter), 2, 50)) * smoothed(_washed_out(depth), 5)
    return Evidence(mean(cells[depth.is_compared]), cells)


def particles(pair: Pair, depth: Depth) -> Evidence:
    """Strong patterns that the other view lacks, scattered over smooth surfaces."""
    strong = ramp(np.maximum(*depth.variances) / (np.minimum(*depth.variances) + 20), 1.5, 5)
    cells = ramp(depth.mismatch, 0.4, 0.8) * strong
    return Evidence(mean(cells[depth.is_compared]), smoothed(cells, 5))


def _washed_out(depth: Depth) -> np.ndarray:
    """Per cell, 0 if more light on the surface explains the views: contrast grows with level."""
    ours, theirs = (
        np.sqrt(np.maximum(variance - _NOISE, 0)) / (level + 10) + 0.02
        for variance, level in zip(depth.variances, depth.levels, strict=True)
    )
    is_free = np.maximum(*depth.levels) < 245  # clipping takes the contrast too
    return ramp(np.abs(np.log2(ours / theirs)), 0.3, 1.2) * depth.is_compared * is_free
