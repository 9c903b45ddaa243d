"""The error of depth in metres, by the range that the true depth is in."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.errors import UserError

_EDGES = (0, 2, 5, 10, 20, 40, 80, 200)  # metres; a range is closed below
FARTHEST = _EDGES[-1]  # an estimate beyond it counts as that far, or one pixel could be infinite
# Each figure, with its range in words.
DEPTH_FIGURES = {
    "depth": "all",
    **{f"depth_{near}_{far}": f"{near}-{far} m" for near, far in pairwise(_EDGES)},
}


class DepthErrors:
    """For one frame's scored pixels. Without a calibration every figure is NaN."""

    def __init__(self, layers: FrameLayers, truth: NDArray[np.float32]) -> None:
        self._focal_baseline = self._doffs = 0.0
        with suppress(UserError):  # a damaged calibration costs only these figures
            if (known := layers.calibration) and known.focal_length and known.baseline:
                self._focal_baseline = abs(known.focal_length * known.baseline)
                self._doffs = known.doffs
        if self._focal_baseline:
            self._truth = self._depth(truth)
            self._range = np.zeros(len(truth), np.uint8)  # the one after the last is left out
            for edge in _EDGES[1:]:
                self._range += self._truth >= edge

    def errors(self, estimates: NDArray[np.float32]) -> NDArray[np.float32] | None:
        """NaN for a hole."""
        return np.abs(self._depth(estimates) - self._truth) if self._focal_baseline else None

    def means(
        self, errors: NDArray[np.float32] | None, inside: NDArray[np.bool_] | None = None
    ) -> list[float]:
        """The values for `DEPTH_FIGURES`, of all pixels or of those inside a region."""
        if errors is None:
            return [np.nan] * len(DEPTH_FIGURES)
        counts = ~np.isnan(errors) if inside is None else ~np.isnan(errors) & inside
        ranges = np.where(counts, self._range, len(_EDGES) - 1).astype(np.intp)
        pixels = np.bincount(ranges, minlength=len(_EDGES))[:-1]
        sums = np.bincount(ranges, errors, len(_EDGES))[:-1]
        pairs = zip([sums.sum(), *sums], [pixels.sum(), *pixels], strict=True)
        return [total / count if count else np.nan for total, count in pairs]

    def _depth(self, disparities: NDArray[np.float32]) -> NDArray[np.float32]:
        shifted = np.maximum(disparities + np.float32(self._doffs), np.float32(1e-9))
        return np.minimum(np.float32(self._focal_baseline) / shifted, FARTHEST)
