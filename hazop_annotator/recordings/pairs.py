"""A source's shots as pairs: by nearest time, and only those that the user wants."""

import math
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import numpy as np

from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.recordings.model import SECOND, SIDE_BY_SIDE, Options, Shot, Source, Warn

_NAMED = 4  # of the unpaired shots
_NOTABLE_GAP = SECOND // 500


class Pair(NamedTuple):
    name: str
    shots: tuple[Shot, ...]  # left and right, or one with a packing
    packing: str | None

    def hold(self) -> None:
        for shot in self.shots:
            shot.hold()

    def images(self) -> tuple[np.ndarray, np.ndarray]:
        if self.packing:
            return halves(self.shots[0].image(), self.packing)
        return self.shots[0].image(), self.shots[1].image()


def halves(image: np.ndarray, packing: str) -> tuple[np.ndarray, np.ndarray]:
    """An odd line in the middle belongs to neither."""
    if packing == SIDE_BY_SIDE:
        width = image.shape[1] // 2
        return image[:, :width], image[:, image.shape[1] - width :]
    height = len(image) // 2
    return image[:height], image[len(image) - height :]


def usual_period(times: list[int]) -> int:
    """A lone shot has none, and gets that of a slow camera."""
    steps = [later - earlier for earlier, later in pairwise(times) if later > earlier]
    return median_low(steps) if steps else SECOND // 10


def expected_count(source: Source, options: Options) -> int:
    camera = min(source.cameras, key=lambda camera: camera.count)
    rate = SECOND / camera.period
    end = camera.count if options.end is None else min(camera.count, options.end * rate)
    return max(0, math.ceil((math.ceil(end) - math.ceil(options.start * rate)) / options.every))


def chosen_pairs(source: Source, options: Options, warn: Warn) -> Generator[Pair, None, None]:
    if options.has_span and not source.cameras[0].has_clock:
        raise UserError(f"The pictures in {source.path} have no times. Use --every, not a span.")
    with ExitStack() as stack:
        streams = [stack.enter_context(closing(each.shots(warn))) for each in source.cameras]
        left_out = _LeftOut()
        if source.packing:
            paired: Iterator[tuple[Shot, ...]] = ((shot,) for shot in streams[0])
        else:
            tolerance = min(camera.period for camera in source.cameras) / 2
            paired = _by_nearest_time(streams[0], streams[1], tolerance, left_out)
        first, number = None, 0
        for shots in paired:
            first = shots[0].time if first is None else first
            seconds = round((shots[0].time - first) / SECOND, 6)
            if options.end is not None and seconds >= options.end:
                break
            if seconds >= options.start:
                if number % options.every == 0:
                    yield Pair(shots[0].name, shots, source.packing)
                number += 1
        left_out.report(source, warn)


@dataclass
class _LeftOut:
    """What pairing could not do."""

    counts: list[int] = field(default_factory=lambda: [0, 0])
    names: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    widest_gap: int = 0

    def add(self, side: int, shot: Shot) -> None:
        self.counts[side] += 1
        if self.counts[side] <= _NAMED:
            self.names[side].append(shot.name)

    def report(self, source: Source, warn: Warn) -> None:
        for camera, count, names in zip(source.cameras, self.counts, self.names, strict=False):
            if count:
                more = f" and {count - _NAMED:,} more" if count > _NAMED else ""
                warn(
                    f"Left out {counted(count, 'unpaired frame')} of {camera.title}, since the "
                    f"other camera has none at that time: {listing(names)}{more}."
                )
        if self.widest_gap > _NOTABLE_GAP:
            warn(
                f"The two views of {source.path} were taken up to {self.widest_gap / 1e6:.0f} ms "
                "apart, so whatever moves has a false disparity. Synchronise the cameras."
            )


def _by_nearest_time(
    lefts: Iterator[Shot], rights: Iterator[Shot], tolerance: float, left_out: _LeftOut
) -> Iterator[tuple[Shot, Shot]]:
    """Within half a period there is at most one partner, so no shot needs to be kept."""
    left, right = next(lefts, None), next(rights, None)
    while left or right:
        if left and right and abs(left.time - right.time) < tolerance:
            left_out.widest_gap = max(left_out.widest_gap, abs(left.time - right.time))
            yield left, right
            left, right = next(lefts, None), next(rights, None)
        elif left and (not right or left.time < right.time):
            left_out.add(0, left)
            left = next(lefts, None)
        elif right:
            left_out.add(1, right)
            right = next(rights, None)
