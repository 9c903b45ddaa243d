"""Choosing and ordering the frames to go through."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.frames import FrameIndex
from hazop_annotator.store.evaluation.scores import difficulties
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.log.undo import UndoResult
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.study.tagging.frame_marks import Marks, Overview
from hazop_annotator.tasks import BINS, bin_numbers

NO_FRAMES = FrameIndex((), (), (), ())
STATES: dict[str, Callable[[Marks], bool]] = {
    "Untagged": lambda marks: not marks.own,
    "Tagged": lambda marks: bool(marks.own),
    "Will not count": lambda marks: marks.has_uncounted,
    "Not outlined": lambda marks: marks.lacks_outline,
    "Unreviewed": lambda marks: not marks.reviewed,
    "Reviewed": lambda marks: marks.reviewed,
    "Assigned to me": lambda marks: marks.assigned,
    "Only others have judged": lambda marks: marks.judged_by_others and not marks.judged,
}
IN_ORDER, MOST_TAGS, BEST_CANDIDATES, HARDEST, EASIEST = ORDERS = (
    "Dataset order",
    "Most tags first",
    "Best candidates first",
    "Hardest first",
    "Easiest first",
)


class Grade(NamedTuple):
    """A frame's score for one algorithm."""

    difficulty: float
    bin: str


class Choice(NamedTuple):
    """Filters, of which a frame must pass all, and an order."""

    state: str | None = None
    hid: int | None = None
    analyst: str | None = None
    bin: str | None = None
    order: str = IN_ORDER
    ranked_for: int | None = None  # in the order of candidates: their entry,
    ranked: tuple[int, ...] = ()  # and their frames' keys

    @property
    def needs_grades(self) -> bool:
        return self.bin is not None or self.order in (HARDEST, EASIEST)

    @property
    def filters(self) -> list[str]:
        """In words."""
        words = {
            f"{self.state}": self.state,
            f"HID {self.hid}": self.hid,
            f"Tagged by {self.analyst}": self.analyst,
            f"Bin {self.bin}": self.bin,
        }
        return [text for text, value in words.items() if value is not None]


class Group(NamedTuple):
    title: str  # a sequence; none for a run of still scenes
    start: int
    length: int


class Undone(NamedTuple):
    """Where an undo or a redo has changed something."""

    dataset: str
    frame: str
    hid: int | None  # of an opinion


def choose(
    overview: Overview, rows: Sequence[int], choice: Choice, grades: Mapping[int, Grade]
) -> Sequence[int]:
    """Those rows of the frame index that the choice lets through, in its order."""
    keys = overview.index.keys

    def marks(row: int) -> Marks:
        return overview.marks(keys[row])

    if choice.state is not None:
        rows = [row for row in rows if STATES[choice.state](marks(row))]
    if choice.hid is not None or choice.analyst is not None:
        rows = [row for row in rows if _has_tag(marks(row), choice.analyst, choice.hid)]
    if choice.bin is not None:
        rows = [row for row in rows if keys[row] in grades and grades[keys[row]].bin == choice.bin]
    if choice.order == MOST_TAGS:
        return sorted(rows, key=lambda row: -len(marks(row).hids))
    if choice.order == BEST_CANDIDATES:
        places = {key: place for place, key in enumerate(choice.ranked)}
        return sorted(rows, key=lambda row: places.get(keys[row], len(places)))
    if choice.order in (HARDEST, EASIEST):
        scored = [row for row in rows if keys[row] in grades]
        scored.sort(key=lambda row: grades[keys[row]].difficulty, reverse=choice.order == HARDEST)
        return scored + [row for row in rows if keys[row] not in grades]
    return rows


def groups(index: FrameIndex, rows: Sequence[int]) -> list[Group]:
    """The runs of one sequence. Frames that stand alone go together, without a title."""
    names = np.array(index.sequences, object)[np.asarray(rows, np.intp)]
    is_first = np.ones(len(names) + 1, bool)  # of a run, and the end
    is_first[1:-1] = names[1:] != names[:-1]
    is_alone = is_first[:-1] & is_first[1:]
    is_first[1:-1] &= ~(is_alone[:-1] & is_alone[1:])
    return [
        Group("" if is_alone[start] else names[start], start, end - start)
        for start, end in pairwise(np.flatnonzero(is_first).tolist())
    ]


def next_in_sequence(index: FrameIndex, frame: str) -> str | None:
    row = index.row_of_id[frame] + 1
    goes_on = row < len(index) and index.sequences[row] == index.sequences[row - 1]
    return index.ids[row] if goes_on else None


def find_row(index: FrameIndex, text: str) -> int | None:
    """The frame with that id, or that number from 1, or the first whose id holds the text."""
    text = text.strip()
    if text in index.row_of_id:
        return index.row_of_id[text]
    if re.fullmatch("[1-9][0-9]{0,8}", text) and int(text) <= len(index):
        return int(text) - 1
    part = text.casefold()
    return next((row for row, frame in enumerate(index.ids) if part in frame.casefold()), None)


def find_undone(desk: Desk, result: UndoResult, frame_key: int) -> Undone | None:
    """That frame if it was among those changed, or else the first of them."""
    keys = [key for key in result.changed if key.frame and key.kind != Kind.SERIES]
    if not keys:
        return None
    key = next((key for key in keys if key.frame == frame_key), keys[0])
    index = frames.index(desk.store, key.dataset)
    if key.frame not in index.row_of_key:
        return None
    name = next(each.name for each in references.datasets(desk.store) if each.key == key.dataset)
    hid = key.hid if key.kind == Kind.OPINION else None
    return Undone(name, index.ids[index.row_of_key[key.frame]], hid)


def grades_in_sight(desk: Desk, dataset: str, algorithm: str | None) -> dict[int, Grade]:
    """By frame key, for the frames on which the analyst has lifted the blind."""
    seen = desk.blind.errors_seen(dataset)
    if algorithm is None or seen.is_empty:
        return {}
    scored = difficulties(desk.store, references.dataset(desk.store, dataset).key, algorithm)
    shown = scored if seen.everywhere else {key: scored[key] for key in scored if seen.covers(key)}
    bins = bin_numbers(np.array(list(shown.values()))).tolist()
    return {
        key: Grade(value, BINS[number])
        for (key, value), number in zip(shown.items(), bins, strict=True)
    }


def _has_tag(marks: Marks, analyst: str | None, hid: int | None) -> bool:
    return any(analyst in (None, name) and hid in (None, tagged) for name, tagged in marks.tags)
