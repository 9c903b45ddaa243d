"""The queues of findings, and one analyst's way through one of them behind the blind."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd

from hazop_annotator.analysis.review import queues
from hazop_annotator.store import Store
from hazop_annotator.study.review import cases
from hazop_annotator.study.review.cases import Case, Finding
from hazop_annotator.study.tagging.desk import Desk

_PREFETCHED = 2


class Queue(NamedTuple):
    title: str
    description: str
    find: Callable[[Desk], pd.DataFrame]

    @classmethod
    def of(cls, title: str, description: str, find: Callable[[Store], pd.DataFrame]) -> "Queue":
        """Of findings that are the same for everyone, in frame order."""

        def in_order(desk: Desk) -> pd.DataFrame:
            with desk.store.reading():
                return queues.as_queue(desk.store, find(desk.store))

        return cls(title, description, in_order)


TO_CONFIRM = Queue(
    "For you to confirm",
    "Colleagues' findings on which you have not said yes or no.",
    lambda desk: queues.to_confirm(desk.store, desk.analyst),
)
_WORDS = {
    "disputed": ("Disputes", "One analyst says yes and another says no."),
    "passed-over": ("Passed over", "A colleague reviewed the frame and did not tag this."),
    "low-overlap": ("Regions apart", "Two say yes, but their regions barely overlap."),
    "other-hid": ("Different entries", "Two analysts gave the same region different entries."),
    "stale-ruling": ("Changed since ruled", "The opinions changed after the ruling."),
    "image-changed": ("Image changed", "The frame shows another picture than was tagged."),
    "ruled": ("Ruled", "A reviewer has decided these."),
}
QUEUES = (*(Queue.of(*_WORDS[name], find) for name, find in queues.QUEUES.items()), TO_CONFIRM)
RULED = QUEUES[list(queues.QUEUES).index("ruled")]
_DIFFERENT_ENTRIES = QUEUES[list(queues.QUEUES).index("other-hid")]


def first_with_work(desk: Desk) -> Queue | None:
    """Different entries lead, since one relabel also settles their rows in the other queues."""
    ordered = sorted(QUEUES, key=lambda each: each is not _DIFFERENT_ENTRIES)
    return next((each for each in ordered if each is not RULED and len(each.find(desk))), None)


def counts(desk: Desk, listed: Iterable[Queue]) -> list[int]:
    return [len(queue.find(desk)) for queue in listed]


class Worklist:
    """A queue's rows, by place. It names only the findings that the analyst has been shown."""

    def __init__(self, desk: Desk, queue: Queue) -> None:
        self.queue = queue
        self._desk = desk
        self._table = pd.DataFrame(columns=[*Finding._fields, "waits", "status", "note", "outcome"])
        self._decided: set[int] = set()  # places, since the table was read
        self._visited: set[tuple[int, int]] = set()  # they keep their rows once they are decided
        self._skips_judging = False

    def __len__(self) -> int:
        return len(self._table)

    def reread(self) -> "Worklist":
        """As it is now, for `take`. It alters nothing, so it can run in the background."""
        newer, fresh = Worklist(self._desk, self.queue), self.queue.find(self._desk)
        newer._table = queues.updated(self._desk.store, self._table, fresh, set(self._visited))
        return newer

    def take(self, newer: "Worklist", place: int) -> int | None:
        """Returns where the finding in that place is now."""
        before = self._finding(place) if 0 <= place < len(self) else None
        self._table, self._decided = newer._table, set()
        return before and self.place_of(before.frame_key, before.hid)

    def place_of(self, frame_key: int, hid: int) -> int | None:
        table = self._table
        places = table.index[(table["frame_key"] == frame_key) & (table["hid"] == hid)]
        return int(places[0]) if len(places) else None

    def shown(self, place: int) -> Finding | None:
        """None while it is behind the blind."""
        finding = self._finding(place)
        return finding if cases.is_seen(self._desk, finding) else None

    def waits(self, place: int) -> bool:
        return place not in self._decided and bool(self._table["waits"].iat[place])

    def status(self, place: int) -> tuple[str, str]:
        """With its note. Both are empty from a decision until the queue is read again."""
        if place in self._decided or self.shown(place) is None:
            return "", ""
        return self._table["status"].iat[place], self._table["note"].iat[place]

    def outcome(self, place: int) -> str:
        """Of its ruling, in words. It is empty whenever the status is."""
        return self._table["outcome"].iat[place] if self.status(place)[0] else ""

    def first_waiting(self) -> int | None:
        return next(filter(self.waits, self._table.index[self._table["waits"].astype(bool)]), None)

    def upcoming(self, place: int) -> list[Finding]:
        """Those that are likely to be opened next."""
        places = range(place + 1, len(self))[:_PREFETCHED]
        return list(filter(self._may_show, map(self._finding, places)))

    def mark_decided(self, place: int, new_hid: int | None = None) -> int | None:
        """Returns the place to go on with. A relabel decides the finding of its new HID too."""
        self._decided.add(place)
        frame_key = self._finding(place).frame_key
        if new_hid is not None and (twin := self.place_of(frame_key, new_hid)) is not None:
            self._decided.add(twin)
            self._visited.add((frame_key, new_hid))
        later = (each for each in range(place + 1, len(self)) if each not in self._decided)
        if self.queue is RULED:
            return next(later, None)
        following = next(filter(self.waits, later), None)
        return self.first_waiting() if following is None else following

    def skip_judging(self, place: int | None = None) -> None:
        """Show that finding, or all, though the analyst has not judged its frame."""
        if place is None:
            self._skips_judging = True
        else:
            cases.reveal(self._desk, [self._finding(place)])

    def reveal(self, places: Iterable[int]) -> None:
        """Those of them that need no asking."""
        cases.reveal(self._desk, list(filter(self._may_show, map(self._finding, places))))

    def open(self, place: int) -> Case | None:
        """None if the analyst has to judge its frame first, or ask to skip that."""
        finding = self._finding(place)
        if not self._may_show(finding):
            return None
        case = cases.open_case(self._desk, finding)
        self._visited.add((finding.frame_key, finding.hid))
        return case

    def _may_show(self, finding: Finding) -> bool:
        desk = self._desk
        return (
            self._skips_judging or cases.is_seen(desk, finding) or cases.has_judged(desk, finding)
        )

    def _finding(self, place: int) -> Finding:
        dataset, frame, *numbers = (self._table[name].iat[place] for name in Finding._fields)
        return Finding(dataset, frame, *map(int, numbers))
