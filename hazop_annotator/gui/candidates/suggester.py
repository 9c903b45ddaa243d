"""The chosen entry's candidates, the one in view, and what the analyst decides on it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from hazop_annotator.analysis.candidates.ranking import Candidate
from hazop_annotator.cues import Cue
from hazop_annotator.gui.candidates.extension import Scanner
from hazop_annotator.gui.tagging.sheet import Sheet
from hazop_annotator.gui.viewer import Failure, Loader, Overlay
from hazop_annotator.regions import Region
from hazop_annotator.store.tagging.opinions import BLIND, SUGGESTED
from hazop_annotator.study.candidates import search

MOST = 100
_REST_MS = 150  # after the last change, before the ranking is read again
_SCAN_REST_MS = 1500
_BUDGET = 2**20
Wanted = tuple[str, str, int]  # a dataset, a frame and a HID


class Proposal(tuple[Region, ...]):
    __slots__ = ()
    nbytes = 1000


class Suggester(QObject):
    """While the analyst goes through the candidates, each tag of that entry is `suggested`."""

    changed = Signal()
    went = Signal()  # to a candidate

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self.sheet, self.tagger = sheet, sheet.tagger
        self.browser, self.context = sheet.tagger.browser, sheet.tagger.context
        self.scanner = self.context.extension(Scanner)
        self.cue: Cue | None = None
        self.candidates: list[Candidate] | None = None  # None until they have been read
        self.proposal: Proposal | Failure | None = None  # as shown; None until it is there
        self.in_all_datasets = False
        self.is_active = False
        self.place = 0  # of the candidate in view, or of the one that comes next
        self._about: tuple[int | None, str | None] = (None, None)
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._look_up)
        self._proposals: Loader[Wanted, Proposal] = Loader(self._propose, _BUDGET, 1, self)
        self._proposals.loaded.connect(lambda: self._show())
        self.tagger.changed.connect(self._follow)

    @property
    def current(self) -> Candidate | None:
        """The candidate in view, while it waits for a decision."""
        if not self.is_active or self.tagger.tag is not None:
            return None
        here = (self.browser.dataset, self.browser.frame)
        return next((each for each in self.candidates or () if each[:2] == here), None)

    @property
    def is_deciding(self) -> bool:
        """Whether Enter and Delete are about a candidate."""
        return self.current is not None and not (self.tagger.unnamed or self.browser.selection)

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint(("datasets", "frames", "checklist")):
            self._proposals.forget()
            self._about = (self._about[0], "")
            self._follow()
        elif self.cue and "log" in topics:
            self._resting.start(_REST_MS)
        elif self.cue and "cues" in topics and not self._resting.isActive():
            self._resting.start(_SCAN_REST_MS if self.candidates else 0)

    def go(self, place: int) -> None:
        if not self.candidates:
            self.leave()
            return
        self.is_active, self.place = True, min(max(place, 0), len(self.candidates) - 1)
        self.browser.show(*self.candidates[self.place][:2])
        self._show()
        self.went.emit()

    def step(self, way: int) -> None:
        self.go(self.place + (way if self.current else min(way, 0)) if self.is_active else 0)

    def leave(self) -> None:
        self.is_active, self.place = False, 0
        self._show()

    def toggle_all_datasets(self) -> None:
        self.in_all_datasets = not self.in_all_datasets
        self._follow()

    def accept(self, *, advance: bool = True) -> bool:
        """Not before its regions are there, so that nothing is accepted unseen."""
        current, regions = self.current, self.proposal
        if current is None or not isinstance(regions, Proposal) or not self.tagger.may_act:
            return False
        self.tagger.outline(tuple(regions))
        if self.tagger.tag is None:
            return False
        self._decided(current, advance)
        return True

    def dismiss(self) -> None:
        def dismiss(candidate: Candidate, hid: int) -> Candidate:
            search.dismiss(self.context.desk, candidate.dataset, candidate.frame, hid)
            return candidate

        current, hid = self.current, self.tagger.hid
        if current and hid is not None and self.context.act(partial(dismiss, current, hid)):
            self._decided(current, True)

    def restore_dismissed(self) -> None:
        hid, dataset = self._about
        if hid is not None:
            restore = partial(search.restore_dismissed, self.context.desk, dataset, hid)
            if (count := self.context.act(restore)) is not None:
                self.context.say(f"Dismissed candidates that are back: {count:,}.")

    def _decided(self, candidate: Candidate, advance: bool) -> None:
        self.candidates = [each for each in self.candidates or () if each != candidate]
        self._look_up()  # which also outdates a ranking that is on its way
        if not advance:
            self._show()
        elif self.place < len(self.candidates):
            self.go(self.place)
        else:
            self.context.say("That was the last candidate.")
            self.leave()

    def _follow(self) -> None:
        """Called at every step from frame to frame, so it does nothing unless it must."""
        hid = self.tagger.hid if self.tagger.hid in self.tagger.checklist else None
        about = (hid, None if self.in_all_datasets else self.browser.dataset)
        if about != self._about:
            self.is_active &= hid == self._about[0]
            self._about, self.candidates, self.place = about, None, 0
            self.cue = (
                None
                if hid is None
                else search.cue_of(self.context.study.task, self.tagger.checklist[hid])
            )
            self._resting.start(_REST_MS)
            self._show()
        elif self.is_active:
            self._show()

    def _look_up(self) -> None:
        def take(found: Sequence[Candidate]) -> None:
            if about == self._about:
                self.candidates = list(found)
                self._show()

        about = hid, dataset = self._about
        if self.cue and hid is not None and self.browser.dataset:
            self.scanner.start()
            job = partial(search.open_candidates, self.context.desk, hid, dataset, MOST)
            self.context.in_background(job, take, key=self, on_error=lambda error: None)

    def _show(self) -> None:
        tagger, candidates, current = self.tagger, self.candidates or [], self.current
        tagger.origin = SUGGESTED if self.is_active else BLIND
        if current is not None:
            self.place = candidates.index(current)
        ahead = candidates[self.place : self.place + 3] if self.is_active else []
        self._proposals.want([self._wanted(each) for each in ahead])
        regions = None if current is None else self._proposals.get(self._wanted(current))
        self.proposal = regions
        overlays = [
            Overlay(region, self.sheet.colour, "Suggested", strong=True, dashed=True)
            for region in (regions if isinstance(regions, Proposal) else ())
        ]
        if overlays != self.sheet.suggested:
            self.sheet.suggested = overlays
            self.sheet.changed.emit()
        self.changed.emit()

    def _wanted(self, candidate: Candidate) -> Wanted:
        return candidate.dataset, candidate.frame, self.tagger.hid or 0

    def _propose(self, wanted: Wanted) -> Proposal:
        return Proposal(search.proposal(self.context.study, *wanted))
