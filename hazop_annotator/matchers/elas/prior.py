"""What the support points say about every other pixel of one view."""

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers.elas.features import WORDS
from hazop_annotator.matchers.elas.support import Points

NO_PLANE = -10_000


def with_corners(points: Points, shape: tuple[int, ...]) -> Points:
    """The points and the image's corners, each of which takes its nearest point's disparity."""
    height, width = shape
    corners = np.array([(x, y) for x in (0, width - 1) for y in (0, height - 1)])
    nearest = ((points[:, :2] - corners[:, None]) ** 2).sum(axis=2).argmin(axis=1)
    return np.vstack([np.column_stack([corners, points[nearest, 2]]), points])


def plane_disparities(points: Points, shape: tuple[int, ...]) -> NDArray[np.int16]:
    """The points' Delaunay triangles as a map, rounded, with WORDS spare columns."""
    height, width = shape
    mesh = cv2.Subdiv2D((0, 0, width, height))
    mesh.insert(points[:, :2].astype(np.float32))  # type: ignore[call-overload]
    vertices = np.asarray(mesh.getTriangleList()).astype(np.intp).reshape(-1, 3, 2)
    vertices = np.take_along_axis(vertices, vertices[..., 1:].argsort(axis=1), axis=1)

    planes = np.full((height, width + WORDS), NO_PLANE, np.int16)
    planes[points[:, 1], points[:, 0]] = points[:, 2]
    triangles = np.dstack([vertices, planes[vertices[..., 1], vertices[..., 0]]])
    _draw(np.ascontiguousarray(triangles), planes)
    return planes


def cell_candidates(
    points: Points, shape: tuple[int, ...], grid: int, disparities: int
) -> NDArray[np.bool_]:
    """Per cell and disparity: is it within 1 of a point's in this cell or the eight around it?"""
    rows, columns = (-(-size // grid) for size in shape)
    near = np.zeros((rows + 2, columns + 2, disparities + 2), np.bool_)
    near[points[:, 1] // grid + 1, points[:, 0] // grid + 1, points[:, 2] + 1] = True
    near = near[:-2] | near[1:-1] | near[2:]
    near = near[:, :-2] | near[:, 1:-1] | near[:, 2:]
    return near[..., :-2] | near[..., 1:-1] | near[..., 2:]


@kernel
def _draw(triangles: NDArray[np.intp], out: NDArray[np.int16]) -> None:
    """Each triangle is three rows of x, y and disparity, from the top down."""
    for t in range(len(triangles)):
        x0, y0, d0 = triangles[t, 0, 0], triangles[t, 0, 1], triangles[t, 0, 2]
        x1, y1, d1 = triangles[t, 1, 0], triangles[t, 1, 1], triangles[t, 1, 2]
        x2, y2, d2 = triangles[t, 2, 0], triangles[t, 2, 1], triangles[t, 2, 2]
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        if area == 0:
            continue
        per_x = ((d1 - d0) * (y2 - y0) - (d2 - d0) * (y1 - y0)) / area
        per_y = ((x1 - x0) * (d2 - d0) - (x2 - x0) * (d1 - d0)) / area
        for y in range(y0, y2 + 1):
            long_side = x0 + (x2 - x0) * (y - y0) / (y2 - y0)
            if y < y1:
                short_side = x0 + (x1 - x0) * (y - y0) / (y1 - y0)
            else:
                short_side = x1 + (x2 - x1) * (y - y1) / max(y2 - y1, 1)
            at_zero = d0 + per_y * (y - y0) - per_x * x0 + 0.5
            first, last = np.ceil(min(long_side, short_side)), max(long_side, short_side)
            for x in range(int(first), int(last) + 1):
                out[y, np.uintp(x)] = np.int16(at_zero + per_x * x)
