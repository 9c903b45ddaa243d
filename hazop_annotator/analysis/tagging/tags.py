"""The `tags` table: one row for each region, and all that is needed to read it back."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.checklist import entry_changes
from hazop_annotator.regions import to_data
from hazop_annotator.store import Store, derived
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current, hindsight
from hazop_annotator.store.log.objects import WHOLE_FRAME, Key, Kind
from hazop_annotator.store.pictures.values import picture_of
from hazop_annotator.store.tagging import outlines, searches
from hazop_annotator.store.tagging.opinions import NO
from hazop_annotator.store.team import analysts
from hazop_annotator.tabular.cells import spelled

REVIEWED = "reviewed"
_FULL_CELL = 30_000  # characters; a workbook's cell holds little more
_SHOWN_PER_PIECE = 100
CARRIED = (Kind.UNPROMPTED, Kind.RULING, Kind.SEARCH)  # they have no rows, and travel in `also`
_BOX = ["x", "y", "width", "height"]
_SHAPE = ["view", *_BOX, "polygon", "mask", "mask_size"]
_COLUMNS = [
    *("dataset", "frame", "analyst", "hid", "opinion", "view", *_BOX, "polygon", "mask"),
    *("severity", "note", "origin", "assisted", "mask_size", "entry_change"),
    *("earlier_picture", "also"),
]


@derived
def tags_table(store: Store) -> pd.DataFrame:
    said = records.kept_opinions(store).rename(columns={"says": "opinion"})
    said["entry_change"] = entry_changes.of_opinions(store, said)
    said["earlier_picture"] = _earlier_pictures(store, said)
    said = said.merge(_regions(store, set(said["outline"].tolist())), how="left", on="outline")
    reviews = records.kept_reviews(store).assign(opinion=REVIEWED, part=0)
    reviews["earlier_picture"] = _earlier_pictures(store, reviews)
    reviews["entry_change"] = entry_changes.of_reviews(store, reviews)
    parts = [said.drop(columns="outline").astype({"hid": "Int64"}), reviews]
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    table = records.named(store, table.reindex(columns=parts[0].columns), "analyst", "hid", "part")
    table = _with_carried(store, table).reindex(columns=_COLUMNS)
    for column in ("view", "polygon", "mask", "note", *_COLUMNS[_COLUMNS.index("mask_size") :]):
        table[column] = table[column].astype(object).where(table[column].notna(), "")
    return table.astype({"hid": "Int64", "severity": "Int64", **dict.fromkeys(_BOX, float)})


def _earlier_pictures(store: Store, work: pd.DataFrame) -> np.ndarray:
    """The pixels that each row was given on, where its frame no longer shows them."""
    cells, is_other = np.full(len(work), "", object), records.is_of_other_picture(store, work)
    other = work[is_other]
    pairs = list(zip(other["frame_key"].tolist(), other["picture"].fillna(""), strict=True))
    were = pictures.made_on(store, pairs)
    cells[is_other] = [were[pair][-1] for pair in pairs]
    return cells


def _regions(store: Store, wanted: set[int]) -> pd.DataFrame:
    rows = [
        (outline, part, region["view"], *region.get("box", [np.nan] * 4), *_texts(region))
        for outline, regions in outlines.load_data(store, wanted).items()
        for part, region in enumerate(regions)
    ]
    return pd.DataFrame(rows, columns=["outline", "part", *_SHAPE]).astype({"outline": np.int64})


def _texts(region: dict[str, Any]) -> tuple[str, str, str]:
    if "polygon" in region:
        return ";".join(f"{spelled(x)} {spelled(y)}" for x, y in region["polygon"]), "", ""
    if "mask" in region:
        counts, width, height = region["mask"]
        return "", counts, f"{width}x{height}"
    return "", "", ""


def _carried(store: Store) -> list[dict[str, Any]]:
    names = {dataset.key: dataset.name for dataset in references.datasets(store)}
    aliases, removed = analysts.aliases(store), checklist_versions.in_force(store).removed
    carried = current.records(store, *CARRIED, with_removed=True)
    named = ((each.frame, picture_of(each.value)) for each in carried)
    earlier = pictures.made_on(store, pictures.changed(store, named))
    after_a_look = hindsight.earlier_states(store, Kind.RULING)
    found: dict[tuple[Any, ...], dict[str, Any]] = {}
    for kind, dataset, frame, name, hid, value, outline in sorted(
        carried, key=lambda each: (each.name in aliases, each.name)
    ):
        frame_id = frames.owner(store, frame)[1] if frame else ""
        key = {"dataset": names[dataset], "frame": frame_id, "hid": hid}
        record = {**key, "analyst": aliases.get(name, name), "kind": kind}
        details = {} if kind == Kind.SEARCH else json.loads(value)
        if kind == Kind.SEARCH and (shown := searches.shown_in(value)) is not None:
            present = frames.index(store, dataset).row_of_id
            details["shown"] = sorted(each for each in shown if each in present)
        details.pop("checklist", None)
        if (given_on := (frame, details.pop("picture", ""))) in earlier:
            details["picture"] = earlier[given_on][-1]
        if not removed.isdisjoint((hid, details.get("new_hid"))):
            details[checklist_versions.REMOVED] = True
        if kind == Kind.RULING:
            details["seen"] = sorted(
                [aliases.get(who, who), *rest] for who, *rest in details["seen"]
            )
            if Key(kind, dataset, frame, name, hid) in after_a_look:
                details["assisted"] = True
        if outline != WHOLE_FRAME:
            details["regions"] = [to_data(each) for each in outlines.load(store, outline)]
        found.setdefault(tuple(record.values()), record | details)
    return [found[key] for key in sorted(found)]


def _in_pieces(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A search of many frames as several, which an import adds up again."""
    shown = record.get("shown", [])
    starts = range(0, len(shown), _SHOWN_PER_PIECE)
    return [record | {"shown": shown[at : at + _SHOWN_PER_PIECE]} for at in starts] or [record]


def _with_carried(store: Store, table: pd.DataFrame) -> pd.DataFrame:
    """Put each record on the row that shares most of its key, less the parts that it shares."""
    carried = _carried(store)
    if not carried:
        return table
    parts = ("dataset", "frame", "hid", "analyst")
    nearest: dict[tuple[Any, ...], int] = {}
    keys = zip(*(table[part].tolist() for part in parts), strict=True)
    for row, key in enumerate(keys):
        for length in (4, 3, 2, 1):
            if nearest.setdefault(key[:length], row) != row:
                break
    also = defaultdict(list)
    alone: list[dict[str, str]] = []
    filled: dict[int, int] = defaultdict(int)  # characters, by row
    for record in (piece for each in carried for piece in _in_pieces(each)):
        key, size = tuple(record[part] for part in parts), len(to_json(record))
        shared = next((length for length in (4, 3, 2, 1) if key[:length] in nearest), 0)
        is_full = shared == 1 and filled[nearest[key[:1]]] + size > _FULL_CELL
        if not shared or is_full:  # no row of its dataset has room for it
            shared, nearest[key[:1]] = 1, len(table) + len(alone)
            alone.append({"dataset": key[0], "frame": "", "analyst": "", "opinion": NO})
        kept = {name: value for name, value in record.items() if name not in parts[:shared]}
        also[nearest[key[:shared]]].append(kept)
        filled[nearest[key[:shared]]] += size
    if alone:
        table = pd.DataFrame([*table.to_dict("records"), *alone])
    texts = pd.Series({row: to_json(kept) for row, kept in also.items()}, dtype=object)
    return table.assign(also=texts)
