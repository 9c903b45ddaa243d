"""What happens to a KITTI dataset's files, and to a study that an older version saved."""

import shutil
import sqlite3
from contextlib import closing

import cv2

from hazop_annotator.store import freshness
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db import formats
from hazop_annotator.store.freshness.stamps import old_stamp
from tests.builders import kitti_id, stereo_pair, write_image

LEFT, RIGHT = "image_2", "image_3"
_OF_TAGS = (
    *("study", "checklists", "datasets", "frames", "frame_details"),
    *("actions", "revisions", "outlines", "extents"),
)


def view(data, number, layer=LEFT):
    return data / "training" / layer / f"{kitti_id(number)}.png"


def replace_view(data, number, layer=LEFT, seed=99):
    write_image(view(data, number, layer), stereo_pair(seed=seed)[0])


def delete_and_renumber(data, number):
    for folder in (data / "training").iterdir():
        view(data, number, folder.name).unlink()
        for later in range(number + 1, len(list(folder.iterdir())) + 1):
            view(data, later, folder.name).rename(view(data, later - 1, folder.name))


def save_again(data, *, lossy):
    for path in data.glob("training/image_*/*"):
        kind = (".jpg", []) if lossy else (".png", [cv2.IMWRITE_PNG_COMPRESSION, 0])
        path.write_bytes(cv2.imencode(kind[0], cv2.imread(str(path)), kind[1])[1].tobytes())


def as_format_1(study, path, *, scored=False):
    """Write the study as format 1 would have it: without pictures, and with its stamps."""
    dataset = study.dataset()
    shutil.copyfile(study.path, newer := path.with_suffix(".newer"))
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        formats.migrate(db, 1)
        db.execute("ATTACH ? AS newer", [str(newer)])
        (application,) = db.execute("PRAGMA newer.application_id").fetchone()
        db.execute(f"PRAGMA main.application_id = {application}")
        for table in _OF_TAGS:
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
            db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM newer.{table}")
        db.execute("UPDATE main.revisions SET value = json_remove(value, '$.picture')")
        for key, frame in frames.frames(study.store, dataset.key).items():
            content = freshness.content(dataset.folder, frame) if scored else None
            db.execute(
                "UPDATE main.frames SET stamp = ?, content = ? WHERE key = ?",
                (old_stamp(dataset.folder, frame), content, key),
            )
    return path
