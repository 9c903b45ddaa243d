"""The study's references to datasets."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hazop_annotator.errors import UserError, listing
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store, derived

COMPANION = "synthetic"  # in place of a layout


@dataclass(frozen=True)
class StoredDataset:
    key: int
    name: str
    layout: str
    options: Mapping[str, Any]
    fingerprint: Mapping[str, str]
    places: tuple[Path, ...]  # where to look for it, the likelier first; none if never seen here
    source: int | None = None  # of a companion: the dataset that its frames are injected into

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
    """Those that were added, without their companions."""
    return [each for each in _stored(store) if each.layout != COMPANION]


@derived
def real_datasets(store: Store) -> list[StoredDataset]:
    """For results, so that synthetic frames enter none that does not ask for them."""
    return [each for each in datasets(store) if not each.is_synthetic]


@derived
def synthetic_keys(store: Store) -> set[int]:
    return {each.key for each in _stored(store) if each.layout == COMPANION or each.injected}


@derived
def companions(store: Store) -> list[StoredDataset]:
    """The datasets of injected frames that have any. Each is where its source is."""
    filled = "SELECT 1 FROM frames WHERE dataset = ? AND NOT gone LIMIT 1"
    return [
        replace(companion, places=source.places, source=source.key)
        for source in datasets(store)
        if (companion := _companion(store, source.key)) and store.rows(filled, [companion.key])
    ]


def with_companions(store: Store) -> list[StoredDataset]:
    return [*datasets(store), *companions(store)]


def companion_key(store: Store, source: int) -> int:
    """Of that dataset's companion, which is made if need be and named after its source."""
    companion = _companion(store, source)
    taken = {each.name for each in _stored(store) if each != companion}
    name = next(each.name for each in datasets(store) if each.key == source) + " (synthetic)"
    while name in taken:
        name += " (synthetic)"
    if companion is None:
        return insert(store, name, COMPANION, {"source": source}, {})
    if companion.name != name:
        update(store, companion.key, name=name)
    return companion.key


def require_real(dataset: StoredDataset) -> StoredDataset:
    if dataset.source:
        raise UserError(
            f"“{dataset.name}” follows the dataset that its frames are injected into. "
            "Choose that one instead."
        )
    return dataset


def _companion(store: Store, source: int) -> StoredDataset | None:
    own = (COMPANION, {"source": source})
    return next((each for each in _stored(store) if (each.layout, each.options) == own), None)


@derived
def _stored(store: Store) -> list[StoredDataset]:
    rows = store.rows(
        "SELECT key, name, layout, options, fingerprint, absolute_path, relative_path "
        "FROM datasets ORDER BY key"
    )
    return [
        StoredDataset(
            key, name, layout, json.loads(options), json.loads(sample), places(store, *paths)
        )
        for key, name, layout, options, sample, *paths in rows
    ]


def dataset(store: Store, name: str | None = None) -> StoredDataset:
    """The dataset of that name, or without a name the only real one."""
    known = datasets(store) if name is None else with_companions(store)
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
    """Like `dataset`, but a companion's name stands for its source."""
    key = dataset(store, name).real_key
    return next(each for each in datasets(store) if each.key == key)


def insert(
    store: Store, name: str, layout: str, options: Mapping[str, Any], fingerprint: Mapping[str, str]
) -> int:
    """Add a dataset that has no place and no frames yet, and return its key."""
    if any(each.name == name for each in _stored(store)):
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
    """With its companion, and every row that refers to either."""
    companion = _companion(store, source)
    keys = [(source,), (companion.key,)] if companion else [(source,)]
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
        for table in ("revisions", "followed", "frames"):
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
    beside = Path(os.path.normpath(store.path.parent / relative_path))
    ways = [beside] if relative_path else []
    if absolute_path:
        ways.append(Path(absolute_path))
    # A path of only ".." exists wherever the study is copied to, so it is the weaker guess.
    if set(relative_path.split("/")) <= {".", ".."}:
        ways.reverse()
    return tuple(dict.fromkeys(ways))
