"""The cost of a plane at a pixel: weighted colour and gradient differences in a slanted window.

A vector holds 16 neighbours. `prepare` does what depends on the pixel alone, so that each of its
candidate planes needs only `plane_cost`. Features are interpolated and compared in 16 bits: colours
in 64ths of a level, so that three differences fit, and the gradient in 256ths.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper
from hazop_annotator.matchers.images import colour
from hazop_annotator.matchers.patchmatch.support import Sample
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.gradient import doubled_gradient
from hazop_annotator.matchers.stages.vectors import aligned_zeros

Texels = NDArray[np.uint64]


class Cost(NamedTuple):
    """The terms, and room to work in for each neighbour in the sample."""

    colour_share: np.float32
    colour_cap: np.uint16
    gradient_share: np.float32
    gradient_cap: np.uint16
    features: NDArray[np.uint16]  # red, green, blue and gradient, in the own view
    rows: NDArray[np.uint32]  # the first pixel of its row
    pixels: NDArray[np.uint32]  # to look up
    fractions: NDArray[np.uint16]  # of the way from that pixel to the next
    outside: NDArray[np.uint16]  # all ones if the match is not in the image


def cost(sample: Sample, alpha: float, colour_cap: float, gradient_cap: float) -> Cost:
    size = len(sample.weights)
    # The gradient is stored doubled.
    shares = np.array([(1 - alpha) / 64, alpha / 512], np.float32)
    caps = np.rint([64 * colour_cap, 512 * gradient_cap]).clip(max=65535).astype(np.uint16)
    rooms = (aligned_zeros((size,), kind) for kind in (np.uint32, np.uint32, np.uint16, np.uint16))
    features = aligned_zeros((4, size), np.uint16)
    return Cost._make([shares[0], caps[0], shares[1], caps[1], features, *rooms])


def texels(image: NDArray[np.uint8]) -> Texels:
    """Flat. Per pixel, red, green, blue and gradient: each its byte, then its right neighbour's."""
    gradient = (doubled_gradient(image).clip(-128, 127) + 128).astype(np.uint8)
    features = np.dstack([colour(image), gradient])
    following = cv2.copyMakeBorder(features, 0, 0, 0, 1, cv2.BORDER_REPLICATE)[:, 1:]
    return np.stack([features, following], axis=-1).reshape(-1).view("<u8")


@helper
def _whole(values: Any) -> Any:
    return v.convert(v.convert(values, np.int32), np.uint32)


@helper
def _between(pair: Any, first_share: Any, second_share: Any) -> Any:
    return v.high_product(pair << 8, first_share) + v.high_product(pair & 0xFF00, second_share)


@helper
def prepare(
    cost: Cost, sample: Sample, count: int, own: Texels, width: int, x: int, y: int
) -> None:
    for at in range(0, count, 16):
        rows = _whole(v.load(sample.dy, at, 16) + y) * width
        v.store(cost.rows, at, rows)
        v.store(cost.pixels, at, rows + _whole(v.load(sample.dx, at, 16) + x))
    size = len(cost.rows)
    for at in range(0, count, 16):
        red, green, blue, gradient = v.look_up_words(own, cost.pixels, at)
        # Interpolation rounds down twice, which takes one unit away on average.
        v.store(cost.features, at, v.subtract_saturated((red & 255) << 6, 1))
        v.store(cost.features, size + at, v.subtract_saturated((green & 255) << 6, 1))
        v.store(cost.features, 2 * size + at, v.subtract_saturated((blue & 255) << 6, 1))
        v.store(cost.features, 3 * size + at, v.subtract_saturated(gradient << 8, 1))


@helper
def plane_cost(
    cost: Cost,
    sample: Sample,
    count: int,
    other: Texels,
    width: int,
    x: int,
    sign: Any,
    plane: Any,
    enough: float = np.inf,
) -> Any:
    """The prepared pixel's cost under (slope in x, slope in y, disparity there).

    Its match is at x - sign * disparity. A match outside the image has the largest cost. Summing
    may stop once it has reached `enough`.
    """
    centre = np.float32(x) - sign * plane[2]
    along, down = np.float32(1) - sign * plane[0], -sign * plane[1]
    for at in range(0, count, 16):
        dx, dy = v.load(sample.dx, at, 16), v.load(sample.dy, at, 16)
        columns = v.multiply_add(dx, along, v.multiply_add(dy, down, centre))
        inside = v.minimum(v.maximum(columns, 0), width - 1)
        fixed = _whole(inside * 65536)
        v.store(cost.pixels, at, v.load(cost.rows, at, 16) + (fixed >> 16))
        v.store(cost.fractions, at, v.convert(fixed, np.uint16))
        v.store(cost.outside, at, v.where(inside == columns, v.full(0, np.uint16, 16), 65535))

    size, total = len(cost.rows), v.full(0, np.float32, 16)
    for at in range(0, count, 16):
        red, green, blue, gradient = v.look_up_words(other, cost.pixels, at)
        after, outside = v.load(cost.fractions, at, 16), v.load(cost.outside, at, 16)
        gradient = _between(gradient, after ^ 65535, after)
        gradients = v.distance(gradient, v.load(cost.features, 3 * size + at, 16))
        before, after = v.full(16384, np.uint16, 16) - (after >> 2), after >> 2
        colours = v.distance(_between(red, before, after), v.load(cost.features, at, 16))
        colours += v.distance(_between(green, before, after), v.load(cost.features, size + at, 16))
        colours += v.distance(
            _between(blue, before, after), v.load(cost.features, 2 * size + at, 16)
        )
        colours = v.convert(v.minimum(colours | outside, cost.colour_cap), np.float32)
        gradients = v.convert(v.minimum(gradients | outside, cost.gradient_cap), np.float32)
        costs = v.multiply_add(gradients, cost.gradient_share, colours * cost.colour_share)
        total = v.multiply_add(costs, v.load(sample.weights, at, 16), total)
        if at & 16 and v.total(total) >= enough:
            break
    return v.total(total)
