"""The study's references to datasets."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from hazop_annotator.errors import UserError, listing
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store, derived

SYNTHETIC = "synthetic"  # in place of a layout
_REMEMBERED_ROWS = 8192


@dataclass(frozen=True)
class StoredDataset:
    key: int
    name: str
    layout: str
    options: Mapping[str, Any]
    fingerprint: Mapping[str, str]
    places: tuple[Path, ...]  # where to look for it, the likelier first; none if never seen here
    source: int | None = None  # the dataset that its frames are injected into, if they are

    @property
    def injected(self) -> set[int]:
        """Of a folder of exported synthetic frames: the HIDs that its description names."""
        return {int(hid) for hid in re.findall("[0-9]{1,9}", str(self.options.get("injected", "")))}

    @property
    def is_synthetic(self) -> bool:
        return self.source is not None or bool(self.injected)

    @property
    def real_key(self) -> int:
        return self.source or self.key

    @property
    def folder(self) -> Path | None:
        """Where it is, or None while it is unplugged."""
        return next((place for place in self.places if os.path.isdir(place)), None)  # noqa: PTH112

    def require_folder(self) -> Path:
        if (folder := self.folder) is None:
            where = f"at {self.places[-1]}" if self.places else "on this machine"
            raise UserError(
                f"The dataset “{self.name}” is not {where}. Plug its drive in, or `relink` it."
            )
        return folder


@derived
def datasets(store: Store) -> list[StoredDataset]:
    """Those that were added."""
    return [each for each in _stored(store) if each.layout != SYNTHETIC]


def all_datasets(store: Store) -> list[StoredDataset]:
    """Those that can be shown and scored."""
    return [*datasets(store), *synthetic_datasets(store)]


def real_datasets(store: Store) -> list[StoredDataset]:
    """For results, so that synthetic frames enter none that does not ask for them."""
    return [each for each in datasets(store) if not each.is_synthetic]


def names_by_key(store: Store) -> dict[int, str]:
    return {each.key: each.name for each in _stored(store)}


@derived
def synthetic_keys(store: Store) -> set[int]:
    return {each.key for each in _stored(store) if each.layout == SYNTHETIC or each.injected}


@derived
def synthetic_datasets(store: Store) -> list[StoredDataset]:
    """Those that follow from recipes, and have frames. Each is where its source is."""
    filled = "SELECT 1 FROM frames WHERE dataset = ? AND NOT gone LIMIT 1"
    if not (by_source := _synthetic_by_source(store)):
        return []
    return [
        replace(made, places=source.places, source=source.key)
        for source in datasets(store)
        if (made := by_source.get(source.key)) and store.rows(filled, [made.key])
    ]


def ensure_synthetic(store: Store, source: int) -> int:
    """The key of a source's synthetic dataset, which is made if need be and named after it."""
    made = _synthetic_of(store, source)
    taken = {each.name for each in _stored(store) if each != made}
    name = next(each.name for each in datasets(store) if each.key == source) + " (synthetic)"
    while name in taken:
        name += " (synthetic)"
    if made is None:
        return insert(store, name, SYNTHETIC, {"source": source}, {})
    if made.name != name:
        update(store, made.key, name=name)
    return made.key


def require_real(dataset: StoredDataset) -> StoredDataset:
    if dataset.source:
        raise UserError(
            f"“{dataset.name}” follows the dataset that its frames are injected into. "
            "Choose that one instead."
        )
    return dataset


def _synthetic_of(store: Store, source: int) -> StoredDataset | None:
    return _synthetic_by_source(store).get(source)


def _synthetic_by_source(store: Store) -> dict[int, StoredDataset]:
    made = _select(store, "layout = ?", SYNTHETIC)
    return {each.options.get("source", 0): each for each in made}


@derived
def _stored(store: Store) -> list[StoredDataset]:
    return _select(store, "TRUE")


def _select(store: Store, condition: str, *parameters: object) -> list[StoredDataset]:
    cells = "key, name, layout, options, fingerprint, absolute_path, relative_path"
    ((lines,),) = store.rows(
        f"SELECT group_concat(json_array({cells}), char(10)) "
        f"FROM (SELECT * FROM datasets WHERE {condition} ORDER BY key)",
        parameters,
    )
    home = str(store.path.parent)
    return [_parsed(home, line) for line in lines.split("\n")] if lines else []


