"""The colour guided filter (He, Sun and Tang 2010), on one slab of a cost volume, row by row.

A vector holds one pixel's costs. Both box filters are running sums, down the columns and then along
the row, so the radius does not change the work. Windows end at the image's border.

A grey guide counts as three equal channels. That is one channel with a third of epsilon, which
takes half the sums.
"""

from itertools import chain, combinations_with_replacement
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.slabs import SLAB, keep_least
from hazop_annotator.matchers.stages.vectors import aligned_empty

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Numbers = NDArray[np.int32]


class GuidedFilter:
    """Room to filter with grey or RGB guides of one shape. `epsilon` is for colours from 0 to 1."""

    def __init__(self, shape: tuple[int, ...], radius: int, epsilon: float) -> None:
        height, width = shape[:2]
        self._side = side = 2 * radius + 1
        self._epsilon = epsilon * 255.0**2
        terms, moments = (2, 3) if len(shape) == 2 else (4, 10)
        self._colours = np.empty(shape, np.float32)
        self._moments = np.empty((moments, height, width), np.int32)
        self._windows = np.empty((height, width, moments), np.float32)
        self._box(np.ones((height, width), np.uint8), self._moments[0])
        # The models of the rows in a window, and column sums with empty columns at both ends.
        self._ring = aligned_empty((side, width, terms, SLAB), np.float32)
        self._sums = aligned_empty((2, width + 2 * side, terms, SLAB), np.float32)

    def follow(self, guide: Bytes) -> None:
        """Use this guide from now on."""
        # Centred, so that up to radius 10 the first sums are whole numbers which floats hold.
        np.subtract(guide, 128, out=self._colours, dtype=np.float32)
        channels = cv2.split(guide)
        pairs = combinations_with_replacement(channels, 2)
        products = (np.multiply(*pair, dtype=np.uint16) for pair in pairs)
        for plane, out in zip(chain(channels, products), self._moments[1:], strict=True):
            self._box(plane, out)
        describe = _describe_grey_windows if guide.ndim == 2 else _describe_windows
        count = len(self._moments)
        describe(self._moments.reshape(count, -1), self._epsilon, self._windows.reshape(-1, count))

    def keep_least(
        self, costs: Bytes, first: int, disparities: int, least: Floats, winners: Floats
    ) -> None:
        """Filter costs of shape (height, width, n * SLAB), and go on as `slabs.keep_least` does."""
        beyond = np.zeros_like(costs[0]), np.zeros_like(self._windows[0])
        room = self._colours, self._windows, *beyond, self._ring, *self._sums
        for lane in range(0, min(costs.shape[2], disparities - first), SLAB):
            self._ring.view(np.uint8)[:] = self._sums.view(np.uint8)[:] = 0  # quickest as bytes
            _filter(costs, lane, *room, first + lane, disparities, least, winners)

    def _box(self, plane: NDArray[Any], out: Numbers) -> None:
        size = self._side, self._side
        cv2.boxFilter(plane, cv2.CV_32S, size, out, normalize=False, borderType=cv2.BORDER_CONSTANT)


@kernel(_nrt=False)
def _filter(
    costs: Bytes,
    lane: int,
    colours: Floats,
    windows: Floats,
    no_costs: Bytes,
    no_windows: Floats,
    ring: Floats,
    cost_sums: Floats,
    model_sums: Floats,
    first: int,
    disparities: int,
    least: Floats,
    winners: Floats,
) -> None:
    """Models lag behind the costs by the radius, and so do the results behind the models."""
    height, side, radius = len(costs), len(ring), len(ring) // 2
    for y in range(height + 2 * radius):
        entering = costs[y] if y < height else no_costs
        leaving = costs[y - side] if y >= side else no_costs
        lower, upper = colours[min(y, height - 1)], colours[max(y - side, 0)]
        if colours.ndim == 2:
            _slide_grey_down(entering, lower, leaving, upper, lane, side, cost_sums)
        else:
            _slide_down(entering, lower, leaving, upper, lane, side, cost_sums)
        if y >= radius:
            row = windows[y - radius] if y - radius < height else no_windows
            if colours.ndim == 2:
                _fit_grey_models(cost_sums, row, radius, ring[y % side], model_sums)
            else:
                _fit_models(cost_sums, row, radius, ring[y % side], model_sums)
        if y >= 2 * radius:
            done = y - 2 * radius
            search = first, disparities, least[done], winners[done]
            if colours.ndim == 2:
                _apply_grey_models(model_sums, colours[done], windows[done], radius, search)
            else:
                _apply_models(model_sums, colours[done], windows[done], radius, search)


