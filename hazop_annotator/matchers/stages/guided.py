"""The colour guided filter (He, Sun and Tang 2010), on one slab of a cost volume, row by row.

A vector holds one pixel's costs. Both box filters are running sums, down the columns and then along
the row, so the radius does not change the work. Windows end at the image's border.

A grey guide counts as three equal channels. That is one channel with a third of epsilon, which
takes half the sums.
"""

from collections.abc import Callable, Iterator
from itertools import chain, combinations_with_replacement
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.slabs import SLAB
from hazop_annotator.matchers.stages.vectors import aligned_zeros

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]


class GuidedFilter:
    """What the filter needs of one grey or RGB guide. `epsilon` is for colours from 0 to 1."""

    def __init__(self, guide: Bytes, radius: int, epsilon: float) -> None:
        height, width = guide.shape[:2]
        self._radius = radius
        # Centred, so that up to radius 10 the first sums are whole numbers which floats hold.
        self._colours = np.subtract(np.atleast_3d(guide), 128, dtype=np.float32)
        channels = cv2.split(self._colours)
        pairs = list(combinations_with_replacement(channels, 2))
        sums = np.empty((1 + len(channels) + len(pairs), height, width), np.float32)
        products = (first * second for first, second in pairs)
        planes = chain([np.ones((height, width), np.float32)], channels, products)
        for plane, out in zip(planes, sums, strict=True):
            self._box(plane, out)
        self._windows = np.empty((height, width, len(sums)), np.float32)
        describe = _describe_windows if len(channels) == 3 else _describe_grey_windows
        describe(
            sums.reshape(len(sums), -1), epsilon * 255**2, self._windows.reshape(-1, len(sums))
        )

    def rows(self, fill_costs: Callable[[int, Bytes], None]) -> Iterator[tuple[int, Floats]]:
        """Yield (y, filtered costs). Cost rows have the shape (width, SLAB) and are reused."""
        colours, windows, radius = self._colours, self._windows, self._radius
        height, width, channels = colours.shape
        slide_down, fit_models, apply_models = _STEPS[channels]
        side = 2 * radius + 1
        # Rings of the rows in a window. Rows outside the image are zero.
        costs = aligned_zeros((side + 1, width, SLAB), np.uint8)
        models = aligned_zeros((side, width, channels + 1, SLAB), np.float32)
        # Column sums, with empty columns at both ends.
        cost_sums, model_sums = aligned_zeros((2, width + 2 * side, channels + 1, SLAB), np.float32)
        no_windows = np.zeros_like(windows[0])
        out = aligned_zeros((width, SLAB), np.float32)

        for y in range(height + 2 * radius):
            entering, leaving = costs[y % (side + 1)], costs[(y + 1) % (side + 1)]
            if y < height:
                fill_costs(y, entering)
            else:
                entering[:] = 0
            lower, upper = colours[min(y, height - 1)], colours[max(y - side, 0)]
            slide_down(entering, lower, leaving, upper, side, cost_sums)
            if y >= radius:
                row = windows[y - radius] if y - radius < height else no_windows
                fit_models(cost_sums, row, radius, models[y % side], model_sums)
            if (done := y - 2 * radius) >= 0:
                apply_models(model_sums, colours[done], windows[done], radius, out)
                yield done, out

    def _box(self, plane: NDArray[Any], out: Floats) -> None:
        size = (2 * self._radius + 1,) * 2
        cv2.boxFilter(plane, -1, size, out, normalize=False, borderType=cv2.BORDER_CONSTANT)


@kernel
def _describe_windows(sums: Floats, epsilon: float, out: Floats) -> None:
    """Per window: 1 / size, the mean colour, and the inverse of covariance + epsilon over size."""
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
        out[at, 0], out[at, 1], out[at, 2], out[at, 3] = share, r, g, b
        out[at, 4], out[at, 5], out[at, 6] = first * scale, second * scale, third * scale
        out[at, 7] = (rr * bb - rb * rb) * scale
        out[at, 8] = (rg * rb - rr * gb) * scale
        out[at, 9] = (rr * gg - rg * rg) * scale


@kernel
def _slide_down(
    entering: Bytes, lower: Floats, leaving: Bytes, upper: Floats, side: int, sums: Floats
) -> None:
    """Move the column sums of cost x red, green, blue and 1 down by a row."""
    for x in range(len(entering)):
        new = v.convert(v.load(entering, x * SLAB, SLAB), np.float32)
        old = v.convert(v.load(leaving, x * SLAB, SLAB), np.float32)
        at = (x + side) * 4 * SLAB
        for channel in range(3):
            total = v.multiply_add(new, lower[x, channel], v.load(sums, at, SLAB))
            v.store(sums, at, v.multiply_add(old, -upper[x, channel], total))
            at += SLAB
        v.store(sums, at, v.load(sums, at, SLAB) + new - old)


