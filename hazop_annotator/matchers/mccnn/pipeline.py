"""Cosine cost of learned features, SGM, interpolation, median and bilateral filters."""

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.mccnn import repair
from hazop_annotator.matchers.mccnn.network import MAPS, WIDE, Floats, features
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.stages import costs, sgm
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros, whole_vectors
from hazop_annotator.matchers.stages.winners import winners

Bytes = NDArray[np.uint8]

PIXELS = 6  # whose cosines are summed at once
STEPS = 127  # of a byte, per unit of cost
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

    def fill(band: slice) -> None:
        room = aligned_zeros((PIXELS, volume.shape[2] + WIDE), np.uint8)
        rows = zip(features(left, band), features(right, band), volume[band], strict=True)
        for first, second, out in rows:
            matches = costs.mirrored(cv2.transpose(second), disparities + LANES)
            _cosine_costs(first, matches, room, out)

    cores.in_bands(fill, len(volume))
    return volume


@kernel
def _cosine_costs(left: Floats, mirrored_right: Floats, room: Bytes, out: Bytes) -> None:
    """Neighbouring pixels share each load of their matches, each at its own disparities."""
    width, depth = out.shape
    stride, flat = mirrored_right.shape[1], left.reshape(-1)
    for last in range(width - 1, -1, -PIXELS):
        own = (
            last * MAPS,
            max(last - 1, 0) * MAPS,
            max(last - 2, 0) * MAPS,
            max(last - 3, 0) * MAPS,
            max(last - 4, 0) * MAPS,
            max(last - 5, 0) * MAPS,
        )
        for column in range(0, room.shape[1], WIDE):
            a = b = c = d = e = f = v.full(0, np.float32, WIDE)
            for index in range(MAPS):
                matches = v.load(mirrored_right, index * stride + width - 1 - last + column, WIDE)
                a = v.multiply_add(matches, flat[np.uintp(own[0] + index)], a)
                b = v.multiply_add(matches, flat[np.uintp(own[1] + index)], b)
                c = v.multiply_add(matches, flat[np.uintp(own[2] + index)], c)
                d = v.multiply_add(matches, flat[np.uintp(own[3] + index)], d)
                e = v.multiply_add(matches, flat[np.uintp(own[4] + index)], e)
                f = v.multiply_add(matches, flat[np.uintp(own[5] + index)], f)
            for back, cosine in enumerate((a, b, c, d, e, f)):
                cost = v.convert(cosine * -STEPS + (STEPS + 0.5), np.int32)
                v.store(room, back * room.shape[1] + column, v.convert(cost, np.uint8))
        for back in range(min(PIXELS, last + 1)):
            for first in range(0, depth, LANES):
                found = v.load(room, back * room.shape[1] + back + first, LANES)
                v.store(out, (last - back) * depth + first, found)
