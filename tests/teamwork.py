"""Studies for several analysts, and ways to compare them."""

import shutil

from hazop_annotator.study import Study
from hazop_annotator.study.tagging.frame_marks import Overview
from tests.builders import kitti_dataset, kitti_id

F0, F1, F2, F3 = map(kitti_id, range(4))
GLARE, MIRROR, OTHER = 0, 5, 6  # three HIDs of the built-in checklist; what they mean is no matter
TABLES = ("tags", "findings", "agreement", "rulings", "conflicts", "progress", "assignments")


def new_study(path, data, frames=4, checklist=None, name="road", **options):
    """A study of the KITTI dataset in `data`, which is written if it is not there."""
    if not data.exists():
        kitti_dataset(data, frames=frames, **options)
    study = Study.create(path, checklist)
    study.add(data, name)
    return study


def copy_of(study, name):
    path = study.path.with_name(f"{name}.hazop")
    shutil.copyfile(study.path, path)
    return Study.open(path, refresh=False)


def tables(study, names=TABLES):
    return {name: study.table(name).to_csv(index=False) for name in names}


def said(study):
    """Every opinion as (frame, analyst, hid, yes or no)."""
    tags = study.table("tags").query("opinion != 'reviewed'")
    return set(tags[["frame", "analyst", "hid", "opinion"]].itertuples(index=False, name=None))


def statuses(study):
    return {(row.frame, row.hid): row.status for row in study.table("findings").itertuples()}


def reviewed_and_searched(desk):
    """The rows of the frames that the analyst has reviewed, and the HIDs searched for in vain."""
    seen = Overview(desk, None)
    return [
        row for row, key in enumerate(seen.index.keys) if seen.marks(key).reviewed
    ], seen.searched
