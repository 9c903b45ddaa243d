"""A report's digests change with one pixel of their own input, and with nothing else."""

import os
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.datasets import write_pfm
from hazop_annotator.report import digests, provenance, write_report
from hazop_annotator.report.blocks import Grid
from tests.builders import kitti_dataset, kitti_id
from tests.tasks.samples import by_frame, video_dataset, write_rows

FRAMES = [kitti_id(number) for number in range(3)]


def opened(folder, name="road"):
    study = Study.create(folder / "work.hazop")
    study.add(folder / "road", name)
    study.add_results(folder / "maps", "net", jobs=0)
    return study


@pytest.fixture
def folder(tmp_path):
    kitti_dataset(tmp_path / "here" / "road", frames=3)
    (tmp_path / "here" / "maps").mkdir()
    for frame in FRAMES:
        write_pfm(tmp_path / "here" / "maps" / f"{frame}.pfm", np.full((64, 96), 5, np.float32))
    return tmp_path / "here"


def rows(study):
    """Those of the datasets and of the results, as the report has them."""
    study.refresh()
    grids = [block for block in provenance.rerun(study) if isinstance(block, Grid)]
    return [dict(zip(grid.headers, grid.rows[0], strict=True)) for grid in (grids[1], grids[-1])]


def three(study):
    dataset, results = rows(study)
    return dataset["Digest of images"], dataset["Digest of truth"], results["Digest"]


def change_a_pixel(path):
    """Its file keeps its time."""
    before, image = path.stat(), cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    image[40, 50] = image[40, 50] // 2 + 1 if image[40, 50].any() else 7
    cv2.imwrite(str(path), image)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(("layer", "place"), [("left", 0), ("right", 0), ("truth", 1), ("map", 2)])
def test_one_pixel_changes_its_own_digest_only(folder, layer, place):
    with opened(folder) as study:
        path = folder / "maps" / f"{FRAMES[1]}.pfm"
        path = path if layer == "map" else study.layers(None, FRAMES[1]).path(layer)
        seen = [three(study)]
        for _ in range(2):  # the second time, the frame has no score to lose
            change_a_pixel(path)
            seen.append(three(study))
        study.evaluate("net", jobs=0)
        assert three(study) == seen[-1]
    kinds = [len(set(digest)) for digest in zip(*seen, strict=True)]
    assert kinds == [3 if each == place else 1 for each in range(3)]


def test_a_report_takes_in_what_changed_while_the_study_was_open(qapp, folder):
    with opened(folder) as study:
        before = three(study)
        change_a_pixel(folder / "maps" / f"{FRAMES[0]}.pfm")
        write_report(study, folder / "report.html")
    text = (folder / "report.html").read_text("utf-8")
    assert [digest in text for digest in before] == [True, True, False]


def test_another_machine_gives_the_same(folder, tmp_path, monkeypatch):
    elsewhere = shutil.copytree(folder, tmp_path / "elsewhere", copy_function=shutil.copy)
    found = []
    for place, name in ((folder, "road"), (elsewhere, "other name")):
        monkeypatch.setenv("HAZOP_HOME", str(place / "home"))
        with opened(place, name) as study:
            study.evaluate("sad", jobs=0)
            found.append((*three(study), digests.of_results(study.store, "sad", study.dataset())))
    assert found[0] == found[1]


def test_files_that_cannot_be_reached_are_said_to_be(folder):
    with opened(folder) as study:
        images, _, results = three(study)
        study.layers(None, FRAMES[0]).path("right").unlink()
        lacking, truth = digests.of_dataset(study.store, study.dataset())
        assert lacking.value != images and not truth.note
        assert lacking.note.startswith("1 image file could not be read")
        for name in ("road", "maps"):
            shutil.rmtree(folder / name)
        dataset, added = rows(study)
    assert (dataset["Digest of images"], dataset["Note"]) == ("–", "the dataset is not plugged in")
    assert added["Digest"] == results and "out of reach" in added["Note"]


def test_only_touched_files_are_read_again(folder, monkeypatch):
    with opened(folder) as study:
        three(study)
        read, real = [], digests._of_file
        monkeypatch.setattr(digests, "_of_file", lambda p: read.append(Path(p)) or real(p))
        change_a_pixel(path := study.layers(None, FRAMES[2]).path("left"))
        three(study)
    assert read == [path]


def test_numbers_in_another_order_have_another_digest(tmp_path):
    video_dataset(tmp_path / "UCSDped2", {"walk": [0, 0, 1, 1]}, images=True)
    with Study.create(tmp_path / "work.hazop", task="anomaly") as study:
        study.add(tmp_path / "UCSDped2")
        found = set()
        for name, numbers in {"a": [1, 2, 3, 4], "b": [2, 1, 3, 4], "c": [1, 2, 3, 4]}.items():
            path = tmp_path / f"{name}.csv"
            write_rows(path, "video,frame_index,score", by_frame({"walk": numbers}))
            study.add_results(path, name)
            found.add(digests.of_results(study.store, name, study.dataset()).value)
        assert len(found) == 2
        assert all(each.value for each in digests.of_dataset(study.store, study.dataset()))
