import cv2
import numpy as np
import pytest

from hazop_annotator.datasets import Dataset, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.discovery import discover
from hazop_annotator.recordings.model import Options
from tests.recordings import rigs
from tests.recordings.rigs import measured, plan_of, unpacked, views, write_opencv, write_pairs


@pytest.fixture
def rig(tmp_path):
    return write_pairs(tmp_path / "rig", [rigs.raw_pair()])


def test_a_calibration_beside_raw_images_rectifies_them(rig, tmp_path):
    write_opencv(rig / "calibration" / "stereo.xml")
    dataset = unpacked(rig, tmp_path / "out")
    offset, disparity = measured(*views(dataset))
    stated = FrameLayers(dataset.folder, dataset.frames[0]).calibration
    assert measured(*rigs.raw_pair())[0] > 3 and offset < 0.1
    assert stated.focal_length * stated.baseline / disparity == pytest.approx(2, rel=0.01)
    assert dataset.warnings == []


def test_images_that_line_up_stay_where_they_are(tmp_path):
    write_opencv(write_pairs(tmp_path, [rigs.level_pair()]) / "stereo.yml")
    (found,) = discover(tmp_path, Options())
    assert isinstance(found, Dataset) and found.folder == tmp_path


def test_rectified_images_are_not_rectified_again(tmp_path):
    rig = write_pairs(tmp_path / "rig", [rigs.level_pair()])
    dataset = unpacked(rig, tmp_path / "out", calibrations=(write_opencv(tmp_path / "a.yml"),))
    assert np.array_equal(views(dataset), rigs.level_pair())
    assert "a.yml does not line up" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image_width": 480, "image_height": 320}, "another image size, 480 x 320.*240 x 160"),
        (dict.fromkeys(["M1", "M2"], rigs.MATRIX * [[2], [2], [1]]), "size, about 484 x 312"),
        ({"R": cv2.Rodrigues(np.array([-0.05, 0, 0]))[0]}, "does not line up the rows"),
        ({"T": np.array([0, -0.12, 0])}, "one above the other"),
        ({"T": None}, "R and T"),
    ],
)
def test_a_wrong_calibration_is_named_as_the_cause(rig, changes, cause):
    write_opencv(rig / "stereo.yml", **changes)
    with pytest.raises(UserError, match=rf"stereo\.yml.*{cause}"):
        plan_of(rig)
    assert isinstance(discover(rig, Options(rectify=False))[0], Dataset)


def test_cameras_in_the_wrong_order_are_put_right_and_reported(tmp_path):
    rig = write_pairs(tmp_path / "rig", [rigs.raw_pair()[::-1]])
    write_opencv(rig / "stereo.yml")
    for swap, warnings in ((False, 2), (True, 0)):
        dataset = unpacked(rig, tmp_path / str(swap), swap=swap)
        offset, disparity = measured(*views(dataset))
        assert offset < 0.1 and disparity > 10 and len(dataset.warnings) == warnings


def test_blank_images_are_rectified_on_trust_with_a_warning(tmp_path):
    rig = write_pairs(tmp_path / "rig", [np.zeros((2, 160, 240), np.uint8)])
    plan = plan_of(rig, calibrations=(write_opencv(tmp_path / "a.yml"),))
    assert plan.sources[0].alignment.remaps and "too few points" in plan.warnings[0]


def test_described_images_keep_their_sequence_when_they_are_rectified(tmp_path):
    rig = write_pairs(tmp_path / "rig", [rigs.raw_pair()] * 2)
    (rig / "dataset.yaml").write_text("left: left\nright: right\nsequences: one\n")
    dataset = unpacked(rig, tmp_path / "out", calibrations=(write_opencv(tmp_path / "a.yml"),))
    assert [frame.sequence for frame in dataset.frames] == ["all", "all"]
