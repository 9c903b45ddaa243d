"""Rank filter, 3x3 box, eight paths, sub-pixel fit, left-right check, speckle filter."""

import numpy as np

from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.stages import costs, refinement, sgm
from hazop_annotator.matchers.stages.winners import winners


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
        lambda: costs.rank(guide, rank_window),
        lambda: costs.mirrored(costs.rank(grey(right), rank_window), max_disparity),
    )

    # Between the cost of a true match and that of a random one: the neighbours then decide.
    outside = min(rank_window * rank_window, 160) // 7

    def fill_costs(y: int, out: sgm.Rows) -> None:
        costs.rank_costs(left_ranks, right_ranks, y, out)
        costs.set_outside(out, outside)

    jumps = np.maximum(p1, p2 * edge // (edge + np.arange(256)) if edge else p2)
    sums = sgm.aggregate(lambda: fill_costs, guide, max_disparity, p1, jumps)
    disparity, right_disparity = winners(sums, guide.shape, max_disparity, uniqueness)
    refinement.check_left_right(disparity, right_disparity, left_right_tolerance)
    refinement.remove_speckles(disparity, speckle_size, speckle_range)
    return disparity
