"""Paired differences with their intervals, and which of them are more than chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from hazop_annotator.analysis.difficulty.concordance import ALPHA, Codes, Floats
from hazop_annotator.analysis.difficulty.effects import FEWEST_UNITS, holm


class Difference(NamedTuple):
    mean: float
    low: float
    high: float
    p_value: float
    units: int


def paired(differences: Floats, unit: Codes) -> Difference:
    """The mean over frames, with a t interval whose variance comes from leaving out each unit.

    Units of unequal length count as fewer, by Kish's rule.
    """
    _, unit, sizes = np.unique(unit, return_inverse=True, return_counts=True)
    units, frames = len(sizes), len(differences)
    mean = float(differences.mean()) if frames else np.nan
    if units < FEWEST_UNITS:
        return Difference(mean, np.nan, np.nan, np.nan, units)
    shifts = np.bincount(unit, differences - mean) / (frames - sizes)
    error = np.sqrt(np.square(shifts).sum() * (units - 1) / units)
    freedom = max(frames**2 / np.square(sizes).sum() - 1, 1)
    margin = stdtrit(freedom, 1 - ALPHA / 2) * error
    p_value = 2 * stdtr(freedom, -abs(mean) / (error + 1e-9))
    return Difference(mean, mean - margin, mean + margin, p_value, units)


def corrected(found: Sequence[Difference], is_overall: NDArray[np.bool_]) -> Floats:
    """p-values by Holm's method, for all the differences together.

    The overall ones get half of the risk, so that a long checklist cannot drown them.
    """
    p_values = np.array([each.p_value for each in found], float)
    families = [each for each in (is_overall, ~is_overall) if np.isfinite(p_values[each]).any()]
    for family in families:
        p_values[family] = np.minimum(holm(p_values[family]) * len(families), 1)
    return p_values
