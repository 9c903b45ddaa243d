"""The chosen entry, the tags on the frame in view, and all that the analyst can do to them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from hazop_annotator.errors import UserError, counted
from hazop_annotator.figures.palette import location_colours
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.region_colours import region_colours
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Region
from hazop_annotator.study.tagging import BLIND, SUGGESTED, Opinion, moving
from hazop_annotator.study.tagging.number_keys import NumberKeys

_MOST_AT_ONCE = 200  # frames; more are done in the background, in parts of this size
_UNLISTED = "#8c8c8c"


class Tagger(QObject):
    changed = Signal()
    acting = Signal()  # the entry or its tag is about to change
    entry_wanted = Signal()  # a region has been drawn with no entry chosen
    keys_changed = Signal()
    _work_ended = Signal()

    def __init__(self, context: Context, browser: Browser) -> None:
        super().__init__(browser)
        self._context, self._desk, self._browser = context, context.desk, browser
        self.tags: list[Opinion] = []  # on the frame in view, as far as the blind is lifted
        self.keys = NumberKeys()
        self._region_colours: dict[int, str] = {}
        self._origin = BLIND  # of the tags that are made now
        self._is_busy = False  # with many frames
        self._unnamed: dict[int, tuple[Region, ...]] = {}  # by frame key
        self.read_study()
        browser.moved.connect(self.read_tags)
        context.current.entry_changed.connect(self._announce)
        self.keys_changed.connect(self.changed)
        self._work_ended.connect(self._end_work)

    @property
    def hid(self) -> int | None:
        return self._context.current.hid

    @property
    def is_fixed(self) -> bool:
        """Whether these frames can only be looked at."""
        return self._browser.is_synthetic or self._desk.is_read_only

    @property
    def may_act(self) -> bool:
        return bool(self._browser.rows) and not (self._is_busy or self.is_fixed)

    @property
    def tag(self) -> Opinion | None:
        """One's own, of the chosen entry."""
        own = (each for each in self.tags if (each.analyst, each.hid) == (self.analyst, self.hid))
        return next(own, None)

    @property
    def own_hids(self) -> set[int]:
        return {tag.hid for tag in self.tags if tag.analyst == self.analyst}

    @property
    def unnamed(self) -> tuple[Region, ...]:
        """Regions that wait for an entry."""
        return self._unnamed.get(self._browser.frame_key, ())

    @property
    def regions(self) -> tuple[Region, ...]:
        """Those that a tool works on."""
        return self.unnamed or (self.tag.regions if self.tag else ())

    def colour_of(self, hid: int) -> str:
        return self.colours[self.checklist[hid].location] if hid in self.checklist else _UNLISTED

    def region_colour(self, hid: int) -> str:
        """Unlike its location's colour, no other entry has it in this frame."""
        return self._region_colours.get(hid, _UNLISTED)

    def title_of(self, hid: int) -> str:
        return f"{hid} {self.checklist[hid].title}" if hid in self.checklist else str(hid)

    def read_study(self) -> None:
        self.analyst = self._desk.analyst
        self.checklist = self._context.study.checklist
        self.colours = location_colours(self.checklist)
        if self.hid not in self.checklist:
            self._context.current.choose(None)
        for hid in [each for each in self.keys.hids if each not in self.checklist]:
            self.keys.free(hid)

    def read_tags(self) -> None:
        frame = self._browser.frame
        self.tags = [] if frame is None else self._desk.tags(self._browser.dataset, frame)
        self._announce()

    def choose(self, hid: int | None) -> None:
        if hid != self.hid:
            self.acting.emit()
            self._context.current.choose(hid if hid in self.checklist else None)

    def pin(self, number: int, hid: int | None) -> None:
        if hid is not None:
            self.keys.pin(hid, number)
            self.keys_changed.emit()

    def free_key(self, hid: int) -> None:
        self.keys.free(hid)
        self.keys_changed.emit()

    def free_keys(self) -> None:
        self.keys.free_unpinned()
        self.keys_changed.emit()

    def set_suggested(self, is_suggested: bool) -> None:
        """Whether the tags that are made from now on follow a cue."""
        self._origin = SUGGESTED if is_suggested else BLIND

    def _origin_of(self, hid: int | None) -> str:
        return SUGGESTED if hid is not None and self._browser.suggests(hid) else self._origin

    def add(self, hid: int | None = None, *, everywhere: bool = False) -> None:
        """Tag the selected frames, or the whole dataset, with that entry or the chosen one."""
        self.choose(self.hid if hid is None else hid)
        if (hid := self.hid) is None or not self.may_act:
            return
        if self.unnamed and not everywhere:
            self.outline((*(self.tag.regions if self.tag else ()), *self.unnamed))
            return
        self._give_key(hid)
        frames = self._browser.index.ids if everywhere else self._browser.targets
        tag = partial(self._desk.tag, hid=hid, origin=self._origin_of(hid))
        self._on_frames(f"Tag {hid} on", frames, tag)

    def remove(self) -> None:
        if (hid := self.hid) is not None:
            withdraw = partial(self._desk.withdraw, hid=hid)
            self._on_frames(f"Remove {hid} from", self._browser.targets, withdraw)

    def set_regions(self, regions: Sequence[Region]) -> None:
        """Without its last region a tag goes too, rather than spread over the whole frame."""
        if self.unnamed or self.hid is None:
            self._unnamed[self._browser.frame_key] = tuple(regions)
            self.changed.emit()
            if regions:
                self.entry_wanted.emit()
        elif regions:
            self.outline(regions)
        else:
            withdraw = partial(self._desk.withdraw, hid=self.hid)
            self._on_frames(f"Remove {self.hid} from", [self._browser.frame or ""], withdraw)

    def set_note(self, dataset: str, frame: str, hid: int, note: str) -> None:
        try:
            with self._desk.action(f"Note on {hid} on {frame}"):
                self._desk.tag(dataset, frame, hid, note=note)
        except UserError as error:
            again = partial(self.set_note, dataset, frame, hid, note)
            text = f"The note “{note}” on {frame} is not saved. {error}"
            self._context.notify(text, "Try again", again)
        self._context.announce_changes()

    def set_severity(self, severity: int | None) -> None:
        """On those of the selected frames that have the tag."""
        browser, hid = self._browser, self.hid
        if hid is None or self.tag is None:
            return
        rows = (browser.rows[place] for place in sorted(browser.selection))
        frames = [browser.index.ids[row] for row in rows if hid in browser.marks(row).own]
        rate = partial(self._desk.tag, hid=hid, severity=severity)
        self._on_frames(f"Rate {hid} on", frames or [browser.frame or ""], rate)

    def copy(self) -> None:
        """To the selected frames, or else to the next and go there. Their own tags stay."""
        self.acting.emit()
        browser, tag = self._browser, self.tag
        places = sorted(browser.selection) or range(len(browser.rows))[browser.place + 1 :][:1]
        if tag is None or not places:
            self._context.say("This is the last frame.")
            return
        frames = [browser.frame_at(place) for place in places]
        self._on_frames(f"Copy {tag.hid} to", frames, partial(self._desk.copy_tag, tag=tag))
        if not browser.selection:
            browser.step(1)

    def move(self, region: Region | None, new_hid: int) -> None:
        """That region of the chosen tag, or else all of it."""

        def move(dataset: str, frames: Sequence[str]) -> int:
            moving.move(self._desk, dataset, frames[0], hid, new_hid, region)
            return 1

        if self.hid is None:
            return
        hid, frames = self.hid, [self._browser.frame or ""]
        self._note_rulings(frames, new_hid)
        if self._on_frames(f"Move {hid} to {new_hid} on", frames, move):
            self._give_key(new_hid)
            self.choose(new_hid)

    def take_copy(self, tag: Opinion) -> None:
        """Give the frame in view a copy of another frame's tag."""
        copy = partial(self._desk.copy_tag, tag=tag)
        self._on_frames(f"Carry {tag.hid} to", [self._browser.frame or ""], copy)

    def for_later(self) -> Callable[[Region], None]:
        """What adds a region to this frame and entry, wherever the analyst is by then."""
        dataset, frame, hid = self._browser.dataset, self._browser.frame or "", self.hid
        key, origin = self._browser.frame_key, self._origin_of(hid)

        def add(region: Region, hid: int) -> None:
            with self._desk.action(f"Outline {hid} on {frame}"):
                if self._desk.has_tag(dataset, frame, hid):
                    self._desk.add_region(dataset, frame, hid, region)
                else:
                    self._desk.tag(dataset, frame, hid, [region], origin=origin)

        def keep(region: Region) -> None:
            if hid is None:
                self._unnamed[key] = (*self._unnamed.get(key, ()), region)
            else:
                self._context.act(partial(add, region, hid))

        return keep

    def review(self, reviewed: bool = True, *, advance: bool = False) -> None:
        browser = self._browser
        mark = partial(self._desk.mark_reviewed, reviewed=reviewed)
        verb = "Mark as reviewed:" if reviewed else "Mark as unreviewed:"
        last = max(browser.selection, default=browser.place)
        if self._on_frames(verb, browser.targets, mark, of_entry=False) and advance:
            if last + 1 == len(browser.rows):
                self._context.say("Marked as reviewed. This is the last frame.")
            browser.go(last + 1)

    def mark_searched(self, searched: bool) -> None:
        if (hid := self.hid) is not None:
            mark = self._desk.mark_searched
            self._context.act(lambda: mark(self._browser.dataset, hid, searched))

    def outline(self, regions: Sequence[Region]) -> None:
        """No regions make it a tag of the whole frame."""
        if self.hid is None:
            return
        self._give_key(self.hid)
        draw = partial(
            self._desk.tag, hid=self.hid, regions=regions, origin=self._origin_of(self.hid)
        )
        if self._on_frames(f"Outline {self.hid} on", [self._browser.frame or ""], draw):
            self._unnamed.pop(self._browser.frame_key, None)
        self.changed.emit()

    def _announce(self) -> None:
        hids = [*(tag.hid for tag in self.tags), *([] if self.hid is None else [self.hid])]
        self._region_colours = region_colours(hids, self._region_colours)
        self.changed.emit()

    def _give_key(self, hid: int) -> None:
        if hid in self.keys.hids:
            return
        self.keys.use(hid)
        if hid in self.keys.hids:
            self.keys_changed.emit()
        else:
            text = "All number keys are taken. {number.pin.1} to {number.pin.9} pin it to one."
            self._context.say(self._context.actions.spell(text))

    def _note_rulings(self, frames: Sequence[str], hid: int | None) -> None:
        """A ruling that Tag shows is a colleague's word, so what follows it is not blind."""
        browser, rows = self._browser, self._browser.index.row_of_id
        ruled = [each for each in frames if each in rows and hid in browser.marks(rows[each]).ruled]
        if ruled and hid is not None:
            self._context.act(partial(self._desk.blind.note_prompt, browser.dataset, ruled, hid))

    def _on_frames(
        self, verb: str, frames: Sequence[str], change: Callable[..., int], *, of_entry: bool = True
    ) -> bool:
        """One action on those frames. False if it was refused."""
        if not self.may_act:
            return False
        self.acting.emit()
        if of_entry:
            self._note_rulings(frames, self.hid)
        context, dataset = self._context, self._browser.dataset
        label = f"{verb} {frames[0] if len(frames) == 1 else counted(len(frames), 'frame')}"

        def work(progress: Progress = lambda done, total: None) -> int:
            changed = 0
            try:
                with self._desk.action(label):
                    for start in range(0, len(frames), _MOST_AT_ONCE):
                        progress(start, len(frames))
                        changed += change(dataset, frames[start : start + _MOST_AT_ONCE])
            finally:
                self._work_ended.emit()
            return changed

        def report(changed: int) -> None:
            if len(frames) > 1:
                context.say(f"{label}: {changed:,} changed.")

        if len(frames) > _MOST_AT_ONCE:
            self._is_busy = True
            context.with_progress(label, work, report)
            return True
        if (changed := context.act(work)) is not None:
            report(changed)
        return changed is not None

    def _end_work(self) -> None:
        self._is_busy = False
