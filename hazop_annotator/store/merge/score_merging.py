"""Taking over another study's scores."""

from collections.abc import Mapping

import numpy as np

from hazop_annotator.store import freshness
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.evaluation import (
    algorithms,
    error_grids,
    score_records,
    scores,
    signatures,
)
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Keys


def copy_from(store: Store, schema: str, frame_keys: Mapping[int, int]) -> int:
    """Take the scores that this study lacks from the one attached as `schema`, and count them.

    `frame_keys` maps its frame keys to ours. Call it after the logs are merged, and refresh the
    study afterwards: that compares the files of frames that are scored here for the first time.
    """
    copied = 0
    ours = _adopt_frames(store, schema, frame_keys)
    for name, theirs in algorithms.read(store, schema).items():
        if name not in algorithms.algorithms(store):
            algorithms.put(store, theirs)
        if algorithms.algorithm(store, name) != theirs:
            continue
        left = _settle_results(store, schema, theirs, ours) if theirs.kind == RESULTS else []
        wanted = np.where(np.isin(freshness.frame_states(store).datasets[ours], left), 0, ours)
        for score_set in theirs.score_set_ids():
            copied += _copy_score_set(store, schema, theirs, score_set, wanted)
        for score_set in theirs.score_set_ids(of_regions=True):
            _copy_score_set(store, schema, theirs, score_set, wanted)
    if copied:
        error_grids.copy_from(store, schema)
        signatures.copy_from(store, schema)
    return copied


def _settle_results(store: Store, schema: str, algorithm: StoredAlgorithm, ours: Keys) -> list[int]:
    """One name must not join two checkpoints. Gives the datasets whose scores are not to be taken.

    Results that were added here stay. Else those of the study that added them replace ours.
    """
    owners, name = freshness.frame_states(store).datasets, [algorithm.name]
    query = "SELECT dataset FROM result_sources WHERE algorithm = ?"
    left = {dataset for (dataset,) in store.rows(query, name)}
    added_there: set[int] = set()
    for key, is_outdated in store.rows(
        f"SELECT key, is_outdated FROM {schema}.frames JOIN {schema}.result_sources AS sources "
        "ON sources.dataset = frames.dataset WHERE algorithm = ?",
        name,
    ):
        (left if is_outdated else added_there).add(int(owners[ours[key]]))
    here, there = _bases(store, "main", algorithm), _bases(store, schema, algorithm)
    differing = {
        int(owners[ours[key]])
        for key, basis in there.items()
        if here.get(ours[key], basis) != basis
    }
    for dataset in (differing & added_there) - left:
        algorithms.forget_scores(store, algorithm, np.flatnonzero(owners == dataset).tolist())
    return list(left | (differing - added_there))


def _bases(store: Store, schema: str, algorithm: StoredAlgorithm) -> dict[int, int]:
    bases: dict[int, int] = {}
    for score_set in algorithm.score_set_ids():
        keys, records = score_records.load(store, score_set, schema)
        bases.update(zip(keys.tolist(), records["basis"].tolist(), strict=True))
    return bases


def _adopt_frames(store: Store, schema: str, frame_keys: Mapping[int, int]) -> Keys:
    """Take over contents and estimates that we lack. Returns our keys by theirs, 0 for none."""
    rows = store.rows(
        f"SELECT key, content, dataset, estimate FROM {schema}.frames "
        f"LEFT JOIN {schema}.search_ranges USING (dataset)"
    )
    ours = np.zeros(max((row[0] for row in rows), default=0) + 1, np.int64)
    rows = [row for row in rows if row[1] and row[0] in frame_keys]
    ours[[row[0] for row in rows]] = [frame_keys[row[0]] for row in rows]
    freshness.adopt_contents(store, [(content, frame_keys[key]) for key, content, _, _ in rows])
    store.execute_many(
        "INSERT OR IGNORE INTO search_ranges (dataset, estimate) "
        "SELECT dataset, ? FROM frames WHERE key = ?",
        {row[2]: (row[3], frame_keys[row[0]]) for row in rows if row[3]}.values(),
    )
    return ours


def _copy_score_set(
    store: Store, schema: str, algorithm: StoredAlgorithm, score_set: int, ours: Keys
) -> int:
    keys, records = score_records.load(store, score_set, schema)
    if not len(keys):
        return 0
    keys = ours[keys]
    fits = freshness.is_current(store, algorithm, keys, records)
    own_keys, own = score_records.load(store, score_set)
    stays = freshness.is_current(store, algorithm, own_keys, own)
    held = set(zip(own_keys[stays].tolist(), own["region"][stays].tolist(), strict=True))
    places = zip(keys[fits].tolist(), records["region"][fits].tolist(), strict=True)
    packed = records[fits].view(f"V{records.itemsize}").tolist()
    rows = [
        (score_set, *place, record)
        for place, record in zip(places, packed, strict=True)
        if place not in held
    ]
    scores.insert(store, rows)
    return len(rows)
