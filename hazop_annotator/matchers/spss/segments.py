"""Superpixels: their labels, the sums of their pixels' features, and the boxes that hold them."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper
from hazop_annotator.matchers.images import colour

Bytes = NDArray[np.uint8]
Labels = NDArray[np.int32]
Indices = NDArray[np.intp]
Doubles = NDArray[np.float64]
Floats = NDArray[np.float32]

OUTSIDE = -1
COUNT = 5  # a segment's sums are of L, a, b, x, y and 1
LEFT, TOP, RIGHT, BOTTOM = range(4)  # of a box; the last two lie just beyond it
FLOATS = 8  # in a vector: the same on every processor, since sums depend on it
AHEAD = 32  # pixels to prefetch by: a box has more rows than the processor can follow
SPARE = 32  # columns right of the image, for the last vector of a row


class Segments:
    """Starts as a grid of about `wanted` cells with sides near `step`, and without disparities.

    Labels, colours and disparities lie in frames of one shape, so one index finds a pixel in all.
    """

    def __init__(self, image: Bytes, wanted: int) -> None:
        height, width = image.shape[:2]
        self.step = max(math.sqrt(height * width / wanted), 3)
        rows, columns = math.ceil(height / self.step), math.ceil(width / self.step)
        self.count = rows * columns
        down, across = np.arange(height) * rows // height, np.arange(width) * columns // width
        self.framed = np.full((height + 2, width + 1 + SPARE), OUTSIDE, np.int32)
        np.add(down[:, None] * columns, across, out=self.labels, dtype=np.int32)
        self.framed_disparity = np.full(self.framed.shape, np.nan, np.float32)
        self.waiting = np.zeros(self.framed.size, np.bool_)  # to be looked at for a move
        lab = cv2.cvtColor(colour(image), cv2.COLOR_RGB2Lab)  # each runs from 0 to 255
        self.framed_lab = np.zeros((3, *self.framed.shape), np.uint8)
        inner(self.framed_lab)[:] = cv2.split(lab)

        ys, xs = down.searchsorted(range(rows + 1)), across.searchsorted(range(columns + 1))
        sides = *np.meshgrid(xs[:-1], ys[:-1]), *np.meshgrid(xs[1:], ys[1:])
        self.boxes = np.column_stack([side.ravel() for side in sides])
        left, top, right, bottom = self.boxes.T
        sizes = (right - left) * (bottom - top)
        strips = [strip.sum(axis=0, dtype=np.uint32) for strip in np.split(lab, ys[1:-1])]
        colours = np.add.reduceat(strips, xs[:-1], axis=1, dtype=np.float64).reshape(-1, 3)
        places = sizes * (left + right - 1) / 2, sizes * (top + bottom - 1) / 2
        self.sums = np.column_stack([colours, *places, sizes])

    @property
    def labels(self) -> Labels:
        return inner(self.framed)

    @property
    def disparity(self) -> Floats:
        return inner(self.framed_disparity)


def inner(framed: NDArray[Any]) -> NDArray[Any]:
    """The image inside a frame."""
    return framed[..., 1:-1, 1:-SPARE]


@helper
def widen(boxes: Indices, at: np.uintp, x: int, y: int) -> None:
    """Take a pixel into a box. No box ever shrinks."""
    boxes[at, LEFT], boxes[at, RIGHT] = min(boxes[at, LEFT], x), max(boxes[at, RIGHT], x + 1)
    boxes[at, TOP], boxes[at, BOTTOM] = min(boxes[at, TOP], y), max(boxes[at, BOTTOM], y + 1)


@helper
def features(framed_lab: Bytes, x: int, y: int) -> Any:
    row, column = np.uintp(y + 1), np.uintp(x + 1)
    light, a, b = framed_lab[0, row, column], framed_lab[1, row, column], framed_lab[2, row, column]
    return float(light), float(a), float(b), float(x), float(y)


@helper
def add(sums: Doubles, segment: int, pixel: Any, sign: float) -> None:
    for feature in range(COUNT):
        sums[np.uintp(segment), feature] += sign * pixel[feature]
    sums[np.uintp(segment), COUNT] += sign
