"""Checking a file's rows against a study, and joining those that make up one tag."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.exchange.entry_history import EntryHistory
from hazop_annotator.exchange.image_files import DrawnOn, ImageFinder
from hazop_annotator.exchange.images import ImageSizes
from hazop_annotator.exchange.names import AnalystFinder, DatasetFinder, FrameFinder
from hazop_annotator.exchange.orientation import (
    UPRIGHT,
    inverse,
    orientation_of,
    turned,
    turned_size,
)
from hazop_annotator.exchange.rows import MALFORMED, Source, TagRow
from hazop_annotator.exchange.shapes import SHAPE_COLUMNS, region_of
from hazop_annotator.regions import Box, Mask, Region, bounds, from_data
from hazop_annotator.store import Store
from hazop_annotator.store.checklist.checklist_versions import REMOVED
from hazop_annotator.store.datasets import references
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.review.rulings import RELABEL, VERDICTS, Ruling
from hazop_annotator.store.tagging.opinions import LONGEST_NOTE, NO, ORIGINS, PROMPTED, YES, Opinion
from hazop_annotator.tabular import read_rows

T = TypeVar("T")
REVIEWED = "reviewed"

_FLAGS = {
    **dict.fromkeys(("yes", "true", "y", "1", "1.0", "x", "wahr", "vrai"), True),
    **dict.fromkeys(("no", "false", "n", "0", "0.0", "falsch", "faux"), False),
}
_WORDS: dict[str, tuple[Mapping[str, Any], str]] = {
    "opinion": (
        {**{word: YES if flag else NO for word, flag in _FLAGS.items()}, REVIEWED: REVIEWED},
        "yes, no or reviewed",
    ),
    "assisted": (_FLAGS, "true or false"),
    "origin": ({origin: origin for origin in ORIGINS}, "blind, prompted or suggested"),
    "view": ({"left": "left", "l": "left", "right": "right", "r": "right"}, "left or right"),
    "severity": (
        {
            spelling: level
            for level, word in enumerate(("low", "medium", "high"), 1)
            for spelling in (word, *(f"{level}{end}" for end in ("", ".0", ",0", ".00", ",00")))
        },
        "1, 2 or 3",
    ),
}


@dataclass(slots=True)
class Statement:
    """What a file says of one opinion or review. None: it does not say."""

    place: str
    says: str
    origin: str | None
    assisted: bool | None
    checklist: str = ""  # the digest of the list that it was given under, if not the one in force
    picture: str = ""  # the pixels that it was given on, if not those of its frame
    severity: int | None = None
    regions: dict[Region, None] = field(default_factory=dict)  # an ordered set
    notes: dict[str, None] = field(default_factory=dict)

    def add(
        self, assisted: bool | None, severity: int, regions: list[Region], note: str | None
    ) -> None:
        """What one more row says of it."""
        if self.assisted is False or assisted:  # it is blind only if every row says so
            self.assisted = assisted
        self.severity = max(self.severity or 0, severity) or None
        self.regions.update(dict.fromkeys(regions))
        if note is not None:
            self.notes[note] = None
            if sum(len(each) + 1 for each in self.notes) > LONGEST_NOTE + 1:
                raise UserError(f"A note can have {LONGEST_NOTE:,} characters. Shorten it.")


class Statements:
    """All that a file says. Making it raises one error that lists every bad row."""

    def __init__(self, store: Store, source: Source, analyst: str, dataset: str | None) -> None:
        self._store, self._source, self._default_analyst = store, source, analyst
        self.remarks = list(source.remarks)
        self._finders = {each.key: FrameFinder(store, each) for each in references.datasets(store)}
        self._images = ImageFinder(self._finders)
        rows = [row for row in source.rows if not row.without_area]
        if len(self._finders) > 1:
            rows = list(map(self._with_dataset, rows))
        found = DatasetFinder(store, replace(source, rows=rows), dataset)
        self.remarks += found.remarks
        self._analysts = AnalystFinder(store, is_exact=source.is_export)
        self._analyst = cache(self._analysts.find)
        self.entries = EntryHistory(store)
        self._hids = cache(self.entries.find)
        self._dataset = cache(found.find)
        self._orientation = cache(orientation_of)
        self._views = study_task(store).views
        self._image_size = ImageSizes(store).of
        self.opinions: dict[tuple[Key, bool], Statement] = {}  # by whether they are prompted, too
        self.reviews: dict[Key, Statement] = {}
        self.carried: dict[Key, Opinion | Ruling | None] = {}
        self.shown: dict[Key, set[str]] = {}  # the frames of those searches that counted them
        if skipped := [row.without_area for row in source.rows if row.without_area]:
            shapes, kinds = counted(len(skipped), "shape"), sorted(set(skipped))
            self.remarks.append(f"{shapes} left out, for want of an area: {listing(kinds)}.")
        read_rows(source.path, rows, self._take, source.noun)
        self.remarks += [f"“{a}” was taken to be {b}." for a, b in self._analysts.respelled.items()]

    @property
    def is_silent_on_assistance(self) -> bool:
        return any(
            each.assisted is None for each in (*self.opinions.values(), *self.reviews.values())
        )

    def describe(self, key: Key) -> str:
        whose = f" by {key.name}" if key.name else ""
        return f"HID {key.hid} on {self._finders[key.dataset].ids[key.frame]}{whose}"

    def _with_dataset(self, row: TagRow) -> TagRow:
        """An image's path names the dataset that it lies in."""
        if row.beside is None or "dataset" in row.cells or "." not in row.cells.get("frame", ""):
            return row
        name = self._images.dataset_with(row.cells["frame"], row.beside)
        return row._replace(cells={**row.cells, "dataset": name}) if name else row

    def _image(self, dataset: int, row: TagRow) -> DrawnOn:
        text = row.cells["frame"]
        is_id = row.orientation is not None and self._finders[dataset].has_id(text)
        return self._images.find(dataset, text, None if is_id else row.beside)

    def _take(self, row: TagRow) -> None:
        cells = row.cells
        if row.problem:
            raise UserError(row.problem)
        dataset = self._dataset(cells.get("dataset"))
        if "also" in cells:
            self._take_carried(dataset, cells)
        if "frame" not in cells:
            if "also" in cells and "hid" not in cells:
                return
            raise UserError("It has no frame. Give every row its frame's id.")
        frame, view, shown = self._image(dataset, row)
        analyst = self._analyst(cells.get("analyst", self._default_analyst))
        says, origin = _word(cells, "opinion", YES), _word(cells, "origin", None)
        assisted = _word(cells, "assisted", None)
        change = cells.get("entry_change", "").casefold()
        picture = _pixels(cells.get("earlier_picture", ""))
        if says == REVIEWED:
            if "hid" in cells or row.regions or not SHAPE_COLUMNS.isdisjoint(cells):
                raise UserError(
                    "A reviewed row is about the whole frame. Leave its hid and region out."
                )
            key = Key(Kind.REVIEW, dataset, frame, analyst)
            under = self.entries.list_of_review(change)
            self.reviews.setdefault(
                key, Statement(row.place, says, origin, assisted, under, picture)
            )
            return
        if "hid" not in cells:
            raise UserError("It has no hid. Give one, or the opinion “reviewed” if there is none.")
        regions = self._regions(row, frame, _word(cells, "view", view or "left"), shown)
        for hid in self._hids(cells["hid"], change == REMOVED):
            key = Key(Kind.OPINION, dataset, frame, analyst, hid)
            under = self.entries.list_of_opinion(change)
            made = Statement(row.place, says, origin, assisted, under, picture)
            made = self.opinions.setdefault((key, origin == PROMPTED), made)
            if made.says != says:
                raise UserError(f"It says {says} where {made.place} says {made.says}. Remove one.")
            made.add(assisted, _word(cells, "severity", 0), regions, cells.get("note"))

    def _regions(self, row: TagRow, frame: int, view: str, shown: Path | None) -> list[Region]:
        if view not in self._views:
            raise UserError("This study's frames have only one view. Leave the view out.")
        regions = [each if each.view == view else replace(each, view=view) for each in row.regions]
        drawn_size = row.image_size
        orientation = row.orientation or (self._orientation(shown) if shown else UPRIGHT)
        if regions and orientation != UPRIGHT:
            regions, drawn_size = self._as_stored(row, regions, frame, orientation)
        if not SHAPE_COLUMNS.isdisjoint(row.cells):
            mark = self._source.decimal_mark
            regions.append(region_of(row.cells, view, mark, lambda: self._image_size(frame)))
        if not regions or "earlier_picture" in row.cells:
            return regions
        size = self._image_size(frame)
        masks = [(each.width, each.height) for each in regions if isinstance(each, Mask)]
        for drawn_on in filter(None, (drawn_size, *masks)):
            if size and drawn_on != size:
                raise UserError(
                    f"It was drawn on an image of {drawn_on[0]}x{drawn_on[1]}, and the frame has "
                    f"{size[0]}x{size[1]}. Use the dataset at the size that was annotated."
                )
        if size and not self._source.is_export:  # a study's own regions are taken as they are
            left, top, right, bottom = bounds(regions)
            is_tiny = 0 <= left <= right <= 1 and 0 <= top <= bottom <= 1
            if is_tiny and regions != [Box(0, 0, 1, 1, view)]:
                raise UserError("Its region is within one pixel. Give pixels, not shares of 1.")
            if left >= size[0] or top >= size[1] or right <= 0 or bottom <= 0:
                raise UserError(f"Its region lies outside the image of {size[0]}x{size[1]} pixels.")
        return regions

    def _as_stored(
        self, row: TagRow, regions: list[Region], frame: int, orientation: int
    ) -> tuple[list[Region], tuple[int, int] | None]:
        """Regions that were drawn on a turned image, and that image's size, turned back."""
        stored = self._image_size(frame)
        shown = stored and turned_size(stored, orientation)
        size = row.image_size or shown
        if size is None or size == stored != shown:  # its tool paid no heed to EXIF
            return regions, size
        back = inverse(orientation)
        return [turned(each, back, size) for each in regions], turned_size(size, back)

    def _take_carried(self, dataset: int, cells: Mapping[str, str]) -> None:
        try:
            for given in json.loads(cells["also"]):
                record = {part: cells.get(part, "") for part in ("frame", "hid", "analyst")} | given
                kind, frame, who = (record.pop(part) for part in ("kind", "frame", "analyst"))
                is_removed = bool(record.pop(REMOVED, False))
                (hid,) = self._hids(str(record.pop("hid")), is_removed)
                regions = tuple(map(from_data, record.pop("regions", ())))
                _pixels(record.get("picture", ""))
                key = Key(kind, dataset, hid=hid)
                if kind != Kind.SEARCH:
                    key = key._replace(frame=self._images.find(dataset, frame, None).frame)
                if kind == Kind.RULING:
                    self.carried[key] = self._ruling(Ruling(regions=regions, **record), is_removed)
                elif kind == Kind.SEARCH:
                    key = key._replace(name=self._analyst(who))
                    self.carried[key] = None
                    if "shown" in record:
                        found = (self._images.find(dataset, id_, None) for id_ in record["shown"])
                        ids = self._finders[dataset].ids
                        self.shown.setdefault(key, set()).update(ids[each.frame] for each in found)
                elif kind == Kind.UNPROMPTED and isinstance(record["note"], str):
                    key = key._replace(name=self._analyst(who))
                    self.carried[key] = Opinion(key.name, hid, regions=regions, **record)
                else:
                    raise ValueError(kind)
        except (*MALFORMED, RecursionError) as error:
            raise UserError("Its cell `also` was altered. Export it again, or empty it.") from error

    def _ruling(self, given: Ruling, is_removed: bool) -> Ruling:
        if given.verdict not in VERDICTS or (given.verdict == RELABEL) == (given.new_hid is None):
            raise ValueError(given.verdict)
        new_hid = None if given.new_hid is None else self._hids(str(given.new_hid), is_removed)[0]
        seen: list[Any] = [
            [self._analyst(str(who)), str(says), int(outline)] for who, says, outline in given.seen
        ]
        reviewer, reason = str(given.reviewer), str(given.reason)
        given = replace(given, assisted=bool(given.assisted))
        return replace(given, reviewer=reviewer, reason=reason, new_hid=new_hid, seen=seen)


def _pixels(text: str) -> str:
    if not re.fullmatch("([0-9a-f]{16,20})?", text):
        raise UserError("Its earlier_picture was altered. Export it again, or empty it.")
    return text


def _word(cells: Mapping[str, str], column: str, default: T) -> T | Any:
    if column not in cells:
        return default
    words, choices = _WORDS[column]
    if (word := cells[column].casefold()) not in words:
        raise UserError(f"Its {column} is “{cells[column][:50]}”. Write {choices}.")
    return words[word]
