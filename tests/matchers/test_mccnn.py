import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from hazop_annotator import match, matchers
from hazop_annotator.datasets import FrameLayers, find_datasets
from hazop_annotator.locations import shipped
from hazop_annotator.matchers.mccnn import network, pipeline, repair
from tests.matchers import oracle
from tests.matchers.scenes import shifted_pair, texture


def plain_features(image):
    """The network by the definition of a convolution, in double precision."""
    maps = np.pad((image - image.mean()) / image.std(), 4, "edge")[..., None]
    with np.load(shipped("resources", network.WEIGHTS)) as stored:
        for index in range(4):
            windows = sliding_window_view(np.maximum(maps, 0) if index else maps, (3, 3), (0, 1))
            maps = np.tensordot(windows, stored[f"weights{index}"], [(2, 3, 4), (1, 2, 3)])
            maps += stored[f"biases{index}"]
    return maps / np.linalg.norm(maps, axis=-1, keepdims=True)


@pytest.mark.parametrize("shape", [(1, 3), (7, 32), (6, 33), (13, 101)])
def test_features_equal_plain_convolutions(shape):
    image = texture(*shape)[..., 0].copy()
    rows = [row / np.linalg.norm(row, axis=-1, keepdims=True) for row in network.features(image)]
    np.testing.assert_allclose(rows, plain_features(image), atol=2e-4)


def test_the_cost_is_one_minus_the_cosine():
    left, right = (view[..., 0].copy() for view in shifted_pair(5, 90, 3))
    matches = oracle.matches(plain_features(right), 70)
    cosine = np.einsum("yxm,yxdm->yxd", plain_features(left), matches)
    volume = pipeline.cost_volume(left, right, 70)[..., :70]
    np.testing.assert_allclose(volume, 127 * (1 - cosine), atol=0.51)


def test_occlusions_take_the_background_and_mismatches_the_median():
    truth, right = np.ones((2, 9, 30), np.float32)
    truth[:, 15:25], right[:, 9:19] = 6, 6
    left = truth.copy()
    left[:, 11:14] = 9  # hidden from the right camera by the near strip
    left[4, 15] = 12  # a mistake on the strip's edge, where the pixel to the left is background
    np.testing.assert_array_equal(repair.interpolated(left, right, 0), truth)


def test_the_bilateral_filter_equals_plain_numpy():
    random = np.random.default_rng(0)
    disparity, image = random.random((6, 9), np.float32), random.integers(0, 9, (6, 9), np.uint8)
    y, x = np.indices(image.shape).reshape(2, -1, 1)
    near = (np.abs(y - y.T) <= 3) & (np.abs(x - x.T) <= 3)
    alike = np.abs(image[y, x].astype(int) - image.ravel()) < 3
    weights = near * alike * np.exp(-((y - y.T) ** 2 + (x - x.T) ** 2) / (2 * 1.5**2))
    expected = weights @ disparity.ravel() / weights.sum(1)
    np.testing.assert_allclose(repair.bilateral(disparity, image, 1.5, 3).ravel(), expected, 1e-5)


def test_it_finds_half_a_pixel():
    disparity = match(*shifted_pair(40, 120, 7.5), "mccnn", 16)
    assert np.median(np.abs(disparity[:, 16:] - 7.5)) < 0.2


def test_it_matches_scenes_that_it_never_saw(real_data):
    (dataset,) = find_datasets(real_data / "stereo" / "middlebury2003")
    rates = []
    for frame in dataset.frames:
        assert frame.id not in matchers.get("mccnn").trained_on
        layers = FrameLayers(dataset.folder, frame)
        error = np.abs(match(layers["left"], layers["right"], "mccnn", 64) - layers["truth"])
        rates.append(100 * (~(error <= 4))[np.isfinite(layers["truth"])].mean())
    assert np.mean(rates) < 6.2
