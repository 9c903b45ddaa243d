"""The network that describes each pixel, run six rows at a time.

All layers but the first use Winograd's F(6x6, 3x3) (Lavin and Gray 2016), which needs a fifth of
the multiplications. Images are laid out as (row, column, map).
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.locations import shipped
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros

Floats = NDArray[np.float32]
Starts = NDArray[np.intp]

WEIGHTS = "mccnn.npz"
LAYERS, MAPS = 4, 64
HALF_MAPS = MAPS // 2
STEP, SIDE = 6, 8  # the side of a tile's output, and of its input
PLACES = SIDE * SIDE
GROUP = 6  # tiles that share each load of weights
TILES = 2 * GROUP  # transformed together: their products stay in the second-level cache
LINE = 16  # the floats in a line of the cache
AHEAD = 16  # how many pixels before their use they are fetched
FLOATS = LANES // 4
WIDE = 2 * FLOATS  # six sums of two registers each fit the sixteen that AVX2 has
PLACE = (TILES + 1) * MAPS  # between a tile's places; the spare tile spreads them over the cache

# A filter's polynomial at 0, ±1, ±2, ±1/2 and infinity, over what `_forward` multiplies there.
_POINTS = np.array([[0], [1], [-1], [2], [-2], [0.5], [-0.5]])
_DIVISORS = np.array([[1], [-4.5], [-4.5], [90], [90], [45 / 32], [45 / 32]])
_FILTER_TRANSFORM = np.vstack([_POINTS ** np.arange(3) / _DIVISORS, [0, 0, 1]])


def features(image: NDArray[np.uint8], band: slice = slice(None)) -> Iterator[Floats]:
    """Yield each row's (width, MAPS) features, of any length, from the top. Rows are reused."""
    height, width = image.shape
    start, stop, _ = band.indices(height)
    (first_weights, first_biases), *later = _layers()
    delay = 2 * len(later)  # each layer's output lags two rows behind its input
    columns = -(-(width + delay - 2) // (STEP * GROUP)) * STEP * GROUP + 2
    mean, spread = (value.item() for value in cv2.meanStdDev(image))
    normal = ((image - mean) / max(spread, 1)).astype(np.float32)
    margins = (LAYERS, LAYERS + STEP), (LAYERS, columns + 2 - LAYERS - width)
    padded = np.pad(normal, margins, "edge")

    # A window is a ring of two old rows and six new ones.
    windows = aligned_zeros((LAYERS, SIDE, columns, MAPS), np.float32)
    tiles = aligned_zeros((1 + PLACES, PLACE), np.float32)
    half = aligned_zeros((PLACES, FLOATS), np.float32)
    # A band starts early enough for its tiles to hold, and so to round, as the whole image's do.
    first = max(start + delay - STEP * len(later), 0) // STEP * STEP
    for top in range(first, stop + delay, STEP):
        ring = [(top + row) % SIDE for row in range(SIDE)]
        rows = np.multiply(ring, columns * MAPS)
        for y, row in enumerate(ring[2:], top):
            _first_layer(padded[y : y + 3], first_weights, first_biases, windows[0, row])
        for index, (weights, biases) in enumerate(later):
            floor = 0.0 if index < len(later) - 1 else -np.inf  # the last layer has no ReLU
            _convolve(windows[index], rows, weights, biases, floor, tiles, half, windows[index + 1])
        for y, row in enumerate(ring[2:], top - delay):
            if start <= y < stop:
                yield windows[-1, row, :width]


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    """Each layer's weights, by place in the filter, input map and output map, and its biases."""
    layers = []
    with np.load(shipped("resources", WEIGHTS)) as stored:
        for index in range(LAYERS):
            weights = stored[f"weights{index}"]
            if index:
                weights = _FILTER_TRANSFORM @ weights @ _FILTER_TRANSFORM.T
            weights = weights.reshape(MAPS, weights.shape[1], -1).T
            if index:  # in the order in which `_multiply` reads them
                weights = weights.reshape(PLACES, MAPS, -1, WIDE).swapaxes(1, 2)
            arranged = aligned_zeros(weights.shape, np.float32)
            arranged[:] = weights
            layers.append((arranged, stored[f"biases{index}"]))
    return layers


@kernel
def _first_layer(rows: Floats, weights: Floats, biases: Floats, out: Floats) -> None:
    for x in range(0, len(out), 2):  # two pixels share each load of weights
        for line in range(0, 2 * MAPS, LINE):
            v.prefetch(out, (x + AHEAD) * MAPS + line)
        for first in range(0, MAPS, HALF_MAPS):
            a = b = v.load(biases, first, HALF_MAPS)
            for place in range(9):
                weight = v.load(weights, place * MAPS + first, HALF_MAPS)
                y, column = np.uintp(place // 3), x + place % 3
                a = v.multiply_add(weight, rows[y, np.uintp(column)], a)
                b = v.multiply_add(weight, rows[y, np.uintp(column + 1)], b)
            _put(out, x * MAPS + first, MAPS, (v.maximum(a, 0), v.maximum(b, 0)))


@helper
def _eight(array: Floats, start: int, stride: int) -> Any:
    return (
        v.load(array, start, FLOATS),
        v.load(array, start + stride, FLOATS),
        v.load(array, start + 2 * stride, FLOATS),
        v.load(array, start + 3 * stride, FLOATS),
        v.load(array, start + 4 * stride, FLOATS),
        v.load(array, start + 5 * stride, FLOATS),
        v.load(array, start + 6 * stride, FLOATS),
        v.load(array, start + 7 * stride, FLOATS),
    )


@helper
def _put(array: Floats, start: int, stride: int, values: Any) -> None:
    for index in range(len(values)):
        v.store(array, start + index * stride, values[index])


@helper
def _weighted(first: Any, second: Any, factor: float, third: Any, other_factor: float) -> Any:
    return v.multiply_add(third, other_factor, v.multiply_add(second, factor, first))


@helper
def _forward(values: Any) -> Any:
    a, b, c, d, e, f, g, h = values
    even_one, odd_one = v.multiply_add(e, -4.25, c + g), v.multiply_add(d, -4.25, b + f)
    even_two, odd_two = _weighted(g, e, -1.25, c, 0.25), _weighted(f, d, -1.25, b, 0.25)
    even_half, odd_half = _weighted(g, e, -5.0, c, 4.0), _weighted(f, d, -5.0, b, 4.0)
    return (
        v.multiply_add(e - c, 5.25, a - g),
        even_one + odd_one,
        even_one - odd_one,
        v.multiply_add(odd_two, 2.0, even_two),
        v.multiply_add(odd_two, -2.0, even_two),
        v.multiply_add(odd_half, 0.5, even_half),
        v.multiply_add(odd_half, -0.5, even_half),
        v.multiply_add(d - f, 5.25, h - b),
    )


@helper
def _backward(values: Any) -> Any:
    a, b, c, d, e, f, g, h = values
    even_one, even_two, even_half = b + c, d + e, f + g
    odd_one, odd_two, odd_half = b - c, d - e, f - g
    return (
        a + even_one + (even_two + even_half),
        _weighted(odd_one, odd_two, 2.0, odd_half, 0.5),
        _weighted(even_one, even_two, 4.0, even_half, 0.25),
        _weighted(odd_one, odd_two, 8.0, odd_half, 0.125),
        _weighted(even_one, even_two, 16.0, even_half, 0.0625),
        _weighted(odd_one + h, odd_two, 32.0, odd_half, 0.03125),
    )


@helper
def _transform_tiles(
    window: Floats, rows: Starts, left: int, count: int, half: Floats, out: Floats
) -> None:
    """Tiles that lie STEP columns apart, into (1 + place in the tile, tile, map)."""
    for at in range(0, count * MAPS, FLOATS):
        corner = (left + STEP * (at // MAPS)) * MAPS + at % MAPS
        for y in range(SIDE):
            _put(half, y * FLOATS, SIDE * FLOATS, _forward(_eight(window, rows[y] + corner, MAPS)))
        for x in range(SIDE):
            column = _eight(half, SIDE * x * FLOATS, FLOATS)
            _put(out, at + (1 + x) * PLACE, SIDE * PLACE, _forward(column))


@helper
def _multiply(
    tiles: Floats, count: int, weights: Floats, window: Floats, out: Floats, rows: Starts, left: int
) -> None:
    """`tiles @ weights` at each place. The product replaces the place before.

    Memory would be idle, so each place fetches the next one's weights, and the last places fetch
    what the transforms will need next.
    """
    for place in range(PLACES):
        given = tiles[place + 1]
        for first in range(0, count * MAPS, GROUP * MAPS):
            pixel = 2 * (place - PLACES) + STEP * TILES + first // (GROUP * MAPS)
            for target in range(0, MAPS, WIDE):
                if pixel >= 0:
                    at = (left + pixel) * MAPS + target
                    for y in range(SIDE):
                        v.prefetch(window, rows[y] + at + (STEP * TILES + 2) * MAPS)
                    for y in range(2, SIDE):
                        v.prefetch(out, rows[y] + at)
                for tile in range(GROUP):
                    v.prefetch(given, PLACE + first + tile * MAPS + target)
                start = (place * MAPS + target) * MAPS
                ahead = ((place + 1) * MAPS + (first // GROUP + target) // 2) * MAPS
                a = b = c = d = e = f = v.full(0, np.float32, WIDE)
                for four in range(0, MAPS, 4):  # the inner loop is unrolled, which saves its upkeep
                    v.prefetch(weights, ahead + four * FLOATS)
                    v.prefetch(weights, ahead + (four + 2) * FLOATS)
                    for source in range(4):
                        weight = v.load(weights, start + (four + source) * WIDE, WIDE)
                        at = first + four + source
                        a = v.multiply_add(weight, given[np.uintp(at)], a)
                        b = v.multiply_add(weight, given[np.uintp(at + MAPS)], b)
                        c = v.multiply_add(weight, given[np.uintp(at + 2 * MAPS)], c)
                        d = v.multiply_add(weight, given[np.uintp(at + 3 * MAPS)], d)
                        e = v.multiply_add(weight, given[np.uintp(at + 4 * MAPS)], e)
                        f = v.multiply_add(weight, given[np.uintp(at + 5 * MAPS)], f)
                _put(tiles, place * PLACE + first + target, MAPS, (a, b, c, d, e, f))


@helper
def _transform_back(
    products: Floats,
    count: int,
    biases: Floats,
    floor: float,
    half: Floats,
    out: Floats,
    rows: Starts,
    left: int,
) -> None:
    for at in range(0, count * MAPS, FLOATS):
        corner = (left + STEP * (at // MAPS)) * MAPS + at % MAPS
        bias = v.load(biases, at % MAPS, FLOATS)
        for x in range(SIDE):
            column = _eight(products, at + x * PLACE, SIDE * PLACE)
            _put(half, x * FLOATS, SIDE * FLOATS, _backward(column))
        for y in range(STEP):
            pixels = _backward(_eight(half, SIDE * y * FLOATS, FLOATS))
            for x in range(STEP):
                v.store(out, rows[2 + y] + corner + x * MAPS, v.maximum(pixels[x] + bias, floor))


@kernel(_nrt=False)
def _convolve(
    window: Floats,
    rows: Starts,
    weights: Floats,
    biases: Floats,
    floor: float,
    tiles: Floats,
    half: Floats,
    out: Floats,
) -> None:
    """`rows` are where the ring's rows start. `half` holds a tile between its two transforms."""
    width = window.shape[1] - 2
    for x in range(0, width, STEP * TILES):
        count = min(TILES, (width - x) // STEP)
        _transform_tiles(window, rows, x, count, half, tiles)
        _multiply(tiles, count, weights, window, out, rows, x)
        _transform_back(tiles, count, biases, floor, half, out, rows, x)
