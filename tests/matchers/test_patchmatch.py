import cv2
import numpy as np
import pytest

from hazop_annotator import match
from hazop_annotator.kernels import kernel
from hazop_annotator.matchers.patchmatch import support
from hazop_annotator.matchers.patchmatch.cost import cost, plane_cost, prepare, texels
from hazop_annotator.matchers.patchmatch.pipeline import fill_from_planes
from hazop_annotator.matchers.patchmatch.search import from_other_view, search
from tests.matchers.accuracy import middlebury_bad4
from tests.matchers.scenes import texture

LEFT, RIGHT = texture(40, 60) // 4, texture(40, 60, seed=1) // 4


def tools(samples):
    sample = support.empty_sample(samples)
    return support.window(35, samples, 10.0), sample, cost(sample, 0.9, 10, 2)


@kernel
def _cost_at(window, sample, cost, colours, strip, limits, own, other, x, y, sign, plane):
    support.cut_strip(colours, y, window.side, strip)
    count = support.draw(window, strip, limits, x, sample)
    prepare(cost, sample, count, own, len(limits), x, y)
    return count, plane_cost(cost, sample, count, other, len(limits), x, sign, plane)


def our_cost(samples, x, y, sign, plane):
    colours, limits = support.bordered(LEFT, 35), np.full(60, support.NEVER, np.uint8)
    images = colours, support.empty_strip(colours, 35), limits, texels(LEFT), texels(RIGHT)
    return _cost_at(*tools(samples), *images, x, y, np.float32(sign), tuple(np.float32(plane)))


def plain_cost(x, y, sign, plane):
    """The sum over the whole window, with matches placed to a 64th of a pixel."""

    def features(image):
        padded = np.pad(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) / 2, [(0, 0), (1, 1)], "edge")
        return np.dstack([image, padded[:, 2:] - padded[:, :-2]])

    own, other, total = features(LEFT), features(RIGHT), 0
    columns = np.arange(max(x - 17, 0), min(x + 18, 60))
    for row in range(max(y - 17, 0), min(y + 18, 40)):
        matches = columns - sign * (plane[0] * (columns - x) + plane[1] * (row - y) + plane[2])
        matches = np.rint(matches * 64) / 64
        seen = [np.interp(matches, range(60), values, np.inf, np.inf) for values in other[row].T]
        differences = np.abs(own[row, columns] - np.transpose(seen))
        costs = 0.1 * differences[:, :3].sum(1).clip(0, 10) + 0.9 * differences[:, 3].clip(0, 2)
        total += np.exp(-np.abs(own[row, columns] - own[y, x])[:, :3].sum(1) / 10) @ costs
    return total


@pytest.mark.parametrize(("x", "y"), [(30, 20), (0, 0), (59, 39), (9, 31)])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_cost_of_the_whole_window_is_the_plain_sum(x, y, sign):
    plane = (0.213, -0.371, 6.283)
    assert our_cost(35 * 35, x, y, sign, plane)[1] == pytest.approx(
        plain_cost(x, y, sign, plane), rel=1e-4
    )


def test_a_sample_estimates_the_cost_of_the_whole_window():
    places = [(x, y, 1, (0.1, 0.05, 4.5)) for x in range(5, 60, 7) for y in range(3, 40, 8)]
    counts, sampled = np.transpose([our_cost(96, *place) for place in places])
    ratios = sampled / [our_cost(35 * 35, *place)[1] for place in places]
    assert 75 < counts.min() <= counts.max() <= 96
    assert ratios.mean() == pytest.approx(1, abs=0.03)
    assert ratios.std() < 0.1


@kernel
def _from_other_view(plane, source, x, sign):
    return from_other_view(plane, source, x, sign)


def test_a_plane_changes_views_as_worked_on_paper():
    # Right pixel 10 has disparity 6, and one row down 6.5; pixel 14 has 7. They are seen at 16,
    # 16.5 and 21 on the left: 1 more in 5 columns, so 6.4 at column 16 of the next row.
    plane = _from_other_view((0.25, 0.5, 6.0), 10, 21, 1.0)
    assert plane == pytest.approx((0.2, 0.4, 7))


def slanted_pair(slope_x, slope_y, offset):
    right = cv2.GaussianBlur(texture(50, 120), (0, 0), 0.8)
    y, x = np.indices((50, 120), np.float32)
    truth = slope_x * x + slope_y * y + offset
    return cv2.remap(right, x - truth, y, cv2.INTER_CUBIC), right, truth, x - truth >= 2


@pytest.mark.parametrize("plane", [(0.12, 0.2, 3.3), (-0.15, -0.1, 26.0), (0, 0, 7.4)])
def test_it_finds_a_slanted_plane_to_a_tenth_of_a_pixel(plane):
    left, right, truth, seen = slanted_pair(*plane)
    errors = np.abs(match(left, right, "patchmatch", 32) - truth)[seen]
    assert errors.mean() < 0.05
    assert (errors < 0.1).mean() > 0.95


def test_both_views_find_the_slopes():
    left, right = search(slanted_pair(0.2, 0.1, 3)[:2], lambda: tools(96), 40, 3, 0)
    np.testing.assert_allclose(np.median(left[..., :2], axis=(0, 1)), (0.2, 0.1), atol=0.01)
    np.testing.assert_allclose(np.median(right[..., :2], axis=(0, 1)), (0.25, 0.125), atol=0.01)


def test_holes_take_the_farther_plane_and_its_slope_if_that_fits():
    planes = np.zeros((3, 9, 3), np.float32)
    planes[..., 2] = [9, 2, 3, 4, 0, 0, 0, 6.5, 6.5]
    planes[0, 3, 0], planes[1, 3, 0] = 1, -1
    holes = np.tile(np.isin(range(9), (0, 4, 5, 6)), (3, 1))
    holes[2] = True
    expected = [[2, 2, 3, 4, 5, 6, 6.5, 6.5, 6.5], [2, 2, 3, 4, 4, 4, 4, 6.5, 6.5], [np.nan] * 9]
    np.testing.assert_array_equal(fill_from_planes(planes, holes, 2), expected)


@pytest.mark.slow
def test_it_is_about_as_accurate_on_cones_and_teddy_as_the_public_one_on_cones(real_data):
    assert middlebury_bad4(real_data, "patchmatch") <= 1.1 * 4.1 + 0.5
