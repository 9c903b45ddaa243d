"""Fitting a frame to the size that a network takes: whole, in tiles, or resized."""

import math
from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.onnx.conventions import Convention

_SHARED_ROWS = 1 / 8  # of a tile, at least: a network is at its worst along its edges
_SHARED_COLUMNS = 1 / 16  # besides the search range


class Span(NamedTuple):
    """A tile along one axis, and the part of the frame that takes its result."""

    start: int
    first: int
    end: int


class Framing(NamedTuple):
    how: str  # whole, tiled, shrunk (and then tiled) or resized
    width: int  # of the frame as the network sees it
    height: int
    tile_width: int
    tile_height: int
    columns: list[Span]
    rows: list[Span]


def plan(width: int, height: int, disparities: int, convention: Convention) -> Framing:
    if convention.fit == "resize":
        seen = convention.width or width, convention.height or height
    elif convention.width and width > convention.width:
        scale = min(1, max(convention.width / 2 / disparities, convention.width / width))
        seen = round(width * scale), max(round(height * scale), 1)
    else:
        seen = width, height
    tile_width = convention.width or _rounded_up(seen[0], convention.multiple)
    tile_height = convention.height or _rounded_up(seen[1], convention.multiple)
    # A tile's first columns have their match outside it.
    reach = min(math.ceil(disparities * seen[0] / width), tile_width // 2)
    columns = _spans(seen[0], tile_width, reach, int(tile_width * _SHARED_COLUMNS))
    rows = _spans(seen[1], tile_height, 0, int(tile_height * _SHARED_ROWS))
    if seen != (width, height):
        how = "resized" if convention.fit == "resize" else "shrunk"
    else:
        how = "tiled" if len(columns) * len(rows) > 1 else "whole"
    return Framing(how, *seen, tile_width, tile_height, columns, rows)


def run(
    network: Callable[[Image, Image], Disparity], left: Image, right: Image, framing: Framing
) -> Disparity:
    """The frame's disparity, in its own pixels."""
    height, width = left.shape[:2]
    top = max(framing.tile_height - framing.height, 0)
    left, right = _fitted(left, framing, top), _fitted(right, framing, top)
    result = np.empty((framing.height, framing.width), np.float32)
    for row, column in product(framing.rows, framing.columns):
        y, x = row.start, column.start
        tile = np.s_[y : y + framing.tile_height, x : x + framing.tile_width]
        found = network(left[tile], right[tile])[top:]
        kept = found[row.first - y : row.end - y, column.first - x : column.end - x]
        result[row.first : row.end, column.first : column.end] = kept
    return cv2.resize(result, (width, height)) * np.float32(width / framing.width)


def _fitted(image: Image, framing: Framing, top: int) -> Image:
    """Padded above and on the right, where it hides no match."""
    is_smaller = framing.width <= image.shape[1] and framing.height <= image.shape[0]
    method = cv2.INTER_AREA if is_smaller else cv2.INTER_LINEAR
    image = cv2.resize(image, (framing.width, framing.height), interpolation=method)
    right = max(framing.tile_width - framing.width, 0)
    return cv2.copyMakeBorder(image, top, 0, 0, right, cv2.BORDER_REPLICATE)


def _spans(length: int, tile: int, dropped: int, shared: int) -> list[Span]:
    """The fewest tiles, evenly spread. Neighbours meet in the middle of what both can see."""
    spare = max(length - tile, 0)
    count = 1 + math.ceil(spare / (tile - dropped - shared))
    starts = np.linspace(0, spare, count).round().astype(int).tolist()
    cuts = [(before + tile + after + dropped) // 2 for before, after in pairwise(starts)]
    return list(map(Span, starts, [0, *cuts], [*cuts, length]))


def _rounded_up(size: int, multiple: int) -> int:
    return math.ceil(size / multiple) * multiple
