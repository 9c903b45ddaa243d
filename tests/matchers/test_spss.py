from functools import partial

import cv2
import numpy as np
import pytest
from scipy import ndimage

from hazop_annotator import match
from hazop_annotator.holes import fill_background
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.spss import box_costs, initial, smoothing
from hazop_annotator.matchers.spss.boundaries import find_boundaries
from hazop_annotator.matchers.spss.moves import Weights, move_boundaries
from hazop_annotator.matchers.spss.planes import first_planes, pixel_sums
from hazop_annotator.matchers.spss.segments import Segments
from hazop_annotator.matchers.stages.vectors import whole_vectors
from tests.matchers import oracle
from tests.matchers.accuracy import middlebury_bad4
from tests.matchers.scenes import texture


def gradient_ranges(image):
    sobel = ndimage.sobel(image.astype(int), axis=1, mode="nearest").clip(-15, 15)
    padded = np.pad(sobel, ((0, 0), (1, 1)), "edge")
    three = np.array([sobel, (sobel + padded[:, 2:]) // 2, (sobel + padded[:, :-2]) // 2])
    return sobel, three.min(axis=0), three.max(axis=0)


@pytest.mark.parametrize("scale", [6, 4.5])
def test_the_cost_is_gradient_plus_a_sixth_of_census_over_a_box(scale):
    left, right = (grey(texture(9, 50, seed)) // 8 for seed in (0, 1))
    own, own_low, own_high = (part[..., None] for part in gradient_ranges(left))
    other, low, high = (oracle.matches(part, 12) for part in gradient_ranges(right))
    gradient = np.minimum(
        abs(own - own.clip(low, high)), abs(other - other.clip(own_low, own_high))
    )
    sixths = 6 * gradient + oracle.census_costs(left, right, 5, 12)
    expected = ndimage.correlate(sixths, np.ones((5, 5, 1), int), mode="nearest")

    views = (
        box_costs.features(left, 12, 15, scale),
        box_costs.features(right, 12, 15, scale, mirrored=True),
    )
    costs = box_costs.BoxCosts(*views, 50, 15, 1 / 6, scale)
    out = np.empty((5, 50, whole_vectors(12)), np.uint16)
    rounding = 0 if scale == 6 else 25 * 1.5  # two gradients and the census, in each pixel
    for rows in range(4), range(4, 9), range(8, 3, -1), range(3, -1, -1), range(5, 6):
        costs.fill(rows, out)
        wanted = expected[rows, 14:] * scale / 6
        np.testing.assert_allclose(out[: len(rows), 14:, :12], wanted, atol=rounding)


@pytest.mark.parametrize("disparities", [32, 37])
def test_the_search_is_that_of_four_paths_with_a_parabola(disparities):
    left, right = (grey(texture(10, 45, seed)) // 8 for seed in (0, 1))
    own = box_costs.features(left, disparities, 15, 6)
    other = box_costs.features(right, disparities, 15, 6, mirrored=True)
    new_costs = partial(box_costs.BoxCosts, own, other, 45, 15, 1 / 6, 6)
    costs = np.empty((10, 45, whole_vectors(disparities)), np.uint16)
    new_costs().fill(range(10), costs)
    sums = oracle.aggregate(costs[..., :disparities].astype(int), left, 30, 200, 4)
    found = initial.search(new_costs, left.shape, disparities, 30, 200)
    np.testing.assert_allclose(found, oracle.winners(sums, 0)[0], atol=1e-5)


def test_it_recovers_a_slanted_plane_to_a_fraction_of_a_pixel():
    right = texture(100, 200)
    y, x = np.indices((100, 200), np.float32)
    truth = 4 + 0.05 * x + 0.08 * y
    left = cv2.remap(right, x - truth, y, cv2.INTER_CUBIC)
    errors = np.abs(match(left, right, "spss", 32, superpixels=60) - truth)[:, 20:]
    assert errors.mean() < 0.1
    assert errors.max() < 0.5
    assert np.abs(match(left, right, "spss", 32) - truth)[:, 20:].mean() < 0.2


def move(segments, planes, weights):
    return move_boundaries(
        segments, find_boundaries(segments), planes, weights, lambda group: group
    )


def moved_in_noise(seed):
    random = np.random.default_rng(seed)
    segments = Segments(random.integers(0, 256, (40, 60, 3), np.uint8), 24)
    segments.disparity[:] = random.uniform(0, 9, (40, 60))
    planes = random.random((24, 3)) * (0.1, 0.1, 3)
    for _ in range(2):
        move(segments, planes, Weights(0.0, 100.0, 0.0, 9.0))
    return segments, planes


def moments_of(x, y):
    return [np.sum(term) for term in (x * x, x * y, y * y, x, y, np.ones_like(x))]


@pytest.mark.parametrize("seed", range(4))
def test_segments_stay_whole_and_without_holes_even_in_noise(seed):
    segments, _ = moved_in_noise(seed)
    assert (segments.labels != Segments(np.zeros((40, 60), np.uint8), 24).labels).mean() > 0.1
    for segment in range(segments.count):
        inside = segments.labels == segment
        assert ndimage.label(inside)[1] == 1
        np.testing.assert_array_equal(ndimage.binary_fill_holes(inside), inside)
        ys, xs = np.nonzero(inside)
        sums = [*segments.framed_lab[:, ys + 1, xs + 1].sum(axis=1), xs.sum(), ys.sum(), len(xs)]
        np.testing.assert_array_equal(segments.sums[segment], sums)


def test_the_moments_are_those_of_the_pixels_and_of_the_points_between_them():
    segments, planes = moved_in_noise(0)
    labels, d = segments.labels, segments.disparity
    y, x = np.indices(labels.shape)
    fits = np.abs((planes[labels] * np.dstack([x, y, np.ones_like(x)])).sum(axis=2) - d) < 3
    areas, inliers = pixel_sums(segments, planes, 3.0)
    for segment in range(segments.count):
        own = labels == segment
        np.testing.assert_array_equal(areas[segment], moments_of(x[own], y[own]))
        own &= fits
        with_d = [(term * d)[own].sum() for term in (x, y, 1)]
        np.testing.assert_allclose(inliers[segment], moments_of(x[own], y[own]) + with_d, rtol=1e-5)

    points = {}
    for down, across in ((0, 1), (1, 0)):
        for row, column in np.ndindex(40 - down, 60 - across):
            pair = sorted((labels[row, column], labels[row + down, column + across]))
            if pair[0] != pair[1]:
                points.setdefault(tuple(pair), []).append((column + across / 2, row + down / 2))
    found = find_boundaries(segments)
    assert sorted(map(tuple, found.pairs)) == sorted(points)
    for pair, sums in zip(found.pairs, found.sums, strict=True):
        np.testing.assert_array_equal(sums, moments_of(*np.transpose(points[tuple(pair)])))


@pytest.mark.parametrize("cue", ["colour", "disparity"])
def test_a_boundary_moves_to_an_edge(cue):
    beyond = np.indices((20, 40))[1] >= 26
    segments = Segments((beyond * 200 * (cue == "colour")).astype(np.uint8), 2)
    planes = np.array([[0, 0, 0], [0, 0, 10.0 * (cue == "disparity")]])
    segments.disparity[:] = beyond * planes[1, 2]
    move(segments, planes, Weights(1.0, 2000.0, 1000.0, 9.0))
    np.testing.assert_array_equal(segments.labels, beyond)


def smoothed(disparity, weight):
    """A row of 20x20 segments: their planes and their boundaries' labels."""
    segments = Segments(np.zeros(disparity.shape, np.uint8), disparity.shape[1] // 20)
    segments.disparity[:] = disparity
    planes = first_planes(segments, fill_background(segments.disparity))
    sums = pixel_sums(segments, planes, 3.0)
    boundaries = find_boundaries(segments)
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
