"""Making and changing regions. Corners lie on whole pixels, at whatever zoom they are drawn."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from hazop_annotator.regions.raster import bounds, paint
from hazop_annotator.regions.shapes import Box, Mask, Polygon, Region

Point = tuple[float, float]
Size = tuple[int, int]  # width, height


def snapped(x: float, y: float, size: Size) -> Point:
    """The nearest corner of a pixel of the image."""
    return min(max(round(x), 0), size[0]), min(max(round(y), 0), size[1])


def box_between(first: Point, second: Point, view: str) -> Box | None:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(first, second, strict=True))
    is_flat = left == right or top == bottom
    return None if is_flat else Box(left, top, right - left, bottom - top, view)


def polygon_through(points: Sequence[Point], view: str) -> Polygon | None:
    """None if the points enclose nothing."""
    if len(points) < 3 or np.linalg.matrix_rank(np.subtract(points, points[0])) < 2:
        return None
    return Polygon(points, view)


def handles(region: Region) -> Sequence[Point]:
    """The points by which it is reshaped. A box has its corners, then its sides' middles."""
    if isinstance(region, Box):
        xs = (region.x, region.x + region.width, region.x + region.width / 2)
        ys = (region.y, region.y + region.height, region.y + region.height / 2)
        return [(xs[column], ys[row]) for column, row in _BOX_HANDLES]
    return region.points if isinstance(region, Polygon) else ()


_BOX_HANDLES = ((0, 0), (1, 0), (1, 1), (0, 1), (2, 0), (1, 2), (2, 1), (0, 2))


def reshaped(region: Region, handle: int, to: Point) -> Region | None:
    if isinstance(region, Polygon):
        points = (*region.points[:handle], to, *region.points[handle + 1 :])
        return polygon_through(points, region.view)
    (left, top), _, (right, bottom), *_ = handles(region)
    xs, ys = [left, right, 0], [top, bottom, 0]
    column, row = _BOX_HANDLES[handle]
    xs[column], ys[row] = to
    return box_between((xs[0], ys[0]), (xs[1], ys[1]), region.view)


def nearest_handle(region: Region, point: Point, reach: float) -> int | None:
    distances = np.linalg.norm(np.reshape(handles(region), (-1, 2)) - point, axis=1)
    return int(distances.argmin()) if distances.size and distances.min() <= reach else None


def nearest_side(polygon: Polygon, point: Point, reach: float) -> int | None:
    """The vertex at which that side starts."""
    starts = np.array(polygon.points)
    sides = np.roll(starts, -1, axis=0) - starts
    along = ((point - starts) * sides).sum(axis=1) / np.maximum((sides**2).sum(axis=1), 1e-9)
    distances = np.linalg.norm(starts + along.clip(0, 1)[:, None] * sides - point, axis=1)
    return int(distances.argmin()) if distances.min() <= reach else None


def room_to_move(region: Region, size: Size) -> tuple[int, int, int, int]:
    """The least and most shift in x, then in y, that keep it on the image."""
    left, top, right, bottom = map(int, bounds([region]))
    return min(-left, 0), max(size[0] - right, 0), min(-top, 0), max(size[1] - bottom, 0)


def moved(region: Region, right: int, down: int) -> Region:
    if isinstance(region, Box):
        return replace(region, x=region.x + right, y=region.y + down)
    if isinstance(region, Polygon):
        return Polygon([(x + right, y + down) for x, y in region.points], region.view)
    import cv2

    shift = np.array([[1, 0, right], [0, 1, down]], float)
    pixels = np.ascontiguousarray(region.pixels()).view(np.uint8)
    shifted = cv2.warpAffine(pixels, shift, (region.width, region.height), flags=cv2.INTER_NEAREST)
    return Mask.from_pixels(shifted, region.view) if shifted.any() else region


def brushed(
    regions: Sequence[Region],
    stroke: Sequence[tuple[int, int]],
    diameter: int,
    size: Size,
    view: str,
    *,
    erase: bool = False,
) -> tuple[Region, ...]:
    """The regions after a stroke through those pixels. A view's strokes make up one mask."""
    import cv2

    masks = [each for each in regions if isinstance(each, Mask) and each.view == view]
    pixels = paint(masks, *size).view(np.uint8)
    for start, end in pairwise([stroke[0], *stroke]):
        # OpenCV's thickness leaves out the pixel in the middle.
        cv2.line(pixels, start, end, (int(not erase),), max(diameter - 1, 1))
    others = tuple(each for each in regions if each not in masks)
    return (*others, Mask.from_pixels(pixels, view)) if pixels.any() else others


def cut_out(regions: Sequence[Region], cut: Mask) -> tuple[Region, ...]:
    """The regions without those pixels. One that loses some becomes a mask."""
    gone = cut.pixels()
    left: list[Region] = []
    for region in regions:
        pixels = paint([region], cut.width, cut.height)
        if region.view != cut.view or not (pixels & gone).any():
            left.append(region)
        elif (rest := pixels & ~gone).any():
            left.append(Mask.from_pixels(rest, region.view))
    return tuple(left)
