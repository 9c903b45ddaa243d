"""What the study holds now, as DataFrames that the rest of the analysis shares."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets.frames import every_frame
from hazop_annotator.store.datasets.references import names_by_key, synthetic_keys
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging import extents as stored_extents
from hazop_annotator.store.team import analysts, part_searches

Columns: TypeAlias = pd.DataFrame | Mapping[str, Any]

_OPINION = {
    "says": object,
    "severity": "Int64",
    "note": object,
    "origin": object,
    "assisted": bool,
    "picture": object,
}
_FRAME = {
    "frame_key": np.int64,
    "dataset_key": np.int64,
    "sequence": object,
    "frame": object,
    "has_gt": bool,
    "gone": bool,
}


@derived
def frames(store: Store) -> pd.DataFrame:
    """Every frame in its order, gone ones too, indexed by `frame_key`."""
    columns = zip(_FRAME.items(), every_frame(store), strict=True)
    table = pd.DataFrame({name: _series(cells, dtype) for (name, dtype), cells in columns})
    names = pd.Series(names_by_key(store), dtype=object)
    table.insert(2, "dataset", _series(names.loc[table["dataset_key"]].to_numpy(), object))
    table["synthetic"] = table["dataset_key"].isin(synthetic_keys(store))
    return table.set_index("frame_key")


def present_frames(store: Store) -> pd.DataFrame:
    known = frames(store)
    return known[~known["gone"]]


def named(store: Store, table: pd.DataFrame, *then_by: str) -> pd.DataFrame:
    """The table with `dataset` and `frame` in front, in frame order and then by those columns."""
    known = frames(store)
    place = known.index.get_indexer(table["frame_key"])
    order = np.lexsort([*(_ranks(table[name]) for name in reversed(then_by)), place])
    table = table.take(order).reset_index(drop=True)
    for name in ("frame", "dataset"):
        table.insert(0, name, _series(known[name].to_numpy()[place[order]], object))
    return table


def rows_in(known: Columns, wanted: Columns, key: Sequence[str]) -> np.ndarray:
    """For each wanted row, a known one with the same integers in those columns, or -1.

    On a small study a merge would take twenty times as long.
    """
    count, codes = len(known[key[0]]), np.zeros(1, np.int64)
    if not count:
        return np.full(len(wanted[key[0]]), -1)
    for name in key:
        both = [np.asarray(each[name], np.int64) for each in (known, wanted)]
        own, distinct = pd.factorize(np.concatenate(both))
        codes = codes * len(distinct) + own
    codes, distinct = pd.factorize(codes)
    rows = np.full(len(distinct), -1)
    rows[codes[:count]] = np.arange(count)
    return rows[codes[count:]]


def _ranks(cells: pd.Series) -> np.ndarray:
    """What is missing comes last."""
    codes, distinct = pd.factorize(cells, sort=True)
    return np.where(codes < 0, len(distinct), codes)


def first_that_applies(texts: Mapping[str, Any], otherwise: str = "") -> np.ndarray:
    """For each row, the first text whose flag is set there."""
    places = np.select(list(texts.values()), list(range(len(texts))), len(texts))
    return np.array([*texts, otherwise], object)[places]


def is_of_other_picture(store: Store, work: pd.DataFrame) -> np.ndarray:
    """For each row, whether its frame now shows another picture than it was given on."""
    if not pictures.any_in_doubt(store):
        return np.zeros(len(work), bool)
    pairs = list(zip(work["frame_key"].tolist(), work["picture"].fillna(""), strict=True))
    changed = pictures.changed(store, pairs)
    return np.fromiter((pair in changed for pair in pairs), bool, len(pairs))


def on_its_picture(store: Store, work: pd.DataFrame) -> pd.DataFrame:
    is_other = is_of_other_picture(store, work)
    return work[~is_other].reset_index(drop=True) if is_other.any() else work


@derived
def opinions(store: Store) -> pd.DataFrame:
    """frame_key, analyst, hid, outline, says, severity, note, origin, assisted, picture."""
    return _objects(store, Kind.OPINION, ("frame", "name", "hid", "outline"), _OPINION)


@derived
def kept_opinions(store: Store) -> pd.DataFrame:
    """Like `opinions`, with those on removed entries, and the digest of each one's `checklist`."""
    fields = {**_OPINION, "checklist": object}
    return _objects(store, Kind.OPINION, ("frame", "name", "hid", "outline"), fields, True)


@derived
def unprompted_opinions(store: Store) -> pd.DataFrame:
    """Like `opinions`: those that a prompt has since changed or removed, as they stood."""
    return _objects(store, Kind.UNPROMPTED, ("frame", "name", "hid", "outline"), _OPINION)


