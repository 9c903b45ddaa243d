"""How far the scoring has got. Only the grid tells of single frames, and it is behind the blind."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation import captions, signatures
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import scores
from hazop_annotator.study.evaluation.runs import prepare_regions, regions_stamp
from hazop_annotator.study.facade import Study
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.tasks import BINS, bin_numbers

if TYPE_CHECKING:
    import pandas as pd

USUAL_ALGORITHM = "rsgm"
FEWEST_FRAMES = 5


class Overview(NamedTuple):
    """An algorithm on a dataset, in figures that give no single frame away."""

    algorithm: str
    scored: int
    failed: int
    waiting: int
    scorable: int
    trained_on: int  # scored frames of the matcher's training scenes
    bins: tuple[int, ...]  # of a random sample of the scored frames; all zero while too few
    mean: float  # of that sample


class Grid(NamedTuple):
    dataset: str
    table: "pd.DataFrame"  # frame, a column for each algorithm, mean and note
    algorithms: dict[str, str]  # by their columns


class RegionScorer:
    """For a window, which asks again after every change."""

    def __init__(self, study: Study) -> None:
        self._store = study.store
        self._stamp: object = None

    def score_new(self, progress: Progress) -> None:
        if (stamp := regions_stamp(self._store)) != self._stamp:
            signatures.catch_up(self._store, progress)
            prepare_regions(self._store, jobs=1).run(progress)
            self._stamp = stamp


def totals(study: Study, dataset: str, algorithm: str) -> tuple[int, int, float | None]:
    """How many frames are scored and can be, and the mean of those that stand for all."""
    found = scores.score_progress(study.store, study.dataset(dataset).key, algorithm)
    mean = found.difficulty[found.fair].mean() if found.fair.any() else None
    return int(found.scored.sum()), len(found.keys), mean


def overviews(study: Study, dataset: str) -> list[Overview]:
    """Of the algorithms that have anything to do with the dataset."""
    key = study.dataset(dataset).key
    found = (overview(study.store, key, name) for name in study.algorithm_names)
    return [each for each in found if each.scored + each.failed + each.waiting]


def headline(study: Study, dataset: str) -> Overview | None:
    """Of the usual algorithm, or else of the first that has scores there."""
    names = sorted(study.algorithm_names, key=lambda name: name != USUAL_ALGORITHM)
    found = (overview(study.store, study.dataset(dataset).key, name) for name in names)
    return next((each for each in found if each.scored), None)


def has_failures(study: Study) -> bool:
    return any(scores.failures(study.store, name) for name in study.algorithm_names)


def caption(study: Study, datasets: Sequence[str] = ()) -> str:
    """By which rules those datasets are scored, or else all."""
    return captions.caption(study.store, datasets)


def grid(desk: Desk, dataset: str) -> Grid:
    from hazop_annotator.analysis.evaluation.scores import difficulty_grid

    if not desk.blind.errors_seen(dataset).everywhere:
        raise UserError(f"The errors in “{dataset}” are behind the blind. Lift it first.")
    return Grid(dataset, *difficulty_grid(desk.store, references.dataset(desk.store, dataset).key))


def overview(store: Store, dataset_key: int, algorithm: str) -> Overview:
    """The sample grows by several frames at a time, and never by a frame for being open."""
    with store.reading():
        state = scores.score_progress(store, dataset_key, algorithm)
        trained_on = scores.count_trained_on(store, algorithm, state.keys)
    sample = state.difficulty[state.fair]
    size = len(sample)
    if state.waiting.any():
        size = min(size, len(state.keys) - FEWEST_FRAMES) // FEWEST_FRAMES * FEWEST_FRAMES
    sample = sample[: size if size >= FEWEST_FRAMES else 0]
    return Overview(
        algorithm,
        *state.counts,
        trained_on,
        tuple(np.bincount(bin_numbers(sample), minlength=len(BINS)).tolist()),
        float(sample.mean()) if sample.size else np.nan,
    )
