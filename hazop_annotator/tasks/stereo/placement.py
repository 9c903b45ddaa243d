"""Which pixel of a user's map belongs to which pixel of its frame."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.errors import UserError, listing
from hazop_annotator.tasks.base import ResultOptions

Shape = tuple[int, int]
AXES = (("top", "bottom"), ("left", "right"))
FLIPS = {"vertical": (True, False), "horizontal": (False, True), "both": (True, True)}
_ROUNDING_PIXELS = 2  # each side of a scaled image may have been rounded
_MOST_STRETCH = 1.25  # networks resize each side to a multiple of 32 or 64
_MOST_PADDING = 64  # pixels; others pad or crop to such a multiple
_MOST_PADDED_SHARE = 0.15
_LEAST_RESIZING = 8  # pixels of width; so little padding also keeps the proportions


class Placement(NamedTuple):
    """For each row and each column of the frame: the map's, or -1 where it was cut off."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    is_resized: bool
    factor: float  # from the map's pixels to the frame's


def checked_sides(text: str, option: str) -> str:
    given, known = set(re.findall(r"[^\s,+]+", text.lower())), [*AXES[0], *AXES[1]]
    if given != {"all"} and not (given and given <= set(known)):
        raise UserError(f"--{option} cannot be “{text}”. Give all, or some of {listing(known)}.")
    return ",".join(side for side in known if given & {side, "all"})


def place(name: str, own: Shape, frame: Shape, options: ResultOptions) -> Placement:
    """A resized map takes the nearest pixel's value."""
    is_resized = own != frame and not (options.get("padded") or options.get("cropped"))
    if is_resized and not options.get("resized"):
        _require_resized(name, own, frame)
    flips, indexes = FLIPS.get(options.get("flip") or "", (False, False)), []
    for axis, (length, due) in enumerate(zip(own, frame, strict=True)):
        if is_resized:
            index = (2 * np.arange(due) + 1) * length // (2 * due)
        else:
            index = np.arange(due) + _offset(name, own, frame, axis, options)
        is_inside = (index >= 0) & (index < length)
        indexes.append(np.where(is_inside, length - 1 - index if flips[axis] else index, -1))
    return Placement(indexes[0], indexes[1], is_resized, frame[1] / own[1] if is_resized else 1)


def _offset(name: str, own: Shape, frame: Shape, axis: int, options: ResultOptions) -> int:
    """Two opposite sides share the difference, and the second gets an odd pixel."""
    extra = own[axis] - frame[axis]
    sides = (options.get("padded") if extra > 0 else options.get("cropped")) or ""
    first, second = (side in sides for side in AXES[axis])
    if extra and not (first or second):
        raise UserError(
            f"{_sizes(name, own, frame)}. Say also whether it was "
            f"--{'padded' if extra > 0 else 'cropped'} at the {' or '.join(AXES[axis])}."
        )
    return int(extra / (1 + second)) if first else 0


def _require_resized(name: str, own: Shape, frame: Shape) -> None:
    """Stretching a padded or cropped map would move every pixel off its ground truth."""
    (own_height, own_width), (height, width) = own, frame
    in_proportion = height * own_width / width
    keeps_proportions = abs(own_height - in_proportion) <= _ROUNDING_PIXELS
    if keeps_proportions and abs(own_width - width) >= _LEAST_RESIZING:
        return
    remedy = f"Say which (--padded, --cropped, --resized), or save it at {width}x{height}."
    if all(
        abs(side - due) < min(_MOST_PADDING, _MOST_PADDED_SHARE * due)
        for side, due in zip(own, frame, strict=True)
    ):
        raise UserError(
            f"{_sizes(name, own, frame)}, so it may be padded, cropped or stretched, and each "
            f"would score differently. {remedy}"
        )
    stretch = max(own_height / in_proportion, in_proportion / own_height)
    if stretch > _MOST_STRETCH and not keeps_proportions:
        raise UserError(
            f"{_sizes(name, own, frame)}, which has other proportions, so it may be padded, "
            f"cropped or stretched. {remedy}"
        )


def _sizes(name: str, own: Shape, frame: Shape) -> str:
    return f"{name} is {own[1]}x{own[0]} and its frame {frame[1]}x{frame[0]}"
