"""The last steps of the local matchers: find occlusions, fill them, and smooth what was filled."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.holes import fill_background
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.stages.median import weighted_median
from hazop_annotator.matchers.stages.refinement import check_left_right

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]


def match_both_views(
    one_view: Callable[[Bytes, Bytes], Floats], left: Bytes, right: Bytes, tolerance: int
) -> Floats:
    """`one_view(left, right)`, with NaN where the same search from the right view disagrees."""
    if tolerance < 0:
        return one_view(left, right)
    disparity: Floats
    disparity, mirrored = cores.together(
        lambda: one_view(left, right),
        # In a mirror, the right view is the left one.
        lambda: one_view(np.asarray(cv2.flip(right, 1)), np.asarray(cv2.flip(left, 1))),
    )
    check_left_right(disparity, np.ascontiguousarray(mirrored[:, ::-1]), tolerance)
    return disparity


def fill_and_smooth(
    disparity: Floats, guide: Bytes, window: int, sigma_space: float, sigma_colour: float
) -> Floats:
    """Holes take the background's disparity, and then their window's weighted median."""
    holes = np.isnan(disparity)
    filled = fill_background(disparity)
    return weighted_median(filled, guide, window, sigma_space, sigma_colour, only=holes)
