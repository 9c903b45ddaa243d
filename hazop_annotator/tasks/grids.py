"""Where in the image a result is wrong, coarsely enough to be kept with every score."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.regions import Box, Mask, Polygon, Region, paint

ROWS, COLUMNS = 8, 16
CELLS = ROWS * COLUMNS
LAYERS = 3  # the scored pixels, and two kinds of fault
BYTES = LAYERS * CELLS
Grid = NDArray[np.uint8]  # by layer and cell; see `GridCounter.grid`
MOST_CONTROLS = 100  # frames that a region is compared with; more would hardly narrow an interval

_FULL = 255
_DETAIL = 16  # pixels to a cell's side, at which a shape is painted to find its cover


class GridCounter:
    """For one frame, whose scored pixels are given."""

    def __init__(self, is_scored: NDArray[np.bool_]) -> None:
        self._scored = cell_shares(is_scored)

    def grid(self, *faults: NDArray[np.bool_]) -> Grid:
        """Per cell, in 255ths: the share that is scored, and of that the share with each fault."""
        rates = [cell_shares(each) / np.maximum(self._scored, 1e-9) for each in faults]
        return np.array(
            [np.ceil(self._scored * _FULL), *np.rint(np.array(rates) * _FULL)], np.uint8
        )


def counts(grids: Grid, fault: int) -> tuple[NDArray, NDArray]:
    """The scored pixels of any number of grids, and those with that fault, in whole cells."""
    pixels = grids[..., 0, :] / np.float32(_FULL)
    return pixels, pixels * grids[..., 1 + fault, :] / np.float32(_FULL)


def cell_shares(flags: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Of each cell's pixels. In an image with fewer pixels than cells, some are empty."""
    import cv2

    rows, columns = _edges(flags.shape[0], ROWS), _edges(flags.shape[1], COLUMNS)
    totals = cv2.integral(flags.view(np.uint8))[np.ix_(rows, columns)]
    sums = np.diff(np.diff(totals, axis=0), axis=1)
    return (sums / np.maximum(np.outer(np.diff(rows), np.diff(columns)), 1)).ravel()


def cover(regions: Sequence[Region], width: int, height: int) -> NDArray[np.float64]:
    """The share of each cell that the regions cover, whatever their view."""
    if any(isinstance(region, Mask) for region in regions):
        return cell_shares(paint(regions, width, height))
    x, y = _DETAIL * COLUMNS / width, _DETAIL * ROWS / height
    small = [_scaled(region, x, y) for region in regions if not isinstance(region, Mask)]
    return cell_shares(paint(small, _DETAIL * COLUMNS, _DETAIL * ROWS))


def _scaled(region: Box | Polygon, x: float, y: float) -> Region:
    if isinstance(region, Box):
        return Box(region.x * x, region.y * y, region.width * x, region.height * y)
    return Polygon(tuple((across * x, down * y) for across, down in region.points))


def _edges(pixels: int, cells: int) -> NDArray[np.intp]:
    return np.arange(cells + 1) * pixels // cells
