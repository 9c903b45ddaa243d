"""How much more error tagged frames have than frames without the entry, in percentage points.

The first axis of every array of figures is the algorithm. What has no score is NaN.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtr, stdtrit

from hazop_annotator.analysis.difficulty.concordance import ALPHA, Codes, Floats

FEWEST_UNITS = 5  # in each group, for an interval and a test


class Effects(NamedTuple):
    """One value for each algorithm."""

    effect: Floats
    low: Floats
    high: Floats
    p_value: Floats
    units: Codes
    control_units: Codes


class Grids(NamedTuple):
    """Frames' scored pixels and errors: by algorithm, frame and cell."""

    pixels: NDArray[np.float32]
    errors: NDArray[np.float32]
    unit: Codes


def of_regions(exact: Floats, covers: NDArray[np.float32], own: Grids, controls: Grids) -> Effects:
    """Each region against the rest of its frame, less the same at that place in the controls.

    `exact` is each region's error rate less that of the rest, and `covers` the share of each cell
    that it covers. A grid blurs a region's edge, which alone could pass for an effect. So the
    tagged frames are also read from their grids, and the interval and the test must hold for both.
    """
    blurred = _inside_less_outside(own, *(np.einsum("arc,rc->ar", x, covers) for x in own[:2]))
    elsewhere = _inside_less_outside(controls, *(x @ covers.T for x in controls[:2]))
    is_lacking = np.isnan(exact + blurred)
    elsewhere[is_lacking[:, None] | (controls.unit[:, None] == own.unit)] = np.nan
    usual = mean(elsewhere, axis=1)
    others = _Group(mean(elsewhere - usual[:, None], axis=2), controls.unit)
    found = []
    for values in (exact, blurred):
        signs = np.sign((values[:, None] - elsewhere).round(4))
        auc = 0.5 + mean(mean(signs, axis=1), axis=1) / 2
        tagged = _Group(values - usual, own.unit)
        found.append(_tested(tagged.mean, auc, tagged, others))
    first, second = found
    return first._replace(
        low=np.minimum(first.low, second.low),
        high=np.maximum(first.high, second.high),
        p_value=np.maximum(first.p_value, second.p_value),
    )


def of_frames(own: Floats, unit: Codes, controls: Floats, control_unit: Codes) -> Effects:
    """Whole frames against the controls."""
    tagged, others = _Group(own, unit), _Group(controls, control_unit)
    auc = np.full(len(own), np.nan)
    for row, (values, rest) in enumerate(zip(own, np.sort(controls), strict=True)):
        values, rest = np.sort(values[~np.isnan(values)]), rest[~np.isnan(rest)]
        if values.size and rest.size:
            beaten = np.searchsorted(rest, values) + np.searchsorted(rest, values, "right")
            auc[row] = beaten.mean() / (2 * len(rest))
    return _tested(tagged.mean - others.mean, auc, tagged, others)


def holm(p_values: Floats) -> Floats:
    """Holm's correction, over those that are not NaN."""
    order = np.argsort(p_values, kind="stable")[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def mean(values: NDArray, axis: int) -> Floats:
    """Of those that are not NaN, and without a warning if there are none."""
    if values.shape[axis] and not np.isnan(total := values.sum(axis)).any():  # the usual case
        return np.divide(total, values.shape[axis], dtype=float)
    is_known = ~np.isnan(values)
    return _divided(np.where(is_known, values, 0).sum(axis), is_known.sum(axis))


class _Group:
    """A mean over frames, with its variance from leaving out each unit in turn."""

    def __init__(self, values: Floats, unit: Codes) -> None:
        order = np.argsort(unit, kind="stable")
        starts = np.flatnonzero(np.diff(unit[order], prepend=-1))
        self.mean = mean(values, axis=1)
        residuals = values[:, order] - self.mean[:, None]
        is_known = ~np.isnan(residuals)
        sizes = np.add.reduceat(is_known, starts, axis=1, dtype=float)
        sums = np.add.reduceat(np.where(is_known, residuals, 0), starts, axis=1)
        frames = sizes.sum(axis=1)
        self.units = np.count_nonzero(sizes, axis=1)
        self.effective = _divided(frames**2, np.square(sizes).sum(axis=1))  # Kish's count
        shifts = _divided(sums, frames[:, None] - sizes)
        self.variance = np.square(shifts).sum(axis=1) * _divided(self.units - 1, self.units)


def _tested(effect: Floats, auc: Floats, tagged: _Group, others: _Group) -> Effects:
    """A t interval. Error rates are skewed, so the ranks must bear its test out."""
    is_tested = np.minimum(tagged.units, others.units) >= FEWEST_UNITS
    m, n = (np.where(is_tested, group.effective, np.nan) for group in (tagged, others))
    free_m, free_n = np.maximum(m - 1, 1), np.maximum(n - 1, 1)
    # A few frames often lack the rare bad one, and then seem to vary less than they do.
    common = (free_m * m * tagged.variance + free_n * n * others.variance) / (free_m + free_n)
    variance = np.maximum(tagged.variance + others.variance, common * (1 / m + 1 / n))
    freedom = np.minimum(free_m, free_n)
    error = np.sqrt(variance) + 1e-6
    margin = stdtrit(freedom, 1 - ALPHA / 2) * error
    by_means = 2 * stdtr(freedom, -np.abs(effect) / error)
    lead = np.maximum((auc - 0.5) * np.sign(effect), 0)
    by_ranks = 2 * ndtr(-lead / np.sqrt((m + n + 1) / (12 * m * n)))
    p_value = np.maximum(by_means, by_ranks)
    return Effects(effect, effect - margin, effect + margin, p_value, tagged.units, others.units)


def _inside_less_outside(grids: Grids, pixels: NDArray, errors: NDArray) -> NDArray:
    """From the pixels and errors inside each region."""
    all_pixels, all_errors = (
        np.expand_dims(each.sum(axis=2), tuple(range(2, pixels.ndim))) for each in grids[:2]
    )
    return 100 * (_divided(errors, pixels) - _divided(all_errors - errors, all_pixels - pixels))


def _divided(numerator: NDArray, denominator: NDArray) -> NDArray:
    """Grids count in cells, so what is left of one by rounding is nothing."""
    return numerator / np.where(denominator > 1e-3, denominator, np.nan)
