"""From the scores of overlapping windows to those of frames."""

import math
from collections.abc import Mapping

import numpy as np

from hazop_annotator.errors import UserError, counted
from hazop_annotator.tasks.base import ResultOptions

WINDOW, START, END = "window", "start", "end"  # columns: its number, or its first and last frame
USUAL_SIZE = 32
Entries = list[tuple[int, float]]  # a frame or a window, and its score


def geometry(options: ResultOptions) -> tuple[int, int]:
    """A window's size, and the step to the next. By default they overlap by half."""
    size, overlap = options.get("window"), options.get("overlap")
    size = USUAL_SIZE if size is None else size
    overlap = size // 2 if overlap is None else overlap
    if not 0 <= overlap < size:
        raise UserError(
            f"Windows of {size} frames cannot overlap by {overlap}. "
            "Give an overlap of 0 or more that is less than the window."
        )
    return size, size - overlap


def check_length(start: int, end: int, options: ResultOptions) -> None:
    size, _ = geometry(options)
    if end - start not in (size - 1, size):  # with its end or without
        raise ValueError(
            f"{start} to {end} is not {size} frames. Give the window's size (--window)."
        )


def are_starts(
    given: Mapping[str, Entries], lengths: Mapping[str, int], options: ResultOptions
) -> bool:
    """Whether each video's places are the first frames of all its windows, and no others."""
    size, step = geometry(options)
    return any(
        all(
            sorted(at - first for at, _ in own) == list(range(0, lengths[video] - size + 1, step))
            for video, own in given.items()
        )
        for first in (0, 1)
    )


def spread(
    scores: dict[int, float], length: int, is_numbered: bool, options: ResultOptions
) -> tuple[dict[int, float], str]:
    """Scores by frame index, and how the windows fail to fit the video, if they do.

    A frame gets the mean of the windows that cover it, and the tail gets the last window's.
    """
    size, step = geometry(options)
    frames = counted(length, "frame")
    if length < size:
        return {}, f"has {frames}, which is less than one window"
    starts = {at * step if is_numbered else at: score for at, score in scores.items()}
    due = range(0, length - size + 1, step)
    usable = {at: score for at, score in starts.items() if at <= length - size}
    usable = {at: score for at, score in usable.items() if math.isfinite(score)}
    sums, covers = np.zeros(length), np.zeros(length)
    for start, score in usable.items():
        sums[start : start + size] += score
        covers[start : start + size] += 1
    if usable and (last := max(usable)) >= due[-1]:
        sums[last + size :], covers[last + size :] = usable[last], 1
    covered = np.flatnonzero(covers)
    by_index = dict(zip(covered.tolist(), (sums[covered] / covers[covered]).tolist(), strict=True))
    if len(usable) == len(starts) and usable.keys() >= set(due):
        return by_index, ""
    return by_index, (
        f"has {frames}, so {counted(len(due), 'window')} starting every {step}, but "
        f"{len(usable.keys() & set(due)):,} of those and {len(starts.keys() - set(due)):,} others "
        "have a score"
    )
