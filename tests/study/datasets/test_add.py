import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.datasets import find_datasets
from hazop_annotator.study.datasets.default_path import study_for
from tests.builders import kitti_dataset, kitti_id, write_kitti_disparity

FIRST, LAST = kitti_id(0), kitti_id(2)


@pytest.fixture
def road(tmp_path):
    return kitti_dataset(tmp_path / "project" / "road")


@pytest.fixture
def path(road):
    with Study.create(road.parent / "work.hazop") as study:
        study.add(road)
        study.desk("Ann").tag(None, [FIRST, LAST], 444)
    return study.path


def statuses(study):
    return list(study.table("findings")["status"])


def test_a_study_finds_its_dataset_when_both_move_or_when_it_alone_does(path, tmp_path):
    (tmp_path / "away").mkdir()
    with Study.open(shutil.copy(path, tmp_path / "away")) as alone:
        assert alone.layers(None, FIRST)["left"].shape == (64, 96, 3)
    with Study.open(path.parent.rename(tmp_path / "moved") / path.name) as together:
        assert together.layers(None, FIRST)["left"].shape == (64, 96, 3)


def test_a_moved_dataset_keeps_its_tags_and_is_relinked(path, road, tmp_path):
    moved = road.rename(tmp_path / "elsewhere")
    with Study.open(path) as study:
        assert statuses(study) == ["single", "single"]
        with pytest.raises(UserError, match="relink"):
            study.layers(None, FIRST)
        with pytest.raises(UserError, match="other data"):
            study.relink(None, kitti_dataset(tmp_path / "other", seed=9))
        study.relink(None, moved)
        assert list(study.table("truth")["valid_gt_pixels"]) == [96 * 64] * 3


def test_new_frames_appear_and_tags_on_gone_ones_are_kept(path, road):
    kitti_dataset(road, frames=4)
    for file in road.rglob(f"{LAST}.png"):
        file.unlink()
    with Study.open(path) as study:
        assert list(study.table("frames")["frame"]) == [FIRST, kitti_id(1), kitti_id(3)]
        assert statuses(study) == ["single", "no-gt"]
        kitti_dataset(road, frames=4)
        study.refresh()
        assert statuses(study) == ["single", "single"]


def test_an_empty_mount_point_is_not_taken_for_lost_frames(path, road):
    shutil.rmtree(road / "training")
    (road / "training").mkdir()
    with Study.open(path) as study:
        assert len(study.table("frames")) == 3


def test_changed_ground_truth_is_measured_again(path, road):
    truth = road / "training" / "disp_occ_0" / f"{FIRST}.png"
    write_kitti_disparity(truth, np.full((64, 96), np.nan))
    with Study.open(path) as study:
        assert statuses(study) == ["no-gt", "single"]


def test_only_a_changed_file_outdates_a_score(path, road):
    with Study.open(path) as study:
        study.evaluate(["sad"], jobs=0)
    left = road / "training" / "image_2"
    os.utime(left / f"{FIRST}.png", (5, 5))
    shutil.copyfile(left / f"{FIRST}.png", left / f"{LAST}.png")
    with Study.open(path) as study:
        assert list(study.table("scores")["frame"]) == [FIRST, kitti_id(1)]


def test_adding_again_adds_nothing_and_other_data_needs_another_name(path, road, tmp_path):
    other = kitti_dataset(tmp_path / "road", seed=9)
    with Study.open(path) as study:
        assert not study.add(road / "training")[0].is_new
        with pytest.raises(UserError, match="other data under the name “road”"):
            study.add(other)
        study.add(other, name="second")
        assert [dataset.name for dataset in study.datasets] == ["road", "second"]


def test_only_a_dataset_without_work_can_be_removed(path, tmp_path):
    with Study.open(path) as study:
        study.add(kitti_dataset(tmp_path / "mistake", seed=9))
        study.remove_dataset("mistake")
        with pytest.raises(UserError, match="worked on"):
            study.remove_dataset("road")
        assert set(study.table("frames")["dataset"]) == {"road"}


def test_opening_a_folder_twice_gives_one_study_outside_it(road):
    before = sorted(road.rglob("*"))
    (first, is_new), (second, is_new_again) = (study_for(find_datasets(road)) for _ in range(2))
    with first, second:
        assert (first.path, is_new, is_new_again) == (second.path, True, False)
    assert sorted(road.rglob("*")) == before


def test_other_data_in_the_datasets_place_is_pointed_out_and_can_be_put_right(path, road, cli):
    right = road.rename(road.with_name("right"))
    kitti_dataset(road, seed=9)
    assert "are not those that “road” was tagged on" in cli("export", path, "findings").err
    assert cli("relink", path, right).code == 0
    assert cli("export", path, "findings").err == ""


def test_adding_a_dataset_does_not_look_at_the_others(tmp_path, monkeypatch):
    with Study.create(tmp_path / "many.hazop") as study:
        for number in range(3):
            study.add(kitti_dataset(tmp_path / f"old{number}", 1, seed=number))
        new, looked_at, stat = kitti_dataset(tmp_path / "new", 1, seed=9), [], os.stat
        monkeypatch.setattr(
            os, "stat", lambda path, **how: looked_at.append(path) or stat(path, **how)
        )
        study.add(new)
    tops = {
        Path(path).relative_to(tmp_path).parts[:1]
        for path in looked_at
        if str(tmp_path) in str(path)
    }
    assert ("new",) in tops and not any(top[0].startswith("old") for top in tops if top)
