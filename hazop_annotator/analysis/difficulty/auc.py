"""The chance that a hazard frame is harder than a control frame, when frames come in sequences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri, stdtrit

Floats = NDArray[np.float64]

FEWEST_FRAMES = 3  # in each group, for an AUC
FEWEST_SEQUENCES = 5  # in each group, for an interval and a test
ALPHA = 0.05
SEED = 2017

_PERMUTATIONS = 4999
_MOST_PERMUTED = 100  # sequences; with more, the permutation distribution is as good as normal
_GRID = np.linspace(0, 1, 10_001)


class Comparison(NamedTuple):
    """What cannot be given is NaN."""

    hazard_sequences: int
    other_sequences: int
    auc: float = np.nan
    auc_low: float = np.nan
    auc_high: float = np.nan
    p_value: float = np.nan


def compare(difficulty: Floats, is_hazard: NDArray[np.bool_], sequence: ArrayLike) -> Comparison:
    """Hazard frames against all the others given. Ties count half."""
    names, codes = np.unique(sequence, return_inverse=True)
    hazards = np.bincount(codes[is_hazard], minlength=len(names))
    others = np.bincount(codes[~is_hazard], minlength=len(names))
    sequences = int(np.count_nonzero(hazards)), int(np.count_nonzero(others))
    if min(hazards.sum(), others.sum()) < FEWEST_FRAMES:
        return Comparison(*sequences)
    _, levels = np.unique(difficulty, return_inverse=True)
    hazards_below, others_below = _below(levels, is_hazard), _below(levels, ~is_hazard)
    auc = float(others_below[is_hazard].sum() / (hazards.sum() * others.sum()))
    if min(sequences) < FEWEST_SEQUENCES:
        return Comparison(*sequences, auc)

    # The pairs that hazard frames win, among those that touch each sequence.
    per_frame = np.where(is_hazard, others_below, hazards.sum() - hazards_below)
    wins = np.bincount(codes, per_frame) - _wins_within(levels, is_hazard, codes, others)
    pairs_left = (hazards.sum() - hazards) * (others.sum() - others)
    without_each = (others_below[is_hazard].sum() - wins) / pairs_left
    variance = (len(names) - 1) * without_each.var()
    low, high = _interval(auc, variance, hazards, others)
    p_value = _permutation_p(hazards_below + others_below, is_hazard, codes, hazards, others)
    return Comparison(*sequences, auc, low, high, p_value)


def effective_sequences(frames_per_sequence: NDArray[np.integer]) -> float:
    """Kish's count: as many equally long sequences would hold as much evidence."""
    return float(frames_per_sequence.sum() ** 2 / np.square(frames_per_sequence).sum())


def _below(levels: NDArray[np.integer], chosen: NDArray[np.bool_]) -> Floats:
    """For each frame, how many of the chosen frames are on a lower level; equal ones count half."""
    counts = np.bincount(levels[chosen], minlength=levels.max() + 1)
    return (np.cumsum(counts) - counts / 2)[levels]


def _wins_within(
    levels: NDArray[np.integer],
    is_hazard: NDArray[np.bool_],
    codes: NDArray[np.integer],
    others: NDArray[np.integer],
) -> Floats:
    _, by_sequence = np.unique(codes * (levels.max() + 1) + levels, return_inverse=True)
    in_earlier_sequences = np.cumsum(others) - others
    beaten = _below(by_sequence, ~is_hazard) - in_earlier_sequences[codes]
    return np.bincount(codes, beaten * is_hazard).astype(float)


def _interval(
    auc: float, jackknife: float, hazards: NDArray[np.integer], others: NDArray[np.integer]
) -> tuple[float, float]:
    """Every true AUC from which the one observed would be no surprise.

    The variance found by resampling holds only near the observed AUC, and is zero when the groups
    are apart. So it follows the tested value as it would if each sequence were one observation,
    and is never less than that of independent frames.
    """
    m, n = effective_sequences(hazards), effective_sequences(others)
    freedom = (1 / m + 1 / n) ** 2 / sum(1 / (size**2 * max(size - 1, 1)) for size in (m, n))
    z, t = ndtri(1 - ALPHA / 2), stdtrit(freedom, 1 - ALPHA / 2)
    tested, observed = _model_variance(_GRID, m, n), _model_variance(np.array(auc), m, n)
    resampled = t**2 * jackknife * np.minimum(tested / max(float(observed), 1e-300), 1)
    allowed = np.maximum(
        resampled + z**2 * np.maximum(tested - observed, 0),
        z**2 * _model_variance(_GRID, int(hazards.sum()), int(others.sum())),
    )
    plausible = np.append(_GRID[(_GRID - auc) ** 2 <= allowed], auc)
    step = _GRID[1]  # outwards, so that the grid never narrows it
    return max(round(plausible.min() - step, 4), 0.0), min(round(plausible.max() + step, 4), 1.0)


def _model_variance(auc: Floats, m: float, n: float) -> Floats:
    """Hanley and McNeil's variance for m and n independent frames, in Newcombe's symmetric form."""
    shared = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((m + n) / 2 - 1) * shared) / (m * n)


def _permutation_p(
    ranks: Floats,
    is_hazard: NDArray[np.bool_],
    codes: NDArray[np.integer],
    hazards: NDArray[np.integer],
    others: NDArray[np.integer],
) -> float:
    """Two-sided. Sequences trade their mean ranks, and the contrast inside each changes its sign.

    For still scenes this is the Mann-Whitney test.
    """
    means = np.bincount(codes, ranks) / (hazards + others)
    weights = hazards / hazards.sum() - others / others.sum()
    frame_weights = np.where(is_hazard, 1 / hazards.sum(), -1 / others.sum())
    contrasts = np.bincount(codes, frame_weights * (ranks - means[codes]))
    observed = abs(weights @ means + contrasts.sum())
    if observed < 1e-9:
        return 1.0
    if len(means) > _MOST_PERMUTED:
        variance = weights @ weights * means.var(ddof=1) + contrasts @ contrasts
        return float(2 * ndtr(-observed / np.sqrt(variance)))
    orders, signs = _rearrangements(len(means))
    by_chance = np.abs(means.take(orders) @ weights + signs @ contrasts)
    return float((1 + np.count_nonzero(by_chance >= observed - 1e-9)) / (1 + _PERMUTATIONS))


@lru_cache(maxsize=8)
def _rearrangements(sequences: int) -> tuple[NDArray[np.intp], Floats]:
    random = np.random.default_rng(SEED)
    orders = random.permuted(np.tile(np.arange(sequences), (_PERMUTATIONS, 1)), axis=1)
    return orders, random.choice([-1.0, 1.0], orders.shape)
