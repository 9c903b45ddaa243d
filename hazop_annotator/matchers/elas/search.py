"""The most probable disparity of every pixel, among the few that the prior allows."""

import math

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers.elas import features
from hazop_annotator.matchers.elas.features import ELEMENTS, WORDS, Gradients, Offsets
from hazop_annotator.matchers.elas.prior import NO_PLANE
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import trailing_zeros

Bytes = NDArray[np.uint8]
Words = NDArray[np.int16]

NEVER = 32767
SCANNED = 32  # candidates looked at in one step


def prior_energies(beta: float, gamma: float, sigma: float, radius: float) -> Words:
    """-log(gamma + Gaussian) at 0, 1, ... pixels from the plane, in units of the matching cost.

    It is shifted so that the uniform part alone has the energy 0.
    """
    steps = np.arange(math.ceil(sigma * radius) + 1)
    return np.rint(-np.log1p(np.exp(-0.5 * (steps / sigma) ** 2) / gamma) / beta).astype(np.int16)


def most_probable(
    own: Gradients,
    other: Gradients,
    direction: int,
    planes: Words,
    candidates: NDArray[np.bool_],
    grid: int,
    energies: Words,
) -> NDArray[np.float32]:
    """One view's map, in which x matches x + direction * d. NaN where nothing is allowed."""
    found = np.empty_like(planes)
    disparities = candidates.shape[2]
    padded = np.pad(candidates.view(np.uint8), [(0, 0), (0, 0), (0, -disparities % SCANNED)])
    prior = planes, padded, disparities, grid, energies
    allowed = np.empty(disparities, np.int16)
    _search(own, other, features.offsets(own), direction, *prior, allowed, found)
    disparity = found[:, :-WORDS].astype(np.float32)
    disparity[disparity < 0] = np.nan
    return disparity


@helper
def _list_allowed(
    candidates: Bytes, cell: int, nearest: int, farthest: int, stop: int, out: Words
) -> int:
    """Write the disparities below `stop` that are the cell's or near the plane, and count them."""
    count = 0
    for first in range(0, stop, SCANNED):
        numbers = v.lane_numbers(v.full(0, np.int16, SCANNED)) + first
        near = (numbers >= max(nearest, 0)) & (numbers <= farthest)
        listed = v.load(candidates, cell + first, SCANNED) > 0
        bits = v.true_bits((listed | near) & (numbers < stop))
        while bits:
            out[np.uintp(count)] = first + np.intp(trailing_zeros(bits))
            bits &= bits - np.uint64(1)
            count += 1
    return count


@kernel(_nrt=False)
def _search(
    own: Gradients,
    other: Gradients,
    offsets: Offsets,
    direction: int,
    planes: Words,
    candidates: Bytes,
    disparities: int,
    grid: int,
    energies: Words,
    allowed: Words,
    out: Words,
) -> None:
    """A vector holds pixels of one cell's row. Lanes past the cell are overwritten by the next."""
    height, width = out.shape[0], out.shape[1] - WORDS
    radius = len(energies) - 1
    zero = v.full(0, np.int16, WORDS)
    numbers = v.lane_numbers(zero)
    for y in range(height):
        x = 0
        while x < width:
            row, column = y // grid, x // grid
            end = min(x + WORDS, (column + 1) * grid, width)
            at = y * own.shape[2] + x
            plane = v.where(
                numbers < end - x, v.load(planes, y * out.shape[1] + x, WORDS), NO_PLANE
            )
            nearest = v.smallest(v.where(plane >= 0, plane, NEVER)) - radius
            farthest = radius - v.smallest(zero - plane)
            room = numbers + x if direction < 0 else zero + (width - 1 - x) - numbers
            least, best = zero + NEVER, zero - 1
            stop = min(disparities, end if direction < 0 else width - x)
            cell = (row * candidates.shape[1] + column) * candidates.shape[2]
            for index in range(_list_allowed(candidates, cell, nearest, farthest, stop, allowed)):
                d = np.intp(allowed[index])
                listed, near_plane = candidates[row, column, np.uintp(d)], nearest <= d <= farthest
                energy = zero + (0 if listed else NEVER)
                if near_plane:
                    away = v.distance(plane, d)
                    for step in range(radius + 1):
                        energy = v.where(away == step, energies[step], energy)
                cost = zero
                for element in range(ELEMENTS):
                    place = at + offsets[element]
                    theirs = v.load(other, place + direction * d, WORDS)
                    cost += v.distance(v.load(own, place, WORDS), theirs)
                energy = v.where(room >= d, v.add_saturated(energy, cost), NEVER)
                best = v.where(energy < least, d, best)
                least = v.minimum(least, energy)
            v.store(out, y * out.shape[1] + x, best)
            x = end
