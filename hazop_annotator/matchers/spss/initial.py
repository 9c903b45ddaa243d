"""The semi-dense map that the planes are fitted to: 4-path SGM on gradient and census costs.

It has a sweep of its own, since fixed penalties and one winner a pixel allow a much shorter one.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.spss.box_costs import BOX, CENSUS_BITS, BoxCosts, Words, features
from hazop_annotator.matchers.stages import passes
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.costs import Bytes
from hazop_annotator.matchers.stages.refinement import Floats, check_left_right
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros, whole_vectors

PATHS = 4
WORDS = LANES // 2
ROWS = 4  # in one call, so that threads seldom meet in the Python between
ENDLESS = 65535


def semi_global(
    left: Bytes,
    right: Bytes,
    disparities: int,
    cap: int,
    census_weight: float,
    p1: int,
    p2: int,
    tolerance: int,
) -> Floats:
    """The left view's disparities, where those of the right view agree within the tolerance."""
    # As fine as it can be while a pixel's cost fits a byte, and the sum of all paths a word.
    largest = 2 * cap + census_weight * CENSUS_BITS
    scale = min(255 / largest, (ENDLESS - 1) / PATHS / (BOX * BOX * largest + max(p1, p2)))
    if census_weight <= 1 <= scale * census_weight:
        scale = 1 / census_weight  # a census bit then counts 1, and needs no product
    penalties = int(p1 * scale), int(p2 * scale)

    def one_view(own: Bytes, other: Bytes) -> Floats:
        new_costs = partial(BoxCosts, own, other, left.shape[1], cap, census_weight, scale)
        return search(new_costs, left.shape, disparities, *penalties)

    own, other = cores.together(
        partial(features, left, disparities, cap, scale),
        partial(features, right, disparities, cap, scale, mirrored=True),
    )
    if tolerance < 0:
        return one_view(own, other)
    disparity: Floats
    views = partial(one_view, own, other), partial(one_view, other, own)
    # A view has two halves for two cores. In turn, the second takes over the first one's memory.
    in_turn = cores.allowed() < 4
    disparity, mirrored = [view() for view in views] if in_turn else cores.together(*views)
    check_left_right(disparity, np.asarray(cv2.flip(mirrored, 1), np.float32), tolerance)
    return disparity


