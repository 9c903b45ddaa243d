"""The figures are those that come with the samples."""

import cv2
import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.datasets import FrameLayers, read_image
from hazop_annotator.recordings.calibrations.reading import read_given
from hazop_annotator.recordings.matching import shared_points
from hazop_annotator.recordings.rectifying import rectification
from tests.recordings import rigs


@pytest.fixture
def samples(real_data):
    return real_data / "rigs"


def row_offset(left, right):
    points = shared_points(left, right)
    return np.median(np.abs(points.left - points.right)[:, 1])


@pytest.mark.parametrize(
    ("folder", "given", "frames", "focal_length", "baseline"),
    [
        ("euroc_asl", None, 3, 436.24, 0.11008),
        pytest.param("opencv_filestorage", None, 3, 438.14, None, marks=pytest.mark.slow),
        pytest.param("ros_camera_info", None, 3, 1473.18, 0.11905, marks=pytest.mark.slow),
        ("kalibr_fisheye", None, 1, 190.43, 0.10109),
        ("kalibr_fisheye", "opencv_fisheye/stereo_camera.yml", 1, 190.43, None),
    ],
)
def test_calibrated_rigs(samples, tmp_path, cli, folder, given, frames, focal_length, baseline):
    options = ["--calibration", samples / folder / given] if given else []
    assert cli("add", tmp_path / "a.hazop", samples / folder, *options).code == 0
    with Study.open(tmp_path / "a.hazop") as study:
        ids = list(study.table("frames")["frame"])
        layers = study.layers(folder, ids[0])
    assert len(ids) == frames and row_offset(layers["left"], layers["right"]) < 0.5
    assert layers.calibration.focal_length == pytest.approx(focal_length, abs=0.01)
    assert layers.calibration.baseline == pytest.approx(baseline, abs=1e-5)


def test_kittis_lidar_agrees_with_semi_global_matching(samples, tmp_path):
    dataset = rigs.unpacked(samples / "kitti_raw", tmp_path)
    expected = zip(dataset.frames, (16870, 16799), (33.06, 33.15), strict=True)
    for frame, points, median in expected:
        layers = FrameLayers(dataset.folder, frame)
        truth, (left, right) = (
            layers["truth"],
            (layers[v][..., 1].copy() for v in ("left", "right")),
        )
        matched = cv2.StereoSGBM.create(0, 96, 5, 200, 800).compute(left, right) / 16
        assert 0.95 * points < np.isfinite(truth).sum() < points
        assert np.nanmedian(truth) == pytest.approx(median, abs=0.5)
        assert np.nanmedian(np.abs(truth - matched)[matched > 0]) < 0.75
    assert layers.calibration.baseline == pytest.approx(0.53273, abs=1e-5)


def test_uncalibrated_rigs_open_with_a_warning(samples, tmp_path):
    stills = rigs.unpacked(samples / "side_by_side", tmp_path / "stills")
    left, right = rigs.views(stills, 1)
    assert left.shape == (240, 320, 3) and row_offset(left, right) == pytest.approx(8.91, abs=0.3)
    videos = rigs.unpacked(samples / "left_right_video", tmp_path / "videos", every=104)
    assert [frame.id[-3:] for frame in videos.frames] == ["000", "104", "208", "312"]
    assert "2 unpaired frames" in videos.warnings[0] and "not rectified" in videos.warnings[1]


def test_a_bag_written_from_real_pairs(samples, tmp_path):
    folder = samples / "euroc_asl/mav0"
    pair = [read_image(min(folder.glob(f"{camera}/data/*"))) for camera in ("cam0", "cam1")]
    topics = rigs.stereo_topics([pair], "/cam0/image_raw", "/cam1/image_raw")
    bag = rigs.write_bag(tmp_path / "flight.bag", topics)
    dataset = rigs.unpacked(bag, tmp_path / "out", calibrations=(folder,))
    assert rigs.measured(*rigs.views(dataset))[0] < 0.5


def test_the_bag_that_is_not_stereo_lists_its_topics(samples, tmp_path, cli):
    outcome = cli("add", tmp_path / "a.hazop", samples / "ros1_bag_not_stereo")
    assert outcome.code == 1 and not (tmp_path / "a.hazop").exists()
    assert "Depth_0/image/data (2 frames)" in outcome.err and "Color_0/image/data" in outcome.err


def test_a_zeds_four_resolutions(samples):
    found = read_given([samples / "zed_conf/SN1267.conf"])
    focal_lengths = {rig.size[0]: rig.left.matrix[0, 0] for rig in found}
    assert focal_lengths == {2208: 1400.71, 1920: 1400.71, 1280: 700.357, 672: 350.179}
    assert rectification(found[0], found[0].size).baseline == pytest.approx(0.12)
