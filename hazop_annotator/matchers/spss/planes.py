"""Each segment's plane: its first estimate by RANSAC, the sums that refit it, and the final map."""

from typing import Any

import numpy as np

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.spss import moments
from hazop_annotator.matchers.spss.moments import Doubles
from hazop_annotator.matchers.spss.segments import (
    AHEAD,
    BOTTOM,
    COUNT,
    FLOATS,
    LEFT,
    RIGHT,
    TOP,
    Floats,
    Indices,
    Labels,
    Segments,
)
from hazop_annotator.matchers.stages import vectors as v

TRIALS = 40
CLOSE = 1.0  # pixels from a trial's plane within which an estimate supports it
LEAST_KNOWN = 0.3


def first_planes(segments: Segments, filled: Floats) -> Doubles:
    """A segment with few estimates is fitted to the map whose holes are `filled`."""
    maps = segments.framed, segments.framed_disparity, filled
    draws = np.random.default_rng(0).random((TRIALS, 3))
    sizes = segments.sums[:, COUNT].astype(np.intp)
    planes = np.zeros((segments.count, 3))

    def fit_band(band: slice) -> None:
        points = np.zeros((3, sizes.max() + FLOATS), np.float32)
        _fit(*maps, segments.boxes, sizes, draws, band.start, band.stop, points, planes)

    cores.in_bands(fit_band, segments.count)
    return planes


def pixel_sums(
    segments: Segments, planes: Doubles, threshold: float, band: slice = slice(None)
) -> tuple[Doubles, Doubles]:
    """Flag the outliers. Gives the band's segments' moments: of all pixels, and of inliers."""
    areas = np.zeros((segments.count, moments.PLACES))
    inliers = np.zeros((segments.count, moments.ALL))
    first, stop, _ = band.indices(segments.count)
    maps = segments.framed, segments.framed_disparity
    _sum_pixels(*maps, segments.boxes, planes, threshold, first, stop, areas, inliers)
    return areas[band], inliers[band]


def render(segments: Segments, planes: Doubles, disparities: int) -> Floats:
    disparity = np.empty(segments.labels.shape, np.float32)
    _render(segments.framed, planes, disparity)
    return np.clip(disparity, 0, disparities - 1, out=disparity)


@helper
def _ransac(points: Floats, size: int, draws: Doubles) -> Any:
    """The plane through three of the first `size` points that most of them support."""
    numbers, stride = v.lane_numbers(v.full(0, np.int32, FLOATS)), points.shape[1]
    zero = np.float32(0)
    most, best = -1, (zero, zero, zero)
    for trial in range(len(draws)):
        p, q = np.uintp(draws[trial, 0] * size), np.uintp(draws[trial, 1] * size)
        r = np.uintp(draws[trial, 2] * size)
        x0, y0, d0 = points[0, p], points[1, p], points[2, p]
        x1, y1, d1 = points[0, q] - x0, points[1, q] - y0, points[2, q] - d0
        x2, y2, d2 = points[0, r] - x0, points[1, r] - y0, points[2, r] - d0
        area = x1 * y2 - x2 * y1
        a = b = zero
        if area != 0:
            a, b = (d1 * y2 - d2 * y1) / area, (x1 * d2 - x2 * d1) / area
        c, support = d0 - a * x0 - b * y0, 0
        for at in range(0, size, FLOATS):
            on_plane = v.load(points, at, FLOATS) * a + v.load(points, stride + at, FLOATS) * b + c
            close = v.distance(on_plane, v.load(points, 2 * stride + at, FLOATS)) <= CLOSE
            support += v.count_true(close & (numbers < size - at))
        if support > most:
            most, best = support, (a, b, c)
        if most == size:
            break
    return best


