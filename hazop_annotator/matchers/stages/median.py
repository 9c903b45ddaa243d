"""The weighted median (WM) with bilateral weights, as in Rhemann et al. 2011.

A vector holds neighbouring pixels. Their windows' weights are worked out once, in 16 bits, and the
median is then found by narrowing an interval, with no sorting and no histogram.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros, whole_vectors

Floats = NDArray[np.float32]
Words = NDArray[np.uint16]

WORDS = LANES // 2
BOTH = 2 * WORDS  # a weight is a long chain of products, so two registers take turns
SIGMA = 62  # the colour sigma, in scaled levels: just under 64, which fits the exponential best
NO_COLOUR = 32767  # so far from every colour that a hole weighs nothing


def weighted_median(
    disparity: Floats,
    guide: NDArray[np.uint8],
    window: int = 19,
    sigma_space: float = 9.0,
    sigma_colour: float = 0.1,
    only: NDArray[np.bool_] | None = None,
) -> Floats:
    """A new map, in which the pixels in `only` are their window's median, to 1/16 of a pixel.

    A neighbour weighs exp(-distance² / sigma_space² - colour distance² / sigma_colour²), with
    colours from 0 to 1 in a grey or RGB guide and sigma_colour at least 0.01. Holes weigh nothing.
    By default every estimate is filtered and holes stay; a hole in `only` is filled if it can be.
    """
    if window <= 1:
        return disparity.copy()
    chosen = np.isfinite(disparity) if only is None else only

    def of_band(band: slice) -> Floats:
        seen = slice(max(band.start - window // 2, 0), band.stop + window // 2)
        inner = slice(band.start - seen.start, band.stop - seen.start)
        own = np.zeros_like(chosen[seen])
        own[inner] = chosen[band]
        return _filtered(disparity[seen], guide[seen], window, sigma_space, sigma_colour, own)[
            inner
        ]

    return np.concatenate(cores.in_bands(of_band, len(disparity)))


def _filtered(
    disparity: Floats,
    guide: NDArray[np.uint8],
    window: int,
    sigma_space: float,
    sigma_colour: float,
    only: NDArray[np.bool_],
) -> Floats:
    known = np.isfinite(disparity)
    height, width = disparity.shape
    radius, spare = window // 2, whole_vectors(width) - width

    def padded(plane: NDArray[Any], value: int) -> NDArray[Any]:
        sides = (radius, radius, radius, radius + spare)
        return cv2.copyMakeBorder(plane, *sides, cv2.BORDER_CONSTANT, value=(value,))

    values = np.fmin(np.fmax(disparity, 0), 4095)
    steps = 1 if np.array_equal(values, np.rint(values)) else 16
    keys = padded(np.rint(values * np.float32(steps)).astype(np.uint16), 0)

    levels = np.rint(np.arange(256) * (SIGMA / 255 / sigma_colour)).astype(np.int16)
    colours = [cv2.LUT(channel, levels) for channel in cv2.split(guide)]
    centres = tuple(padded(colour, 0) for colour in colours)
    for colour in colours:
        colour[~known] = NO_COLOUR
    neighbours = np.array([padded(colour, NO_COLOUR) for colour in colours])

    offsets = np.arange(-radius, radius + 1) ** 2
    nearness = np.exp(-(offsets[:, None] + offsets) / sigma_space**2)
    nearness = (nearness * (65535 / nearness.sum())).astype(np.uint16)

    wanted = np.zeros((height, width + spare), np.uint8)
    wanted[:, :width] = only
    medians = np.full(wanted.shape, 65535, np.uint16)
    weights = aligned_zeros((window * window, BOTH), np.uint16)
    bounds = aligned_zeros((3, BOTH), np.uint16)
    _medians(
        keys,
        (keys ^ 32768).view(np.int16),
        centres,
        neighbours,
        nearness,
        wanted,
        weights,
        bounds,
        medians,
    )
    found = medians[:, :width]
    return np.where(only & (found < 65535), found * np.float32(1 / steps), disparity)


@helper
def _squared_step(neighbours: NDArray[np.int16], at: int, centre: Any) -> Any:
    step = v.load(neighbours, at, BOTH) - centre
    size = v.minimum(v.convert(v.maximum(step, step * -1), np.uint16), 255)
    return size * size


@helper
def _signed(keys: Any) -> Any:
    """In the same order. AVX2 compares only numbers with a sign in one instruction."""
    return v.convert(keys ^ 32768, np.int16)


@helper
def _narrow(
    keys: NDArray[np.int16], corner: int, window: int, weights: Words, lane: int, bounds: Words
) -> Any:
    """The medians of WORDS pixels from `lane` on. `bounds` holds their low, high and total."""
    low, high = v.load(bounds, lane, WORDS), v.load(bounds, BOTH + lane, WORDS)
    half = v.load(bounds, 2 * BOTH + lane, WORDS) >> 1
    while v.count_true(low < high):
        second = low + ((high - low) >> 1)
        first, third = low + ((second - low) >> 1), high - ((high - second + 1) >> 1)
        past_first = past_second = past_third = v.full(0, np.uint16, WORDS)
        for row in range(window):
            for column in range(window):
                key = v.load(keys, corner + lane + row * keys.shape[1] + column, WORDS)
                weight = v.load(weights, (row * window + column) * BOTH + lane, WORDS)
                past_first += v.where(key > _signed(first), weight, 0)
                past_second += v.where(key > _signed(second), weight, 0)
                past_third += v.where(key > _signed(third), weight, 0)
        for limit, past in ((first, past_first), (second, past_second), (third, past_third)):
            high = v.where(past <= half, v.minimum(high, limit), high)
            low = v.where(past > half, v.minimum(limit + 1, high), low)
    return low


@kernel(_nrt=False)
def _medians(
    keys: Words,
    signed_keys: NDArray[np.int16],
    centres: tuple[NDArray[np.int16], ...],
    neighbours: NDArray[np.int16],
    nearness: Words,
    wanted: NDArray[np.uint8],
    weights: Words,
    bounds: Words,
    out: Words,
) -> None:
    height, width = out.shape
    window, stride, plane = len(nearness), keys.shape[1], keys.size
    coloured = len(centres) == 3  # a tuple, so grey and colour are compiled apart
    faint = 65535 // nearness[window // 2, window // 2]  # up to this, a weight rounds to nothing
    zero = v.full(0, np.uint16, BOTH)
    for y in range(height):
        for x in range(0, width, BOTH):
            chosen = v.load(wanted, y * width + x, BOTH) > 0
            if not v.count_true(chosen):
                continue
            corner = y * stride + x
            middle = corner + window // 2 * (stride + 1)
            red = green = blue = v.load(centres[0], middle, BOTH)
            if coloured:
                green = v.load(centres[len(centres) // 2], middle, BOTH)
                blue = v.load(centres[-1], middle, BOTH)

            total, low, high = zero, zero + 65535, zero
            for row in range(window):
                for column in range(window):
                    at = corner + row * stride + column
                    # exp(-t) is close to (1 - t / 16) ** 16.
                    weight = _squared_step(neighbours, at, red) ^ 65535
                    if coloured:
                        step = _squared_step(neighbours, at + plane, green)
                        weight = v.subtract_saturated(weight, step)
                        step = _squared_step(neighbours, at + 2 * plane, blue)
                        weight = v.subtract_saturated(weight, step)
                    for _ in range(4):
                        # Rounding up also keeps LLVM from widening the whole chain to 32 bits.
                        weight = v.add_saturated(v.high_product(weight, weight), 1)
                    key, counts = v.load(keys, at, BOTH), weight > faint
                    weight = v.high_product(weight, nearness[np.uintp(row), np.uintp(column)])
                    v.store(weights, (row * window + column) * BOTH, weight)
                    total += weight
                    ignored = v.where(counts, zero, 65535)
                    low, high = (
                        v.minimum(low, key | ignored),
                        v.maximum(high, key & (ignored ^ 65535)),
                    )

            v.store(bounds, 0, low)
            v.store(bounds, BOTH, v.where(chosen, v.maximum(low, high), low))
            v.store(bounds, 2 * BOTH, total)
            for lane in range(0, BOTH, WORDS):
                v.store(
                    out,
                    y * width + x + lane,
                    _narrow(signed_keys, corner, window, weights, lane, bounds),
                )
