import cv2
import numpy as np
import pytest

from hazop_annotator import match
from hazop_annotator.holes import fill_background
from hazop_annotator.matchers.rsgm.blocks import search
from hazop_annotator.matchers.rsgm.sweep import Settings
from hazop_annotator.matchers.stages.costs import rank
from hazop_annotator.matchers.stages.vectors import LANES
from tests.matchers import oracle
from tests.matchers.scenes import shifted_pair


def test_it_equals_the_plain_numpy_version():
    left, right = (image[..., 0].copy() for image in shifted_pair(14, 48, 4.5))
    left[3:11, 25:38] = right[3:11, 14:27]  # a nearer patch, which hides some of the wall
    costs = oracle.rank_costs(left, right, 9, 20)
    costs[:, np.arange(48)[:, None] < np.arange(20)] = 11
    p2 = np.maximum(6, 63 * 32 // (32 + np.arange(256)))
    expected = oracle.checked(*oracle.winners(oracle.aggregate(costs, left, 6, p2, 8), 5), 1)
    assert 0.05 < np.isnan(expected).mean() < 0.5
    np.testing.assert_allclose(match(left, right, "rsgm", 20, speckle_size=0), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("shape", "disparities", "window", "settings", "strip_bytes"),
    [
        ((1, 1), 1, 3, Settings(1, 6, 63, 32, 5), 10**9),
        ((3, 150), 70, 15, Settings(22, 6, 63, 0, 40), 10**9),
        ((LANES, 5), 2, 3, Settings(1, 0, 0, 32, 0), 10**9),  # ties abound
        ((LANES + 1, 9), 7, 3, Settings(1, 1, 2, 255, 0), 10**9),
        ((4 * LANES + 3, 6), 5, 9, Settings(11, 20, 63, 8, 5), 1),
        ((2 * LANES + 1, 8), 6, 15, Settings(22, 30, 4000, 3, 99), 1),
        ((2, 90), 65, 3, Settings(1, 0, 1, 0, 0), 10**9),  # ties between chunks of disparities
        ((3, 70), 40, 15, Settings(22, 63, 63, 0, 99), 10**9),  # the largest sums in 16 bits
        ((5, 40), 33, 15, Settings(22, 4000, 64, 32, 10), 10**9),
    ],
)
def test_blocks_equal_plain_numpy(shape, disparities, window, settings, strip_bytes):
    left, right = np.random.default_rng(shape).integers(0, 256, (2, *shape), np.uint8)
    outside, p1, p2, edge, uniqueness = settings
    costs = oracle.rank_costs(left, right, window, disparities)
    costs[:, np.arange(shape[1])[:, None] < np.arange(disparities)] = outside
    jumps = np.maximum(p1, p2 * edge // (edge + np.arange(256)) if edge else p2)
    expected = oracle.winners(oracle.aggregate(costs, left, p1, jumps, 8), uniqueness)
    ranks = rank(left, window), rank(right, window)
    np.testing.assert_allclose(
        search(*ranks, left, disparities, settings, strip_bytes), expected, atol=1e-4
    )


def test_it_finds_half_a_pixel():
    assert abs(np.nanmean(match(*shifted_pair(40, 120, 7.5), "rsgm", 16)[:, 16:]) - 7.5) < 0.1


def test_scenes_with_blank_surfaces_are_the_harder_ones(real_data):
    blank, others = [], []
    for scene in (real_data / "stereo" / "middlebury2006_third").iterdir():
        left, right, truth = (
            cv2.imdecode(np.fromfile(scene / f"{name}.png", np.uint8), cv2.IMREAD_GRAYSCALE)
            for name in ("view1", "view5", "disp1")
        )
        good = np.abs(fill_background(match(left, right, "rsgm", 96)) - truth / 3) <= 4
        group = blank if scene.name in ("Plastic", "Lampshade1", "Midd1") else others
        group.append(1 - good[truth > 0].mean())
    assert np.greater.outer(blank, others).mean() >= 0.9
    assert np.mean(others) < 0.05
