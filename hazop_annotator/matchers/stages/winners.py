"""Choosing each pixel's disparity from rows of aggregated costs."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros, whole_vectors

Sums = NDArray[np.uint16]
Rows = Iterable[tuple[int, Sums]]
Floats = NDArray[np.float32]

WORDS = LANES // 2


def winners(
    parts: Iterable[Rows], shape: tuple[int, ...], disparities: int
) -> tuple[Floats, Floats]:
    """The left and the right view's disparities, from the parts that `sgm.aggregate` gives.

    The left are fitted to sub-pixel by a parabola. The right are whole numbers, found along the
    diagonals of the same costs. Ties go to the smaller disparity.
    """
    left, right = np.empty(shape, np.float32), np.empty(shape, np.float32)

    def choose(rows: Rows) -> None:
        diagonals = aligned_zeros((2, whole_vectors(disparities) + WORDS), np.uint16)
        for y, sums in rows:
            _left_winners(sums, disparities, left[y])
            diagonals[0] = 65535
            _right_winners(sums, diagonals, right[y])

    cores.together(*(partial(choose, rows) for rows in parts))
    return left, right


@kernel
def _left_winners(sums: Sums, disparities: int, out: Floats) -> None:
    # Two short loops over the row, not one long one, let the processor overlap several pixels.
    width, depth = sums.shape
    numbers = v.lane_numbers(v.full(0, np.uint16, WORDS))
    for x in range(width):
        lowest, places = v.load(sums, x * depth, WORDS), numbers
        for d in range(WORDS, disparities, WORDS):
            costs = v.load(sums, x * depth + d, WORDS)
            places = v.where(costs < lowest, numbers + d, places)
            lowest = v.minimum(lowest, costs)
        keys = v.convert(lowest, np.uint32) << 16 | v.convert(places, np.uint32)
        out[x] = v.smallest(keys) & 65535

    for x in range(width):
        best = np.intp(out[x])
        first, last = best == 0, best == disparities - 1
        least = np.intp(sums[x, np.uintp(best)])
        below = 65536 if first else np.intp(sums[x, np.uintp(best - 1)])
        above = 65536 if last else np.intp(sums[x, np.uintp(best + 1)])
        offset = np.float32(below - above) / np.float32(2 * (below + above - 2 * least))
        out[x] = np.float32(best) + (np.float32(0) if first or last else offset)


@kernel
def _right_winners(sums: Sums, diagonals: Sums, out: Floats) -> None:
    """Place d of `diagonals` holds the best cost and disparity so far of the right pixel x - d."""
    width, depth = sums.shape
    stride = diagonals.shape[1]
    numbers = v.lane_numbers(v.full(0, np.uint16, WORDS))
    for x in range(width - 1, -1, -1):
        for d in range(0, depth, WORDS):
            at = stride + d
            lowest = v.next_lanes(v.load(diagonals, d, WORDS), v.load(diagonals, d + WORDS, WORDS))
            best = v.next_lanes(v.load(diagonals, at, WORDS), v.load(diagonals, at + WORDS, WORDS))
            costs = v.load(sums, x * depth + d, WORDS)
            v.store(diagonals, at, v.where(costs <= lowest, numbers + d, best))
            v.store(diagonals, d, v.minimum(costs, lowest))
        out[x] = diagonals[1, 0]