@lru_cache(_REMEMBERED_ROWS)
def _parsed(home: str, line: str) -> StoredDataset:
    """Each new dataset has all the rows read again, and few of them have changed."""
    key, name, layout, options, sample, *paths = json.loads(line)
    found = _places(Path(home), *paths)
    return StoredDataset(key, name, layout, json.loads(options), json.loads(sample), found)


def dataset(store: Store, name: str | None = None) -> StoredDataset:
    """The dataset of that name, or without a name the only real one."""
    if name is not None and (named := _select(store, "name = ? AND layout != ?", name, SYNTHETIC)):
        return named[0]
    known = datasets(store) if name is None else all_datasets(store)
    if not known:
        raise UserError(f"{store.path} has no dataset yet. `add` one first.")
    matches = [each for each in known if name in (None, each.name)] or [
        each for each in known if each.name.casefold() == str(name).casefold()
    ]
    if len(matches) == 1:
        return matches[0]
    choices = listing(each.name for each in known)
    problem = "has several datasets" if name is None else f"has no dataset “{name}”"
    raise UserError(f"{store.path} {problem}. Name one of: {choices}.")


def real(store: Store, name: str | None = None) -> StoredDataset:
    """Like `dataset`, but a synthetic dataset's name stands for its source."""
    key = dataset(store, name).real_key
    return next(each for each in datasets(store) if each.key == key)


def insert(
    store: Store, name: str, layout: str, options: Mapping[str, Any], fingerprint: Mapping[str, str]
) -> int:
    """Add a dataset that has no place and no frames yet, and return its key."""
    if _select(store, "name = ?", name):
        raise UserError(f"The name “{name}” is in use in {store.path}. Give another (--name).")
    return store.execute(
        "INSERT INTO datasets VALUES (NULL, ?, ?, ?, ?, '', '') RETURNING key",
        (name, layout, to_json(options), to_json(fingerprint)),
    )[0][0]


def update(store: Store, key: int, **columns: Any) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    values = [value if isinstance(value, str) else to_json(value) for value in columns.values()]
    store.execute(f"UPDATE datasets SET {assignments} WHERE key = ?", (*values, key))


def rename(store: Store, key: int, name: str) -> None:
    with store.writing():
        if any(each.name == name and each.key != key for each in _stored(store)):
            raise UserError(f"The study has a dataset “{name}” already.")
        update(store, key, name=name)


def delete(store: Store, source: int) -> None:
    """With its synthetic dataset, and every row that refers to either."""
    made = _synthetic_of(store, source)
    keys = [(source,), (made.key,)] if made else [(source,)]
    with store.writing():
        keyed_by_frame = store.rows(
            "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) "
            "AS columns WHERE tables.type = 'table' AND columns.name = 'frame' "
            "AND tables.name != 'revisions'"
        )
        for (table,) in keyed_by_frame:
            store.execute_many(
                f"DELETE FROM {table} WHERE frame IN (SELECT key FROM frames WHERE dataset = ?)",
                keys,
            )
        for table in ("revisions", "followed", "frames", "seals"):
            store.execute_many(f"DELETE FROM {table} WHERE dataset = ?", keys)
        store.execute_many("DELETE FROM datasets WHERE key = ?", keys)


def paths_to(store: Store, folder: Path) -> dict[str, str]:
    """The two ways to a folder that a study keeps, so that either of them may move."""
    absolute = folder.absolute()
    try:
        relative = Path(os.path.relpath(absolute, store.path.parent)).as_posix()
    except ValueError:  # another drive
        relative = ""
    return {"absolute_path": str(absolute), "relative_path": relative}


def anchor_paths(copy: Store, folder: Path) -> None:
    """Let the relative paths in a copy lead where they do from the original's folder."""
    with copy.writing():
        for key, relative in copy.rows("SELECT key, relative_path FROM datasets"):
            if relative:
                update(copy, key, relative_path=os.path.normpath(folder / relative))


def places(store: Store, absolute_path: str, relative_path: str) -> tuple[Path, ...]:
    """The inverse of `paths_to`."""
    return _places(store.path.parent, absolute_path, relative_path)


def _places(home: Path, absolute_path: str, relative_path: str) -> tuple[Path, ...]:
    beside = Path(os.path.normpath(home / relative_path))
    ways = [beside] if relative_path else []
    if absolute_path:
        ways.append(Path(absolute_path))
    # A path of only ".." exists wherever the study is copied to, so it is the weaker guess.
    if set(relative_path.split("/")) <= {".", ".."}:
        ways.reverse()
    return tuple(dict.fromkeys(ways))
