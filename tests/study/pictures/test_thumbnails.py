"""Thumbnails outlast a run, but not their files, and keep to the cache's size."""

import os

import numpy as np
import pytest

from hazop_annotator.datasets import FrameLayers, find_datasets
from hazop_annotator.evaluation.cache import user_cache
from hazop_annotator.study.pictures.thumbnails import KeptThumbnails
from tests.builders import kitti_dataset


@pytest.fixture
def layers(tmp_path):
    (found,) = find_datasets(kitti_dataset(tmp_path / "road", frames=1))
    return FrameLayers(found.folder, found.frames[0])


def shade(layers, fresh, box=(8, 8)):
    """Of the thumbnail that a new run gets, if a fresh one would have that shade."""
    image, _ = KeptThumbnails().get(layers, "left", box, lambda: np.full(box, fresh, np.uint8))
    return image[0, 0]


def test_it_is_kept_until_the_file_changes_even_with_the_same_size_and_time(layers):
    assert (shade(layers, 1), shade(layers, 2)) == (1, 1)
    path = layers.path("left")
    before, other = path.stat(), path.with_suffix(".new")
    other.write_bytes(path.read_bytes()[::-1])
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    other.replace(path)
    assert shade(layers, 3) == 3


def test_another_box_or_range_has_its_own(layers):
    frame = layers.frame._replace(details={"range": {"stated": [0, 4095]}})
    stretched = FrameLayers(layers.folder, frame)
    assert (shade(layers, 1), shade(layers, 2, (9, 9)), shade(stretched, 3)) == (1, 2, 3)


def test_the_cache_keeps_its_size(layers, monkeypatch):
    monkeypatch.setenv("HAZOP_CACHE_MB", "1")
    kept = KeptThumbnails()
    for side in range(500, 510):
        kept.get(layers, "left", (side, side), lambda: np.zeros((500, 500), np.uint8))
    assert len(list(user_cache().folder.iterdir())) == 3
