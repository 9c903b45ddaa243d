"""A plane for each pixel of both views, left-right check, fill from planes, weighted median."""

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.patchmatch import support
from hazop_annotator.matchers.patchmatch.cost import Cost, cost
from hazop_annotator.matchers.patchmatch.search import Planes, search
from hazop_annotator.matchers.stages.median import weighted_median
from hazop_annotator.matchers.stages.refinement import check_left_right


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    window: int,
    samples: int,
    gamma: float,
    alpha: float,
    colour_cap: float,
    gradient_cap: float,
    iterations: int,
    seed: int,
    left_right_tolerance: int,
    median_window: int,
    median_sigma_space: float,
    median_sigma_colour: float,
) -> Disparity:
    def new_tools() -> tuple[support.Window, support.Sample, Cost]:
        sample = support.empty_sample(samples)
        terms = cost(sample, alpha, colour_cap, gradient_cap)
        return support.window(window, samples, gamma), sample, terms

    planes, right_planes = search((left, right), new_tools, max_disparity, iterations, seed)
    checked = planes[..., 2].copy()
    check_left_right(checked, right_planes[..., 2].copy(), left_right_tolerance)
    holes = np.isnan(checked)
    filled = fill_from_planes(planes, holes, window // 2).clip(0, max_disparity - 1)
    return weighted_median(
        filled, left, median_window, median_sigma_space, median_sigma_colour, only=holes
    )


def fill_from_planes(planes: Planes, holes: NDArray[np.bool_], reach: int) -> Disparity:
    """A hole takes the farther of the nearest good planes to its left and right, extended to it.

    Slopes at the rim of a hole are often wrong, so a plane is extended level unless it also fits
    the disparity `reach` pixels behind it. A row with no good plane is NaN.
    """
    width = holes.shape[1]
    columns = np.arange(width, dtype=np.int16)
    before = np.maximum.accumulate(np.where(holes, -1, columns), axis=1)
    after = np.minimum.accumulate(np.where(holes, width, columns)[:, ::-1], axis=1)[:, ::-1]
    y, x = np.nonzero(holes)

    def extended(sources: NDArray[np.int16], back: int) -> NDArray[np.float64]:
        slope, _, disparity = planes[y, sources % width].T
        behind = (sources + back).clip(0, width - 1)
        fits = np.abs(disparity + slope * (behind - sources) - planes[y, behind, 2]) <= 1
        found = (sources >= 0) & (sources < width)
        return np.where(found, disparity + fits * slope * (x - sources), np.nan)

    filled = planes[..., 2].copy()
    filled[y, x] = np.fmin(extended(before[y, x], -reach), extended(after[y, x], reach))
    return filled
