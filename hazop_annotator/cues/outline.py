"""From cells with evidence to a region that an analyst can adjust."""

import cv2
import numpy as np

from hazop_annotator.cues.maps import grown, largest_area, shrunk
from hazop_annotator.regions import Polygon

_MOST_REGIONS = 3
_MOST_CORNERS = 24
_WORTH_SHOWING = 0.3  # of the evidence in the first area
_FINER = 4  # outlines are traced on a finer grid, so that they run along the cells' edges


def outlines(cells: np.ndarray, cell_size: float) -> list[Polygon]:
    """Around the few areas with the most evidence, the best first."""
    rest = shrunk(grown(cells.astype(np.float32)))
    found: list[Polygon] = []
    least = 0.0
    for _ in range(_MOST_REGIONS):
        area = largest_area(rest)
        if area.sum() <= least:
            break
        least = least or _WORTH_SHOWING * float(area.sum())
        is_in = (area > 0).view(np.uint8)
        found.append(_around(is_in, cell_size))
        rest = rest * (grown(is_in, 7) == 0)
    return found


def _around(is_in: np.ndarray, cell_size: float) -> Polygon:
    fine = is_in.repeat(_FINER, axis=0).repeat(_FINER, axis=1)
    contour = max(cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
    corners, tolerance = contour, 1.0
    while len(corners) > _MOST_CORNERS:
        corners, tolerance = cv2.approxPolyDP(contour, tolerance, True), tolerance * 1.3
    if len(corners) < 3:
        corners = cv2.convexHull(contour)
    points = np.floor(np.rint((corners.reshape(-1, 2) + 0.5) / _FINER) * cell_size)
    return Polygon(points.tolist())
