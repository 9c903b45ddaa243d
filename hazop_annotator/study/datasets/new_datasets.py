"""What the window does before and after it adds datasets."""

from collections.abc import Sequence

from hazop_annotator.datasets import Dataset
from hazop_annotator.study.datasets import add, refresh
from hazop_annotator.study.facade import Study


def turn_to_their_task(study: Study, found: Sequence[Dataset]) -> bool:
    """Whether it did, which only an empty study does."""
    return add.adopt_task(study.store, found[0].task)


def survey_all(study: Study) -> None:
    for dataset in study.datasets:
        refresh.survey(study.store, dataset.name)