@kernel(_nrt=False)
def _fit(
    framed: Labels,
    disparity: Floats,
    filled: Floats,
    boxes: Indices,
    sizes: Indices,
    draws: Doubles,
    first: int,
    stop: int,
    points: Floats,
    planes: Doubles,
) -> None:
    """`points` takes a segment's x, y and disparity: first its estimates, then its holes."""
    for segment in range(first, stop):
        size = end = sizes[segment]
        known = 0
        for y in range(boxes[segment, TOP], boxes[segment, BOTTOM]):
            for x in range(boxes[segment, LEFT], boxes[segment, RIGHT]):
                row, column = np.uintp(y + 1), np.uintp(x + 1)
                if framed[row, column] != segment:
                    continue
                if np.isnan(disparity[row, column]):
                    end -= 1
                    at = np.uintp(end)
                else:
                    at = np.uintp(known)
                    known += 1
                d = filled[np.uintp(y), np.uintp(x)]
                points[0, at], points[1, at], points[2, at] = x, y, 0 if np.isnan(d) else d
        a, b, c = _ransac(points, known if known >= LEAST_KNOWN * size else size, draws)
        planes[segment, 0], planes[segment, 1], planes[segment, 2] = a, b, c


@helper
def _counted(sums: Any, chosen: Any, rise: Any) -> Any:
    """Per column, the number of chosen pixels and their sums of `rise` and of its square."""
    one = v.where(chosen, v.full(1, np.float32, FLOATS), 0)
    return sums[0] + one, sums[1] + one * rise, sums[2] + one * (rise * rise)


@helper
def _add_columns(out: Doubles, segment: int, xs: Any, top: int, sums: Any) -> None:
    count, rise = v.convert(sums[0], np.float64), v.convert(sums[1], np.float64)
    ys = rise + count * top
    out[segment, moments.XX] += v.total(count * xs * xs)
    out[segment, moments.XY] += v.total(ys * xs)
    out[segment, moments.YY] += v.total(v.convert(sums[2], np.float64) + (rise + ys) * top)
    out[segment, moments.X] += v.total(count * xs)
    out[segment, moments.Y] += v.total(ys)
    out[segment, moments.ONE] += v.total(count)


@kernel(_nrt=False)
def _sum_pixels(
    framed: Labels,
    disparity: Floats,
    boxes: Indices,
    planes: Doubles,
    threshold: float,
    first: int,
    stop: int,
    areas: Doubles,
    inliers: Doubles,
) -> None:
    """Goes down the columns of each box. Rows count from its top, so that float32 is enough."""
    zero, numbers = v.full(0, np.float32, FLOATS), v.lane_numbers(v.full(0, np.int32, FLOATS))
    for segment in range(first, stop):
        a, b, c = moments.plane_at(planes, segment)
        top = boxes[segment, TOP]
        for x in range(boxes[segment, LEFT], boxes[segment, RIGHT], FLOATS):
            xs = v.convert(numbers + x, np.float64)
            at_top = v.convert(xs * a + (b * top + c), np.float32)
            area = fitting = zero, zero, zero
            rise = sum_d = sum_rise_d = zero
            for y in range(top, boxes[segment, BOTTOM]):
                at = (y + 1) * framed.shape[1] + x + 1
                v.prefetch(framed, at + AHEAD)
                v.prefetch(disparity, at + AHEAD)
                inside, d = v.load(framed, at, FLOATS) == segment, v.load(disparity, at, FLOATS)
                fits = inside & (v.distance(at_top + rise * b, d) < threshold)
                area, fitting = _counted(area, inside, rise), _counted(fitting, fits, rise)
                d = v.where(fits, d, 0)
                sum_d, sum_rise_d, rise = sum_d + d, sum_rise_d + rise * d, rise + 1
            _add_columns(areas, segment, xs, top, area)
            _add_columns(inliers, segment, xs, top, fitting)
            ds = v.convert(sum_d, np.float64)
            inliers[segment, moments.XD] += v.total(ds * xs)
            inliers[segment, moments.YD] += v.total(v.convert(sum_rise_d, np.float64) + ds * top)
            inliers[segment, moments.D] += v.total(ds)


@kernel(_nrt=False)
def _render(framed: Labels, planes: Doubles, out: Floats) -> None:
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            a, b, c = moments.plane_at(planes, framed[y + 1, x + 1])
            out[y, x] = a * x + b * y + c
