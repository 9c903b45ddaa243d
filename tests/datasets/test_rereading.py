"""Release 0.1 keyed a score by a frame's details, which had no range and no offset."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.datasets import find_datasets
from hazop_annotator.datasets.rereading import reading
from tests.builders import stereo_pair, tiff_bytes, write_image

GREY = stereo_pair((16, 8))[0][..., 0]
THEN = {"truth": {}, "visible": "white", "calibration": {}}
FRAMES = {  # images, the truth's first and other values, whether it is read as it was
    "plain": (GREY, (5, 5), True),
    "hole": (GREY, (-1, 5), True),
    "zero": (GREY, (0, 5), False),
    "negative": (GREY, (-5, -5), False),
    "upright": (tiff_bytes(GREY, 1), (5, 5), True),
    "turned": (tiff_bytes(GREY, 3), (5, 5), False),
    "bright": (GREY * np.uint16(16), (5, 5), True),
    "dark": (GREY * np.uint16(2), (5, 5), False),
}


def test_only_frames_that_are_read_in_another_way_get_another_key(tmp_path):
    for layer in ("left", "right", "gt"):
        (tmp_path / layer).mkdir()
    for name, (image, (first, rest), _) in FRAMES.items():
        np.save(tmp_path / f"gt/{name}.npy", np.float32([first] + [rest] * 127).reshape(8, 16))
        for view in ("left", "right"):
            if isinstance(image, bytes):
                (tmp_path / f"{view}/{name}.tif").write_bytes(image)
            else:
                write_image(tmp_path / f"{view}/{name}.png", image)
    (dataset,) = find_datasets(tmp_path)
    is_kept = {frame.id: reading(tmp_path, frame) == THEN for frame in dataset.frames}
    assert is_kept == {name: case[2] for name, case in FRAMES.items()}


@pytest.mark.parametrize(("suffix", "is_due"), [("png", False), ("TIF", True), ("npy", True)])
def test_an_older_study_looks_at_such_files_again(tmp_path, suffix, is_due):
    sample = Path(__file__).parents[1] / "store/released/format-1-stereo/study.hazop"
    path = shutil.copy(sample, tmp_path)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE frames SET stamp = 'a', files = replace(files, 'png', ?)", [suffix])
    with Study.open(path, refresh=False) as study:
        assert study.store.rows("SELECT DISTINCT stamp FROM frames") == [("" if is_due else "a",)]
