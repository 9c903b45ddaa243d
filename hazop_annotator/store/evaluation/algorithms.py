"""The study's algorithms, and the ids under which their scores are kept."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from hazop_annotator.errors import UserError, listing
from hazop_annotator.store.db import topics
from hazop_annotator.store.db.canonical_json import digest, to_json
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.settings import MASKS, PROTOCOLS

MATCHER, ONNX, FUNCTION, RESULTS = "matcher", "onnx", "function", "results"
UNSTATED = "unstated-"  # starts the version that a function without one has for a single call
_SCORING_VERSION = 1  # raise it when a task's scores or their records change


class StoredAlgorithm(NamedTuple):
    name: str
    kind: str
    matcher: str = ""
    version: str = ""
    parameters: Mapping[str, Any] = {}

    def score_set_id(self, protocol: str, mask: str, *, of_regions: bool = False) -> int:
        """The id of its scores under those rules. It is the same on every machine."""
        return digest(to_json([*self, protocol, mask, of_regions, _SCORING_VERSION]).encode())

    def score_set_ids(self, *, of_regions: bool = False) -> list[int]:
        return [
            self.score_set_id(protocol, mask, of_regions=of_regions)
            for protocol in PROTOCOLS
            for mask in MASKS
        ]


@derived
def algorithms(store: Store) -> dict[str, StoredAlgorithm]:
    """By name, in the order in which they came."""
    return read(store, "main")


def read(store: Store, schema: str) -> dict[str, StoredAlgorithm]:
    rows = store.rows(
        f"SELECT name, kind, matcher, version, parameters FROM {schema}.algorithms "
        "ORDER BY position"
    )
    return {
        name: StoredAlgorithm(name, kind, matcher, version, json.loads(parameters))
        for name, kind, matcher, version, parameters in rows
    }


def algorithm(store: Store, name: str) -> StoredAlgorithm:
    known = algorithms(store)
    if name not in known:
        remedy = f"Name one of: {listing(known, 30)}." if known else "`evaluate` it first."
        raise UserError(f"{store.path} has no algorithm “{name}”. {remedy}")
    return known[name]


def put(store: Store, new: StoredAlgorithm) -> None:
    """Make this what its name stands for. Scores of what it stood for before stop being shown."""
    if (old := algorithms(store).get(new.name)) != new:
        if old and old.version.startswith(UNSTATED):  # it can never be shown again
            forget_scores(store, old, None)
        store.execute(
            "INSERT INTO algorithms VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
            "kind = excluded.kind, matcher = excluded.matcher, version = excluded.version, "
            "parameters = excluded.parameters",
            (*new[:-1], to_json(new.parameters)),
        )


def last_run(store: Store) -> set[str]:
    """The names of those that the last evaluation ran."""
    return {name for (name,) in store.rows("SELECT algorithm FROM last_evaluation")}


def note_run(store: Store, names: Iterable[str]) -> None:
    with store.writing():
        store.execute("DELETE FROM last_evaluation")
        for name in names:
            store.execute("INSERT INTO last_evaluation VALUES (?)", [name])


def remove(store: Store, name: str) -> None:
    """Forget an algorithm and its scores."""
    gone = algorithm(store, name)
    with store.writing():
        forget_scores(store, gone, None)
        for table in ("result_sources", "result_files", "last_evaluation"):
            store.execute(f"DELETE FROM {table} WHERE algorithm = ?", [name])
        store.execute("DELETE FROM algorithms WHERE name = ?", [name])


def forget_scores(store: Store, algorithm: StoredAlgorithm, frames: Iterable[int] | None) -> None:
    """Drop its scores and failures under all protocols, on those frames or with None on all."""
    condition, keys = "series = :set", to_json(list(frames or ()))
    if frames is not None:
        condition += " AND +frame IN (SELECT value FROM json_each(:keys))"
    with store.writing():
        for score_set in (*algorithm.score_set_ids(), *algorithm.score_set_ids(of_regions=True)):
            parameters, only = {"set": score_set, "keys": keys}, [topics.of_score_set(score_set)]
            for table in ("scores", "error_grids", "failures"):
                store.execute(f"DELETE FROM {table} WHERE {condition}", parameters, only)
