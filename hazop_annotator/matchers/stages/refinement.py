"""Removing estimates that cannot be trusted. Each step writes NaN into the map that it is given."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.stages import vectors as v

Floats = NDArray[np.float32]
Numbers = NDArray[np.int32]

_HOLE = -(2**30)  # in sixteenths of a pixel: far from every disparity
_GROUP = 16  # pixels that are compared at once


def check_left_right(left: Floats, right: Floats, tolerance: float) -> None:
    """Keep a left estimate if, in whole pixels, the right view's agrees within the tolerance.

    Both maps hold positive disparities. A match outside the image fails. A negative tolerance
    turns the check off.
    """

    def check(band: slice) -> None:
        room = np.empty(left.shape[1], np.int32), np.empty(left.shape[1], np.float32)
        _check_left_right(left[band], right[band], np.float32(tolerance), *room)

    if tolerance >= 0:
        cores.in_bands(check, len(left))


def remove_speckles(disparity: Floats, size: int, step: float) -> None:
    """Remove 4-connected regions of at most `size` pixels. A jump above `step` ends a region."""
    if size > 0:
        runs = np.empty((3, disparity.size + 2), np.int32)
        # The levels and runs of two rows, which never touch in the spare places at their ends.
        rows = np.zeros((2, 2, 1 + disparity.shape[1] + _GROUP), np.int32)
        rows[1, 0] = _HOLE
        _remove_speckles(disparity, size, round(step * 16), runs[0], runs[1], runs[2], rows)


def remove_textureless(
    disparity: Floats, image: NDArray[np.uint8], threshold: float, window: int = 9
) -> None:
    """The texture threshold (TX): remove estimates where the grey image is flat along its rows.

    Texture is the window's mean of |I(x + 1) - I(x - 1)|, in grey levels.
    """
    if threshold > 0:
        padded = cv2.copyMakeBorder(image, 0, 0, 1, 1, cv2.BORDER_REPLICATE)
        gradient = cv2.absdiff(padded[:, 2:], padded[:, :-2])
        sums = cv2.boxFilter(gradient, cv2.CV_32S, (window, window), normalize=False)
        disparity[sums < threshold * window * window] = np.nan


@helper
def _region(parents: Numbers, run: int) -> np.uintp:
    at = np.uintp(run)
    while np.uintp(parents[at]) != at:
        parents[at] = parents[np.uintp(parents[at])]
        at = np.uintp(parents[at])
    return at


@helper
def _contacts(row: Numbers, above: Numbers, x: int, step: int) -> Any:
    """As bits, which pixels touch the one above; and a number for each pair of runs."""
    gaps = v.distance(v.load(row[0], x, _GROUP), v.load(above[0], x, _GROUP))
    pairs = v.load(row[1], x, _GROUP) + v.load(above[1], x, _GROUP)  # both only rise
    return v.true_bits(gaps <= step), pairs


@kernel
def _remove_speckles(
    disparity: Floats,
    size: int,
    step: int,
    starts: Numbers,
    parents: Numbers,
    areas: Numbers,
    rows: Numbers,
) -> None:
    """Cut each row into runs without a jump, and join those that touch a run in the row above."""
    height, width = disparity.shape
    count = 0
    for y in range(height):
        row, above = rows[y & 1], rows[~y & 1]
        levels, runs = row[0, 1:], row[1, 1:]
        for x in range(width):
            level = disparity[y, x] * np.float32(16)
            levels[x] = np.int32(min(level, np.float32(32767)) if level > -1 else np.float32(_HOLE))
        first, before = count, -_HOLE
        for x in range(width):
            starts[np.uintp(count)] = y * width + x  # kept only if a run starts here
            count += abs(levels[x] - before) > step
            runs[x], before = count - 1, levels[x]
        for run in range(first, count):
            parents[run] = run
        for x in range(1, width + 1 if y else 0, _GROUP):
            touching, pairs = _contacts(row, above, x, step)
            touched, pairs_before = _contacts(row, above, x - 1, step)
            new = touching & (~touched | v.true_bits(pairs != pairs_before))
            while new:
                at = np.uintp(x) + v.trailing_zeros(new)
                new &= new - np.uint64(1)
                own, other = _region(parents, row[1, at]), _region(parents, above[1, at])
                parents[max(own, other)] = min(own, other)

    starts[count] = height * width
    for run in range(count):
        areas[run] = 0
        areas[_region(parents, run)] += starts[run + 1] - starts[run]
    for run in range(count):
        if areas[_region(parents, run)] <= size:
            for at in range(starts[run], starts[run + 1]):
                disparity.flat[at] = np.nan


@kernel
def _check_left_right(
    left: Floats, right: Floats, tolerance: float, columns: Numbers, theirs: Floats
) -> None:
    height, width = left.shape
    for y in range(height):
        for x in range(width):  # three short loops, so that two of them become vector code
            whole = np.rint(left[y, x])
            inside = (whole >= 0) & (whole <= np.float32(x))
            columns[x] = x - np.int32(whole if inside else np.float32(-1))
        for x in range(width):
            theirs[x] = right[y, min(np.uintp(columns[x]), np.uintp(x))]
        for x in range(width):
            near = abs(np.rint(theirs[x]) - np.rint(left[y, x])) <= tolerance
            left[y, x] = left[y, x] if near & (columns[x] <= x) else np.float32(np.nan)
