"""SGM, then block coordinate descent on segments, outlier flags, boundary labels and planes."""

from functools import partial
from typing import Any

import numpy as np

from hazop_annotator.holes import fill_background
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.spss.boundaries import Boundaries, find_boundaries
from hazop_annotator.matchers.spss.initial import semi_global
from hazop_annotator.matchers.spss.moves import Weights, follow_colours, move_boundaries
from hazop_annotator.matchers.spss.planes import first_planes, pixel_sums, render
from hazop_annotator.matchers.spss.segments import Segments
from hazop_annotator.matchers.spss.smoothing import smooth
from hazop_annotator.matchers.stages import refinement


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
    allowed = cores.allowed()

    def semi_dense() -> Disparity:
        with cores.threads(allowed):  # the grid is laid so soon that it needs no share
            settings = sobel_cap, census_weight, p1, p2, left_right_tolerance
            return semi_global(grey(left), grey(right), max_disparity, *settings)

    disparity: Disparity
    disparity, segments = cores.together(semi_dense, partial(Segments, left, superpixels))
    position = position_weight / segments.step**2
    weights = Weights(position, disparity_weight, boundary_weight, inlier_threshold**2)

    def clean_and_fill() -> Disparity:
        refinement.remove_speckles(disparity, speckle_size, speckle_range)
        return fill_background(disparity)

    def by_colour() -> Boundaries:
        follow_colours(segments, weights)
        return find_boundaries(segments)

    boundaries, filled = cores.together(by_colour, clean_and_fill)  # neither can be split
    if np.isnan(disparity).all():
        return disparity

    segments.disparity[:] = disparity
    planes = first_planes(segments, filled)
    tie = smoothness_weight / disparity_weight * segments.step**2
    penalties = hinge_penalty, occlusion_penalty

    def measure(group: slice) -> tuple[Any, ...]:
        sums = pixel_sums(segments, planes, inlier_threshold, group)
        return *sums, *find_boundaries(segments, group)

    for _ in range(outer_iterations):
        groups = move_boundaries(segments, boundaries, planes, weights, measure)
        areas, inliers, *traced = map(np.concatenate, zip(*groups, strict=True))
        boundaries = Boundaries(*traced)
        smooth(planes, areas, inliers, boundaries, tie, penalties, inner_iterations)
    return render(segments, planes, max_disparity)
