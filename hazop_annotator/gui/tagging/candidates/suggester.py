"""The chosen entry's candidates, the one in view, and what the analyst decides on it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from hazop_annotator.cues import Cue
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.candidates.extension import Scanner
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer import Failure, Loader, RegionLayer
from hazop_annotator.gui.widgets import timer
from hazop_annotator.regions import Region
from hazop_annotator.study import Topic
from hazop_annotator.study.candidates import search, similar
from hazop_annotator.study.candidates.search import Candidate

MOST = 100
_REST_MS = 150  # after the last change, before the ranking is read again
_SCAN_REST_MS = 1500
_INDEX_REST_MS = 5000  # it grows for hours, and ranking all of it takes a part of a second
_BUDGET = 2**20
Wanted = tuple[str, str, int]  # a dataset, a frame and a HID


class Proposal(tuple[Region, ...]):
    __slots__ = ()
    nbytes = 1000


class Suggester(QObject):
    """While the analyst goes through the candidates, each tag of that entry is `suggested`."""

    changed = Signal()
    went = Signal()  # to a candidate

    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, regions: RegionLayer
    ) -> None:
        super().__init__(tagger)
        self._context, self._browser, self._tagger = context, browser, tagger
        self._regions = regions
        self.scanner = context.extension(Scanner)
        self.cue: Cue | None = None
        self.has_regions = False  # that the analyst's candidates may be learned from
        self.candidates: list[Candidate] | None = None  # None until they have been read
        self.proposal: Proposal | Failure | None = None  # as shown; None until it is there
        self.in_all_datasets = False
        self.is_active = False
        self.place = 0  # of the candidate in view, or of the one that comes next
        self._about: tuple[int | None, str | None] = (None, None)
        self._resting = timer(self, _REST_MS, self._look_up)
        self._proposals: Loader[Wanted, Proposal] = Loader(self._propose, _BUDGET, 1, self)
        self._proposals.loaded.connect(lambda: self._show())
        self._tagger.changed.connect(self._follow)

    @property
    def current(self) -> Candidate | None:
        """The candidate in view, while it waits for a decision."""
        if not self.is_active or self._tagger.tag is not None:
            return None
        here = (self._browser.dataset, self._browser.frame)
        return next((each for each in self.candidates or () if each[:2] == here), None)

    @property
    def has_source(self) -> bool:
        return self.cue is not None or self.has_regions

    @property
    def is_deciding(self) -> bool:
        """Whether Enter and Delete are about a candidate."""
        return self.current is not None and not (self._tagger.unnamed or self._browser.selection)

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.DATASETS, Topic.FRAMES, Topic.CHECKLIST)):
            self._proposals.forget()
            self._about = (self._about[0], "")
            self._follow()
        elif Topic.LOG in topics:
            self._resting.start(_REST_MS)
        elif self.cue and Topic.CUES in topics and not self._resting.isActive():
            self._resting.start(_SCAN_REST_MS if self.candidates else 0)
        elif self.has_regions and Topic.INDEX in topics:
            is_growing = bool(self.candidates) and self.scanner.index.is_running
            if not (is_growing and self._resting.isActive()):
                self._resting.start(_INDEX_REST_MS if is_growing else 0)

    def go(self, place: int) -> None:
        if not self.candidates:
            self.leave()
            return
        if not self.is_active:
            self._proposals.forget()  # more may have been learned since
        self.is_active, self.place = True, min(max(place, 0), len(self.candidates) - 1)
        self._browser.show(*self.candidates[self.place][:2])
        self._show()
        self.went.emit()

    def step(self, way: int) -> None:
        self.go(self.place + (way if self.current else min(way, 0)) if self.is_active else 0)

    def leave(self) -> None:
        self.is_active, self.place = False, 0
        self._resting.start(_REST_MS)  # those that were passed go back to their ranks
        self._show()

    def toggle_all_datasets(self) -> None:
        self.in_all_datasets = not self.in_all_datasets
        self._follow()

    def accept(self, *, advance: bool = True) -> bool:
        """Not before its regions are there, so that nothing is accepted unseen."""
        current, regions = self.current, self.proposal
        if current is None or not isinstance(regions, Proposal) or not self._tagger.may_act:
            return False
        self._tagger.outline(tuple(regions))
        if self._tagger.tag is None:
            return False
        self._decided(current, advance)
        return True

    def dismiss(self) -> None:
        current, hid = self.current, self._tagger.hid
        if current and hid is not None:
            dismiss = partial(search.dismiss, self._context.desk, current.dataset, current.frame)
            if self._context.attempt(partial(dismiss, hid)):
                self._decided(current, True)

    def restore_dismissed(self) -> None:
        hid, dataset = self._about
        if hid is not None:
            restore = partial(search.restore_dismissed, self._context.desk, dataset, hid)
            if (count := self._context.act(restore)) is not None:
                self._context.say(f"Dismissed candidates that are back: {count:,}.")

    def _decided(self, candidate: Candidate, advance: bool) -> None:
        self.candidates = [each for each in self.candidates or () if each != candidate]
        self._look_up()  # which also outdates a ranking that is on its way
        if not advance:
            self._show()
        elif self.place < len(self.candidates):
            self.go(self.place)
        else:
            self._context.say("That was the last candidate.")
            self.leave()

    def _follow(self) -> None:
        """Called at every step from frame to frame, so it does nothing unless it must."""
        hid = self._tagger.hid if self._tagger.hid in self._tagger.checklist else None
        about = (hid, None if self.in_all_datasets else self._browser.dataset)
        if about != self._about:
            self.is_active &= hid == self._about[0]
            self._about, self.candidates, self.place = about, None, 0
            self.has_regions = False
            task, checklist = self._context.study.task, self._tagger.checklist
            self.cue = None if hid is None else search.cue_of(task, checklist[hid])
            self._resting.start(_REST_MS)
            self._show()
        elif self.is_active:
            self._show()

    def _look_up(self) -> None:
        def read(hid: int) -> tuple[list[Candidate], similar.Lesson]:
            taught = similar.lesson(desk.store, hid, desk)
            return search.open_candidates(desk, hid, dataset, MOST, leading), taught

        def take(found: tuple[list[Candidate], similar.Lesson]) -> None:
            if about == self._about:
                self.candidates, taught = found
                self.has_regions = bool(taught.outlined)
                self.scanner.index_first(taught.views)
                self._show()

        about = hid, dataset = self._about
        desk = self._context.desk
        reached = (self.candidates or [])[: self.place + 1] if self.is_active else []
        leading = [each.frame_key for each in reached]
        if hid is not None and self._browser.dataset:
            self.scanner.start()
            job = partial(read, hid)
            self._context.in_background(job, take, key=self, on_error=lambda error: None)

    def _show(self) -> None:
        candidates, current = self.candidates or [], self.current
        self._tagger.set_suggested(self.is_active)
        if current is not None:
            self.place = candidates.index(current)
        ahead = candidates[self.place : self.place + 3] if self.is_active else []
        self._proposals.want([self._wanted(each) for each in ahead])
        self.proposal = None if current is None else self._proposals.get(self._wanted(current))
        self._regions.suggest(self.proposal if isinstance(self.proposal, Proposal) else ())
        self.changed.emit()

    def _wanted(self, candidate: Candidate) -> Wanted:
        return candidate.dataset, candidate.frame, self._tagger.hid or 0

    def _propose(self, wanted: Wanted) -> Proposal:
        return Proposal(search.proposal(self._context.study, *wanted, self._context.desk))
