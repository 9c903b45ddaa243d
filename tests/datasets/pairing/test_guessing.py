import numpy as np
import pytest

from hazop_annotator.datasets import find_datasets, scan_again, write_pfm
from tests.builders import kitti_dataset, stereo_pair, write_image


def rig(folder, left="left/1.png", right="right/1.png", *maps):
    for path, image in zip((left, right), stereo_pair((8, 4)), strict=True):
        write_image(folder / path, image)
    for path in maps:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_pfm(folder / path, np.ones((4, 8)))


@pytest.mark.parametrize(
    "paths",
    [
        ("LeftImages/1.png", "RightImages/1.png", "GroundTruth/1.pfm"),
        ("cam1/1.png", "cam2/1.png", "disparity_maps/1.pfm"),
        ("left_rect/1.png", "right_rect/1.png", "disp_left/1.pfm"),
        ("images/left/1.png", "images/right/1.png", "disp/left/1.pfm", "disp/right/1.pfm"),
        ("1_left.png", "1_right.png", "1_disp.pfm"),
        ("hall/left.png", "hall/right.png", "hall/disparity.pfm"),
    ],
)
def test_usual_arrangements_open_without_a_description(tmp_path, paths):
    rig(tmp_path, *paths)
    (dataset,) = find_datasets(tmp_path)
    assert [tuple(frame.files.values()) for frame in dataset.frames] == [paths]
    assert scan_again(dataset.folder, dataset.layout, dataset.options).frames == dataset.frames


def test_a_folder_of_several_offers_them_all_and_names_one_that_cannot_be_used(tmp_path):
    for name in ("day", "night/rain", "night/fog", "other/day", "unscaled"):
        rig(tmp_path / name)
    write_image(tmp_path / "unscaled/gt/1.png", np.ones((4, 8), np.uint16))
    kitti_dataset(tmp_path / "kitti", 1)
    found = find_datasets(tmp_path)
    assert {each.name for each in found} == {"day", "other-day", "rain", "fog", "kitti"}
    (warning,) = (warning for each in found for warning in each.warnings)
    assert "unscaled" in warning and "whole numbers" in warning
    assert find_datasets(tmp_path / "day/left")[0].folder == tmp_path / "day"
