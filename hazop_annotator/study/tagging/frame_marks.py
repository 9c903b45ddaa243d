"""A dataset's frames and their marks, as far as one analyst may see them."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from hazop_annotator.progress import Progress
from hazop_annotator.store import settings
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.freshness import Extent
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import WHOLE_FRAME, Kind
from hazop_annotator.store.tagging import extents, tags
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.store.tagging.tags import Mark
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.study.tagging.objections import NO_TRUTH, objections

_MOST_TO_CATCH_UP = 300  # revisions; past that, reading all again belongs in the background
_REPORT_EVERY = 1000  # frames
_ALWAYS_OPEN = (Kind.REVIEW, Kind.RULING)
_DATASET = 0  # in place of a frame's key
Extents = dict[int, dict[int, Extent]]


class Marks(NamedTuple):
    """What one frame shows of the work on it."""

    tags: frozenset[tuple[str, int]] = frozenset()  # analyst and HID, without the hidden ones
    own: frozenset[int] = frozenset()  # the HIDs of one's own tags
    reviewed: bool = False
    assigned: bool = False
    judged: bool = False  # one has reviewed it or has an opinion on it
    # A hidden tag does not count, or a list of such frames would give the others' tags away.
    judged_by_others: bool = False
    lacks_outline: bool = False  # one of one's own tags
    # HID and why it will not count, or "". Empty where all the tags count as they stand.
    findings: tuple[tuple[int, str], ...] = ()
    ruled: frozenset[int] = frozenset()  # the HIDs of those findings that have a ruling

    @property
    def hids(self) -> set[int]:
        return {hid for _, hid in self.tags}

    @property
    def found(self) -> set[int]:
        """The entries that need no more looking for. Without ground truth, seeing is all."""
        return (
            {hid for hid, why in self.findings if why in ("", NO_TRUTH)}
            if self.findings
            else self.hids
        )

    @property
    def has_uncounted(self) -> bool:
        return any(why and hid in self.own for hid, why in self.findings)

    def objection(self, hid: int | None) -> str:
        """Why the entry's finding will not count, if that is known."""
        return next((why for each, why in self.findings if each == hid), "")


UNMARKED = Marks()


class Overview:
    """Nothing behind the blind is ever kept in it. Making one reads all the dataset's work.

    A ruling is in sight where one of its finding's tags is.
    """

    def __init__(self, desk: Desk, dataset: str, progress: Progress | None = None) -> None:
        self.desk = desk
        self.dataset = dataset
        self.found: Counter[int] = Counter()  # frames, by the HIDs of their `Marks.found`
        self.searched: set[int] = set()  # the HIDs that one has searched for in vain
        self.reviewed = 0
        self._marks: dict[int, Marks] = {}
        self._extents: Extents = {}
        with desk.store.reading():
            self._key = references.dataset(desk.store, dataset).key
            self.index = frames.index(desk.store, self._key)
            self._arrival = revisions.last_arrival(desk.store)
            self.rules = settings.settings(desk.store)
            self._read(None, progress)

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

    def read_extents(self, only: set[int] | None = None) -> Extents:
        """For `take_extents`. It alters nothing, so it can run in the background."""
        least = self.rules.min_area, self.rules.min_truth
        return extents.of_doubtful_frames(self.desk.store, self._key, *least, only)

    def take_extents(self, newer: Extents) -> bool:
        """Take in what has been measured since. False if there is too much: make a new one."""
        either = newer.keys() | self._extents.keys()
        changed = {frame for frame in either if newer.get(frame) != self._extents.get(frame)}
        if len(changed) > _MOST_TO_CATCH_UP:
            return False
        if changed:
            with self.desk.store.reading():
                self._read(changed)
        return True

    def _read(self, only: set[int] | None, progress: Progress | None = None) -> None:
        store, me = self.desk.store, self.desk.analyst
        self._aliases: dict[str, str] = analysts.aliases(store)
        seen = self.desk.blind.tags_seen(self.dataset)
        for frame in only or ():
            self._extents.pop(frame, None)
        self._extents |= self.read_extents(only)
        by_frame: dict[int, list[Mark]] = defaultdict(list)
        mine = analysts.spellings(store, me)
        for mark in tags.marks(store, self._key, only, mine if seen.is_empty else None):
            is_open = mark.name in mine or mark.kind in _ALWAYS_OPEN
            if is_open or (mark.says and seen.covers(mark.frame, mark.hid)):
                by_frame[mark.frame].append(mark)
        due = list(by_frame) if only is None else only
        for number, frame in enumerate(due):
            if progress and number % _REPORT_EVERY == 0:
                progress(number, len(due))
            work = sorted(by_frame.pop(frame, ()))
            if aliases := self._aliases:
                work = [each._replace(name=aliases.get(each.name, each.name)) for each in work]
            if frame == _DATASET:
                self.searched = {each.hid for each in work if each.kind == Kind.SEARCH}
            elif frame in self.index.row_of_key:
                self._set(frame, self._marks_on(frame, work, me))

    def _marks_on(self, frame: int, work: list[Mark], me: str) -> Marks:
        said = tuple(
            (each.kind, each.name, each.hid, each.says, each.outline == WHOLE_FRAME)
            for each in work
            if each.kind != Kind.RULING
        )
        marks = _marks_of(said, me)
        if not marks.tags:
            return marks
        has_truth = bool(self.index.has_truth[self.index.row_of_key[frame]])
        is_plain = all(each.says in (None, YES) and not each.is_of_other_picture for each in work)
        if is_plain and has_truth and frame not in self._extents:
            return marks
        judged = [each for each in work if each.says]
        found = objections(judged, self._extents.get(frame, {}), has_truth, self.rules)
        ruled = frozenset(each.hid for each in work if each.kind == Kind.RULING).intersection(found)
        return marks._replace(findings=tuple(found.items()), ruled=ruled)

    def _set(self, frame: int, marks: Marks) -> None:
        before = self.marks(frame)
        for hid in before.found if before.tags else ():
            self.found[hid] -= 1
        for hid in marks.found if marks.tags else ():
            self.found[hid] += 1
        self.reviewed += marks.reviewed - before.reviewed
        self._marks[frame] = marks


@lru_cache(maxsize=4096)  # most frames are marked alike, and then share one object
def _marks_of(work: tuple[tuple[str, str, int, str, bool], ...], me: str) -> Marks:
    tags, mine, by_others = set(), set(), False
    for kind, name, hid, says, _ in work:
        if says == YES:
            tags.add((name, hid))
        if name == me:
            mine.add(kind)
        else:
            by_others = True
    own = frozenset(hid for name, hid in tags if name == me)
    reviewed = Kind.REVIEW in mine
    judged = reviewed or Kind.OPINION in mine
    lacks_outline = any(
        is_whole and (name, says) == (me, YES) for _, name, _, says, is_whole in work
    )
    assigned = Kind.ASSIGNMENT in mine
    return Marks(frozenset(tags), own, reviewed, assigned, judged, by_others, lacks_outline)
