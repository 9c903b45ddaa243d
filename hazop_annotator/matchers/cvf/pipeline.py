"""Colour and gradient costs, guided filter, winners, left-right check, fill, weighted median."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import colour
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.costs import mirrored
from hazop_annotator.matchers.stages.gradient import doubled_gradient
from hazop_annotator.matchers.stages.guided import GuidedFilter
from hazop_annotator.matchers.stages.occlusions import fill_and_smooth, match_both_views
from hazop_annotator.matchers.stages.slabs import SLAB, keep_least

Features = NDArray[np.int16]


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    alpha: float,
    colour_cap: float,
    gradient_cap: float,
    radius: int,
    epsilon: float,
    left_right_tolerance: int,
    median_window: int,
    median_sigma_space: float,
    median_sigma_colour: float,
) -> Disparity:
    # The kernel sees the sum of three channels and twice the gradient. The largest cost is 255.
    scale = 255 / ((1 - alpha) * colour_cap + alpha * gradient_cap)
    weights = (scale * (1 - alpha) / 3, scale * alpha / 2)
    terms = np.array([weights, (3 * colour_cap, 2 * gradient_cap)], np.float32)

    def one_view(own: Image, other: Image) -> Disparity:
        costs = partial(_costs, _features(own), mirrored(_features(other), max_disparity), terms)
        guided = GuidedFilter(own, radius, epsilon)
        firsts = range(0, max_disparity, SLAB)

        def search(slabs: slice) -> tuple[Disparity, Disparity]:
            least = np.full(own.shape[:2], np.inf, np.float32)
            winners = np.zeros_like(least)
            for first in firsts[slabs]:
                for y, filtered in guided.rows(partial(costs, first)):
                    keep_least(filtered, first, max_disparity, least[y], winners[y])
            return least, winners

        (least, winners), *others = cores.in_bands(search, len(firsts))
        for their_least, theirs in others:
            winners = np.where(their_least < least, theirs, winners)
            least = np.minimum(their_least, least)
        return winners

    checked = match_both_views(one_view, left, right, left_right_tolerance)
    return fill_and_smooth(checked, left, median_window, median_sigma_space, median_sigma_colour)


def _features(image: Image) -> Features:
    """Red, green, blue and the gradient, as (height, 4, width)."""
    features = np.empty((len(image), 4, image.shape[1]), np.int16)
    features[:, :3] = colour(image).transpose(0, 2, 1)
    features[:, 3] = doubled_gradient(image)
    return features


@helper
def _difference(own: Features, other: Features, y: int, plane: int, x: int, first: int) -> Any:
    start = (y * 4 + plane) * other.shape[2] + own.shape[2] - 1 - x + first
    return v.distance(v.load(other, start, SLAB), own[np.uintp(y), plane, np.uintp(x)])


@kernel
def _costs(
    own: Features,
    mirrored_other: Features,
    terms: NDArray[np.float32],
    first: int,
    y: int,
    out: NDArray[np.uint8],
) -> None:
    """One row of a slab. `terms` holds the weights of colour and gradient, then their caps."""
    colour_weight, gradient_weight = terms[0, 0], terms[0, 1]
    colour_cap, gradient_cap = terms[1, 0], terms[1, 1]
    disparities = v.lane_numbers(v.full(0, np.int16, SLAB)) + first
    for x in range(len(out)):
        colours = _difference(own, mirrored_other, y, 0, x, first)
        colours += _difference(own, mirrored_other, y, 1, x, first)
        colours += _difference(own, mirrored_other, y, 2, x, first)
        gradients = _difference(own, mirrored_other, y, 3, x, first)
        cost = v.minimum(v.convert(colours, np.float32), colour_cap) * colour_weight
        cost += v.minimum(v.convert(gradients, np.float32), gradient_cap) * gradient_weight
        cost = v.where(disparities > x, 255, cost + 0.5)
        v.store(out, x * SLAB, v.convert(v.convert(cost, np.int32), np.uint8))
