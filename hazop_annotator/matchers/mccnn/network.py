"""The network that describes each pixel, run four rows at a time.

All layers but the first use Winograd's F(4x4, 3x3) (Lavin and Gray 2016), which needs a quarter of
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

WEIGHTS = "mccnn.npz"
LAYERS, MAPS = 4, 64
TILES = 12  # transformed together: their products stay in the second-level cache
FLOATS = LANES // 4
WIDE = 2 * FLOATS  # six sums of two registers each fit the sixteen that AVX2 has

_FILTER_TRANSFORM = (
    np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
)


def features(image: NDArray[np.uint8], band: slice = slice(None)) -> Iterator[Floats]:
    """Yield each row's (width, MAPS) features, of unit length, from the top. Rows are reused."""
    height, width = image.shape
    start, stop, _ = band.indices(height)
    (first_weights, first_biases), *later = _layers()
    columns = -(-(width + 2 * LAYERS) // (4 * TILES)) * 4 * TILES + 2
    delay = 2 * len(later)  # each layer's output lags two rows behind its input
    mean, spread = (value.item() for value in cv2.meanStdDev(image))
    normal = ((image - mean) / max(spread, 1)).astype(np.float32)
    padded = np.pad(normal, [(LAYERS, LAYERS + 4), (LAYERS, columns - width)], "edge")

    # A window is two old rows and four new ones.
    windows = aligned_zeros((LAYERS, 6, columns, MAPS), np.float32)
    scratch = aligned_zeros((2, 36, TILES + 1, MAPS), np.float32)
    # A band starts early enough for its tiles to hold, and so to round, as the whole image's do.
    for top in range(max(start - delay, 0) // 4 * 4, stop + delay, 4):
        _first_layer(padded[top : top + 6], first_weights, first_biases, windows[0, 2:])
        for index, (weights, biases) in enumerate(later):
            floor = 0.0 if index < len(later) - 1 else -np.inf  # the last layer has no ReLU
            window, out = windows[index], windows[index + 1, 2:]
            _convolve(window, weights, biases, floor, scratch[0], scratch[1], out)
            window[:2] = window[4:]
        for y, row in enumerate(windows[-1, 2:, :width], top - delay):
            if start <= y < stop:
                _normalise(row)
                yield row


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
                weights = weights.reshape(36, MAPS, -1, WIDE).swapaxes(1, 2)
            arranged = aligned_zeros(weights.shape, np.float32)
            arranged[:] = weights
            layers.append((arranged, stored[f"biases{index}"]))
    return layers


@kernel
def _first_layer(rows: Floats, weights: Floats, biases: Floats, out: Floats) -> None:
    columns = out.shape[1]
    for y in range(4):
        for x in range(columns):
            total = v.load(biases, 0, MAPS)
            for place in range(9):
                level = rows[np.uintp(y + place // 3), np.uintp(x + place % 3)]
                total = v.multiply_add(v.load(weights, place * MAPS, MAPS), level, total)
            v.store(out, (y * columns + x) * MAPS, v.maximum(total, 0))


@helper
def _six(array: Floats, start: int, stride: int) -> Any:
    return (
        v.load(array, start, FLOATS),
        v.load(array, start + stride, FLOATS),
        v.load(array, start + 2 * stride, FLOATS),
        v.load(array, start + 3 * stride, FLOATS),
        v.load(array, start + 4 * stride, FLOATS),
        v.load(array, start + 5 * stride, FLOATS),
    )


@helper
def _put(array: Floats, start: int, stride: int, values: Any) -> None:
    for index in range(len(values)):
        v.store(array, start + index * stride, values[index])


@helper
def _forward(values: Any) -> Any:
    a, b, c, d, e, f = values
    even, odd, near, far = v.multiply_add(c, -4, e), v.multiply_add(b, -4, d), e - c, d - b
    first, last = v.multiply_add(a - c, 4, near), v.multiply_add(far, -4, f - d)
    fourth, fifth = v.multiply_add(far, 2, near), v.multiply_add(far, -2, near)
    return first, even + odd, even - odd, fourth, fifth, last


@helper
def _backward(values: Any) -> Any:
    a, b, c, d, e, f = values
    near, far, near_odd, far_odd = b + c, d + e, b - c, d - e
    second, third = v.multiply_add(far_odd, 2, near_odd), v.multiply_add(far, 4, near)
    return a + near + far, second, third, v.multiply_add(far_odd, 8, near_odd) + f


@kernel
def _transform_tiles(window: Floats, left: int, out: Floats) -> None:
    """6x6 tiles, four columns apart, into (place in the tile, tile, map)."""
    line, place = window.shape[1] * MAPS, out.shape[1] * MAPS
    for at in range(0, TILES * MAPS, FLOATS):
        corner = (left + 4 * (at // MAPS)) * MAPS + at % MAPS
        for x in range(6):
            _put(out, at + x * place, 6 * place, _forward(_six(window, corner + x * MAPS, line)))
        for y in range(6):
            _put(out, at + 6 * y * place, place, _forward(_six(out, at + 6 * y * place, place)))


@kernel
def _multiply(tiles: Floats, weights: Floats, out: Floats) -> None:
    """`tiles @ weights` at each of the 36 places."""
    flat = tiles.reshape(-1)
    for place in range(36):
        for first in range(0, TILES, 6):
            row = (place * tiles.shape[1] + first) * MAPS
            for target in range(0, MAPS, WIDE):
                a = b = c = d = e = f = v.full(0, np.float32, WIDE)
                for source in range(MAPS):
                    weight = v.load(weights, (place * MAPS + target) * MAPS + source * WIDE, WIDE)
                    at = row + source
                    a = v.multiply_add(weight, flat[np.uintp(at)], a)
                    b = v.multiply_add(weight, flat[np.uintp(at + MAPS)], b)
                    c = v.multiply_add(weight, flat[np.uintp(at + 2 * MAPS)], c)
                    d = v.multiply_add(weight, flat[np.uintp(at + 3 * MAPS)], d)
                    e = v.multiply_add(weight, flat[np.uintp(at + 4 * MAPS)], e)
                    f = v.multiply_add(weight, flat[np.uintp(at + 5 * MAPS)], f)
                _put(out, row + target, MAPS, (a, b, c, d, e, f))


@kernel
def _transform_back(products: Floats, biases: Floats, floor: float, out: Floats, left: int) -> None:
    line, place = out.shape[1] * MAPS, products.shape[1] * MAPS
    for at in range(0, TILES * MAPS, FLOATS):
        corner = (left + 4 * (at // MAPS)) * MAPS + at % MAPS
        bias = v.load(biases, at % MAPS, FLOATS)
        for x in range(6):
            start = at + x * place
            _put(products, start, 6 * place, _backward(_six(products, start, 6 * place)))
        for y in range(4):
            pixels = _backward(_six(products, at + 6 * y * place, place))
            for x in range(4):
                v.store(out, corner + y * line + x * MAPS, v.maximum(pixels[x] + bias, floor))


@kernel
def _convolve(
    window: Floats,
    weights: Floats,
    biases: Floats,
    floor: float,
    tiles: Floats,
    products: Floats,
    out: Floats,
) -> None:
    for x in range(0, window.shape[1] - 2, 4 * TILES):
        _transform_tiles(window, x, tiles)
        _multiply(tiles, weights, products)
        _transform_back(products, biases, floor, out, x)


@kernel
def _normalise(row: Floats) -> None:
    for start in range(0, row.size, MAPS):
        feature = v.load(row, start, MAPS)
        v.store(row, start, feature * (1 / np.sqrt(v.total(feature * feature) + 1e-12)))