@derived
def reviews(store: Store) -> pd.DataFrame:
    """frame_key, analyst, checklist (its digest), origin, assisted, picture."""
    return on_its_picture(store, kept_reviews(store))


@derived
def kept_reviews(store: Store) -> pd.DataFrame:
    """Like `reviews`, with those of another picture than their frame's."""
    fields = {"checklist": object, "origin": object, "assisted": bool, "picture": object}
    return _objects(store, Kind.REVIEW, ("frame", "name"), fields)


@derived
def searches(store: Store) -> pd.DataFrame:
    """dataset_key, analyst, hid: searched for, and none found. Parts count once they add up."""
    whole = _objects(store, Kind.SEARCH, ("dataset", "name", "hid"), {})
    if parts := part_searches.completed(store):
        both = [whole, pd.DataFrame(parts, columns=whole.columns).astype(whole.dtypes)]
        return pd.concat(both).drop_duplicates(ignore_index=True)
    return whole


@derived
def assignments(store: Store) -> pd.DataFrame:
    """frame_key, analyst."""
    return _objects(store, Kind.ASSIGNMENT, ("frame", "name"), {})


@derived
def rulings(store: Store, with_removed: bool = False) -> pd.DataFrame:
    """frame_key, hid, outline, verdict, reviewer, reason, new_hid, seen, picture."""
    fields = {
        "verdict": object,
        "reviewer": object,
        "reason": object,
        "new_hid": "Int64",
        "seen": object,
        "picture": object,
    }
    return _objects(store, Kind.RULING, ("frame", "hid", "outline"), fields, with_removed)


@derived
def extents(store: Store) -> pd.DataFrame:
    """frame_key, outline, width, height, drawn, pixels, truth_pixels."""
    return pd.DataFrame(stored_extents.columns(store))


def _objects(
    store: Store,
    kind: Kind,
    parts: tuple[str, ...],
    fields: Mapping[str, Any],
    with_removed: bool = False,
) -> pd.DataFrame:
    """The existing objects of a kind: those parts of their keys and fields of their values."""
    names = {"dataset": "dataset_key", "frame": "frame_key", "name": "analyst"}
    columns = current.columns(store, kind, (*parts, "value"), with_removed)
    # Most values are alike, so each is parsed once.
    codes, texts = pd.factorize(np.array(columns.pop("value"), object))
    arrays = {
        part: np.asarray(cells, getattr(cells, "dtype", object)) for part, cells in columns.items()
    }
    order = _key_order([cells for part, cells in arrays.items() if part != "outline"])
    values, codes = json.loads(f"[{','.join(texts)}]"), codes[order]
    cells = {names.get(part, part): _series(own[order], own.dtype) for part, own in arrays.items()}
    for field, dtype in fields.items():
        distinct = np.fromiter((value.get(field) for value in values), object, len(values))
        typed = pd.array(distinct, dtype) if dtype == "Int64" else distinct.astype(dtype)
        cells[field] = pd.Series(typed[codes], dtype=dtype, copy=False)
    table = pd.DataFrame(cells, copy=False)
    if "name" in parts and (aliases := analysts.aliases(store)):
        key = [names.get(part, part) for part in parts if part != "outline"]
        table = _join_spellings(table, aliases, key)
    return table


def _series(cells: Any, dtype: Any) -> pd.Series:
    """Texts stay objects: pandas would otherwise look at each of them to make its own strings."""
    return pd.Series(np.asarray(cells, dtype), dtype=dtype, copy=False)


def _key_order(parts: list[np.ndarray]) -> np.ndarray:
    """So that no table depends on the order in which the work arrived."""
    ranks = [pd.factorize(cells, sort=True) for cells in parts]
    shape = [max(len(distinct), 1) for _, distinct in ranks]
    return np.argsort(np.ravel_multi_index([codes for codes, _ in ranks], shape))


def _join_spellings(
    table: pd.DataFrame, aliases: Mapping[str, str], key: list[str]
) -> pd.DataFrame:
    """Where two spellings hold one object, the first in `analysts.spellings` keeps it."""
    codes, spellings = pd.factorize(table["analyst"], sort=True)
    is_alias = np.array([spelling in aliases for spelling in spellings], bool)
    names = np.array([aliases.get(spelling, spelling) for spelling in spellings], object)
    table = table.assign(analyst=pd.Series(names[codes], dtype=object))
    return table.iloc[np.lexsort((codes, is_alias[codes]))].drop_duplicates(key, ignore_index=True)
