"""A pixel's support window: its adaptive weights, and a sample of it that favours the heavy ones.

This is priority sampling (Duffield, Lund and Thorup 2007). A neighbour's key is its colour
difference plus a handicap that depends on its place alone. The smallest keys are taken, and each
weight is divided by its chance of that, so the sample's cost estimates the whole window's.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper
from hazop_annotator.matchers.images import colour
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import aligned_zeros, trailing_zeros

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]

BLOCK = 64  # the bytes of one vector here, whatever the processor: a window's row must fit
NEVER = 255  # a neighbour with this key is not taken


class Window(NamedTuple):
    """Tables, and room to work in. A place is row * side + column."""

    side: int
    most: int  # samples
    offsets: Floats  # dx and dy, by place
    handicaps: Bytes  # by place
    weights: Floats  # by the largest key taken, and colour difference
    differences: Bytes  # by place, of the current pixel
    keys: Bytes


class Sample(NamedTuple):
    """The neighbours that were taken. Up to the next multiple of 16, weights are then zero."""

    dx: Floats
    dy: Floats
    weights: Floats


def window(side: int, most: int, gamma: float) -> Window:
    area = side * side
    size = -(-area // BLOCK) * BLOCK
    dy, dx = np.indices((side, side)).reshape(2, -1) - side // 2
    # Ranks from Roberts' R2 sequence: the first n are evenly spread, and the centre leads.
    ranks = np.argsort(np.argsort((dx * 0.7548776662 + dy * 0.5698402910) % 1))
    handicaps = np.full(size, NEVER, np.uint8)
    handicaps[:area] = np.rint(gamma * np.log(ranks + 1.0))
    chances = np.bincount(handicaps[:area], minlength=256).cumsum() / area

    limit, difference = np.indices((256, 256))
    # Weights end at exp(-40): products of smaller ones would be subnormal, and slow.
    weights = np.exp(-np.minimum(difference / gamma, 40)) / chances[np.abs(limit - difference)]
    offsets = np.stack([dx, dy], axis=1).astype(np.float32)
    differences, keys = aligned_zeros((2, size + BLOCK), np.uint8)
    return Window(side, most, offsets, handicaps, weights.astype(np.float32), differences, keys)


def empty_sample(most: int) -> Sample:
    return Sample(*aligned_zeros((3, most // 16 * 16 + 32), np.float32))


def bordered(image: Bytes, side: int) -> Bytes:
    """Red, green, blue and a plane that is NEVER outside the image, padded for any window.

    In a fifth plane, `draw` notes each pixel's largest key for the next sweep.
    """
    sides = (side // 2, side // 2, side // 2, BLOCK)
    inside = np.zeros(image.shape[:2], np.uint8)
    planes = (*cv2.split(colour(image)), inside, inside + NEVER)
    return np.array(
        [cv2.copyMakeBorder(plane, *sides, cv2.BORDER_CONSTANT, value=(NEVER,)) for plane in planes]
    )


@helper
def _largest_key(keys: Bytes, size: int, most: int) -> int:
    """The highest limit that at most `most` keys keep to."""
    limit = 0
    for bit in range(7, -1, -1):
        tried, counts = min(limit + (1 << bit), NEVER - 1), v.full(0, np.uint8, BLOCK)
        for at in range(0, size, BLOCK):
            counts += v.convert(v.load(keys, at, BLOCK) <= tried, np.uint8)
        limit = tried if v.total(v.convert(counts, np.int32)) <= most else limit
    return limit


@helper
def draw(window: Window, image: Bytes, x: int, y: int, sample: Sample) -> int:
    """Sample the window of (x, y) in a `bordered` image, and say how many were taken."""
    side, differences, keys = window.side, window.differences, window.keys
    size, stride = len(window.handicaps), image.shape[2]
    plane = image.shape[1] * stride
    row, column = np.uintp(y + side // 2), np.uintp(x + side // 2)
    red, green, blue = image[0, row, column], image[1, row, column], image[2, row, column]
    for line in range(side):  # each store runs over into the next line, which then replaces that
        at = (y + line) * stride + x
        total = v.load(image, at + 3 * plane, BLOCK)
        total = v.add_saturated(total, v.distance(v.load(image, at, BLOCK), red))
        total = v.add_saturated(total, v.distance(v.load(image, at + plane, BLOCK), green))
        total = v.add_saturated(total, v.distance(v.load(image, at + 2 * plane, BLOCK), blue))
        v.store(differences, line * side, total)
    for at in range(0, size, BLOCK):
        handicaps = v.load(window.handicaps, at, BLOCK)
        v.store(keys, at, v.add_saturated(v.load(differences, at, BLOCK), handicaps))

    if image[4, row, column] == NEVER:
        image[4, row, column] = _largest_key(keys, size, window.most)
    limit = image[4, row, column]
    weights = window.weights[limit]

    count = 0
    for at in range(0, size, BLOCK):
        taken = v.true_bits(v.load(keys, at, BLOCK) <= limit)
        while taken:
            place, slot = np.uintp(at) + trailing_zeros(taken), np.uintp(count)
            sample.dx[slot], sample.dy[slot] = window.offsets[place, 0], window.offsets[place, 1]
            sample.weights[slot] = weights[differences[place]]
            taken &= taken - np.uint64(1)
            count += 1
    for values in sample:
        v.store(values, count, v.full(0, np.float32, 16))
    return count
