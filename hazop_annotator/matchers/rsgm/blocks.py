"""Semi-global matching of two rank images, in blocks of rows that `sweep` takes at a slant."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.matchers import cores
from hazop_annotator.matchers.rsgm import sweep
from hazop_annotator.matchers.rsgm.sweep import LEAD, PATHS, ROWS, SLANT, Bytes, Floats, Settings
from hazop_annotator.matchers.stages import passes
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros


def search(
    left_ranks: Bytes,
    right_ranks: Bytes,
    guide: Bytes,
    disparities: int,
    settings: Settings,
    strip_bytes: int = passes.STRIP_BYTES,
) -> tuple[Floats, Floats]:
    """Both views' disparities along eight paths, chosen as `stages.winners` does."""
    height, width = guide.shape
    # A path's excess is at most its larger penalty, so that of a pass can fit a byte.
    small = max(settings.p1, settings.p2) * PATHS <= 255
    dtype, key_dtype = (np.uint8, np.int16) if small else (np.uint16, np.int32)
    times, endless, highest = width + SLANT, np.iinfo(dtype).max, np.iinfo(key_dtype).max
    left, right = passes.on_huge_pages((2, height, width), np.float32)

    own, theirs, levels = _padded([left_ranks, right_ranks, guide], disparities)
    large_ranks = bool(max(left_ranks.max(), right_ranks.max()) > sweep.CUT)

    def new_borders() -> NDArray[Any]:
        return np.full((PATHS - 1, times + 3 * LANES, disparities + 4), endless, dtype)

    def new_advance() -> passes.Advance[None]:
        jumps = aligned_zeros((times, PATHS, LANES), dtype)
        columns = aligned_zeros((2, disparities, LANES), np.uint8)
        costs = aligned_zeros((disparities, LANES), np.uint8)
        latest = aligned_zeros((PATHS, PATHS - 1, disparities + 4, LANES), dtype)
        later = aligned_zeros((disparities, LANES), dtype)
        keys = aligned_zeros((disparities + 2, LANES), key_dtype)
        notes = aligned_zeros((3, LANES), key_dtype)
        chunks = -(-disparities // sweep.CHUNK)
        diagonals = aligned_zeros((chunks, disparities + times, LANES), key_dtype)
        found = aligned_zeros((2, times, LANES), np.float32)
        latest[:], keys[:] = endless, highest
        room = jumps, columns, costs, latest, later, keys, notes, diagonals, *found

        def advance(
            index: int, state: Any, excess: NDArray[Any], *, rising: bool, second: bool
        ) -> None:
            top = index * LANES
            images = (
                _slanted(own, top, disparities),
                _slanted(theirs, top, 0),
                _slanted(levels, top, disparities),
            )
            if second:
                diagonals[:] = highest
            given = top, guide.shape, settings, large_ranks, *images
            sweep.sweep(rising, second, *given, state, excess, *room)
            if second:
                _straighten(found[0], left[top : top + LANES])
                _straighten(found[1], right[top : top + LANES])

        return advance

    def finish(half: Iterator[object]) -> None:
        for _ in half:
            pass

    shape = -(-height // LANES), times, disparities, LANES
    halves = passes.both_ways(new_advance, new_borders, shape, dtype, strip_bytes)
    cores.together(*(partial(finish, half) for half in halves))
    return left, right


def _padded(images: list[Bytes], disparities: int) -> Bytes:
    height, width = images[0].shape
    left, right = 2 * ROWS + LEAD + disparities, SLANT + LEAD
    padded = passes.on_huge_pages((len(images), 1 + height + LANES, left + width + right), np.uint8)
    for image, out in zip(images, padded, strict=True):
        cv2.copyMakeBorder(image, 1, LANES, left, right, cv2.BORDER_REPLICATE, out)
    return padded


def _slanted(padded: Bytes, top: int, skipped: int) -> NDArray[Any]:
    """A block and the rows above and below it, by (time, row), without the first times."""
    width, lag = padded.shape[1], 2 * ROWS + skipped
    rows = np.ndarray((ROWS, width - lag), np.uint8, padded, top * width + lag, (width - 2, 1))
    return cv2.transpose(rows)


def _straighten(slanted: NDArray[Any], out: Floats) -> None:
    rows = cv2.transpose(slanted)
    row, pixel = rows.strides
    out[:] = np.ndarray(out.shape, rows.dtype, rows, 0, (row + 2 * pixel, pixel))
