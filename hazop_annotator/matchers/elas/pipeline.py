"""Support points, a prior and a search for each view, clean-up, TX and WM."""

import numpy as np

from hazop_annotator.holes import fill_background
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.elas import features, prior, search
from hazop_annotator.matchers.elas.support import Points, support_points
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.stages import refinement
from hazop_annotator.matchers.stages.median import weighted_median


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    support_step: int,
    support_ratio: float,
    support_texture: int,
    grid: int,
    beta: float,
    gamma: float,
    sigma: float,
    radius: float,
    left_right_tolerance: int,
    speckle_size: int,
    speckle_range: int,
    fill_gaps: bool,
    texture_threshold: float,
    median_window: int,
    median_sigma_space: float,
    median_sigma_colour: float,
) -> Disparity:
    left_grey = grey(left)
    shape = left_grey.shape
    views = cores.together(
        lambda: features.gradients(left_grey), lambda: features.gradients(grey(right))
    )
    points = support_points(
        views[0], views[1], max_disparity, support_step, support_ratio, support_texture
    )
    if not len(points):
        return np.full(shape, np.nan, np.float32)
    energies = search.prior_energies(beta, gamma, sigma, radius)

    def match_view(points: Points, direction: int) -> Disparity:
        points = prior.with_corners(points, shape)
        planes = prior.plane_disparities(points, shape)
        candidates = prior.cell_candidates(points, shape, grid, max_disparity)
        own, other = views if direction < 0 else views[::-1]
        return search.most_probable(own, other, direction, planes, candidates, grid, energies)

    if left_right_tolerance < 0:
        disparity = match_view(points, -1)
    else:
        x, y, d = points.T
        disparity, right_disparity = cores.together(
            lambda: match_view(points, -1), lambda: match_view(np.column_stack([x - d, y, d]), 1)
        )
        refinement.check_left_right(disparity, right_disparity, left_right_tolerance)
    refinement.remove_speckles(disparity, speckle_size, speckle_range)
    if fill_gaps:
        disparity = fill_background(disparity)
    refinement.remove_textureless(disparity, left_grey, texture_threshold)
    return weighted_median(disparity, left, median_window, median_sigma_space, median_sigma_colour)
