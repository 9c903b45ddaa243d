"""Joining what a file says with what the study has."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from hazop_annotator.errors import counted, listing
from hazop_annotator.exchange.statements import Statement, Statements
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Box, Mask, Polygon, Region
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.history import history
from hazop_annotator.store.log.objects import ABSENT, NO_HID, Key, Kind, State
from hazop_annotator.store.log.revision_state import revisions_of
from hazop_annotator.store.pictures.values import with_picture
from hazop_annotator.store.review import rulings
from hazop_annotator.store.review.rulings import Ruling
from hazop_annotator.store.tagging import opinions, outlines, searches
from hazop_annotator.store.tagging.opinions import BLIND, NO, PROMPTED, YES, Opinion
from hazop_annotator.store.team import analysts

_PROGRESS_EVERY = 2000
_SAME_PIXELS = 0.01
_NOUNS: dict[str, tuple[str, str]] = {
    YES: ("tag", "tags"),
    NO: ("rejection", "rejections"),
    Kind.REVIEW: ("review", "reviews"),
    Kind.RULING: ("ruling", "rulings"),
    Kind.SEARCH: ("search", "searches"),
    Kind.UNPROMPTED: ("opinion from before a prompt", "opinions from before a prompt"),
}


@dataclass
class Imported:
    """What an import did, or in a trial would do."""

    path: Path
    added: Counter[tuple[str, str]] = field(default_factory=Counter)  # by singular and plural
    changed: int = 0
    unchanged: int = 0
    analysts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def is_news(self) -> bool:
        return bool(self.added or self.changed)

    @property
    def summary(self) -> str:
        if not self.is_news:
            held = "The study has all of it already." if self.unchanged else "It holds no tags."
            return f"Nothing new in {self.path.name}. {held}"
        parts = [counted(n, f"new {one}", f"new {many}") for (one, many), n in self.added.items()]
        counts = {"changed": self.changed, "already there": self.unchanged}
        parts += [f"{count:,} {words}" for words, count in counts.items() if count]
        whose = f" Analysts: {listing(self.analysts)}." if self.analysts else ""
        return f"{self.path.name}: {', '.join(parts)}.{whose}"


class Joiner:
    def __init__(
        self,
        store: Store,
        action: revisions.Action,
        said: Statements,
        result: Imported,
        overwrite: bool,
        blind: bool | None,
    ) -> None:
        self.store, self.action, self.said = store, action, said
        self.result, self.overwrite, self.blind = result, overwrite, blind
        self.spellings = {name: analysts.spellings(store, name) for name in result.analysts}
        self.concerned: dict[str, list[str]] = defaultdict(list)  # a remark -> whom it is about
        aliases = analysts.aliases(store)
        self.saw_errors = {
            (each.dataset, each.frame, aliases.get(each.name, each.name))
            for each in current.records(store, Kind.SAW_ERRORS)
        }
        rows = revisions.last_states(store, Kind.OPINION, Kind.REVIEW)
        self.counting = {(*row[:3], aliases.get(row[3], row[3]), row[4]): row[5:] for row in rows}
        self.fresh: dict[Key, State] = {}  # what the study has never had, to be written in bulk
        self.state_of = cache(self._state_of)
        self.pictures = self._note_pictures()

    def _note_pictures(self) -> dict[int, str]:
        """By frame key. A file's rows are about the present pictures, unless they name another."""
        said = self.said
        rows = (*said.opinions.values(), *said.reviews.values(), *said.carried.values())
        pictures.name_pixels(self.store, {each.picture for each in rows if each and each.picture})
        keys = (*(key for key, _ in said.opinions), *said.reviews, *said.carried)
        return {
            frame: picture
            for dataset in references.datasets(self.store)
            for frame, picture in pictures.note(
                self.store, dataset, {key.frame for key in keys if key.dataset == dataset.key} - {0}
            ).items()
        }

    def write(self, progress: Progress | None) -> None:
        said = self.said
        total = len(said.opinions) + len(said.reviews)
        for done, ((key, is_prompted), made) in enumerate(said.opinions.items()):
            if progress and not done % _PROGRESS_EVERY:
                progress(done, total)
            if is_prompted or (key, True) not in said.opinions:
                self._write_opinion(key, made)
            else:
                first = replace(self._joined(key, made, None), picture=made.picture)
                said.carried.setdefault(key._replace(kind=Kind.UNPROMPTED), first)
        reviewed = cache(opinions.review_state)
        for done, (key, made) in enumerate(said.reviews.items(), len(said.opinions)):
            if progress and not done % _PROGRESS_EVERY:
                progress(done, total)
            under = made.checklist or self.action.checklist
            state = reviewed(under, made.origin or BLIND, self._assisted(key, made))
            state = with_picture(state, made.picture or self.pictures[key.frame])
            if key in self.counting:
                self._add(key, state)
            else:
                self.fresh[key] = state
                self.result.added[_NOUNS[Kind.REVIEW]] += 1
        self.action.create(self.fresh)
        for key, record in said.carried.items():
            self._write_carried(key, record)
        if self.action.kinds:
            said.entries.keep_lists()
        for remark, tags in self.concerned.items():
            self.result.remarks.append(f"{remark}: {listing(tags, 10)}.")

    def _write_opinion(self, key: Key, made: Statement) -> None:
        picture = made.picture or self.pictures[key.frame]
        state = with_picture(self.state_of(*self._parts(key, made)), picture)
        if key not in self.counting:
            self.fresh[key] = state
            self.result.added[_NOUNS[made.says]] += 1
            return
        spellings = self.spellings[key.name]
        if len(spellings) == 1 and self.counting[key] == state:
            self.result.unchanged += 1
            return
        held = opinions.held(self.action, key, spellings)
        old = None if held == ABSENT else opinions.from_state(self.store, key.name, key.hid, held)
        new = self._joined(key, made, old)
        if new == old:
            self.result.unchanged += 1
            return
        if old is None and not self.overwrite and self._was_withdrawn(key, new):
            self._remark("Not brought back, since it was removed from the study", key)
            self.result.unchanged += 1
            return
        if old is None:
            self.result.added[_NOUNS[made.says]] += 1
        else:
            self.result.changed += 1
        if old and old.says == new.says and set(old.regions) <= set(new.regions):
            picture = old.picture  # a file cannot confirm what was said here
        state = opinions.to_state(self.action, replace(new, picture=picture))
        opinions.write(self.action, key, spellings, state, prompted=new.origin == PROMPTED)

    def _parts(self, key: Key, made: Statement) -> tuple[Any, ...]:
        """An opinion's fields after its analyst and HID."""
        regions, note, origin = tuple(made.regions), "\n".join(made.notes), made.origin or BLIND
        assisted = self._assisted(key, made)
        return made.says, regions, made.severity, note, origin, assisted, made.checklist

    def _state_of(self, *parts: Any) -> State:
        return opinions.to_state(self.action, Opinion("", NO_HID, *parts))

    def _joined(self, key: Key, made: Statement, old: Opinion | None) -> Opinion:
        """The opinion that the study has once the file's is added to its own."""
        new = Opinion(key.name, key.hid, *self._parts(key, made))
        if old is None:
            return new
        # A spreadsheet may have rounded a shape, or changed a note's line ends.
        regions = tuple(dict.fromkeys(_same_among(old.regions, each) for each in new.regions))
        note = old.note if new.note.split() == old.note.split() else new.note
        new = replace(new, regions=regions, note=note)
        if new == old:
            return old
        if not self.overwrite and self._was_replaced(key, new):
            self._remark("Not overwritten, since the study's is newer than the file's", key)
            return old
        if new.says != old.says:
            lost = f", without its {counted(len(old.regions), 'region')}" if old.regions else ""
            self._remark("The file reverses the study's opinion", key, f" (now {new.says}{lost})")
        else:
            new = self._with_regions(key, new, old)
        origin, assisted = new.origin, new.assisted
        if (new.says, new.regions) == (old.says, old.regions):  # no new opinion, so no new origin
            origin, assisted = old.origin, bool(made.assisted)
            new = replace(new, checklist=old.checklist)
        elif origin == BLIND:  # what was seen cannot be unseen
            origin = old.origin
        note = self._note(key, new.note, old.note)
        return replace(new, note=note, origin=origin, assisted=assisted or old.assisted)

    def _with_regions(self, key: Key, new: Opinion, old: Opinion) -> Opinion:
        lacks_some = not set(old.regions) <= set(new.regions)
        if self.overwrite:
            if lacks_some:
                self._remark("The file's regions replace the study's", key)
            return new
        regions = tuple(dict.fromkeys((*old.regions, *new.regions)))
        if lacks_some and regions != old.regions:
            self._remark("The file's regions were added to other ones in the study", key)
        return replace(new, regions=regions, severity=new.severity or old.severity)

    def _note(self, key: Key, new: str, old: str) -> str:
        if old in new:
            return new
        if self.overwrite:
            self._remark("The file's note replaces the study's", key)
            return new
        if new in old:
            return old
        self._remark("The file's note was put below the study's", key)
        return f"{old}\n{new}"

    def _was_replaced(self, key: Key, opinion: Opinion) -> bool:
        """Whether the study has had exactly this opinion, and has gone on to another since."""
        states = [
            revision.state
            for spelling in self.spellings[key.name]
            for revision in revisions_of(self.store, key._replace(name=spelling))
        ]
        return len(states) > 1 and any(
            opinions.from_state(self.store, key.name, key.hid, state) == opinion
            for state in states
            if state != ABSENT
        )

    def _was_withdrawn(self, key: Key, opinion: Opinion) -> bool:
        """Whether it was removed on purpose. After an undo, a file can be imported again."""
        last = history(self.store, key)[-1:]
        is_undone = any(event.label.startswith("Undo") for event in last)
        return not is_undone and self._was_replaced(key, opinion)

    def _write_carried(self, key: Key, record: Opinion | Ruling | None) -> None:
        if record and not record.picture:
            record = replace(record, picture=self.pictures[key.frame])
        if isinstance(record, Ruling):
            held = rulings.ruling(self.store, key)
            if held and replace(held, seen=()) != replace(record, seen=()):
                self._remark("Kept the study's ruling, which differs from the file's", key)
            value = {name: part for name, part in vars(record).items() if name != "regions"}
            if not record.picture:
                del value["picture"]
            if not record.assisted:
                del value["assisted"]
            self._add(key, State(to_json(value), outlines.save(self.store, record.regions)))
        elif key in self.said.shown:
            self._add_shown(key)
        else:
            self._add(key, opinions.to_state(self.action, record) if record else opinions.SAID)

    def _add_shown(self, key: Key) -> None:
        spellings = analysts.spellings(self.store, key.name)
        held = opinions.held(self.action, key, spellings)
        if (state := searches.widened(held, self.said.shown[key])) == held:
            self.result.unchanged += 1
        else:
            opinions.set_own(self.action, key, spellings, state)
            self.result.added[_NOUNS[key.kind]] += 1

    def _add(self, key: Key, state: State) -> None:
        """Write an object that the study does not have yet."""
        spellings = self.spellings.get(key.name) or analysts.spellings(self.store, key.name)
        if opinions.held(self.action, key, spellings) == ABSENT:
            opinions.set_own(self.action, key, spellings, state)
            self.result.added[_NOUNS[key.kind]] += 1
        else:
            self.result.unchanged += 1

    def _assisted(self, key: Key, made: Statement) -> bool:
        if made.assisted is not None:
            return made.assisted
        if self.blind is not None:
            return not self.blind
        looks = ((key.dataset, key.frame, key.name), (key.dataset, 0, key.name))
        return not self.saw_errors.isdisjoint(looks)

    def _remark(self, remark: str, key: Key, detail: str = "") -> None:
        self.concerned[remark].append(self.said.describe(key) + detail)


def _same_among(known: Sequence[Region], region: Region) -> Region:
    if not isinstance(region, Mask) and region not in known:
        given = _numbers(region)
        for each in known:
            if type(each) is type(region) and each.view == region.view:
                own = _numbers(each)
                if len(own) == len(given) and math.dist(own, given) < _SAME_PIXELS:
                    return each
    return region


def _numbers(region: Box | Polygon) -> list[float]:
    if isinstance(region, Box):
        return [region.x, region.y, region.width, region.height]
    return [number for point in region.points for number in point]
