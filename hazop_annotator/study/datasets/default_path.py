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


def study_for(found: Sequence[Dataset], recent: Iterable[Path] = ()) -> tuple[Study, bool]:
    """The study that has these datasets already, or else a new one; and whether it is new.

    A new one goes into the user's data folder, since nothing is ever written into a dataset.
    """
    home = user_folder("data") / "studies"
    for path in dict.fromkeys([*recent, *sorted(home.glob("*.hazop"))]):
        with suppress(UserError), Study.open(path, refresh=False, read_only=True) as study:
            if all(any(is_in_place(old, new) for old in study.datasets) for new in found):
                return Study.open(path, refresh=False), False
    stem = stem_for(found[0].name)
    endings = itertools.chain([""], (f" {number}" for number in itertools.count(2)))
    paths = (home / f"{stem} study{ending}.hazop" for ending in endings)
    study = Study.create(next(path for path in paths if not path.exists()), task=found[0].task)
    try:
        add(study.store, found)  # the survey can wait until the first frame is up
    except BaseException:
        study.close()
        study.path.unlink()
        raise
    return study, True
