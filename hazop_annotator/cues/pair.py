"""A stereo frame as cues see it. Whatever several of them need is worked out once, here."""

from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.cues import searches, tallies
from hazop_annotator.cues.depth import Depth
from hazop_annotator.cues.maps import CELL, CellStats, grown, mean, quantile, ramp, resized
from hazop_annotator.errors import UserError

_MOST_PIXELS = 1_200_000  # a larger frame is measured at a fraction of its size
_SMALLEST_SIDE = 4 * CELL
_DETAIL_CONTRAST = 14  # the mean absolute value to which detail is stretched
_MATCH_GRID = (6, 8)
_FARTHEST_ROW = 8  # at half size
_SHORTEST_PERIOD = 12  # px of a halved image
_CERTAIN = 0.8  # a match's cost over its best rival's


class Matches(NamedTuple):
    """Corners of the left image that were found again in the right, in pixels as stored."""

    disparity: np.ndarray
    drop: np.ndarray


class View:
    def __init__(self, image: np.ndarray) -> None:
        self.image = image
        self.grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image
        self.half = _halved(self.grey)
        self.fine = CellStats(*tallies.image_tallies(self.grey, CELL))
        self.coarse = CellStats(*tallies.image_tallies(self.half, CELL // 2))  # with less noise

    @cached_property
    def quarter(self) -> np.ndarray:
        return _halved(self.half)

    @cached_property
    def detail(self) -> np.ndarray:
        return detail_of(self.grey)

    @cached_property
    def half_detail(self) -> np.ndarray:
        return detail_of(self.half)

    @cached_property
    def colours(self) -> np.ndarray:
        """Red, green and blue per cell, as (3, rows, columns)."""
        if self.image.ndim == 2:
            return np.stack([self.fine.level] * 3)
        cells = _halved(_halved(_halved(self.image)))
        return np.ascontiguousarray(cells.transpose(2, 0, 1), np.float32)


class Pair:
    """Grey or RGB images of 8 or 16 bits, with dense, sparse or no ground truth."""

    def __init__(self, left: np.ndarray, right: np.ndarray, truth: np.ndarray | None) -> None:
        height, width = left.shape[:2]
        if right.shape[:2] != (height, width):
            raise UserError("Its two images differ in size. Replace the wrong one.")
        self.step = step = int(np.ceil((width * height / _MOST_PIXELS) ** 0.5))
        if min(width, height) < _SMALLEST_SIDE * step:
            raise UserError(f"Cues need images of at least {_SMALLEST_SIDE} pixels each way.")
        self.shape = rows, columns = height // (step * CELL), width // (step * CELL)
        whole_cells = np.s_[: rows * CELL * step, : columns * CELL * step]
        images = (image[whole_cells] for image in _in_eight_bits(left, right))
        size = (rows * CELL, columns * CELL)
        self.left, self.right = (
            View(resized(image, size) if step > 1 else image.copy()) for image in images
        )
        self._truth = None
        if truth is not None and truth.shape == (height, width):
            sampled = truth[whole_cells][step // 2 :: step, step // 2 :: step]
            self._truth = np.multiply(sampled, np.float32(1 / step), dtype=np.float32, order="C")

    @cached_property
    def is_colour(self) -> bool:
        """Grey images are often stored with three channels."""
        return any(bool(np.ptp(view.colours, axis=0).any()) for view in (self.left, self.right))

    @cached_property
    def depth(self) -> Depth | None:
        if self._truth is None:
            return None
        depth = Depth(self.left.grey, self.right.grey, self._truth)
        return depth if depth.is_known.any() else None

    @cached_property
    def sky(self) -> np.ndarray:
        """Cells that are bright or blue, have no ground truth, and hang from the top edge."""
        stats, (red, _, blue) = self.left.coarse, self.left.colours
        is_light = (stats.level > 170) | (blue > 1.15 * red + 10)
        is_open = is_light & ((stats.bend < 8) | (stats.white > 0.3))
        if self.depth is not None:
            is_open &= ~self.depth.is_known
        is_open[self.shape[0] * 6 // 10 :] = False
        count, labels = cv2.connectedComponents(is_open.view(np.uint8))
        hangs = np.zeros(count, np.float32)
        hangs[labels[0]], hangs[0] = 1, 0
        return grown(hangs[labels])

    @cached_property
    def surface(self) -> np.ndarray:
        """How much each cell counts: the sky not at all, and less where a tag would lack truth."""
        if self.depth is None:
            return 1 - self.sky
        return np.maximum(0.3 * (1 - self.sky), self.depth.is_known)

    @cached_property
    def well_exposed(self) -> float:
        """1 if a good part of the scene is neither dark nor clipped."""
        level = self.left.fine.level
        return 0.02 + 0.98 * float(ramp(mean((level > 60) & (level < 235)), 0.03, 0.3))

    @cached_property
    def corners(self) -> np.ndarray:
        """The best patch to match in each part of the left view, at half size."""
        stats = self.left.coarse
        strength = np.minimum(stats.slope_x, stats.slope_y)
        down, across = (min(*each) for each in zip(_MATCH_GRID, self.shape, strict=True))
        high, wide = self.shape[0] // down, self.shape[1] // across
        blocks = strength[: down * high, : across * wide].reshape(down, high, across, wide)
        best = blocks.transpose(0, 2, 1, 3).reshape(down * across, -1).argmax(axis=1)
        block = np.arange(len(best))
        corners = np.zeros((len(best), 4), np.int64)
        corners[:, 0] = (block % across * wide + best % wide) * (CELL // 2) - CELL // 4
        corners[:, 1] = (block // across * high + best // wide) * (CELL // 2) - CELL // 4
        return corners

    def found_in(self, theirs: np.ndarray, rows: int = _FARTHEST_ROW) -> np.ndarray:
        """The corners that are surely in that half-size detail, each with its shift."""
        ours, corners = self.left.half_detail, self.corners.copy()
        rough = searches.best_shifts(ours, theirs, corners, CELL, ours.shape[1] // 5, rows)
        corners[:, 2:] = np.rint(rough[:, :2])
        return corners[rough[:, 2] < _CERTAIN]

    @cached_property
    def matches(self) -> Matches:
        """Found in any direction, so that they tell of swapped and misaligned cameras."""
        found = self.found_in(self.right.half_detail)
        if len(found) < len(self.corners) / 5:
            farther = self.found_in(self.right.half_detail, 4 * _FARTHEST_ROW)
            found = max(found, farther, key=len)
        certain = 2 * found
        exact = searches.best_shifts(self.left.detail, self.right.detail, certain, 2 * CELL, 2, 2)
        return Matches(-exact[:, 0] * self.step, exact[:, 1] * self.step)

    @cached_property
    def overlap(self) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        """The cells of the left and of the right view that show about the same things."""
        shift = round(quantile(self.matches.disparity, 0.5) / (self.step * CELL))
        columns = self.shape[1]
        ours = slice(max(shift, 0), columns + min(shift, 0))
        theirs = slice(max(-shift, 0), columns - max(shift, 0))
        return (slice(None), ours), (slice(None), theirs)

    @cached_property
    def repetition(self) -> np.ndarray:
        """Per cell, from 0 to 1, for periods of up to 128 px."""
        left = self.left
        best = np.zeros(self.shape, np.float32)
        details = {1: left.detail, 2: left.half_detail, 4: detail_of(left.quarter)}
        for scale, detail in details.items():
            blocks = searches.repetition(detail, 0 if scale == 1 else _SHORTEST_PERIOD)
            high, wide = searches.BLOCK_HEIGHT * scale, searches.BLOCK_WIDTH * scale
            cells = blocks.repeat(high // CELL, axis=0).repeat(wide // CELL, axis=1)
            cells = cells[:, : self.shape[1]]
            part = best[: cells.shape[0], : cells.shape[1]]
            np.maximum(part, cells, out=part)
        return best


def detail_of(grey: np.ndarray) -> np.ndarray:
    """Local contrast about 128, stretched so that another exposure changes it little."""
    around = cv2.blur(grey, (9, 9))
    gain = _DETAIL_CONTRAST / (cv2.norm(grey, around, cv2.NORM_L1) / grey.size + 0.5)
    return cv2.addWeighted(grey, gain, around, -gain, 128)


def _halved(image: np.ndarray) -> np.ndarray:
    return resized(image, (image.shape[0] // 2, image.shape[1] // 2))


def _in_eight_bits(*images: np.ndarray) -> list[np.ndarray]:
    scale = 255 / 65535  # a frame's layers have their dataset's range stretched to all 16 bits
    return [
        each if each.itemsize == 1 else cv2.convertScaleAbs(each, alpha=scale) for each in images
    ]
