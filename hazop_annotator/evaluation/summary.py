"""How far an algorithm has got on a dataset, in figures that give no single frame away."""

from typing import NamedTuple

import numpy as np

from hazop_annotator.store import Store
from hazop_annotator.store.evaluation import scores
from hazop_annotator.store.evaluation.score_records import Remark
from hazop_annotator.tasks import BINS, bin_numbers

FEWEST_FRAMES = 5


class Overview(NamedTuple):
    algorithm: str
    scored: int
    failed: int
    waiting: int
    scorable: int
    trained_on: int  # scored frames of the matcher's training scenes
    bins: tuple[int, ...]  # of a random sample of the scored frames; all zero while too few
    mean: float  # of that sample


def overview(store: Store, dataset_key: int, algorithm: str) -> Overview:
    """The sample grows by several frames at a time, and never by a frame for being open."""
    with store.reading():
        state = scores.score_progress(store, dataset_key, algorithm)
        keys, records = scores.current(store, algorithm)
    sample = state.difficulty[state.fair]
    size = len(sample)
    if state.waiting.any():
        size = min(size, len(state.keys) - FEWEST_FRAMES) // FEWEST_FRAMES * FEWEST_FRAMES
    sample = sample[: size if size >= FEWEST_FRAMES else 0]
    trained_on = keys[records["remarks"] & Remark.TRAINED_ON != 0]
    return Overview(
        algorithm,
        int(state.scored.sum()),
        int(state.failed.sum()),
        int(state.waiting.sum()),
        len(state.keys),
        int(np.isin(trained_on, state.keys).sum()),
        tuple(np.bincount(bin_numbers(sample), minlength=len(BINS)).tolist()),
        float(sample.mean()) if sample.size else np.nan,
    )
