"""Rank filter, 3x3 box, eight paths, sub-pixel fit, left-right check, speckle filter."""

from functools import partial

from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.rsgm.blocks import search
from hazop_annotator.matchers.rsgm.sweep import Settings
from hazop_annotator.matchers.stages import costs, refinement


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    rank_window: int,
    p1: int,
    p2: int,
    edge: int,
    uniqueness: int,
    left_right_tolerance: int,
    speckle_size: int,
    speckle_range: int,
) -> Disparity:
    guide = grey(left)
    left_ranks, right_ranks = cores.together(
        partial(costs.rank, guide, rank_window), partial(costs.rank, grey(right), rank_window)
    )
    # Between the cost of a true match and that of a random one: the neighbours then decide.
    outside = min(rank_window * rank_window, 160) // 7
    settings = Settings(outside, p1, p2, edge, uniqueness)
    disparity, right_disparity = search(left_ranks, right_ranks, guide, max_disparity, settings)
    refinement.check_left_right(disparity, right_disparity, left_right_tolerance)
    refinement.remove_speckles(disparity, speckle_size, speckle_range)
    return disparity
