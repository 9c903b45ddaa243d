"""Cosine cost of learned features, SGM, interpolation, median and bilateral filters."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.mccnn import repair
from hazop_annotator.matchers.mccnn.network import AHEAD, LINE, MAPS, WIDE, Floats, features
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.stages import costs, sgm
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros, whole_vectors
from hazop_annotator.matchers.stages.winners import winners

Bytes = NDArray[np.uint8]
Pairs = NDArray[np.int32]  # each holds two maps of a feature, as int16

UNIT = 32767  # a feature's length, as whole numbers
PAIRS = MAPS // 2
PIXELS = 6  # whose cosines are summed at once
STEPS = 127  # of a byte, per unit of cost
STEPS_PER_PRODUCT = STEPS / UNIT**2
OUTSIDE = STEPS // 2  # between the cost of a true match and that of a random one


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    p1: float,
    p2: float,
    edge: int,
    edge_divisor: float,
    paths: int,
    left_right_tolerance: int,
    blur_sigma: float,
    blur_threshold: int,
) -> Disparity:
    guide = grey(left)
    volume = cost_volume(guide, grey(right), max_disparity)  # too dear to compute twice

    def fill_costs(y: int, out: sgm.Rows) -> None:
        out[:] = volume[y]
        costs.set_outside(out, OUTSIDE)

    scale = STEPS / np.where(np.arange(256) < edge, 1, edge_divisor)
    penalties = np.rint(p1 * scale), np.rint(p2 * scale)
    sums = sgm.aggregate(lambda: fill_costs, guide, max_disparity, *penalties, paths=paths)
    disparity = repair.interpolated(
        *winners(sums, guide.shape, max_disparity), left_right_tolerance
    )
    cv2.medianBlur(disparity.copy(), 5, disparity)
    return repair.bilateral(disparity, guide, blur_sigma, blur_threshold)


def cost_volume(left: Image, right: Image, disparities: int) -> NDArray[np.uint8]:
    """`STEPS * (1 - cosine)` for two grey images, as (height, width, whole vectors)."""
    volume = aligned_zeros((*left.shape, whole_vectors(disparities)), np.uint8)
    _, width, depth = volume.shape

    def fill(band: slice) -> None:
        own = aligned_zeros((PIXELS + width, PAIRS), np.int32)
        theirs = aligned_zeros((width, PAIRS), np.int32)
        # A spare line keeps its rows from sharing a few sets of the cache.
        matches = aligned_zeros((PAIRS, whole_vectors(width + depth + WIDE) + LINE), np.int32)
        room = aligned_zeros((PIXELS, depth + WIDE), np.uint8)
        rows = zip(features(left, band), features(right, band), volume[band], strict=True)
        for first, second, out in rows:
            _to_unit_length(first, own[PIXELS:])
            _to_unit_length(second, theirs)
            cv2.rotate(theirs, cv2.ROTATE_90_CLOCKWISE, matches[:, :width])  # as `costs.mirrored`
            matches[:, width:] = theirs[0, :, None]
            _cosine_costs(own.reshape(-1), matches, room, out)

    cores.in_bands(fill, len(volume))
    return volume


@kernel
def _to_unit_length(row: Floats, out: Pairs) -> None:
    for x in range(len(row)):
        for line in range(0, MAPS, LINE):
            v.prefetch(row, (x + AHEAD) * MAPS + line)
        feature = v.load(row, x * MAPS, MAPS)
        scale = np.float32(UNIT) / np.sqrt(v.total(feature * feature) + np.float32(1e-12))
        low = v.rounded(v.load(row, x * MAPS, PAIRS) * scale)
        high = v.rounded(v.load(row, x * MAPS + PAIRS, PAIRS) * scale)
        v.store(out, x * PAIRS, high << 16 | low & 65535)


@helper
def _products(matches: Any, left: Pairs, at: int) -> Any:
    own = v.full(left[np.uintp(at)], np.int32, WIDE)
    return v.pair_products(v.reinterpret(matches, np.int16), v.reinterpret(own, np.int16))


@kernel(_nrt=False)
def _cosine_costs(left: Pairs, mirrored_right: Pairs, room: Bytes, out: Bytes) -> None:
    """Neighbouring pixels share each load of their matches, each at its own disparities.

    `left` is flat, and starts with PIXELS spare pixels.
    """
    width, depth = out.shape
    stride = mirrored_right.shape[1]
    for last in range(width - 1, -1, -PIXELS):
        for column in range(0, room.shape[1], WIDE):
            a = b = c = d = e = f = v.full(0, np.int32, WIDE)
            for pair in range(PAIRS):
                matches = v.load(mirrored_right, pair * stride + width - 1 - last + column, WIDE)
                at = (PIXELS + last) * PAIRS + pair
                a += _products(matches, left, at)
                b += _products(matches, left, at - PAIRS)
                c += _products(matches, left, at - 2 * PAIRS)
                d += _products(matches, left, at - 3 * PAIRS)
                e += _products(matches, left, at - 4 * PAIRS)
                f += _products(matches, left, at - 5 * PAIRS)
            for back, product in enumerate((a, b, c, d, e, f)):
                cost = v.convert(product, np.float32) * -STEPS_PER_PRODUCT + (STEPS + 0.5)
                whole = v.convert(v.convert(cost, np.int32), np.uint8)
                v.store(room, back * room.shape[1] + column, whole)
        for back in range(min(PIXELS, last + 1)):
            for first in range(0, depth, LANES):
                found = v.load(room, back * room.shape[1] + back + first, LANES)
                v.store(out, (last - back) * depth + first, found)
