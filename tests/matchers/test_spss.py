import cv2
import numpy as np
import pytest
from scipy import ndimage

from hazop_annotator import match
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.spss import initial, smoothing
from hazop_annotator.matchers.spss.planes import first_planes, pixel_sums
from hazop_annotator.matchers.spss.segments import Segments, Weights
from hazop_annotator.matchers.stages.vectors import whole_vectors
from tests.matchers import oracle
from tests.matchers.accuracy import middlebury_bad4
from tests.matchers.scenes import texture


def gradient_ranges(image):
    sobel = ndimage.sobel(image.astype(int), axis=1, mode="nearest").clip(-15, 15)
    padded = np.pad(sobel, ((0, 0), (1, 1)), "edge")
    three = np.array([sobel, (sobel + padded[:, 2:]) // 2, (sobel + padded[:, :-2]) // 2])
    return sobel, three.min(axis=0), three.max(axis=0)


def test_the_cost_is_gradient_plus_a_sixth_of_census_over_a_box():
    left, right = (grey(texture(9, 50, seed)) // 8 for seed in (0, 1))
    own, own_low, own_high = (part[..., None] for part in gradient_ranges(left))
    other, low, high = (oracle.matches(part, 12) for part in gradient_ranges(right))
    gradient = np.minimum(
        abs(own - own.clip(low, high)), abs(other - other.clip(own_low, own_high))
    )
    sixths = 6 * gradient + oracle.census_costs(left, right, 5, 12)
    expected = ndimage.correlate(sixths, np.ones((5, 5, 1), int), mode="nearest")

    fill = initial.BoxCosts(left, right, 12, 15, 1 / 6, scale=6).new_fill()
    row = np.empty((50, whole_vectors(12)), np.uint16)
    for y in [*range(9), *range(8, -1, -1)]:
        fill(y, row)
        np.testing.assert_array_equal(row[14:, :12], expected[y, 14:])


def test_it_recovers_a_slanted_plane_to_a_fraction_of_a_pixel():
    right = texture(100, 200)
    y, x = np.indices((100, 200), np.float32)
    truth = 4 + 0.05 * x + 0.08 * y
    left = cv2.remap(right, x - truth, y, cv2.INTER_CUBIC)
    errors = np.abs(match(left, right, "spss", 32, superpixels=60) - truth)[:, 20:]
    assert errors.mean() < 0.1
    assert errors.max() < 0.5
    assert np.abs(match(left, right, "spss", 32) - truth)[:, 20:].mean() < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_segments_stay_whole_and_without_holes_even_in_noise(seed):
    random = np.random.default_rng(seed)
    segments = Segments(random.integers(0, 256, (40, 60, 3), np.uint8), 24)
    grid = segments.labels.copy()
    disparity = random.uniform(0, 9, (40, 60)).astype(np.float32)
    segments.move_boundaries(disparity, random.random((24, 3)), Weights(0.0, 100.0, 0.0, 9.0))
    assert (segments.labels != grid).mean() > 0.1
    for segment in range(segments.count):
        inside = segments.labels == segment
        assert ndimage.label(inside)[1] == 1
        np.testing.assert_array_equal(ndimage.binary_fill_holes(inside), inside)
        ys, xs = np.nonzero(inside)
        sums = [*segments.lab[inside].sum(axis=0), xs.sum(), ys.sum(), len(xs)]
        np.testing.assert_array_equal(segments.sums[segment], sums)


@pytest.mark.parametrize("cue", ["colour", "disparity"])
def test_a_boundary_moves_to_an_edge(cue):
    beyond = np.indices((20, 40))[1] >= 26
    segments = Segments((beyond * 200 * (cue == "colour")).astype(np.uint8), 2)
    planes = np.array([[0, 0, 0], [0, 0, 10.0 * (cue == "disparity")]])
    disparity = (beyond * planes[1, 2]).astype(np.float32)
    segments.move_boundaries(disparity, planes, Weights(1.0, 2000.0, 1000.0, 9.0))
    np.testing.assert_array_equal(segments.labels, beyond)


def smoothed(disparity, weight):
    """A row of 20x20 segments: their planes and their boundaries' labels."""
    segments = Segments(np.zeros(disparity.shape, np.uint8), disparity.shape[1] // 20)
    disparity = disparity.astype(np.float32)
    planes = first_planes(segments, disparity)
    sums = pixel_sums(segments, disparity, planes, 3.0)
    boundaries = smoothing.find_boundaries(segments)
    return planes, smoothing.smooth(planes, *sums, boundaries, weight, (5.0, 15.0), 30)


def test_boundaries_are_labelled_and_outliers_ignored():
    x = np.indices((20, 80))[1]
    disparity = np.select([x < 40, x < 60], [10, 10 + 0.8 * (x - 39.5)], 50)
    disparity[np.random.default_rng(0).random(x.shape) < 0.2] = 90
    planes, labels = smoothed(disparity, 80.0)
    assert labels.tolist() == [smoothing.COPLANAR, smoothing.HINGE, smoothing.OCCLUSION]
    expected = [[0, 0, 10], [0, 0, 10], [0.8, 0, 10 - 0.8 * 39.5], [0, 0, 50]]
    np.testing.assert_allclose(planes, expected, atol=1e-3)


def test_smoothing_reaches_the_least_squares_solution_of_two_coplanar_segments():
    y, x = np.indices((20, 40))
    disparity = 10.0 + (x >= 20) + 0.1 * y
    planes, _ = smoothed(disparity, 80.0)
    places, second = np.column_stack([x.ravel(), y.ravel(), np.ones(800)]), x.reshape(-1, 1) >= 20
    fit = np.hstack([places * ~second, places * second])
    tie = np.hstack([places, -places]) * np.sqrt(80 / 800)
    expected = np.linalg.lstsq(np.vstack([fit, tie]), np.append(disparity, np.zeros(800)))[0]
    np.testing.assert_allclose(planes.ravel(), expected, atol=1e-3)


def test_it_is_as_accurate_as_sps_stereo_on_cones_and_teddy(real_data):
    assert middlebury_bad4(real_data, "spss") < 5.9