@kernel
def _describe_windows(sums: Numbers, epsilon: float, out: Floats) -> None:
    """Per window: 1 / size, minus the mean colour, and 1 / (size * (covariance + epsilon))."""
    for at in range(len(out)):
        share = 1 / np.float64(sums[0, at])
        r, g, b = sums[1, at] * share, sums[2, at] * share, sums[3, at] * share
        rr = sums[4, at] * share - r * r + epsilon
        rg = sums[5, at] * share - r * g
        rb = sums[6, at] * share - r * b
        gg = sums[7, at] * share - g * g + epsilon
        gb = sums[8, at] * share - g * b
        bb = sums[9, at] * share - b * b + epsilon
        first, second, third = gg * bb - gb * gb, rb * gb - rg * bb, rg * gb - rb * gg
        scale = share / (rr * first + rg * second + rb * third)
        out[at, 0], out[at, 1], out[at, 2], out[at, 3] = share, 128 - r, 128 - g, 128 - b
        out[at, 4], out[at, 5], out[at, 6] = first * scale, second * scale, third * scale
        out[at, 7] = (rr * bb - rb * rb) * scale
        out[at, 8] = (rg * rb - rr * gb) * scale
        out[at, 9] = (rr * gg - rg * rg) * scale


@helper
def _cost(row: Bytes, x: int, lane: int) -> Any:
    return v.convert(v.load(row, x * row.shape[1] + lane, SLAB), np.float32)


@helper
def _slide_down(
    entering: Bytes,
    lower: Floats,
    leaving: Bytes,
    upper: Floats,
    lane: int,
    side: int,
    sums: Floats,
) -> None:
    """Move the column sums of cost x red, green, blue and 1 down by a row."""
    for x in range(len(entering)):
        new, old = _cost(entering, x, lane), _cost(leaving, x, lane) * -1
        at = (x + side) * 4 * SLAB
        for channel in range(3):
            total = v.multiply_add(new, lower[x, channel], v.load(sums, at, SLAB))
            v.store(sums, at, v.multiply_add(old, upper[x, channel], total))
            at += SLAB
        v.store(sums, at, v.load(sums, at, SLAB) + new + old)


@helper
def _step_right(sums: Floats, leaving: int, span: int) -> Any:
    """By how much a window's sum changes when it moves on, to cover `span` after `leaving`."""
    return v.load(sums, leaving + span, SLAB) - v.load(sums, leaving, SLAB)


@helper
def _dot(red: Any, green: Any, blue: Any, r: float, g: float, b: float) -> Any:
    return v.multiply_add(red, r, v.multiply_add(green, g, blue * b))


@helper
def _replace_model(model: Any, x: int, radius: int, ring: Floats, sums: Floats) -> None:
    """Put a window's model in the place of the one that leaves its column's sum."""
    for term in range(len(model)):
        here = (x * len(model) + term) * SLAB
        v.prefetch(ring, here + 32 * SLAB)  # the ring is too large for the nearer caches
        column = here + (2 * radius + 1) * len(model) * SLAB
        change = model[term] - v.load(ring, here, SLAB)
        v.store(sums, column, v.load(sums, column, SLAB) + change)
        v.store(ring, here, model[term])


