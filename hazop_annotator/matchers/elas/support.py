"""Support points: the pixels of a coarse lattice that can be matched beyond doubt."""

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.elas import features
from hazop_annotator.matchers.elas.features import ELEMENTS, SIDE, TOP, WIDE, Gradients, Offsets
from hazop_annotator.matchers.stages import vectors as v

Lattice = NDArray[np.int16]  # a disparity per candidate, or NONE
Points = NDArray[np.intp]  # rows of x, y and disparity

NONE = -1
TOLERANCE = 2  # of the match back from the right view
REACH = 5  # in lattice steps: how far a point is compared with others
NEARBY = 16  # lanes that cover that on both sides
SIMILAR = 5  # in pixels of disparity
LEAST_SIMILAR = 5


def support_points(
    left: Gradients, right: Gradients, disparities: int, step: int, ratio: float, texture: int
) -> Points:
    _, rows, stride = left.shape
    height, width = rows - 2 * TOP, stride - 2 * SIDE
    xs, ys = (np.arange((size - 1) % step // 2, size, step) for size in (width, height))
    centre = features.offsets(left)
    corners = np.concatenate([centre + y * stride + x for y in (-2, 2) for x in (-2, 2)])
    lattice = np.full((len(ys), len(xs)), NONE, np.int16)

    def match_rows(band: slice) -> None:
        settings = disparities, ratio, texture
        _match_lattice(left, right, centre, corners, xs, ys[band], *settings, lattice[band])

    cores.in_bands(match_rows, len(ys))
    padded = np.pad(lattice, ((REACH, REACH), (REACH, NEARBY)), constant_values=NONE)
    _remove_lonely(padded, min(LEAST_SIMILAR, lattice.size), lattice)
    lattice = np.ascontiguousarray(lattice.T)
    _remove_redundant(lattice)
    lattice = np.ascontiguousarray(lattice.T)
    _remove_redundant(lattice)
    row, column = np.nonzero(lattice != NONE)
    return np.column_stack([xs[column], ys[row], lattice[row, column]])


@kernel(_nrt=False)
def _remove_lonely(padded: Lattice, least: int, lattice: Lattice) -> None:
    """Drop each point unless `least` nearby, itself included, have about its disparity."""
    within = v.lane_numbers(v.full(0, np.int16, NEARBY)) <= 2 * REACH
    for y in range(lattice.shape[0]):
        for x in range(lattice.shape[1]):
            count = 0
            for row in range(y, y + 2 * REACH + 1):
                others = v.load(padded, row * padded.shape[1] + x, NEARBY)
                similar = v.distance(others, lattice[y, x]) <= SIMILAR
                count += v.count_true(within & similar & (others != NONE))
            if count < least:
                lattice[y, x] = NONE


@kernel
def _clear_match(
    own: Gradients, other: Gradients, corners: Offsets, at: int, first: int, last: int, ratio: float
) -> int:
    """The place from `first` to `last` in `other` that is clearly most like `at`, or NONE."""
    numbers = v.lane_numbers(v.full(0, np.int32, WIDE))
    worst = np.int32(2**31 - 1)
    best = second = v.full(worst, np.int32, WIDE)
    for start in range(first, last + 1, WIDE):
        cost = v.full(0, np.int16, WIDE)
        for offset in corners:
            theirs = v.load(other, start + offset, WIDE)
            cost += features.absolute(theirs - own.flat[np.uintp(at + offset)])
        keys = v.convert(cost, np.int32) << 16 | numbers + (start - first)
        keys = v.where(numbers <= last - start, keys, worst)
        second = v.minimum(second, v.maximum(best, keys))
        best = v.minimum(best, keys)
    winner = v.smallest(best)
    rival = v.smallest(v.where(best == winner, second, best))
    if rival == worst or (winner >> 16) >= ratio * (rival >> 16):
        return NONE
    return first + (winner & 65535)


@kernel
def _match_lattice(
    left: Gradients,
    right: Gradients,
    centre: Offsets,
    corners: Offsets,
    xs: Offsets,
    ys: Offsets,
    disparities: int,
    ratio: float,
    least_texture: int,
    out: Lattice,
) -> None:
    stride = left.shape[2]
    for row in range(len(ys)):
        start = ys[row] * stride
        end = start + stride - 2 * SIDE - 1
        for column in range(len(xs)):
            at = start + xs[column]
            texture = 0
            for element in range(ELEMENTS):
                texture += abs(int(left.flat[np.uintp(at + centre[element])]))
            if texture < least_texture:
                continue
            first = max(at - disparities + 1, start)
            match = _clear_match(left, right, corners, at, first, at, ratio)
            if match == NONE:
                continue
            last = min(match + disparities - 1, end)
            back = _clear_match(right, left, corners, match, match, last, ratio)
            if back != NONE and abs(back - at) <= TOLERANCE:
                out[row, column] = at - match


@kernel
def _remove_redundant(lattice: Lattice) -> None:
    """Drop each point that has one of nearly its disparity on both sides in its row."""
    rows, columns = lattice.shape
    for y in range(rows):
        for x in range(columns):
            if lattice[y, x] == NONE:
                continue
            before = after = False
            for other in range(max(x - REACH, 0), min(x + REACH + 1, columns)):
                if lattice[y, other] != NONE and abs(lattice[y, other] - lattice[y, x]) <= 1:
                    before |= other < x
                    after |= other > x
            if before and after:
                lattice[y, x] = NONE
