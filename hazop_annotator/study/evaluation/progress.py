"""How far the scoring has got. Only the grid tells of single frames, and it is behind the blind."""

from typing import TYPE_CHECKING, NamedTuple

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.summary import Overview, overview
from hazop_annotator.progress import Progress
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import scores
from hazop_annotator.study.evaluation.runs import prepare_regions, regions_stamp
from hazop_annotator.study.facade import Study
from hazop_annotator.study.tagging.desk import Desk

if TYPE_CHECKING:
    import pandas as pd

USUAL_ALGORITHM = "rsgm"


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


def caption(study: Study) -> str:
    """By which rules the study scores."""
    return study.task.caption(study.settings.protocol, study.settings.mask)


def grid(desk: Desk, dataset: str) -> Grid:
    from hazop_annotator.analysis.evaluation.scores import difficulty_grid

    if not desk.blind.errors_seen(dataset).everywhere:
        raise UserError(f"The errors in “{dataset}” are behind the blind. Lift it first.")
    return Grid(dataset, *difficulty_grid(desk.store, references.dataset(desk.store, dataset).key))
