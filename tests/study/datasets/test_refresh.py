"""Of frames without scores, only those that differ count as changed."""

import shutil

import cv2
import pytest

from hazop_annotator import Study
from hazop_annotator.regions import Box
from hazop_annotator.store.datasets import frames
from hazop_annotator.study.datasets.refresh import Changes
from tests.builders import huge_dataset, kitti_dataset, kitti_id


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
