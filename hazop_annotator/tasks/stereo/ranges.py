"""How many disparities a matcher has to search."""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from hazop_annotator.datasets import TRUTH, FrameLayers
from hazop_annotator.errors import UserError

MOST = 2048  # the matchers' limit
_STEP = 16
_WITHOUT_TRUTH = 128
_TYPICAL = 90  # percentile of the frames' peaks; the few frames above it raise their own range


def estimate_range(sample: Iterable[FrameLayers]) -> int:
    peaks = []
    for layers in sample:
        with suppress(UserError):  # a damaged frame is reported when it is scored
            peaks.append(_peak(layers))
    peaks = [peak for peak in peaks if peak > 0]
    if not peaks:
        return _WITHOUT_TRUTH
    return _holding(float(np.percentile(peaks, _TYPICAL, method="higher")))


def search_range(layers: FrameLayers, estimate: int) -> tuple[int, bool]:
    stated = layers.calibration and layers.calibration.ndisp
    wanted = min(stated or estimate, MOST)
    peak = _peak(layers) if TRUTH in layers else 0
    return wanted if peak <= wanted - 1 else _holding(peak), not stated


def _peak(layers: FrameLayers) -> float:
    return float(np.fmax.reduce(layers[TRUTH], axis=None, initial=0))


def _holding(disparity: float) -> int:
    """The next multiple of 16 that leaves room for a sub-pixel fit around that disparity."""
    return min(_STEP * math.ceil((disparity + 2) / _STEP), MOST)
