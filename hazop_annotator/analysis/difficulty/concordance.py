"""The chance that, of two frames with different loads, the one with more load is harder.

It is (Somers' D + 1) / 2, and with two loads the AUC. Intervals and tests go by units of frames.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtrit

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

ALPHA = 0.05
SEED = 2017
HARDER, EASIER, UNCLEAR, UNTESTED = "harder", "easier", "unclear", "untested"
# The last frames of a block are next to the first of the next, so the two stay a little alike.
_BLOCK_CORRELATION = 0.5

_PERMUTATIONS = 4999
_MOST_PERMUTED = 100  # units; with more, the permutation distribution is as good as normal
_NEGLIGIBLE = 0.02  # so small a share of the pairs is not worth counting exactly
_GRID = np.linspace(0, 1, 10_001)


class Estimate(NamedTuple):
    """What cannot be given is NaN."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan

    @property
    def verdict(self) -> str:
        if np.isnan(self.p_value):
            return UNTESTED
        if self.low <= 0.5 <= self.high or self.p_value >= ALPHA:
            return UNCLEAR
        return HARDER if self.value > 0.5 else EASIER


class Pairs:
    """The pairs of one dataset's frames whose loads differ. It serves any number of algorithms.

    `unit` numbers each frame's unit. Two units of one `sequence` with consecutive numbers are
    adjoining blocks.
    """

    def __init__(self, load: NDArray, unit: NDArray, sequence: NDArray) -> None:
        self.level = _codes(load)
        numbers, first, self.unit = np.unique(unit, return_index=True, return_inverse=True)
        self.frames, self.units = len(load), len(numbers)
        self.sizes = np.bincount(self.unit)
        partners = self.frames - _equals(self.level)
        self.count = int(partners.sum()) // 2
        # Each frame's weight in the comparison: positive if most frames have less load.
        self.weight = _lower_less_higher(self.level) / max(self.count, 1)
        self.unit_weight = self.per_unit(self.weight)
        self.level_in_unit = _codes(self.unit * self.frames + self.level)
        within = self.sizes[self.unit] - _equals(self.level_in_unit)
        self.within = within  # each frame's partners in its own unit
        self.count_without = self.count - self.per_unit(partners - within / 2)
        commonest = np.bincount(self.level[first][self.per_unit(within) == 0]).max(initial=0)
        self.units_off_commonest = self.units - int(commonest)
        adjoins = (np.diff(numbers) == 1) & (np.diff(sequence[first]) == 0)
        self.is_block = np.append(adjoins, False) | np.append(False, adjoins)
        shared = (self.unit_weight[1:] * self.unit_weight[:-1])[adjoins].sum()
        squares = _dot(self.unit_weight, self.unit_weight)
        self.inflation = 1 + 2 * _BLOCK_CORRELATION * shared / squares if shared > 0 else 1.0

    def per_unit(self, values: NDArray) -> Floats:
        return np.bincount(self.unit, values, self.units).astype(float)

    def sides(self, *, by_unit: bool) -> tuple[float, float]:
        """The effective number of units, or frames, with more load than most, and with less."""
        more, less = (np.maximum(sign * self.weight, 0) for sign in (1, -1))
        if by_unit:
            more, less = self.per_unit(more), self.per_unit(less)
        return _effective_count(more), _effective_count(less)

    @property
    def scale(self) -> float:
        """Of the variance, against that of two groups of those sizes."""
        return float(np.abs(self.weight).sum() / 2) ** 2


