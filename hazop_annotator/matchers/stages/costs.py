"""Rank and census transforms, and the census cost, one image row at a time.

A cost row has the shape (width, whole_vectors(disparities)): disparity runs fastest.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES, whole_vectors

Bytes = NDArray[np.uint8]


def rank(image: Bytes, window: int) -> Bytes:
    """For each pixel of a grey image, how many in its window (at most 15 wide) are darker."""
    height, width = image.shape
    ranks = np.empty((height, whole_vectors(width)), np.uint8)
    _rank(_padded(image, window), window, ranks)
    return np.ascontiguousarray(ranks[:, :width])


def census(image: Bytes, window: int) -> Bytes:
    """One bit per neighbour, set where it is darker, as (height, bytes, width).

    The neighbours are taken row by row without the centre, eight to a byte, highest bit first.
    """
    height, width = image.shape
    bits = np.empty((height, (window * window - 1) // 8, whole_vectors(width)), np.uint8)
    _census(_padded(image, window), window, bits)
    return np.ascontiguousarray(bits[..., :width])


def mirrored(right: NDArray[Any], disparities: int) -> NDArray[Any]:
    """The right view with its last axis reversed, so that one load fetches many disparities.

    The match of x at disparity d is at `width - 1 - x + d`. The first column stands in for
    everything left of the image.
    """
    rows = cv2.flip(right.reshape(-1, right.shape[-1]), 1)
    rows = cv2.copyMakeBorder(rows, 0, 0, 0, whole_vectors(disparities), cv2.BORDER_REPLICATE)
    return rows.reshape(*right.shape[:-1], -1)


@kernel
def census_costs(left: Bytes, mirrored_right: Bytes, y: int, out: Bytes) -> None:
    """Fill the cost row with the Hamming distances of two census transforms."""
    _, planes, width = left.shape
    depth, stride = out.shape[1], mirrored_right.shape[2]
    own = left[y].flat
    for d in range(0, depth, LANES):
        for x in range(0, width, 2):  # two pixels share the loop's upkeep
            beside = min(x + 1, width - 1)
            first = second = v.full(0, np.uint8, LANES)
            for plane in range(planes):
                start, bits = (y * planes + plane) * stride + width - 1 + d, plane * width
                theirs = v.load(mirrored_right, start - x, LANES)
                first += v.count_bits(theirs ^ own[np.uintp(bits + x)])
                theirs = v.load(mirrored_right, start - beside, LANES)
                second += v.count_bits(theirs ^ own[np.uintp(bits + beside)])
            v.store(out, x * depth + d, first)
            v.store(out, beside * depth + d, second)


@kernel
def set_outside(costs: NDArray[Any], cost: int) -> None:
    """Give one cost to every match that lies left of the right image."""
    width, depth = costs.shape
    for x in range(min(width, depth)):
        for d in range(0, depth, LANES):
            given = v.load(costs, x * depth + d, LANES)
            outside = v.lane_numbers(v.full(0, np.int16, LANES)) > x - d
            v.store(costs, x * depth + d, v.where(outside, cost, given))


def _padded(image: Bytes, window: int) -> NDArray[Any]:
    radius, spare = window // 2, whole_vectors(image.shape[1]) - image.shape[1]
    return cv2.copyMakeBorder(image, radius, radius, radius, radius + spare, cv2.BORDER_REPLICATE)


@kernel
def _rank(padded: Bytes, window: int, out: Bytes) -> None:
    height, width = out.shape
    stride = padded.shape[1]
    for y in range(height):
        for x in range(0, width, LANES):
            corner = y * stride + x
            centre = v.load(padded, corner + window // 2 * (stride + 1), LANES)
            count = v.full(0, np.uint8, LANES)
            for row in range(window):
                for column in range(window):
                    darker = v.load(padded, corner + row * stride + column, LANES) < centre
                    count += v.convert(darker, np.uint8)
            v.store(out, y * width + x, count)


@kernel
def _census(padded: Bytes, window: int, out: Bytes) -> None:
    height, planes, width = out.shape
    stride, radius = padded.shape[1], window // 2
    for y in range(height):
        for x in range(0, width, LANES):
            corner = y * stride + x
            centre = v.load(padded, corner + radius * (stride + 1), LANES)
            bits, done = v.full(0, np.uint8, LANES), 0
            for row in range(window):
                for column in range(window):
                    if row == radius and column == radius:
                        continue
                    darker = v.load(padded, corner + row * stride + column, LANES) < centre
                    bits = bits + bits + v.convert(darker, np.uint8)
                    done += 1
                    if done % 8 == 0:
                        v.store(out, (y * planes + done // 8 - 1) * width + x, bits)
