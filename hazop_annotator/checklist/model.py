"""An entry, and a checklist of them."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from hazop_annotator.errors import UserError

# These fields help to find an entry or its frames. No tag is judged by them.
AIDS = ("cue", "words", "example")
# The built-in lists once had a size rule of their own, and studies and files still hold that note.
_OLD_SIZE_RULE = "“Large” means at least 1/16 of the image."
_SIZE_RULE = "“Large” means at least 1/64 of the image, unless the study sets another share."


@dataclass(frozen=True)
class Entry:
    hid: int
    location: str = ""
    guide_word: str = ""
    parameter: str = ""
    title: str = ""
    criterion: str = ""
    scope: str = ""  # "region" if a tag usually needs one, else "frame"
    source: str = ""
    test_case: str = ""  # "bad": a border case; "ugly": a negative case, best left unanswered
    see_also: tuple[int, ...] = ()
    cue: str = ""  # the name of the measurement that finds candidates, if one does
    words: str = ""  # the author's own everyday words for it, with commas between them
    example: str = ""  # the author's own, in one sentence

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Entry":
        return cls(**{**data, "see_also": tuple(data.get("see_also", ()))})

    @property
    def cells(self) -> dict[str, Any]:
        """Its fields as a table's row."""
        return {**vars(self), "see_also": " ".join(map(str, self.see_also))}

    @property
    def wording(self) -> str:
        """What a tag is judged by. Letter case and spacing are no part of it."""
        return " ".join((self.criterion or self.title).casefold().split())

    def is_same_hazard(self, other: "Entry") -> bool:
        """Of two entries with one HID: someone's own list may use that number for anything."""
        rows = {(each.location, each.guide_word, each.parameter) for each in (self, other)}
        return len(rows) == 1 or self.title.casefold() == other.title.casefold()


Merged = tuple[tuple[Entry, int], ...]  # entries of earlier lists, each with its successor's HID


@dataclass(frozen=True)
class Checklist:
    name: str
    task: str
    entries: tuple[Entry, ...]
    note: str = ""
    sources: Mapping[str, str] = field(default_factory=dict)  # what each `Entry.source` means

    def __post_init__(self) -> None:
        object.__setattr__(self, "note", self.note.replace(_OLD_SIZE_RULE, _SIZE_RULE))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Checklist":
        return cls(**{**data, "entries": tuple(map(Entry.from_data, data["entries"]))})

    def to_data(self) -> dict[str, Any]:
        own = {each.name: getattr(self, each.name) for each in fields(self)}
        return {**own, "entries": tuple(dict(vars(entry)) for entry in self.entries)}

    @cached_property
    def digest(self) -> str:
        """Names this version of the entries, on any machine. Aids are no part of it."""
        judged = [
            {name: value for name, value in vars(entry).items() if name not in AIDS}
            for entry in self.entries
        ]
        text = json.dumps(judged, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @cached_property
    def locations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(entry.location for entry in self.entries))

    @cached_property
    def _by_hid(self) -> dict[int, Entry]:
        return {entry.hid: entry for entry in self.entries}

    def __getitem__(self, hid: int) -> Entry:
        if hid not in self._by_hid:
            raise UserError(
                f"HID {hid} is not in the checklist “{self.name}”. "
                "The table `checklist` lists its entries."
            )
        return self._by_hid[hid]

    def __contains__(self, hid: object) -> bool:
        return hid in self._by_hid

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)
