import json

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.datasets import (
    FrameLayers,
    find_datasets,
    image_range,
    scan_again,
    write_dataset,
)
from hazop_annotator.figures.frames.pictures import toned
from hazop_annotator.store.freshness.pictures import pixels
from tests.builders import stereo_pair, write_image

PAIR = [view[..., 0] for view in stereo_pair()]


def rig(folder, gains, black=0, suffix="png"):
    for number, pair in enumerate(gains):
        for view, image, gain in zip(("left", "right"), PAIR, pair, strict=True):
            stored = (black + image * float(gain)).astype(np.uint16)
            write_image(folder / f"{view}/{number}.{suffix}", stored)
    (dataset,) = find_datasets(folder)
    return dataset


def brightness(dataset):
    """Of each view on the screen, as a share of the 8-bit image's."""
    frames = [FrameLayers(dataset.folder, frame) for frame in dataset.frames]
    return [[toned(f[view]).mean() / PAIR[0].mean() for view in ("left", "right")] for f in frames]


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_a_dark_frame_and_a_dark_view_stay_dark(tmp_path, suffix):
    dataset = rig(tmp_path, [(64, 64), (8, 8), (8, 64)], suffix=suffix)
    expected = [[1, 1], [1 / 8, 1 / 8], [1 / 8, 1]]
    np.testing.assert_allclose(brightness(dataset), expected, atol=0.03)


def test_a_matcher_gets_the_dark_frame_dark(tmp_path):
    rig(tmp_path / "rig", [(16, 16), (1, 1)])
    (tmp_path / "rig/gt").mkdir()
    for number in "01":
        np.save(tmp_path / f"rig/gt/{number}.npy", np.full(PAIR[0].shape, 1.0))

    def mean_grey(left, right, max_disparity):
        return np.full(left.shape[:2], 1 + left.mean())

    with Study.create(tmp_path / "a.hazop") as study:
        study.add(tmp_path / "rig")
        study.evaluate(mean_grey, jobs=0)
        errors = study.table("scores").sort_values("frame")["mae"]
    np.testing.assert_allclose(errors, [PAIR[0].mean(), (PAIR[0] >> 4).mean()], rtol=1e-3)


def test_the_range_is_measured_once_and_again_when_the_images_change(tmp_path, monkeypatch):
    dataset = rig(tmp_path, [(2, 2)], black=22_000)
    options = json.loads(json.dumps(dataset.options))
    with monkeypatch.context() as patch:
        patch.delattr(image_range, "read_array")
        assert scan_again(tmp_path, dataset.layout, options).frames == dataset.frames
    rig(tmp_path, [(16, 16)])
    layers = FrameLayers(tmp_path, scan_again(tmp_path, dataset.layout, options).frames[0])
    assert layers.image_range() == (0, 4095)


def test_a_frame_beyond_the_measured_range_is_not_clipped_but_a_stated_one_is_obeyed(tmp_path):
    (frame,) = rig(tmp_path, [(4, 4)]).frames
    rig(tmp_path, [(64, 64)])
    assert (FrameLayers(tmp_path, frame)["left"] == 65535).mean() < 0.02
    (tmp_path / "dataset.yaml").write_text("left: left\nright: right\nwhite: 65535", "utf-8")
    np.testing.assert_allclose(brightness(*find_datasets(tmp_path)), 1 / 4, atol=0.01)


def test_an_exported_dark_frame_keeps_the_range_of_its_dataset(tmp_path):
    dataset = rig(tmp_path / "rig", [(16, 16), (2, 2)])
    write_dataset(tmp_path / "out", [("a", FrameLayers(dataset.folder, dataset.frames[1]))])
    assert brightness(*find_datasets(tmp_path / "out")) == brightness(dataset)[1:]


def test_a_picture_is_the_same_after_a_brighter_frame_has_moved_the_range(tmp_path):
    before, after = (rig(tmp_path, gains).frames[0] for gains in ([(4, 4)], [(4, 4), (64, 64)]))
    assert before.details != after.details
    assert pixels(tmp_path, before) == pixels(tmp_path, after)