@helper
def _step_right(sums: Floats, x: int, radius: int, term: int, terms: int = 4) -> Any:
    """By how much a window's sum changes when its centre moves to x."""
    leaving = ((x + radius) * terms + term) * SLAB
    return v.load(sums, leaving + (2 * radius + 1) * terms * SLAB, SLAB) - v.load(
        sums, leaving, SLAB
    )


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


@kernel
def _fit_models(sums: Floats, windows: Floats, radius: int, ring: Floats, out: Floats) -> None:
    """Fit cost = slopes . colour + offset in each window, and move those models' column sums."""
    red = green = blue = total = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(windows)):
        red += _step_right(sums, x, radius, 0)
        green += _step_right(sums, x, radius, 1)
        blue += _step_right(sums, x, radius, 2)
        total += _step_right(sums, x, radius, 3)
        if x < 0:
            continue
        share, r, g, b = windows[x, 0], windows[x, 1], windows[x, 2], windows[x, 3]
        with_r, with_g, with_b = red - total * r, green - total * g, blue - total * b
        slope_r = _dot(with_r, with_g, with_b, windows[x, 4], windows[x, 5], windows[x, 6])
        slope_g = _dot(with_r, with_g, with_b, windows[x, 5], windows[x, 7], windows[x, 8])
        slope_b = _dot(with_r, with_g, with_b, windows[x, 6], windows[x, 8], windows[x, 9])
        model = (
            slope_r,
            slope_g,
            slope_b,
            total * share - _dot(slope_r, slope_g, slope_b, r, g, b),
        )
        _replace_model(model, x, radius, ring, out)


@kernel
def _apply_models(sums: Floats, colours: Floats, windows: Floats, radius: int, out: Floats) -> None:
    """Each pixel's cost under the mean model of the windows that hold it."""
    red = green = blue = offset = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(out)):
        red += _step_right(sums, x, radius, 0)
        green += _step_right(sums, x, radius, 1)
        blue += _step_right(sums, x, radius, 2)
        offset += _step_right(sums, x, radius, 3)
        if x >= 0:
            total = _dot(red, green, blue, colours[x, 0], colours[x, 1], colours[x, 2]) + offset
            v.store(out, x * SLAB, total * windows[x, 0])


@kernel
def _describe_grey_windows(sums: Floats, epsilon: float, out: Floats) -> None:
    for at in range(len(out)):
        share = 1 / np.float64(sums[0, at])
        mean = sums[1, at] * share
        variance = sums[2, at] * share - mean * mean
        out[at, 0], out[at, 1], out[at, 2] = share, mean, share / (variance + epsilon / 3)


@kernel
def _slide_grey_down(
    entering: Bytes, lower: Floats, leaving: Bytes, upper: Floats, side: int, sums: Floats
) -> None:
    for x in range(len(entering)):
        new = v.convert(v.load(entering, x * SLAB, SLAB), np.float32)
        old = v.convert(v.load(leaving, x * SLAB, SLAB), np.float32)
        at = (x + side) * 2 * SLAB
        total = v.multiply_add(new, lower[x, 0], v.load(sums, at, SLAB))
        v.store(sums, at, v.multiply_add(old, -upper[x, 0], total))
        v.store(sums, at + SLAB, v.load(sums, at + SLAB, SLAB) + new - old)


@kernel
def _fit_grey_models(sums: Floats, windows: Floats, radius: int, ring: Floats, out: Floats) -> None:
    grey = total = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(windows)):
        grey += _step_right(sums, x, radius, 0, 2)
        total += _step_right(sums, x, radius, 1, 2)
        if x >= 0:
            slope = (grey - total * windows[x, 1]) * windows[x, 2]
            model = slope, total * windows[x, 0] - slope * windows[x, 1]
            _replace_model(model, x, radius, ring, out)


@kernel
def _apply_grey_models(
    sums: Floats, levels: Floats, windows: Floats, radius: int, out: Floats
) -> None:
    slope = offset = v.full(0, np.float32, SLAB)
    for x in range(-radius, len(out)):
        slope += _step_right(sums, x, radius, 0, 2)
        offset += _step_right(sums, x, radius, 1, 2)
        if x >= 0:
            v.store(out, x * SLAB, v.multiply_add(slope, levels[x, 0], offset) * windows[x, 0])


_STEPS = {
    1: (_slide_grey_down, _fit_grey_models, _apply_grey_models),
    3: (_slide_down, _fit_models, _apply_models),
}