class Concordance:
    """Of one dataset under one algorithm. `value` is NaN if all loads are the same."""

    def __init__(self, pairs: Pairs, difficulty: Floats) -> None:
        self.pairs, self._level = pairs, _codes(difficulty)
        self.value = np.nan
        if pairs.count:
            self._net = net_concordance(pairs.level, self._level)
            self.value = float(0.5 + self._net.sum() / (4 * pairs.count))

    @cached_property
    def variance(self) -> float:
        """By leaving out each unit in turn. If one holds all the evidence, that of chance."""
        pairs, net = self.pairs, self._net
        if not pairs.count_without.all():
            return float(
                _model_variance(_terms(0.5), pairs.scale, np.array([pairs.sides(by_unit=True)]))
            )
        left = net.sum() / 2 - pairs.per_unit(net - self._net_within() / 2)
        without_each = left / (2 * pairs.count_without)
        return float((pairs.units - 1) * without_each.var() * pairs.inflation)

    def _net_within(self) -> NDArray:
        """Each frame's net concordance with its own unit."""
        pairs = self.pairs
        if pairs.within.sum() < _NEGLIGIBLE * pairs.count:
            return pairs.within * (2 * self.value - 1)
        ranked = _codes(pairs.unit * pairs.frames + self._level)
        across = pairs.frames - pairs.sizes[pairs.unit]  # ranked by unit first, these all agree
        return net_concordance(pairs.level_in_unit, ranked) - across

    @cached_property
    def contrast(self) -> tuple[float, float, Floats | None]:
        """The frames' weighted ranks, their variance by chance, and with few units such draws.

        Units trade their mean ranks, and the contrast inside each changes its sign.
        """
        pairs = self.pairs
        ranks = _lower_less_higher(self._level) / (2 * pairs.frames)
        means = pairs.per_unit(ranks) / pairs.sizes
        inside = pairs.per_unit(pairs.weight * (ranks - means[pairs.unit]))
        observed = _dot(pairs.unit_weight, means) + float(inside.sum())
        weights = pairs.unit_weight * np.sqrt(pairs.inflation)
        inside = inside * np.sqrt(1 + 2 * _BLOCK_CORRELATION * pairs.is_block)
        if pairs.units > _MOST_PERMUTED:
            between = _dot(weights, weights) * float(means.var(ddof=1))
            return observed, between + _dot(inside, inside), None
        orders, signs = _rearrangements(pairs.units)
        draws = means.take(orders) @ weights + signs @ inside
        return observed, float(draws.var()), draws


def pooled(parts: Sequence[Concordance], *, tested: bool = True) -> Estimate:
    """Over datasets that have a value, each weighted by its units. No pair joins two of them."""
    if not parts:
        return Estimate()
    shares = np.array([part.pairs.units for part in parts], float)
    shares /= shares.sum()
    value = float(np.clip(shares @ [part.value for part in parts], 0, 1))
    if not tested:
        return Estimate(value)
    return Estimate(value, *_interval(value, parts, shares), _p_value(parts, shares))


def centred_ranks(values: NDArray) -> Codes:
    """Twice each value's rank less the mean rank: whole numbers, so that sums can tie exactly."""
    return _lower_less_higher(_codes(values))


def _dot(first: Floats, second: Floats) -> float:
    """On long vectors `@` wakes BLAS's threads, which takes far longer when the cores are busy."""
    return float((first * second).sum())


def _effective_count(sizes: NDArray) -> float:
    """Kish's count: as many equally large units would hold as much evidence."""
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def net_concordance(first: Codes, second: Codes) -> Codes:
    """For each frame, the others that both rankings put on one side of it, less those split.

    In the order of `second`, each bit of `first` tells apart the pairs whose higher bits agree.
    So it takes n log n steps, where looking at every pair would take n squared.
    """
    both = second * (first.max() + 1) + first
    order = np.argsort(both)
    values = first[order].astype(np.min_scalar_type(first.max()))  # these sort fastest
    earlier = np.zeros(len(values), np.intp)  # the lower ones less the higher
    finer = earlier_equals(values)
    while values.any():
        is_higher, values = values & 1, values >> 1
        coarser = earlier_equals(values)
        earlier += (coarser - finer) * (2 * is_higher.astype(np.int8) - 1)
        finer = coarser
    net = np.empty_like(earlier)
    net[order] = 2 * earlier
    tied_in_second_only = _equals(second) - _equals(_codes(both))  # the order made them agree
    return net - _lower_less_higher(first) - tied_in_second_only


def _codes(values: NDArray) -> Codes:
    return np.unique(values, return_inverse=True)[1]


def _equals(codes: Codes) -> Codes:
    return np.bincount(codes)[codes]