@helper
def _fit_models(sums: Floats, windows: Floats, radius: int, ring: Floats, out: Floats) -> None:
    """Fit cost = slopes . colour + offset in each window, and move those models' column sums."""
    red = green = blue = total = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(windows)):
        at, span = (x + radius) * 4 * SLAB, (2 * radius + 1) * 4 * SLAB
        red += _step_right(sums, at, span)
        green += _step_right(sums, at + SLAB, span)
        blue += _step_right(sums, at + 2 * SLAB, span)
        total += _step_right(sums, at + 3 * SLAB, span)
        if x < 0:
            continue
        share, r, g, b = windows[x, 0], windows[x, 1], windows[x, 2], windows[x, 3]
        with_r, with_g = v.multiply_add(total, r, red), v.multiply_add(total, g, green)
        with_b = v.multiply_add(total, b, blue)
        slope_r = _dot(with_r, with_g, with_b, windows[x, 4], windows[x, 5], windows[x, 6])
        slope_g = _dot(with_r, with_g, with_b, windows[x, 5], windows[x, 7], windows[x, 8])
        slope_b = _dot(with_r, with_g, with_b, windows[x, 6], windows[x, 8], windows[x, 9])
        offset = v.multiply_add(total, share, _dot(slope_r, slope_g, slope_b, r, g, b))
        model = slope_r, slope_g, slope_b, offset
        _replace_model(model, x, radius, ring, out)


@helper
def _apply_models(sums: Floats, colours: Floats, windows: Floats, radius: int, search: Any) -> None:
    """Each pixel's cost under the mean model of the windows that hold it."""
    first, disparities, least, winners = search
    red = green = blue = offset = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(least)):
        at, span = (x + radius) * 4 * SLAB, (2 * radius + 1) * 4 * SLAB
        red += _step_right(sums, at, span)
        green += _step_right(sums, at + SLAB, span)
        blue += _step_right(sums, at + 2 * SLAB, span)
        offset += _step_right(sums, at + 3 * SLAB, span)
        if x >= 0:
            total = _dot(red, green, blue, colours[x, 0], colours[x, 1], colours[x, 2]) + offset
            keep_least(total * windows[x, 0], first, disparities, least, winners, x)


@kernel
def _describe_grey_windows(sums: Numbers, epsilon: float, out: Floats) -> None:
    for at in range(len(out)):
        share = 1 / np.float64(sums[0, at])
        mean = sums[1, at] * share
        variance = sums[2, at] * share - mean * mean
        out[at, 0], out[at, 1], out[at, 2] = share, 128 - mean, share / (variance + epsilon / 3)


@helper
def _slide_grey_down(
    entering: Bytes,
    lower: Floats,
    leaving: Bytes,
    upper: Floats,
    lane: int,
    side: int,
    sums: Floats,
) -> None:
    for x in range(len(entering)):
        new, old = _cost(entering, x, lane), _cost(leaving, x, lane) * -1
        at = (x + side) * 2 * SLAB
        total = v.multiply_add(new, lower[x], v.load(sums, at, SLAB))
        v.store(sums, at, v.multiply_add(old, upper[x], total))
        v.store(sums, at + SLAB, v.load(sums, at + SLAB, SLAB) + new + old)


@helper
def _fit_grey_models(sums: Floats, windows: Floats, radius: int, ring: Floats, out: Floats) -> None:
    grey = total = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(windows)):
        at, span = (x + radius) * 2 * SLAB, (2 * radius + 1) * 2 * SLAB
        grey += _step_right(sums, at, span)
        total += _step_right(sums, at + SLAB, span)
        if x >= 0:
            slope = v.multiply_add(total, windows[x, 1], grey) * windows[x, 2]
            model = slope, v.multiply_add(slope, windows[x, 1], total * windows[x, 0])
            _replace_model(model, x, radius, ring, out)


@helper
def _apply_grey_models(
    sums: Floats, levels: Floats, windows: Floats, radius: int, search: Any
) -> None:
    first, disparities, least, winners = search
    slope = offset = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(least)):
        at, span = (x + radius) * 2 * SLAB, (2 * radius + 1) * 2 * SLAB
        slope += _step_right(sums, at, span)
        offset += _step_right(sums, at + SLAB, span)
        if x >= 0:
            total = v.multiply_add(slope, levels[x], offset)
            keep_least(total * windows[x, 0], first, disparities, least, winners, x)
