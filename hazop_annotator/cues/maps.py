"""Maps with one number per cell of the image, and the few things that cues do with them."""

from typing import NamedTuple

import cv2
import numpy as np

CELL = 8  # px


class Evidence(NamedTuple):
    """What a cue finds. Scores start at 0, and twice the score is about twice the hazard."""

    score: float
    cells: np.ndarray | None = None  # how much each cell shows it; None is the whole frame


NOT_MEASURABLE = Evidence(np.nan)


class CellStats(NamedTuple):
    """An image per cell: its mean level, shares of its pixels, and mean absolute differences."""

    level: np.ndarray
    white: np.ndarray
    black: np.ndarray
    slope_x: np.ndarray
    bend_x: np.ndarray
    slope_y: np.ndarray
    bend_y: np.ndarray
    grain: np.ndarray  # the mixed second difference, which is blind to edges along either axis
    repeats: np.ndarray  # the share of pixels that equal their neighbour

    @property
    def slope(self) -> np.ndarray:
        return self.slope_x + self.slope_y

    @property
    def bend(self) -> np.ndarray:
        return self.bend_x + self.bend_y


def ramp(values: np.ndarray | float, zero_at: float, one_at: float) -> np.ndarray:
    scaled = (values - np.float32(zero_at)) * np.float32(1 / (one_at - zero_at))
    return np.minimum(np.maximum(scaled, np.float32(0)), np.float32(1))


def below(values: np.ndarray | float, half_at: float) -> np.ndarray:
    """Near 1 under that value, and falling toward 0 above it without ever tying."""
    return 1 / (1 + np.square(np.square(values * np.float32(1 / half_at))))


def mean(values: np.ndarray) -> float:
    return float(values.sum()) / max(values.size, 1)


def quantile(values: np.ndarray, share: float) -> float:
    """The nearest rank, at a tenth of the cost of numpy's; 0 if there are no values."""
    rank = round(share * (values.size - 1))
    return float(np.partition(values, rank, axis=None)[rank]) if values.size else 0.0


def weighted(values: np.ndarray, weights: np.ndarray) -> float:
    return float((values * weights).sum() / (weights.sum() + 1e-6))


def smoothed(cells: np.ndarray, size: int = 3) -> np.ndarray:
    return cv2.blur(cells, (size, size))


def grown(cells: np.ndarray, size: int = 3) -> np.ndarray:
    return cv2.dilate(cells, np.ones((size, size), np.uint8))


def shrunk(cells: np.ndarray, size: int = 3) -> np.ndarray:
    return cv2.erode(cells, np.ones((size, size), np.uint8))


def solid(cells: np.ndarray, size: int = 3) -> np.ndarray:
    """Without what is narrower than that many cells."""
    return grown(shrunk(cells, size), size)


def resized(image: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.resize(image, (shape[1], shape[0]), interpolation=cv2.INTER_AREA)


def largest_area(cells: np.ndarray) -> np.ndarray:
    """The cells of the connected area that holds the most evidence; the others are 0."""
    is_in = cells > 0.4 * cells.max()
    count, labels = cv2.connectedComponents(is_in.view(np.uint8))
    if count == 1:
        return np.zeros_like(cells)
    return cells * (labels == np.bincount(labels[is_in], cells[is_in]).argmax())


def in_one_area(cells: np.ndarray, factor: float = 1) -> Evidence:
    """Scored by the share of the image that the largest area takes."""
    area = largest_area(cells)
    return Evidence(mean(area) * factor, area)


def anywhere(cells: np.ndarray, factor: float = 1) -> Evidence:
    """Scored by the share of the image that shows it, however scattered."""
    return Evidence(mean(cells) * factor, cells)
