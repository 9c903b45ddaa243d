"""Looking up the datasets, frames, entries and analysts that a file means."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from hazop_annotator.checklist import Checklist
from hazop_annotator.errors import UserError, listing
from hazop_annotator.exchange.rows import Source
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.team import analysts
from hazop_annotator.tabular import plain
from hazop_annotator.tabular.cells import tidy

_NUMBER = re.compile(r"\d{1,15}(?:[.,]\d{1,15})?(?:e\+?\d{1,2})?", re.ASCII)
_HID = r"(?:hid|h)?[\s\-_:#.]{0,3}(\d{1,9})(?:\.0{1,2}|,00)?"
_HID_ALONE = re.compile(_HID, re.IGNORECASE)
_HID_AND_TITLE = re.compile(rf"{_HID}[\s:_\-–—]+(\D.*)", re.IGNORECASE)
_BETWEEN_HIDS = re.compile(r"[,;/|+&\n]|\band\b|(?<=\d)\s+(?=h|\d)", re.IGNORECASE)
_THOUSANDS = re.compile(r"([1-9])[, ](\d{3})")
_LONGEST_NAME = 1000
_MOST_HINTS = 50  # each takes a pass over all ids
_Places = dict[str, set[tuple[int, str]]]  # a spelling -> the frames' keys and layers that have it


class DatasetFinder:
    """The chosen dataset serves rows that name none, and one name that the study lacks."""

    def __init__(self, store: Store, source: Source, chosen: str | None) -> None:
        known = references.datasets(store)
        self._keys = {tidy(each.name).casefold(): each.key for each in known}
        self._keys |= {each.name: each.key for each in known}
        self._choices = listing(each.name for each in known)
        named = sorted({row.cells["dataset"] for row in source.rows if "dataset" in row.cells})
        unknown = [name for name in named if self._key(name) is None]
        self._default = None
        self.remarks: list[str] = []
        if chosen or len(known) < 2:
            self._default = references.dataset(store, chosen).key
        elif source.rows and not named:
            raise UserError(
                f"{source.path} names no dataset, and the study has several datasets. "
                f"Choose one (--dataset) of: {self._choices}."
            )
        if chosen and self._default:
            if len(unknown) == 1:
                self._keys[unknown[0]] = self._default
            if others := [name for name in named if self._key(name) not in (None, self._default)]:
                self.remarks.append(
                    f"Rows that name {listing(others)} went there, not to {chosen}."
                )

    def find(self, name: str | None) -> int:
        if key := self._default if name is None else self._key(name):
            return key
        problem = f"The study has no dataset “{name[:200]}”" if name else "It names no dataset"
        raise UserError(f"{problem}. Name one of {self._choices}, or use --dataset.")

    def _key(self, name: str) -> int | None:
        return self._keys.get(name) or self._keys.get(tidy(name).casefold())


class FrameFinder:
    """By id, else by id in any letter case, by the number that Excel made of it, or by a file."""

    def __init__(self, store: Store, dataset: StoredDataset) -> None:
        self._store, self.dataset = store, dataset
        self._keys = frames.keys_by_id(store, dataset.key)
        self.ids = {key: name for name, key in self._keys.items()}
        self._misses = 0

    def find(self, text: str) -> tuple[int, str]:
        """The frame's key, and the view if the text names the right image's file, else ""."""
        if text in self._keys:
            return self._keys[text], ""
        name = _folded(text[:_LONGEST_NAME])
        found = self._by_id.get(name) or self._by_id.get(_as_number(name)) or self._by_file(name)
        keys = {key for key, _ in found}
        if len(keys) == 1:
            return keys.pop(), "right" if {layer for _, layer in found} == {"right"} else ""
        if keys:
            choices = listing(sorted(self.ids[key] for key in keys), 4)
            raise UserError(f"“{text}” fits several frames: {choices}. Give the frame's full id.")
        raise UserError(
            f"The dataset “{self.dataset.name}” has no frame “{text[:200]}”.{self._hint(text)}"
        )

    def _hint(self, text: str) -> str:
        from rapidfuzz import fuzz, process

        self._misses += 1
        if self._misses > _MOST_HINTS or not self._keys:
            return ""
        near, likeness, _ = process.extractOne(text[:200], list(self._keys), scorer=fuzz.ratio)
        return f" Did you mean {near}?" if likeness > 80 else f" Its frames have ids like {near}."

    def _by_file(self, name: str) -> set[tuple[int, str]]:
        by_ending, by_path = self._files
        given = _stem(name)
        if found := by_ending.get(name) or by_ending.get(given):
            return found
        # A longer path must end in a whole path of the dataset, or in a frame's id.
        endings = _endings(given)
        fits = (known.get(ending) for known in (by_path, self._by_id) for ending in endings)
        return next(filter(None, fits), set()) if given != name or "/" in name else set()

    @cached_property
    def _by_id(self) -> _Places:
        known = defaultdict(set)
        for name, key in self._keys.items():
            for spelling in (_folded(name), _as_number(name.casefold())):
                known[spelling].add((key, ""))
        return known

    @cached_property
    def _files(self) -> tuple[_Places, _Places]:
        by_ending, by_path = defaultdict(set), defaultdict(set)
        for key, frame in frames.frames(self._store, self.dataset.key).items():
            for layer in frame.files.keys() & {"left", "right", "image"}:
                path = _stem(_folded(frame.files[layer]))
                by_path[path].add((key, layer))
                for ending in _endings(path):
                    by_ending[ending].add((key, layer))
        return by_ending, by_path


class EntryFinder:
    """By HID, written in any common way and several to a cell, or by title."""

    def __init__(self, checklist: Checklist) -> None:
        self._checklist = checklist
        self._by_title = defaultdict(list)
        for entry in checklist:
            self._by_title[plain(entry.title)].append(entry.hid)

    def find(self, text: str) -> list[int]:
        text = text[:_LONGEST_NAME]
        if len(titled := self._by_title.get(plain(text), [])) == 1 and not text.isdigit():
            return titled
        if (split := _THOUSANDS.fullmatch(text)) and int(split[1] + split[2]) in self._checklist:
            raise UserError(
                f"“{text}” can be one HID or two. "
                f"Write {split[1]}{split[2]} or {split[1]}; {split[2]}."
            )
        if alone := _HID_ALONE.fullmatch(text):
            return [self._checklist[int(alone[1])].hid]
        if (both := _HID_AND_TITLE.fullmatch(text)) and self._is_title(int(both[1]), both[2]):
            return [self._checklist[int(both[1])].hid]
        parts = [part.strip() for part in _BETWEEN_HIDS.split(text) if part.strip()]
        if len(parts) < 2 and parts in ([], [text]):
            raise UserError(f"“{text[:200]}” is no HID and no entry's title. Give a HID's number.")
        return list(dict.fromkeys(hid for part in parts for hid in self.find(part)))

    def _is_title(self, hid: int, text: str) -> bool:
        """Whether the text after a HID only describes it, and so names no further entry."""
        is_own = hid in self._checklist and plain(self._checklist[hid].title) == plain(text)
        return is_own or not any(map(str.isdigit, text))


class AnalystFinder:
    """A name in another letter case is the analyst who has that name already."""

    def __init__(self, store: Store, *, is_exact: bool = False) -> None:
        self._aliases = analysts.aliases(store)
        self._names = set(analysts.names(store))
        self._by_case = {name.casefold(): name for name in sorted(self._names | set(self._aliases))}
        self._is_exact = is_exact  # in a study's own export, two spellings are two analysts
        self.respelled: dict[str, str] = {}

    def find(self, text: str) -> str:
        name = analysts.tidy_name(text)
        if name not in self._names and name not in self._aliases:
            known = self._by_case.get(name.casefold(), name)
            if not self._is_exact:
                self._by_case[name.casefold()] = known
            if known != name:
                self.respelled[name] = known
            name = known
        return self._aliases.get(name, name)


def _folded(name: str) -> str:
    parts = tidy(name).casefold().replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def _as_number(name: str) -> str:
    """000012, 12 and 12.0 are one number. A slash keeps it apart from every id."""
    return f"/{float(name.replace(',', '.'))}" if _NUMBER.fullmatch(name) else name


def _stem(path: str) -> str:
    suffix = PurePosixPath(path).suffix
    return path.removesuffix(suffix) if suffix[1:].isalpha() and len(suffix) <= 5 else path


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