def _lower_less_higher(codes: Codes) -> Codes:
    counts = np.bincount(codes)
    return (2 * np.cumsum(counts) - counts - len(codes))[codes]


def earlier_equals(codes: NDArray) -> Codes:
    """For each code, how often it has come before."""
    counts = np.bincount(codes)
    starts = np.repeat(np.cumsum(counts) - counts, counts)
    result = np.empty(len(codes), np.intp)
    result[np.argsort(codes, kind="stable")] = np.arange(len(codes)) - starts
    return result


def _interval(value: float, parts: Sequence[Concordance], shares: Floats) -> tuple[float, float]:
    """Every true value from which the one observed would be no surprise.

    The variance found by resampling holds only near the observed value, and is zero when load and
    difficulty agree perfectly. So it follows the tested value as it would if each unit were one
    observation, and is never less than that of independent frames.
    """
    scales = shares**2 * [part.pairs.scale for part in parts]
    units, frames = (
        np.array([part.pairs.sides(by_unit=by_unit) for part in parts]) for by_unit in (True, False)
    )

    terms = scales[:, None] / units
    freedom = terms.sum() ** 2 / (terms**2 / np.maximum(units - 1, 1)).sum()
    z, t = ndtri(1 - ALPHA / 2), stdtrit(freedom, 1 - ALPHA / 2)
    jackknife = shares**2 @ [part.variance for part in parts]
    tested, observed = (_model_variance(at, scales, units) for at in (_GRID_TERMS, _terms(value)))
    independent = _model_variance(_GRID_TERMS, scales, frames)
    resampled = t**2 * jackknife * np.minimum(tested / max(float(observed), 1e-300), 1)
    allowed = np.maximum(resampled + z**2 * np.maximum(tested - observed, 0), z**2 * independent)
    plausible = np.append(_GRID[(_GRID - value) ** 2 <= allowed], value)
    step = _GRID[1]  # outwards, so that the grid never narrows it
    return max(round(plausible.min() - step, 4), 0.0), min(round(plausible.max() + step, 4), 1.0)


def _terms(auc: Floats | float) -> Floats:
    """The two parts of `_model_variance` that depend on the AUC alone."""
    shared = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return np.array([auc * (1 - auc), auc * (1 - auc) * shared])


_GRID_TERMS = _terms(_GRID)


def _model_variance(terms: Floats, scales: Floats | float, sides: Floats) -> Floats:
    """Hanley and McNeil's variance for m and n independent frames, in Newcombe's symmetric form.

    It is summed over datasets, each with its scale, and its m and n as a row of `sides`.
    """
    m, n = sides.T
    weights = scales / (m * n)
    return terms[0] * weights.sum() + terms[1] * _dot(weights, (m + n) / 2 - 1)


def _p_value(parts: Sequence[Concordance], shares: Floats) -> float:
    """Two-sided. For still scenes with two loads this is the Mann-Whitney test."""
    contrasts, variances, draws = zip(*(part.contrast for part in parts), strict=True)
    observed = abs(shares @ contrasts)
    if observed < 1e-12:
        return 1.0
    if all(each is None for each in draws):
        return float(2 * ndtr(-observed / np.sqrt(shares**2 @ variances)))
    random, by_chance = np.random.default_rng(SEED), np.zeros(_PERMUTATIONS)
    for number, (share, variance, each) in enumerate(zip(shares, variances, draws, strict=True)):
        if each is None:
            each = random.normal(0, np.sqrt(variance), _PERMUTATIONS)
        by_chance += share * np.roll(each, number)  # datasets of one size share rearrangements
    as_large = np.count_nonzero(np.abs(by_chance) >= observed - 1e-12)
    return float((1 + as_large) / (1 + _PERMUTATIONS))


@lru_cache(maxsize=16)
def _rearrangements(units: int) -> tuple[Codes, Floats]:
    random = np.random.default_rng(SEED)
    orders = random.permuted(np.tile(np.arange(units), (_PERMUTATIONS, 1)), axis=1)
    return orders, random.choice([-1.0, 1.0], orders.shape)
