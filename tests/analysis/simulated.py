"""Frames whose true AUC is known, to see how often the interval holds it."""

import numpy as np
from scipy.special import ndtri

from hazop_annotator.analysis.difficulty.auc import FEWEST_SEQUENCES, compare
from hazop_annotator.analysis.difficulty.concordance import ALPHA


def simulate(random, *, sequences, length, hazard_frames, run=1, likeness=0.9, auc=0.5):
    """Difficulty, is_hazard and sequence. Tags come in runs of frames, at random places.

    `likeness` is the share of the variance that a sequence's frames have in common. The rest
    drifts slowly, so that neighbouring frames are more alike still. `length` is a range.
    """
    lengths = random.integers(length[0], length[1] + 1, sequences)
    sequence = np.repeat(np.arange(sequences), lengths)
    drift = np.convolve(random.normal(size=len(sequence) + 4), np.ones(5), "valid") / np.sqrt(5)
    if length[1] == 1:
        drift = random.normal(size=sequences)
    difficulty = np.sqrt(likeness) * random.normal(size=sequences)[sequence]
    difficulty += np.sqrt(1 - likeness) * drift
    is_hazard = np.zeros(len(sequence), bool)
    for start in random.choice(len(sequence), hazard_frames // run, replace=False):
        is_hazard[start : start + run] |= sequence[start : start + run] == sequence[start]
    return np.exp(difficulty + is_hazard * np.sqrt(2) * ndtri(auc)), is_hazard, sequence


def trial(runs, **design):
    """The shares of runs whose interval holds the truth and whose test rejects; the mean width."""
    random, truth = np.random.default_rng(1), design.get("auc", 0.5)
    results = []
    while len(results) < runs:
        found = compare(*simulate(random, **design))
        if min(found.hazard_sequences, found.other_sequences) >= FEWEST_SEQUENCES:
            low, high = found.auc_low, found.auc_high
            results.append((low <= truth <= high, found.p_value < ALPHA, high - low))
    return np.mean(results, axis=0)


DESIGNS = {
    "5 hazard frames, 20 sequences": {"sequences": 20, "length": (10, 10), "hazard_frames": 5},
    "15 hazard frames, 8 sequences": {"sequences": 8, "length": (20, 20), "hazard_frames": 15},
    "15 hazard frames in runs of 3": {
        "sequences": 20,
        "length": (5, 40),
        "hazard_frames": 15,
        "run": 3,
    },
    "long runs, uneven sequences": {
        "sequences": 14,
        "length": (2, 60),
        "hazard_frames": 320,
        "run": 40,
    },
    "runs in drifting sequences": {
        "sequences": 6,
        "length": (50, 50),
        "hazard_frames": 60,
        "run": 5,
        "likeness": 0.2,
    },
    "5 of 21 still scenes": {"sequences": 21, "length": (1, 1), "hazard_frames": 5},
    "30 of 200 still scenes": {"sequences": 200, "length": (1, 1), "hazard_frames": 30},
}
