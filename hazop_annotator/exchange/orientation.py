"""Other tools show a photo turned as its EXIF says. A study keeps to the pixels as stored."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.exchange.shapes import box_between, corners
from hazop_annotator.regions import Box, Mask, Polygon, Region

UPRIGHT = 1
_TAG = 274
# By EXIF's number, from stored to shown: mirror x, mirror y, and then exchange the two.
_STEPS = {
    1: (False, False, False),
    2: (True, False, False),
    3: (True, True, False),
    4: (False, True, False),
    5: (False, False, True),
    6: (False, True, True),
    7: (True, True, True),
    8: (True, False, True),
}


def orientation_of(path: Path) -> int:
    """From the file's header."""
    from PIL import Image

    try:
        with Image.open(path) as image:
            # Pillow would decode a whole PNG, in case its EXIF comes after the pixels.
            is_plain = image.format == "PNG" and "exif" not in image.info
            found = UPRIGHT if is_plain else image.getexif().get(_TAG)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):  # such as a video
        return UPRIGHT
    return int(found) if found in _STEPS else UPRIGHT


def inverse(orientation: int) -> int:
    return {6: 8, 8: 6}.get(orientation, orientation)


def turned_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if _STEPS[orientation][2] else size


def turned_pixels(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    mirrors_x, mirrors_y, exchanges = _STEPS[orientation]
    pixels = pixels[:: -1 if mirrors_y else 1, :: -1 if mirrors_x else 1]
    return np.swapaxes(pixels, 0, 1) if exchanges else pixels


def turned(region: Region, orientation: int, size: tuple[int, int]) -> Region:
    """`size` is that of the image that the region is on now."""
    if orientation == UPRIGHT:
        return region
    if isinstance(region, Mask):
        return Mask.from_pixels(turned_pixels(region.pixels(), orientation), region.view)
    mirrors_x, mirrors_y, exchanges = _STEPS[orientation]
    points = []
    for x, y in corners(region)[::2] if isinstance(region, Box) else region.points:
        x, y = round(size[0] - x if mirrors_x else x, 9), round(size[1] - y if mirrors_y else y, 9)
        points.append((y, x) if exchanges else (x, y))
    if isinstance(region, Box):
        return box_between(*points[0], *points[1], region.view)
    return Polygon(points, region.view)


def stated_orientation(value: Any) -> int:
    """The one that an export says it was written for."""
    if value not in _STEPS:
        raise ValueError(value)
    return int(value)
