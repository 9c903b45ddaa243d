"""The published samples, against figures that were worked out without this code."""

import csv
import shutil

import numpy as np
import pytest

from hazop_annotator.datasets import (
    FrameLayers,
    check,
    find_datasets,
    fingerprint,
    image_size,
    read_disparity,
    read_image,
    same_data,
    write_dataset,
)
from tests.builders import write_image

FOLDERS = [
    "eth3d",
    "flyingthings3d",
    "kitti2012",
    "kitti2015",
    "middeval3",
    "middlebury2001",
    "middlebury2003",
    "middlebury2005_third",
    "middlebury2006_half",
    "middlebury2006_third",
    "middlebury_eval_v2",
]


@pytest.fixture
def stereo(real_data):
    return real_data / "stereo"


def layers_of(folder, frame_id=None):
    (dataset,) = find_datasets(folder)
    frame = next(frame for frame in dataset.frames if frame_id in (None, frame.id))
    return FrameLayers(dataset.folder, frame)


@pytest.mark.parametrize("name", FOLDERS)
def test_truth_agrees_with_the_known_values(stereo, name):
    with (stereo / "EXPECTED.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["dataset"] == name]
    # A frame's occ row follows its noc row, and replaces it.
    expected = {row["frame"]: row for row in rows if "refl" not in row["gt_file"]}
    (dataset,) = find_datasets(stereo / name)
    assert (dataset.name, list(dataset.warnings)) == (name, [])
    assert [frame.id for frame in dataset.frames] == list(expected)
    for frame in dataset.frames:
        layers, row = FrameLayers(dataset.folder, frame), expected[frame.id]
        known = layers["truth"][np.isfinite(layers["truth"])]
        assert layers.path("truth") == stereo / name / row["gt_file"]
        assert image_size(layers.path("left")) == (int(row["width"]), int(row["height"]))
        assert known.size == int(row["valid_gt_pixels"])
        assert [known.min(), known.max(), known.mean(dtype=float)] == pytest.approx(
            [float(row[f"{figure}_disparity"]) for figure in ("min", "max", "mean")], abs=1e-4
        )


def test_a_folder_of_datasets_offers_them_all(stereo):
    assert [dataset.name for dataset in find_datasets(stereo)] == FOLDERS


@pytest.mark.slow
def test_no_benchmark_raises_an_alarm(stereo):
    assert [problem for dataset in find_datasets(stereo) for problem in check(dataset)] == []


@pytest.mark.parametrize(
    ("root", "piece", "ids"),
    [
        ("middlebury2006_half", "Wood2", ["Wood2"]),
        ("middlebury2001", "tsukuba", ["tsukuba"]),
        ("middeval3", "trainingQ/PianoL", ["PianoL"]),
        ("eth3d", "two_view_training/forest_1s", ["forest_1s"]),
        ("eth3d", "two_view_training", ["delivery_area_1s", "forest_1s"]),
        ("flyingthings3d", "frames_cleanpass/TEST", ["TEST/B/0149/0015"]),
        ("flyingthings3d", "frames_cleanpass/TRAIN/A/0000", ["TRAIN/A/0000/0006"]),
    ],
)
def test_a_piece_has_the_same_frames_as_the_whole(stereo, root, piece, ids):
    (whole,), (picked,) = find_datasets(stereo / root), find_datasets(stereo / root / piece)
    assert picked.folder == whole.folder
    assert list(picked.frames) == [frame for frame in whole.frames if frame.id in ids]
    assert same_data(fingerprint(whole), fingerprint(picked)) is True


def test_two_sizes_of_a_scene_are_different_data(stereo):
    (half,), (third,) = (find_datasets(stereo / f"middlebury2006_{s}") for s in ("half", "third"))
    assert same_data(fingerprint(half), fingerprint(third)) is False


@pytest.mark.parametrize(
    "scene", ["middlebury2006_half/Wood2", "middlebury2005_third/Art", "middlebury2003/cones"]
)
@pytest.mark.parametrize("cropped", [False, True])
def test_a_scene_keeps_its_scale_under_any_name_even_when_cropped(stereo, tmp_path, scene, cropped):
    window = np.s_[:300, :380] if cropped else np.s_[:, :]
    for path in (stereo / scene).iterdir():
        write_image(tmp_path / "full size" / path.name, read_image(path)[window])
    expected = layers_of(stereo / scene)["truth"][window]
    np.testing.assert_array_equal(layers_of(tmp_path / "full size")["truth"], expected)


def test_masks_and_calibration(stereo):
    adirondack = layers_of(stereo / "middeval3", "Adirondack")
    assert adirondack["visible"].sum() == 325114
    assert layers_of(stereo / "middeval3", "Vintage").calibration.ndisp == 190
    assert layers_of(stereo / "kitti2015", "000001_10")["visible"].sum() == 106133
    forest = layers_of(stereo / "eth3d", "forest_1s").calibration
    assert forest.ndisp is None
    assert (forest.focal_length, forest.baseline) == pytest.approx((712.53, 0.0596101))


def test_results_are_read_as_the_kits_read_them(stereo):
    scene = layers_of(stereo / "middeval3", "Adirondack")
    elas = read_disparity(scene.path("left").with_name("disp0ELAS_s.pfm"))
    error = np.abs(elas - scene["truth"])[scene["visible"]]
    assert 100 * np.isnan(error).mean() == pytest.approx(4.041, abs=1e-3)
    assert np.nanmean(error) == pytest.approx(0.7656, abs=1e-4)


def test_swapped_real_cameras_are_found(stereo, tmp_path):
    for source, target in (("image_2", "image_3"), ("image_3", "image_2")):
        (tmp_path / target).mkdir()
        shutil.copy(stereo / "kitti2015/training" / source / "000002_10.png", tmp_path / target)
    assert [problem.kind for problem in check(*find_datasets(tmp_path))] == ["swapped"]


def test_written_frames_open_again_unchanged(stereo, tmp_path):
    sources = {name: layers_of(stereo / name) for name in ("kitti2012", "middeval3")}
    write_dataset(tmp_path / "compact", sources.items())
    for name, source in sources.items():
        copy = layers_of(tmp_path / "compact", name)
        assert list(copy) == list(source)
        assert copy.calibration == source.calibration
        for layer in source:
            np.testing.assert_array_equal(copy[layer], source[layer])
