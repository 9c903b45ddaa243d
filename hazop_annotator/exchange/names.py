"""Looking up the datasets, frames and analysts that a file means."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from hazop_annotator.datasets import Frame
from hazop_annotator.errors import UserError, listing
from hazop_annotator.exchange.rows import Source
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.team import analysts
from hazop_annotator.tabular.cells import tidy

_NUMBER = re.compile(r"\d{1,15}(?:[.,]\d{1,15})?(?:e\+?\d{1,2})?", re.ASCII)
_LONGEST_NAME = 1000
_MOST_HINTS = 50  # each takes a pass over all ids
_VIEWS = frozenset(("left", "right", "image"))
_SPLITS = {
    **dict.fromkeys(("train", "training"), "training"),
    **dict.fromkeys(("val", "valid", "validation"), "validation"),
    **dict.fromkeys(("test", "testing"), "testing"),
}
# What tools make of an image's name: Label Studio's address and prefix, and Roboflow's ending.
_ADDRESS = re.compile(r"^.*\?d=|\?.*")
_UPLOADED = re.compile(r"(?<![^/])[0-9a-f]{8}(?:-|__)(?=[^/]+$)")
_EXPORTED = re.compile(r"(?:_(png|jpe?g|bmp|tiff?|webp|ppm|pgm))+\.rf\.[0-9a-z]+\.\w+$")
Place = tuple[int, str]  # a frame's key, and one of its layers or ""
_Places = dict[str, set[Place]]  # by a spelling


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
        self._folder = dataset.folder and dataset.folder.resolve()

    def find(self, text: str) -> tuple[int, str]:
        """The frame's key, and the view if the text names the right image's file, else ""."""
        if text in self._keys:
            return self._keys[text], ""
        return self.only(text, self.with_name(text))

    def has_id(self, text: str) -> bool:
        return text in self._keys

    def only(self, text: str, places: set[Place]) -> tuple[int, str]:
        """The one frame among those that the text fits, and its view as in `find`."""
        keys = {key for key, _ in places}
        if len(keys) == 1:
            return keys.pop(), "right" if {layer for _, layer in places} == {"right"} else ""
        if keys:
            choices = listing(sorted(self.ids[key] for key in keys), 4)
            raise UserError(f"“{text}” fits several frames: {choices}. Give the frame's full id.")
        raise UserError(
            f"The dataset “{self.dataset.name}” has no frame “{text[:200]}”.{self._hint(text)}"
        )

    def with_file(self, path: Path) -> set[Place]:
        if self._folder is None or not path.is_relative_to(self._folder):
            return set()
        return self._by_exact_file.get(path.relative_to(self._folder).as_posix(), set())

    def with_name(self, text: str, path: Path | None = None) -> set[Place]:
        """`path` is where the text leads, which may tell more than the text does."""
        name = _folded(text[:_LONGEST_NAME])
        found = self._by_id.get(name) or self._by_id.get(_as_number(name)) or self._by_file(name)
        if not found:
            name = _folded(unquote(_ADDRESS.sub("", name)))
            name = _EXPORTED.sub(r".\1", _UPLOADED.sub("", name))
            found = self._by_file(name)
        if PurePosixPath(name).suffix:
            found = {each for key, layer in found for each in self._views(key, layer)}
        for place in found:
            self._require_split(path.as_posix() if path else name, place)
        return found

    def nearest(self, places: set[Place], path: Path) -> set[Place]:
        """Those whose files' paths end most like that one."""
        shared = {each: len(self._shared_ending(path.as_posix(), each)[0]) for each in places}
        most = max(shared.values(), default=0)
        return {each for each in places if shared[each] == most} if most > 1 else places

    def file_of(self, place: Place) -> Path | None:
        name = self._frame(place[0]).files.get(place[1])
        return self._folder / name if self._folder and name else None

    def _frame(self, key: int) -> Frame:
        return self._frames.get(key) or frames.frame(self._store, key)  # which has gone

    def _views(self, key: int, layer: str) -> list[Place]:
        """A file that is named after its frame may show any view."""
        layers = [layer] if layer else self._frame(key).files.keys() & _VIEWS
        return [(key, each) for each in layers or [""]]

    def _shared_ending(self, given: str, place: Place) -> tuple[list[str], str, str]:
        """The last parts that a path and a place's file share, and the part before them in each."""
        root = self._folder or next(iter(self.dataset.places), "")
        file = f"{root}/{self._frame(place[0]).files.get(place[1], '')}"
        theirs, ours = (_stem(_folded(each)).split("/") for each in (given, file))
        shared = []
        while theirs and ours and theirs[-1] == ours[-1]:
            shared.append(theirs.pop())
            ours.pop()
        return shared, "".join(theirs[-1:]), "".join(ours[-1:])

    def _require_split(self, given: str, place: Place) -> None:
        """Splits repeat their names: testing/image_2/0.png is not training/image_2/0.png."""
        if not place[1]:
            return
        shared, theirs, ours = self._shared_ending(given, place)
        if len(shared) > 1 and len({_SPLITS.get(theirs), _SPLITS.get(ours)} - {None}) == 2:
            raise UserError(
                f"It is about {theirs}/{'/'.join(reversed(shared))}, and “{self.dataset.name}” has "
                f"the images of {ours}. Add the dataset that has it, and import it there."
            )

    def _hint(self, text: str) -> str:
        from rapidfuzz import fuzz, process

        self._misses += 1
        if self._misses > _MOST_HINTS or not self._keys:
            return ""
        near, likeness, _ = process.extractOne(text[:200], list(self._keys), scorer=fuzz.ratio)
        return f" Did you mean {near}?" if likeness > 80 else f" Its frames have ids like {near}."

    def _by_file(self, name: str) -> set[Place]:
        by_ending, by_path = self._files
        given = _stem(name)
        if found := by_ending.get(name) or by_ending.get(given):
            return found
        # A longer path must end in a whole path of the dataset, or in a frame's id.
        endings = _endings(given)
        fits = (known.get(ending) for known in (by_path, self._by_id) for ending in endings)
        return next(filter(None, fits), set()) if given != name or "/" in name else set()

    @cached_property
    def _frames(self) -> dict[int, Frame]:
        return frames.frames(self._store, self.dataset.key)

    @cached_property
    def _by_exact_file(self) -> _Places:
        known = defaultdict(set)
        for key, frame in self._frames.items():
            for layer, name in frame.files.items():
                known[name].add((key, layer))
        return known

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
        for key, frame in self._frames.items():
            for layer in frame.files.keys() & _VIEWS:
                path = _stem(_folded(frame.files[layer]))
                by_path[path].add((key, layer))
                for ending in _endings(path):
                    by_ending[ending].add((key, layer))
        return by_ending, by_path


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
