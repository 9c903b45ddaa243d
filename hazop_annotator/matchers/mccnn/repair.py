"""The paper's last steps: replacing estimates that the two views disagree on, and smoothing."""

import math

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.refinement import check_left_right
from hazop_annotator.matchers.stages.vectors import LANES, whole_vectors

Floats = NDArray[np.float32]

FLOATS = LANES // 2

_EIGHTH = [(1, 0), (2, 1), (1, 1), (1, 2)]
_DIRECTIONS = np.array(
    [step for x, y in _EIGHTH for step in ((x, y), (-y, x), (-x, -y), (y, -x))], np.int64
)


def interpolated(left: Floats, right: Floats, tolerance: int) -> Floats:
    """`left`, with new values where it fails the left-right check.

    A pixel that some right pixel points at is a mismatch, and takes the median of the nearest
    correct pixels in 16 directions. Any other is occluded, and takes the nearest correct pixel on
    its left or, failing that, on its right.
    """
    correct = left.copy()
    check_left_right(correct, right, tolerance)
    result = left.copy()

    def interpolate(band: slice) -> None:
        room = np.empty(left.shape[1], np.bool_), np.empty(len(_DIRECTIONS), np.float32)
        _interpolate(correct, right, tolerance, _DIRECTIONS, band.start, band.stop, *room, result)

    cores.in_bands(interpolate, len(left))
    return result


def bilateral(disparity: Floats, image: NDArray[np.uint8], sigma: float, threshold: int) -> Floats:
    """A Gaussian mean over the neighbours whose grey level differs by less than `threshold`."""
    if sigma == 0:
        return disparity
    height, width = image.shape
    radius = math.ceil(2 * sigma)
    offsets = np.arange(-radius, radius + 1)
    bell = np.exp(-0.5 * (offsets / max(sigma, 0.01)) ** 2)
    margins = [(radius, radius), (radius, radius + whole_vectors(width) - width)]
    levels = np.pad(image.astype(np.float32), margins, constant_values=1e6)
    out = np.empty((height, whole_vectors(width)), np.float32)
    weights = np.outer(bell, bell).astype(np.float32)
    _bilateral(np.pad(disparity, margins), levels, weights, threshold, out)
    return out[:, :width]


@kernel(_nrt=False)
def _interpolate(
    correct: Floats,
    right: Floats,
    tolerance: int,
    directions: NDArray[np.int64],
    top: int,
    stop: int,
    seen: NDArray[np.bool_],
    found: Floats,
    out: Floats,
) -> None:
    height, width = correct.shape
    for y in range(top, stop):
        background = np.float32(np.nan)
        for x in range(width - 1, -1, -1):
            seen[x] = False
            if not np.isnan(correct[y, x]):
                background = correct[y, x]
        for x in range(width):
            landing = x + int(right[y, x])
            for column in range(max(landing - tolerance, 0), min(landing + tolerance + 1, width)):
                seen[column] = True
        for x in range(width):
            if not np.isnan(correct[y, x]):
                background = correct[y, x]
            elif seen[x]:
                count = 0
                for index in range(len(directions)):
                    dx, dy = directions[index, 0], directions[index, 1]
                    column, row = x + dx, y + dy
                    while 0 <= row < height and 0 <= column < width:
                        value = correct[row, column]
                        if not np.isnan(value):
                            place = count  # insertion keeps `found` sorted
                            while place and found[place - 1] > value:
                                found[place] = found[place - 1]
                                place -= 1
                            found[place] = value
                            count += 1
                            break
                        column, row = column + dx, row + dy
                if count:
                    out[y, x] = found[count // 2]
            elif not np.isnan(background):
                out[y, x] = background


@kernel
def _bilateral(
    values: Floats, levels: Floats, weights: Floats, threshold: int, out: Floats
) -> None:
    height, width = out.shape
    stride, window = values.shape[1], len(weights)
    for y in range(height):
        for x in range(0, width, FLOATS):
            centre = v.load(levels, y * stride + x + window // 2 * (stride + 1), FLOATS)
            total = mass = v.full(0, np.float32, FLOATS)
            for row in range(window):
                for column in range(window):
                    at = (y + row) * stride + x + column
                    alike = v.distance(v.load(levels, at, FLOATS), centre) < threshold
                    weight = v.where(alike, v.full(weights[row, column], np.float32, FLOATS), 0)
                    total = v.multiply_add(weight, v.load(values, at, FLOATS), total)
                    mass += weight
            v.store(out, y * width + x, total / mass)
