"""Regions, from a row's cells and from other tools' shapes."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets.decoding.files import require_size
from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box, Mask, Polygon, Region, bounds
from hazop_annotator.tabular import number
from hazop_annotator.tabular.cells import spelled

SHAPE_COLUMNS = frozenset(("x", "y", "width", "height", "right", "bottom", "polygon", "mask"))
_ELLIPSE_POINTS = 64
_ON_A_LINE = 1e-9
_SIZE = re.compile(r"(\d{1,5}) ?[x×] ?(\d{1,5})")


class NoArea(Exception):
    """Another tool's shape covers nothing, as a point or a line does. It names the shape's kind."""


def region_of(
    cells: Mapping[str, str],
    view: str,
    decimal_mark: str,
    frame_size: Callable[[], tuple[int, int] | None],
) -> Region:
    if "polygon" not in cells and "mask" not in cells:
        return _box(cells, view, decimal_mark)
    if "polygon" in cells and "mask" in cells:
        raise UserError("It has a polygon and a mask. Give each region a row of its own.")
    region = _mask(cells, view, frame_size) if "mask" in cells else polygon(cells["polygon"], view)
    if "x" in cells:  # other tools write a shape's bounds beside it
        edges = zip(bounds([_box(cells, view, decimal_mark)]), bounds([region]), strict=True)
        if any(abs(given - own) > 2 for given, own in edges):
            raise UserError("Its box is not its shape's. Give each region a row of its own.")
    return region


def polygon(text: str, view: str) -> Polygon:
    """From `x y;x y;...`, with decimal points or commas, or from `x,y;x,y;...`."""
    points = []
    for point in filter(str.strip, text.split(";")):
        pair = point.replace(", ", " ").split()
        pair = pair[0].split(",") if len(pair) == 1 else pair
        if len(pair) != 2:
            raise UserError(f"“{point[:40]}” is no point. Write a polygon as x y;x y;x y.")
        x, y = (number(part, "," if "," in part else ".") for part in pair)
        points.append((x, y))
    return Polygon(points, view)


def polygon_text(region: Polygon) -> str:
    return ";".join(f"{spelled(x)} {spelled(y)}" for x, y in region.points)


def box_between(x0: float, y0: float, x1: float, y1: float, view: str = "left") -> Box:
    """From two opposite corners, in any order."""
    width, height = round(abs(x1 - x0), 9), round(abs(y1 - y0), 9)
    if not width or not height:
        raise NoArea("flat box")
    return Box(min(x0, x1), min(y0, y1), width, height, view)


def outline(points: Sequence[tuple[float, float]]) -> Polygon:
    """Another tool's polygon."""
    ways = [(x - points[0][0], y - points[0][1]) for x, y in points]
    across, down = max(ways, key=lambda way: math.hypot(*way), default=(0, 0))
    if all(abs(x * down - y * across) < _ON_A_LINE for x, y in ways):
        raise NoArea("flat polygon")
    return Polygon(points)


def rotated(
    shape: Box | Polygon, degrees: float, about: tuple[float, float] | None = None
) -> Box | Polygon:
    """Clockwise on the screen, about that point or else its middle."""
    if not degrees % 360:
        return shape
    points = np.array(corners(shape) if isinstance(shape, Box) else shape.points)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    pivot = points.mean(axis=0) if about is None else about
    return Polygon(((points - pivot) @ [[cos, sin], [-sin, cos]] + pivot).round(3).tolist())


def corners(box: Box) -> list[tuple[float, float]]:
    right, bottom = box.x + box.width, box.y + box.height
    return [(box.x, box.y), (right, box.y), (right, bottom), (box.x, bottom)]


def ellipse(x: float, y: float, across: float, down: float) -> list[tuple[float, float]]:
    """Points around that centre, at those radii."""
    angles = (math.tau * step / _ELLIPSE_POINTS for step in range(_ELLIPSE_POINTS))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def placed(patch: NDArray[np.bool_], left: int, top: int, size: tuple[int, int] | None) -> Mask:
    """The mask of an image that has the patch at that place."""
    if size is None:
        raise UserError("A mask needs its image's size, which the file does not give.")
    require_size("Its image", *size)
    canvas = np.zeros(size[::-1], bool)
    patch = patch[max(-top, 0) :, max(-left, 0) :]
    window = canvas[max(top, 0) :, max(left, 0) :][: patch.shape[0], : patch.shape[1]]
    window[:] = patch[: window.shape[0], : window.shape[1]]
    if not canvas.any():
        raise NoArea("empty mask")
    return Mask.from_pixels(canvas)


def _box(cells: Mapping[str, str], view: str, mark: str) -> Box:
    try:
        x, y = number(cells["x"], mark), number(cells["y"], mark)
        if "right" not in cells and "bottom" not in cells:  # else they may be the image's size
            return Box(x, y, number(cells["width"], mark), number(cells["height"], mark), view)
        return Box(x, y, number(cells["right"], mark) - x, number(cells["bottom"], mark) - y, view)
    except KeyError:
        raise UserError("A box needs x, y, width and height. Give all four, or none.") from None


def _mask(
    cells: Mapping[str, str], view: str, frame_size: Callable[[], tuple[int, int] | None]
) -> Mask:
    given = _SIZE.fullmatch(cells.get("mask_size", ""))
    size = (int(given[1]), int(given[2])) if given else frame_size()
    if size is None:
        raise UserError(
            "A mask needs its image's size. Plug the dataset in, or give mask_size as 1242x375."
        )
    return Mask(cells["mask"], *size, view)
