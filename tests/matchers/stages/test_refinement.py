import cv2
import numpy as np
import pytest

from hazop_annotator.matchers.stages import refinement

NAN = np.nan


def test_the_left_right_check_on_a_row_worked_on_paper():
    left = np.array([[1, 1.2, NAN, 2, 2, 2.6]], np.float32)
    right = np.array([[1, NAN, 4, 9, 9, 9]], np.float32)
    unchecked = left.copy()
    refinement.check_left_right(unchecked, right, -1)
    np.testing.assert_array_equal(unchecked, left)
    refinement.check_left_right(left, right, 1)
    np.testing.assert_allclose(left, [[NAN, 1.2, NAN, NAN, NAN, 2.6]])


def test_small_regions_go_and_the_rest_keep_their_exact_values():
    disparity = np.tile(np.arange(12, dtype=np.float32) * 0.7, (8, 1))
    disparity[1:3, 1:3], disparity[4:7, 4:6], disparity[7, 11] = 50, 50, NAN
    expected = disparity.copy()
    expected[1:3, 1:3] = NAN
    refinement.remove_speckles(disparity, size=4, step=1)
    np.testing.assert_array_equal(disparity, expected)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (37, 53)])
@pytest.mark.parametrize(("size", "step"), [(1, 0), (3, 1), (30, 1), (200, 2)])
def test_speckles_are_those_that_opencv_finds(shape, size, step):
    sixteenths = np.random.default_rng(size).integers(-8, 70, shape, np.int16).clip(-1)
    disparity = np.where(sixteenths < 0, NAN, sixteenths / 16).astype(np.float32)
    refinement.remove_speckles(disparity, size, step)
    cv2.filterSpeckles(sixteenths, -1, size, 16 * step)
    np.testing.assert_array_equal(np.isnan(disparity), sixteenths < 0)


def test_texture_counts_along_rows_only():
    ramp = np.tile(np.arange(0, 60, 3, dtype=np.uint8), (20, 1))
    for image, threshold, removed in [(ramp, 6, False), (ramp, 6.1, True), (ramp.T, 0.1, True)]:
        disparity = np.ones(image.shape, np.float32)
        refinement.remove_textureless(disparity, image, threshold, window=5)
        assert (np.isnan(disparity[3:-3, 3:-3]) == removed).all()