def search(
    new_costs: Callable[[], BoxCosts], shape: tuple[int, ...], disparities: int, p1: int, p2: int
) -> Floats:
    """The disparities with the least sum over the paths, fitted to sub-pixel by a parabola."""
    (height, width), depth = shape, whole_vectors(disparities)
    floor = aligned_zeros((depth,), np.uint16)
    floor[disparities:] = ENDLESS
    out = np.empty(shape, np.float32)

    def new_state() -> tuple[Words, Words]:
        """The latest costs of each column's path and then the row's, and the least of each."""
        latest = aligned_zeros((width + 2, LANES + depth), np.uint16)
        latest[:, :LANES] = ENDLESS  # beside the first and the last disparity
        return latest, np.zeros(width, np.uint16)

    def new_advance() -> passes.Advance[None]:
        box_costs, costs = new_costs(), aligned_zeros((ROWS, width, depth), np.uint16)

        def advance(index: int, state: Any, excess: Words, *, rising: bool, second: bool) -> None:
            rows = range(height)[index * ROWS : (index + 1) * ROWS][:: -1 if rising else 1]
            box_costs.fill(rows, costs)
            part = out[index * ROWS : (index + 1) * ROWS]
            _sweep(rising, second, costs, floor, p1, p2, *state, excess, part)

        return advance

    volume = -(-height // ROWS), ROWS, width, depth
    halves = passes.both_ways(new_advance, new_state, volume, np.uint16)
    cores.together(*(partial(list, half) for half in halves))
    return out


@helper
def _extended(cost: Any, here: Any, beside: Any, least: int, p1: int, p2: int) -> Any:
    """The recurrence, from a path's latest costs at and beside the disparities."""
    excess = v.minimum(here, v.add_saturated(beside, p1)) - least
    return v.add_saturated(cost, v.minimum(excess, p2))


@helper
def _winner(sums: Words, start: int, floor: Words) -> Any:
    """Ties go to the smaller disparity."""
    lowest = v.load(sums, start, WORDS)
    places = numbers = v.lane_numbers(lowest)
    for d in range(WORDS, len(floor), WORDS):
        total, numbers = v.load(sums, start + d, WORDS), numbers + WORDS
        places, lowest = v.where(total < lowest, numbers, places), v.minimum(lowest, total)
    best = np.intp(v.smallest(v.where(lowest == v.smallest(lowest), places, ENDLESS)))
    at = np.uintp(start + best)
    if best == 0 or best == len(floor) - 1 or floor[np.uintp(best + 1)]:
        return np.float32(best)
    least = np.intp(sums.flat[at])
    below, above = np.intp(sums.flat[at - np.uintp(1)]), np.intp(sums.flat[at + np.uintp(1)])
    return np.float32(best) + np.float32(below - above) / np.float32(
        2 * (below + above - 2 * least)
    )


@kernel(_nrt=False)
def _sweep(
    rising: bool,
    second: bool,
    costs: Words,
    floor: Words,
    p1: int,
    p2: int,
    latest: Words,
    column_least: Words,
    earlier: Words,
    out: Floats,
) -> None:
    """Two paths through some rows. The first pass writes their sum to `earlier`.

    The second adds its own, in place of the costs, and chooses. `costs` is in the sweep's order.
    """
    (rows, width), depth = out.shape, len(floor)
    endless, along = v.full(ENDLESS, np.uint16, LANES), width * latest.shape[1] + LANES
    for index in range(rows):
        y = rows - 1 - index if rising else index
        row_least = np.uint16(0)
        for d in range(0, depth, LANES):
            v.store(latest, along + d, v.full(0, np.uint16, LANES))
        for step in range(width):
            x = width - 1 - step if rising else step
            own, kept = (index * width + x) * depth, (y * width + x) * depth
            down, ahead = x * latest.shape[1] + LANES, -4 * depth if rising else 4 * depth
            before = row_lowest = column_lowest = endless
            below, least = v.load(latest, down - 1, LANES), column_least[np.uintp(x)]
            for d in range(0, depth, LANES):
                # Leftward, addresses fall by pixel and rise within one, which is hard to foresee.
                v.prefetch(earlier, kept + d + 2 * ahead)
                v.prefetch(latest, down + d + ahead)
                v.prefetch(costs, own + d + ahead)
                cost = v.load(costs, own + d, LANES) | v.load(floor, d, LANES)

                # Loads across the last pixel's fresh stores would stall, so lanes are shifted.
                here = v.load(latest, along + d, LANES)
                after = v.load(latest, along + d + LANES, LANES)
                beside = v.minimum(v.previous_lanes(here, before), v.next_lanes(here, after))
                row, before = _extended(cost, here, beside, row_least, p1, p2), here
                v.store(latest, along + d, row)

                beside = v.minimum(below, v.load(latest, down + d + 1, LANES))
                below = v.load(latest, down + d + LANES - 1, LANES)
                column = _extended(cost, v.load(latest, down + d, LANES), beside, least, p1, p2)
                v.store(latest, down + d, column)

                row_lowest = v.minimum(row_lowest, row)
                column_lowest = v.minimum(column_lowest, column)
                total = v.add_saturated(row, column)
                if second:
                    total = v.add_saturated(total, v.load(earlier, kept + d, LANES))
                    v.store(costs, own + d, total)
                else:
                    v.store(earlier, kept + d, total)
            row_least, column_least[np.uintp(x)] = v.smallest(row_lowest), v.smallest(column_lowest)
            if second:
                out[np.uintp(y), np.uintp(x)] = _winner(costs, own, floor)
