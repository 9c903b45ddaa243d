"""The study for a recording that a user opens without naming one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from hazop_annotator.datasets import Dataset
from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress
from hazop_annotator.recordings.planning import Plan
from hazop_annotator.study.datasets.default_path import known_studies, new_study_path
from hazop_annotator.study.facade import Study
from hazop_annotator.study.recordings.unpack import unpack_all, unpacked_before


def study_with(
    found: Sequence[Dataset | Plan], recent: Iterable[Path], progress: Progress
) -> tuple[Study, list[Dataset]]:
    """The study that began to unpack one of these, or else a new one; and what it was given."""
    study = _begun([each for each in found if isinstance(each, Plan)], recent)
    study = study or Study.create(new_study_path(found[0].name))
    try:
        datasets = unpack_all(study.store, found, progress=progress)
        study.add(datasets)
    except BaseException:
        study.close()  # it stays, so that the next try goes on from here
        raise
    return study, datasets


def _begun(plans: Sequence[Plan], recent: Iterable[Path]) -> Study | None:
    for path in known_studies(recent):
        if any(unpacked_before(path, plan) for plan in plans):
            with suppress(UserError):
                return Study.open(path, refresh=False)
    return None
