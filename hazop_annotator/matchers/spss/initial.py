"""The semi-dense map that the planes are fitted to: 4-path SGM on gradient and census costs."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers.stages import costs, sgm
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.costs import Bytes
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros, whole_vectors
from hazop_annotator.matchers.stages.winners import Floats, winners

BOX = 5
RING = 8  # the column sums that are kept: a power of two above BOX
CENSUS_WINDOW = 5
CENSUS_BITS = CENSUS_WINDOW**2 - 1
PATHS = 4
OUTSIDE = 0.22  # the cost of a match left of the image, as a share of the largest cost


class BoxCosts:
    """Cost rows for `sgm.aggregate`, in steps of 1 / scale."""

    def __init__(
        self, left: Bytes, right: Bytes, disparities: int, cap: int, weight: float, scale: float
    ) -> None:
        self.left = _gradient_ranges(left, cap), costs.census(left, CENSUS_WINDOW)
        self.right = (
            costs.mirrored(_gradient_ranges(right, cap), disparities),
            costs.mirrored(costs.census(right, CENSUS_WINDOW), disparities),
        )
        self.factors = int(256 * scale), int(256 * scale * weight)
        self.outside = round(OUTSIDE * scale * (2 * cap + weight * CENSUS_BITS))
        self.height, self.width = left.shape
        self.depth = whole_vectors(disparities)

    def new_fill(self) -> sgm.Fill:
        """A function that writes a row, and keeps the last BOX rows of pixel costs."""
        rows = aligned_zeros((BOX, self.width, self.depth), np.uint8)
        columns = aligned_zeros((RING, self.depth), np.uint16)
        held: list[int | None] = [None] * BOX

        def fill(y: int, out: NDArray[np.uint16]) -> None:
            for wanted in range(y - BOX // 2, y + BOX // 2 + 1):
                if held[wanted % BOX] != wanted:
                    held[wanted % BOX] = wanted
                    row, inside = rows[wanted % BOX], min(max(wanted, 0), self.height - 1)
                    _pixel_costs(*self.left, *self.right, *self.factors, inside, row)
                    costs.set_outside(row, self.outside)
            _box_sums(rows, columns, out)

        return fill


def semi_global(
    left: Bytes, right: Bytes, disparities: int, cap: int, census_weight: float, p1: int, p2: int
) -> Floats:
    """The left view's disparities. The right view's are those of the mirrored, swapped pair."""
    # As fine as it can be while a pixel's cost fits a byte, and the sum of all paths a word.
    largest = 2 * cap + census_weight * CENSUS_BITS
    scale = min(255 / largest, 65535 / PATHS / (BOX * BOX * largest + max(p1, p2)))
    box_costs = BoxCosts(left, right, disparities, cap, census_weight, scale)
    penalties = int(p1 * scale), int(p2 * scale)
    sums = sgm.aggregate(
        box_costs.new_fill, left, disparities, *penalties, paths=PATHS, dtype=np.uint16
    )
    return winners(sums, left.shape, disparities, both_views=False)[0]


def _gradient_ranges(image: Bytes, cap: int) -> Bytes:
    """The capped Sobel response, and its least and greatest within half a pixel: (y, 3, x)."""
    sobel = cv2.Sobel(image, cv2.CV_16S, 1, 0, borderType=cv2.BORDER_REPLICATE)
    here = np.clip(sobel, -cap, cap).astype(np.int16) + cap
    padded = np.pad(here, ((0, 0), (1, 1)), "edge")
    before, after = (here + padded[:, :-2]) >> 1, (here + padded[:, 2:]) >> 1
    low, high = (pick(here, pick(before, after)) for pick in (np.minimum, np.maximum))
    return np.stack([here, low, high], axis=1).astype(np.uint8)


@helper
def _outside_range(value: Any, low: Any, high: Any) -> Any:
    return v.subtract_saturated(value, high) | v.subtract_saturated(low, value)


@kernel
def _pixel_costs(
    gradients: Bytes,
    census: Bytes,
    right_gradients: Bytes,
    right_census: Bytes,
    gradient_factor: int,
    census_factor: int,
    y: int,
    out: Bytes,
) -> None:
    """Birchfield and Tomasi's distance of the gradients, plus the census distance."""
    width, depth = out.shape
    stride = right_gradients.shape[2]
    zero = v.full(0, np.uint8, LANES)
    for x in range(width):
        own = zero + gradients[y, 0, x], zero + gradients[y, 1, x], zero + gradients[y, 2, x]
        bits = census[y, 0, x], census[y, 1, x], census[y, 2, x]
        for d in range(0, depth, LANES):
            at = 3 * y * stride + width - 1 - x + d
            value = v.load(right_gradients, at, LANES)
            low = v.load(right_gradients, at + stride, LANES)
            high = v.load(right_gradients, at + 2 * stride, LANES)
            gradient = v.minimum(
                _outside_range(own[0], low, high), _outside_range(value, own[1], own[2])
            )
            differing = zero
            for plane in range(3):
                theirs = v.load(right_census, at + plane * stride, LANES)
                differing += v.count_bits(theirs ^ bits[plane])
            cost = v.convert(gradient, np.uint16) * gradient_factor
            cost += v.convert(differing, np.uint16) * census_factor
            v.store(out, x * depth + d, v.convert((cost + 128) >> 8, np.uint8))


@kernel
def _box_sums(rows: Bytes, columns: NDArray[np.uint16], out: NDArray[np.uint16]) -> None:
    """A running sum along the row, which reads and writes memory in its order."""
    _, width, depth = rows.shape
    columns[:] = 0
    for d in range(depth):
        out[0, d] = 0
    for x in range(-2, width + 2):
        at = min(max(x, 0), width - 1) * depth
        entering, leaving = (x & RING - 1) * depth, (x - BOX & RING - 1) * depth
        before, here = max(x - 3, 0) * depth, max(x - 2, 0) * depth
        for d in range(0, depth, LANES):
            column = v.full(0, np.uint16, LANES)
            for row in range(BOX):
                column += v.convert(v.load(rows, row * width * depth + at + d, LANES), np.uint16)
            change = column - v.load(columns, leaving + d, LANES)
            v.store(columns, entering + d, column)
            v.store(out, here + d, v.load(out, before + d, LANES) + change)
