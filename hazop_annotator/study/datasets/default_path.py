"""The study for a dataset that a user opens without naming one."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from hazop_annotator.datasets import Dataset
from hazop_annotator.disk.names import stem_for
from hazop_annotator.errors import UserError
from hazop_annotator.locations import user_folder
from hazop_annotator.study.datasets.add import add, is_in_place
from hazop_annotator.study.facade import Study


def studies_folder() -> Path:
    return user_folder("data") / "studies"


def known_studies(recent: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys([*recent, *sorted(studies_folder().glob("*.hazop"))]))


def new_study_path(name: str) -> Path:
    endings = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    paths = (studies_folder() / f"{stem_for(name)} study{ending}.hazop" for ending in endings)
    return next(path for path in paths if not path.exists())


def study_for(found: Sequence[Dataset], recent: Iterable[Path] = ()) -> tuple[Study, bool]:
    """The study that has these datasets already, or else a new one; and whether it is new.

    A new one goes into the user's data folder, since nothing is ever written into a dataset.
    """
    for path in known_studies(recent):
        with suppress(UserError), Study.open(path, refresh=False, read_only=True) as study:
            if all(any(is_in_place(old, new) for old in study.datasets) for new in found):
                return Study.open(path, refresh=False), False
    study = Study.create(new_study_path(found[0].name), task=found[0].task)
    try:
        add(study.store, found)  # the survey can wait until the first frame is up
    except BaseException:
        study.close()
        study.path.unlink()
        raise
    return study, True
