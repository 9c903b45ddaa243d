"""What a refresh reports as changed, and what it spares itself."""

import shutil

import cv2
import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.regions import Box
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.freshness import seals
from hazop_annotator.study.datasets import refresh
from hazop_annotator.study.datasets.refresh import Changes
from hazop_annotator.study.pictures.changes import changed_frames
from tests.builders import huge_dataset, kitti_dataset, kitti_id, write_kitti_disparity


@pytest.fixture
def road(tmp_path):
    return kitti_dataset(tmp_path / "road", 3, (32, 24)) / "training"


@pytest.fixture
def study(tmp_path, road, kept):
    study = kept(Study.create(tmp_path / "study.hazop"))
    study.add(road, "road")
    study.desk("Ada").tag("road", kitti_id(1), 444, [Box(2, 2, 20, 20)])
    return study


def copy_back(road):
    aside = shutil.copytree(road, road.with_name("aside"))
    shutil.rmtree(road)
    shutil.copytree(aside, road, copy_function=shutil.copyfile)


def test_identical_files_that_are_copied_back_are_no_change(study, road):
    before = study.table("findings")
    copy_back(road)
    assert study.refresh() == [Changes("road", 3)]
    assert study.table("findings").equals(before)


@pytest.mark.parametrize(("layer", "frame"), [("image_3", 1), ("disp_occ_0", 2)])
def test_another_picture_or_ground_truth_among_them_is_one(study, road, layer, frame):
    copy_back(road)
    path = road / layer / f"{kitti_id(frame)}.png"
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    image[:12] = 0
    cv2.imwrite(str(path), image)
    assert study.refresh() == [Changes("road", 3, changed=1)]


def test_the_survey_spreads_over_the_frames_of_its_own_dataset(study, tmp_path):
    study.add(huge_dataset(tmp_path / "long", 27, (32, 24)), "long")
    for name, step in (("road", 1), ("long", 3)):
        spread = frames.spread(study.store, study.dataset(name).key, 8)
        assert spread == list(study.frames(name).keys[::step])


def test_one_full_look_is_enough_after_the_study_has_moved(tmp_path, road, monkeypatch, kept):
    monkeypatch.setattr(seals, "FEWEST_FRAMES", 1)
    with Study.create(tmp_path / "first.hazop") as study:
        study.add(road, "road")
    (tmp_path / "elsewhere").mkdir()
    moved = kept(Study.open(shutil.copy(tmp_path / "first.hazop", tmp_path / "elsewhere")))
    assert seals.if_unchanged(moved.store, moved.dataset(), None) == (3, [])


def test_a_union_is_measured_though_each_of_its_parts_has_enough_truth(tmp_path, kept):
    """Three bars of 400 pixels share the 30 with truth: 7.5 % of each, and 3 % of their 1,000."""
    road, truth = kitti_dataset(tmp_path / "bars", 1, (100, 100)), np.full((100, 100), np.nan)
    truth[40:43, 40:50] = truth[85:] = 5
    write_kitti_disparity(road / "training/disp_occ_0" / f"{kitti_id(0)}.png", truth)
    study = kept(Study.create(tmp_path / "bars.hazop"))
    study.add(road)
    bars = {"Ada": Box(10, 40, 40, 10), "Ben": Box(40, 40, 40, 10), "Cy": Box(40, 10, 10, 40)}
    for analyst, bar in bars.items():
        study.desk(analyst, measures=False).tag(None, kitti_id(0), 444, [bar])
    study.refresh()
    (finding,) = study.table("findings").itertuples()
    assert (finding.status, finding.truth_share) == ("no-gt", 0.03)


@pytest.mark.parametrize("is_reviewed_first", [True, False])
def test_the_picture_of_a_frame_that_is_only_reviewed_is_watched(
    tmp_path, monkeypatch, kept, is_reviewed_first
):
    monkeypatch.setattr(seals, "FEWEST_FRAMES", 1)
    monkeypatch.setattr(refresh, "files_read", lambda _: [])  # no sample covers the frame
    road = kitti_dataset(tmp_path / "road", 16, (32, 24)) / "training"
    study = kept(Study.create(tmp_path / "study.hazop"))
    study.add(road, "road")
    steps = [lambda: study.desk("Ada").mark_reviewed("road", kitti_id(1)), study.refresh]
    for step in steps if is_reviewed_first else steps[::-1]:
        step()
    later = [] if is_reviewed_first else [study.frames().keys[1]]
    assert seals.if_unchanged(study.store, study.dataset(), None) == (16, later)
    shutil.copyfile(road / f"image_3/{kitti_id(2)}.png", road / f"image_3/{kitti_id(1)}.png")
    study.refresh()
    assert changed_frames(study.store) == {"road": 1}
