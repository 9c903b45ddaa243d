"""The frames of the study's datasets."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hazop_annotator.datasets.model import TRUTH, Frame
from hazop_annotator.errors import UserError
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.canonical_json import each_to_json, to_json
from hazop_annotator.store.db.columns import Integers, as_lists, lists
from hazop_annotator.store.db.connection import Parameters
from hazop_annotator.store.db.database import Store, derived

_ROWS_AT_ONCE = 250  # one statement for many rows takes half the time
_PARSED_AT_ONCE = 2000  # faster than one by one, while all at once would stall the window
_LISTED = "IN (SELECT value FROM json_each(?))"
_PRESENT = "+dataset = ? AND NOT gone"
_ORDER = "position, id"


@dataclass(frozen=True)
class FrameIndex:
    """A dataset's frames in their order, as parallel columns."""

    keys: Sequence[int]
    ids: Sequence[str]
    sequences: Sequence[str]
    has_truth: Sequence[int]

    @cached_property
    def row_of_id(self) -> dict[str, int]:
        return {frame: row for row, frame in enumerate(self.ids)}

    @cached_property
    def row_of_key(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def __len__(self) -> int:
        return len(self.keys)

    def by_turns(self, rows: Iterable[int]) -> list[int]:
        """In their order, but with a frame of each sequence before a second of any."""
        counters: dict[str, Iterator[int]] = defaultdict(itertools.count)
        return sorted(rows, key=lambda row: next(counters[self.sequences[row]]))


@derived
def index(store: Store, dataset: int) -> FrameIndex:
    """The frames that have not gone."""
    columns = _columns(store, ("key", "id", "sequence", "has_truth"), _PRESENT, [dataset])
    return FrameIndex(*map(tuple, columns))


def spread(store: Store, dataset: int, least: int) -> list[int]:
    """The keys of about that many frames at even steps, without reading all the others."""
    step = f"max(1, (SELECT count(*) FROM frames WHERE {_PRESENT}) / ?)"
    condition = f"{_PRESENT} AND position % {step} = 0"
    return _columns(store, ["key"], condition, [dataset, dataset, least])[0]


@derived
def sequence_ends(store: Store, dataset: int) -> Integers:
    """The keys of the frames with ground truth that have no frame of their sequence on one side."""
    found = index(store, dataset)
    has_truth = np.array(found.has_truth, bool)
    names = np.array(found.sequences, object)[has_truth]
    is_end = np.ones(len(names), bool)
    is_end[1:-1] = (names[1:-1] != names[:-2]) | (names[1:-1] != names[2:])
    return np.array(found.keys, np.int64)[has_truth][is_end]


def keys_of(store: Store, dataset: StoredDataset, frames: str | Iterable[str] | None) -> list[int]:
    """The keys of one frame, of several, or with None of the whole dataset."""
    if frames is None:
        return list(index(store, dataset.key).keys)
    keys = []
    with store.reading():
        for frame in [frames] if isinstance(frames, str) else frames:
            query = "SELECT key FROM frames WHERE dataset = ? AND id = ?"
            if not (rows := store.rows(query, (dataset.key, frame))):
                examples = index(store, dataset.key).ids[:1]
                hint = "".join(f" Its frames have ids like {example}." for example in examples)
                raise UserError(f"The dataset “{dataset.name}” has no frame “{frame}”.{hint}")
            keys.append(rows[0][0])
    return keys


def any_gone(store: Store, dataset: int) -> bool:
    return bool(store.rows("SELECT 1 FROM frames WHERE +dataset = ? AND gone LIMIT 1", [dataset]))


def keys_by_id(store: Store, dataset: int) -> dict[str, int]:
    """With the frames that have gone."""
    return dict(store.rows("SELECT id, key FROM frames WHERE dataset = ?", [dataset]))


def every_frame(store: Store) -> list[list[Any]]:
    """As columns: key, dataset's key, sequence, id, has_truth and gone. Gone ones come last."""
    names = ("key", "dataset", "sequence", "id", "has_truth", "gone")
    return _columns(store, names, "TRUE", [], f"+dataset, gone, {_ORDER}")


def owner(store: Store, key: int) -> tuple[int, str]:
    """A frame's dataset key, and its id there."""
    return store.rows("SELECT dataset, id FROM frames WHERE key = ?", [key])[0]


def frame(store: Store, key: int) -> Frame:
    return _load(store, "key = ?", key)[key]


def frames(store: Store, dataset: int) -> dict[int, Frame]:
    """The frames that have not gone, in their order, by key."""
    return _load(store, _PRESENT, dataset)


def some(store: Store, keys: Iterable[int], dataset: int | None = None) -> dict[int, Frame]:
    """Those of them that have not gone, and are in that dataset if one is given."""
    condition = f"key {_LISTED} AND NOT gone"
    if dataset is not None:
        condition += f" AND +dataset = {dataset:d}"
    return _load(store, condition, to_json(list(keys)))


def add_gone(store: Store, like: int, suffix: str) -> int:
    """The key of a frame without files, whose id is another's with that suffix."""
    return store.execute(
        "INSERT INTO frames (dataset, id, position, sequence, has_truth, files, details, gone) "
        "SELECT dataset, id || ?, position, sequence, 0, '{}', details, 1 FROM frames "
        "WHERE key = ? ON CONFLICT DO UPDATE SET gone = 1 RETURNING key",
        (suffix, like),
    )[0][0]


def replace(store: Store, dataset: int, found: Sequence[Frame]) -> None:
    """Make these the dataset's frames. Those that are missing stay, marked as gone."""
    details_keys: dict[int, int] = {}
    with store.writing():
        for each in found:
            if id(each.details) not in details_keys:
                details_keys[id(each.details)] = _details_key(store, each.details)
        store.execute("UPDATE frames SET gone = 1 WHERE dataset = ?", [dataset])
        for start in range(0, len(found), _ROWS_AT_ONCE):
            part = found[start : start + _ROWS_AT_ONCE]
            ids, sequences, files, details = zip(*part, strict=True)
            rows = zip(
                ids,
                itertools.count(start),
                sequences,
                (TRUTH in each for each in files),
                each_to_json(files),
                (details_keys[id(each)] for each in details),
            )
            store.execute(
                "INSERT INTO frames (dataset, id, position, sequence, has_truth, files, details) "
                f"VALUES {', '.join([f'({dataset:d}, ?, ?, ?, ?, ?, ?)'] * len(part))} "
                "ON CONFLICT DO UPDATE SET gone = 0, position = excluded.position, "
                "sequence = excluded.sequence, has_truth = excluded.has_truth, "
                "files = excluded.files, details = excluded.details",
                list(itertools.chain.from_iterable(rows)),
            )


def _details_key(store: Store, details: Mapping[str, Any]) -> int:
    text = to_json(details)
    store.execute("INSERT OR IGNORE INTO frame_details (details) VALUES (?)", [text])
    return store.rows("SELECT key FROM frame_details WHERE details = ?", [text])[0][0]


def _columns(
    store: Store, names: Sequence[str], condition: str, parameters: Parameters, order: str = _ORDER
) -> list[list[Any]]:
    ordered = f"(SELECT {', '.join(names)} FROM frames WHERE {condition} ORDER BY {order})"
    return lists(store.rows(as_lists(names, ordered), parameters))


def _load(store: Store, condition: str, parameter: int | str) -> dict[int, Frame]:
    with store.reading():
        names = ("key", "id", "sequence", "files", "details")
        keys, ids, sequences, texts, details_keys = _columns(store, names, condition, [parameter])
        query = f"SELECT key, details FROM frame_details WHERE key {_LISTED}"
        rows = store.rows(query, [to_json(list(set(details_keys)))])
    details = {key: json.loads(text) for key, text in rows}
    files = itertools.chain.from_iterable(
        json.loads(f"[{','.join(texts[start : start + _PARSED_AT_ONCE])}]")
        for start in range(0, len(texts), _PARSED_AT_ONCE)
    )
    cells = zip(keys, ids, sequences, files, details_keys, strict=True)
    return {key: Frame(name, sequence, own, details[of]) for key, name, sequence, own, of in cells}
