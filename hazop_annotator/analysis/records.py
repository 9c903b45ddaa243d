"""What the study holds now, as DataFrames that the rest of the analysis shares."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from hazop_annotator.store import Store, derived
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets.references import synthetic_keys
from hazop_annotator.store.evaluation.score_records import numbers
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging.extents import Extent
from hazop_annotator.store.team import analysts

_OPINION = {"says": object, "severity": "Int64", "note": object, "origin": object, "assisted": bool}

# How SQLite joins a column, and how that is split. No JSON value holds the unit separator.
_Joining = tuple[str, Callable[[str], Any]]
_INTEGERS: _Joining = "group_concat({})", numbers
_TEXTS: dict[str, _Joining] = {
    "name": ("json_group_array({})", lambda text: pd.Series(json.loads(text), dtype=object)),
    "value": (
        "group_concat({}, char(31))",
        lambda text: pd.Series(text.split("\x1f") if text else [], dtype=object),
    ),
}


def query(store: Store, sql: str, columns: Mapping[str, Any], *parameters: Any) -> pd.DataFrame:
    """A query's rows under those column names and types, also when there are none."""
    rows = store.rows(sql, parameters)
    cells = np.array(rows, dtype=object).reshape(len(rows), len(columns))
    return pd.DataFrame(
        {
            name: pd.Series(cells[:, place], dtype=object).astype(dtype)
            for place, (name, dtype) in enumerate(columns.items())
        }
    )


def columns_of(store: Store, source: str, columns: Mapping[str, str]) -> pd.DataFrame:
    """Columns by name, of integers unless `_TEXTS` has them. Joining beats reading rows."""
    ways = {name: _TEXTS.get(expression, _INTEGERS) for name, expression in columns.items()}
    joins = [ways[name][0].format(expression) for name, expression in columns.items()]
    (joined,) = store.rows(f"SELECT {', '.join(joins)} FROM {source}")
    return pd.DataFrame(
        {name: ways[name][1](text) for name, text in zip(columns, joined, strict=True)}
    )


@derived("frames", "datasets")
def frames(store: Store) -> pd.DataFrame:
    """Every frame in its order, gone ones too, indexed by `frame_key`."""
    table = query(
        store,
        "SELECT frames.key, dataset, name, sequence, id, has_truth, gone, "
        f"dataset IN ({','.join(map(str, synthetic_keys(store)))}) FROM frames "
        "JOIN datasets ON datasets.key = dataset ORDER BY dataset, gone, position, id",
        {
            "frame_key": np.int64,
            "dataset_key": np.int64,
            "dataset": object,
            "sequence": object,
            "frame": object,
            "has_gt": bool,
            "gone": bool,
            "synthetic": bool,
        },
    )
    return table.set_index("frame_key")


def named(store: Store, table: pd.DataFrame, *then_by: str) -> pd.DataFrame:
    """The table with `dataset` and `frame` in front, in frame order and then by those columns."""
    known = frames(store)
    place = known.index.get_indexer(table["frame_key"])
    front = known[["dataset", "frame"]].iloc[place].reset_index(drop=True)
    joined = pd.concat([front, table.reset_index(drop=True)], axis=1).assign(_place=place)
    return joined.sort_values(["_place", *then_by], ignore_index=True).drop(columns="_place")


@derived("work", "alias")
def opinions(store: Store) -> pd.DataFrame:
    """frame_key, analyst, hid, outline, says, severity, note, origin, assisted."""
    return _objects(store, Kind.OPINION, ("frame", "name", "hid", "outline"), _OPINION)


@derived("work", "alias")
def kept_opinions(store: Store) -> pd.DataFrame:
    """Like `opinions`, with those on removed entries, and the digest of each one's `checklist`."""
    fields = {**_OPINION, "checklist": object}
    return _objects(store, Kind.OPINION, ("frame", "name", "hid", "outline"), fields, True)


@derived("work", "alias")
def unprompted_opinions(store: Store) -> pd.DataFrame:
    """Like `opinions`: those that a prompt has since changed or removed, as they stood."""
    return _objects(store, Kind.UNPROMPTED, ("frame", "name", "hid", "outline"), _OPINION)


@derived("work", "alias")
def reviews(store: Store) -> pd.DataFrame:
    """frame_key, analyst, checklist (its digest), origin, assisted."""
    fields = {"checklist": object, "origin": object, "assisted": bool}
    return _objects(store, Kind.REVIEW, ("frame", "name"), fields)


@derived("work", "alias")
def searches(store: Store) -> pd.DataFrame:
    """dataset_key, analyst, hid: searched for, and none found."""
    return _objects(store, Kind.SEARCH, ("dataset", "name", "hid"), {})


@derived("work", "alias")
def assignments(store: Store) -> pd.DataFrame:
    """frame_key, analyst."""
    return _objects(store, Kind.ASSIGNMENT, ("frame", "name"), {})


@derived("work")
def rulings(store: Store, with_removed: bool = False) -> pd.DataFrame:
    """frame_key, hid, outline, verdict, reviewer, reason, new_hid, seen."""
    fields = {
        "verdict": object,
        "reviewer": object,
        "reason": object,
        "new_hid": "Int64",
        "seen": object,
    }
    return _objects(store, Kind.RULING, ("frame", "hid", "outline"), fields, with_removed)


@derived("extents")
def extents(store: Store) -> pd.DataFrame:
    """frame_key, outline, width, height, drawn, pixels, truth_pixels."""
    columns = {name: name for name in ("outline", *Extent._fields)}
    return columns_of(store, "extents", {"frame_key": "frame", **columns})


def _objects(
    store: Store,
    kind: Kind,
    parts: tuple[str, ...],
    fields: Mapping[str, Any],
    with_removed: bool = False,
) -> pd.DataFrame:
    """The existing objects of a kind: those parts of their keys and fields of their values."""
    names = {"dataset": "dataset_key", "frame": "frame_key", "name": "analyst"}
    columns = {names.get(part, part): part for part in parts}
    source = f"{checklist_versions.current(store, with_removed=with_removed)} WHERE kind = '{kind}'"
    table = columns_of(store, source, {**columns, "value": "value"})
    # Most values are alike, so each is parsed once.
    codes, texts = pd.factorize(table.pop("value"))
    values = json.loads(f"[{','.join(texts)}]")
    for field, dtype in fields.items():
        distinct = pd.Series([value.get(field) for value in values], dtype=object).astype(dtype)
        table[field] = distinct.take(codes).reset_index(drop=True)
    if "name" in parts and (aliases := analysts.aliases(store)):
        table = _join_spellings(table, aliases, [name for name in columns if name != "outline"])
    return table


def _join_spellings(
    table: pd.DataFrame, aliases: Mapping[str, str], key: list[str]
) -> pd.DataFrame:
    """Where two spellings hold one object, the first in `analysts.spellings` keeps it."""
    codes, spellings = pd.factorize(table["analyst"], sort=True)
    is_alias = np.array([spelling in aliases for spelling in spellings], bool)
    names = np.array([aliases.get(spelling, spelling) for spelling in spellings], object)
    table = table.assign(analyst=pd.Series(names[codes], dtype=object))
    return table.iloc[np.lexsort((codes, is_alias[codes]))].drop_duplicates(key, ignore_index=True)
