"""The chance that a hazard frame is harder than a control frame, when frames come in units."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.analysis.difficulty.concordance import (
    Codes,
    Concordance,
    Floats,
    Pairs,
    pooled,
)

FEWEST_FRAMES = 3  # in each group, for an AUC
FEWEST_SEQUENCES = 5  # units in each group, for an interval and a test


class Comparison(NamedTuple):
    """What cannot be given is NaN."""

    hazard_sequences: int
    other_sequences: int
    auc: float = np.nan
    auc_low: float = np.nan
    auc_high: float = np.nan
    p_value: float = np.nan


def compare(
    difficulty: Floats, is_hazard: NDArray[np.bool_], unit: Codes, sequence: Codes | None = None
) -> Comparison:
    """Hazard frames against all the others given. Without `sequence`, no unit is a block."""
    hazards, others = (np.bincount(unit[each]) for each in (is_hazard, ~is_hazard))
    units = int(np.count_nonzero(hazards)), int(np.count_nonzero(others))
    if min(hazards.sum(), others.sum()) < FEWEST_FRAMES:
        return Comparison(*units)
    found = Concordance(Pairs(is_hazard, unit, unit if sequence is None else sequence), difficulty)
    return Comparison(*units, *pooled([found], tested=min(units) >= FEWEST_SEQUENCES))
