"""SGM, then block coordinate descent on segments, outlier flags, boundary labels and planes."""

from functools import partial

import numpy as np

from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.spss.initial import semi_global
from hazop_annotator.matchers.spss.planes import first_planes, pixel_sums, render
from hazop_annotator.matchers.spss.segments import Segments, Weights
from hazop_annotator.matchers.spss.smoothing import find_boundaries, smooth
from hazop_annotator.matchers.stages import refinement
from hazop_annotator.matchers.stages.occlusions import match_both_views


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    sobel_cap: int,
    census_weight: float,
    p1: int,
    p2: int,
    left_right_tolerance: int,
    speckle_size: int,
    speckle_range: int,
    superpixels: int,
    outer_iterations: int,
    inner_iterations: int,
    inlier_threshold: float,
    position_weight: float,
    disparity_weight: float,
    boundary_weight: float,
    smoothness_weight: float,
    hinge_penalty: float,
    occlusion_penalty: float,
) -> Disparity:
    def one_view(own: Image, other: Image) -> Disparity:
        return semi_global(own, other, max_disparity, sobel_cap, census_weight, p1, p2)

    allowed = cores.allowed()

    def semi_dense() -> Disparity:
        with cores.threads(allowed):  # the superpixels are done so soon that they need no share
            disparity = match_both_views(one_view, grey(left), grey(right), left_right_tolerance)
        refinement.remove_speckles(disparity, speckle_size, speckle_range)
        return disparity

    segments = Segments(left, superpixels)
    cell = segments.step**2
    weights = Weights(
        position_weight / cell, disparity_weight, boundary_weight, inlier_threshold**2
    )
    tie = smoothness_weight / disparity_weight * cell
    penalties = hinge_penalty, occlusion_penalty

    nothing = np.zeros(left.shape[:2], np.float32), np.zeros((segments.count, 3))
    by_colour = partial(segments.move_boundaries, *nothing, weights._replace(disparity=0.0))
    disparity: Disparity = cores.together(semi_dense, by_colour)[0]
    if np.isnan(disparity).all():
        return disparity

    planes = first_planes(segments, disparity)
    for _ in range(outer_iterations):
        segments.move_boundaries(disparity, planes, weights)
        (areas, inliers), boundaries = cores.together(
            partial(pixel_sums, segments, disparity, planes, inlier_threshold),
            partial(find_boundaries, segments),
        )
        smooth(planes, areas, inliers, boundaries, tie, penalties, inner_iterations)
    return render(segments, planes, max_disparity)
