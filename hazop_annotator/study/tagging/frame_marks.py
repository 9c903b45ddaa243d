"""A dataset's frames and their marks, as far as one analyst may see them."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging import tags
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk

_MOST_TO_CATCH_UP = 300  # revisions; past that, reading all again belongs in the background
_DATASET = 0  # in place of a frame's key


class Marks(NamedTuple):
    """What one frame shows of the work on it."""

    tags: frozenset[tuple[str, int]] = frozenset()  # analyst and HID, without the hidden ones
    own: frozenset[int] = frozenset()  # the HIDs of one's own tags
    reviewed: bool = False
    assigned: bool = False
    judged: bool = False  # one has reviewed it or has an opinion on it
    # A hidden tag does not count, or a list of such frames would give the others' tags away.
    judged_by_others: bool = False

    @property
    def hids(self) -> set[int]:
        return {hid for _, hid in self.tags}


UNMARKED = Marks()


class Overview:
    """Nothing behind the blind is ever kept in it. Making one reads all the dataset's work."""

    def __init__(self, desk: Desk, dataset: str) -> None:
        self.desk = desk
        self.dataset = dataset
        self.found: Counter[int] = Counter()  # frames with a tag in sight, by HID
        self.searched: set[int] = set()  # the HIDs that one has searched for in vain
        self.reviewed = 0
        self._marks: dict[int, Marks] = {}
        with desk.store.reading():
            self._key = references.dataset(desk.store, dataset).key
            self.index = frames.index(desk.store, self._key)
            self._arrival = revisions.last_arrival(desk.store)
            self._read(None)

    def marks(self, frame_key: int) -> Marks:
        return self._marks.get(frame_key, UNMARKED)

    def is_missing(self, hid: int) -> bool:
        """Whether the entry has still to be looked for in this dataset."""
        return not self.found[hid] and hid not in self.searched

    def catch_up(self) -> bool:
        """Take in the latest work, in no time. False if there is too much: make a new one."""
        with self.desk.store.reading():
            last = revisions.last_arrival(self.desk.store)
            if not 0 <= last - self._arrival <= _MOST_TO_CATCH_UP:
                return False
            news = revisions.arrived_after(self.desk.store, self._arrival)
            lifted = (Kind.SAW_TAGS, self._key, _DATASET)
            if any(row[0] == Kind.CHECKLIST or row == lifted for row in news):
                return False
            if analysts.aliases(self.desk.store) != self._aliases:
                return False
            if changed := {frame for _, dataset, frame in news if dataset == self._key}:
                self._read(changed)
            self._arrival = last
        return True

    def _read(self, only: set[int] | None) -> None:
        store, me = self.desk.store, self.desk.analyst
        self._aliases: dict[str, str] = analysts.aliases(store)
        seen = self.desk.blind.tags_seen(self.dataset)
        by_frame: dict[int, list[tuple[str, str, int, str]]] = defaultdict(list)
        for frame, kind, spelling, hid, says in tags.marks(store, self._key, only):
            name = self._aliases.get(spelling, spelling)
            if name == me or kind == Kind.REVIEW or (says and seen.covers(frame, hid)):
                by_frame[frame].append((kind, name, hid, says))
        for frame in list(by_frame) if only is None else only:
            if frame == _DATASET:
                self.searched = {hid for kind, _, hid, _ in by_frame[frame] if kind == Kind.SEARCH}
            elif frame in self.index.row_of_key:
                self._set(frame, _marks_of(tuple(by_frame[frame]), me))

    def _set(self, frame: int, marks: Marks) -> None:
        before = self.marks(frame)
        for hid in before.hids:
            self.found[hid] -= 1
        for hid in marks.hids:
            self.found[hid] += 1
        self.reviewed += marks.reviewed - before.reviewed
        self._marks[frame] = marks


@lru_cache(maxsize=4096)  # most frames are marked alike, and then share one object
def _marks_of(work: tuple[tuple[str, str, int, str], ...], me: str) -> Marks:
    tags, mine, by_others = set(), set(), False
    for kind, name, hid, says in work:
        if says == YES:
            tags.add((name, hid))
        if name == me:
            mine.add(kind)
        else:
            by_others = True
    own = frozenset(hid for name, hid in tags if name == me)
    reviewed = Kind.REVIEW in mine
    judged = reviewed or Kind.OPINION in mine
    return Marks(frozenset(tags), own, reviewed, Kind.ASSIGNMENT in mine, judged, by_others)
