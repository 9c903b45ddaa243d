"""Keeping scores, and telling which of them are current. It needs no pandas."""

import zlib
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation import algorithms, result_files, score_records, search_ranges
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Keys, Records, Score, numbers
from hazop_annotator.store.settings import settings

# What a function that builds on the scores has to name in `derived`.
TOPICS = ("scores", "setting", "frames", "datasets")
_SEED = 2017


class ScoreProgress(NamedTuple):
    """One algorithm on one dataset: its frames with ground truth.

    While some are waiting, they are in the seeded random order.
    """

    keys: Keys
    difficulty: NDArray[np.float64]  # NaN without a score
    scored: NDArray[np.bool_]
    failed: NDArray[np.bool_]
    waiting: NDArray[np.bool_]  # the rest, but for frames that added results have no file for

    @property
    def fair(self) -> NDArray[np.bool_]:
        """The scored frames before the first that waits: a random sample, whatever went first."""
        return self.scored & ~np.logical_or.accumulate(self.waiting)


def algorithm_names(store: Store) -> list[str]:
    return list(algorithms.algorithms(store))


def series_of(store: Store, name: str, *, of_regions: bool = False) -> int:
    rules = settings(store)
    stored = algorithms.algorithm(store, name)
    return stored.series(rules.protocol, rules.mask, of_regions=of_regions)


@derived(*TOPICS)
def current(store: Store, name: str, of_regions: bool = False) -> tuple[Keys, Records]:
    """An algorithm's scores under the study's rules, on files that have not changed since.

    A frame whose ground truth turned out to be empty has a record whose figures are NaN.
    """
    series = series_of(store, name, of_regions=of_regions)
    topics = ("frames", algorithms.topics_of([series])[-1])
    load = partial(score_records.load, store, series)
    keys, records = store.remembered((score_records.load, series), topics, load)
    fits = is_current(store, algorithms.algorithm(store, name), keys, records)
    return (keys, records) if fits.all() else (keys[fits], records[fits])


@derived(*TOPICS)
def score_progress(store: Store, dataset_key: int, algorithm: str) -> ScoreProgress:
    owners = frame_states(store).datasets
    difficulty = np.full(len(owners), np.nan)
    has_record = np.zeros(len(difficulty), bool)
    failed, is_offered = has_record.copy(), ~has_record
    if stored := algorithms.algorithms(store).get(algorithm):
        keys, records = current(store, algorithm)
        difficulty[keys], has_record[keys] = records["figures"][:, 0], True
        query = "SELECT group_concat(frame) FROM failures WHERE series = ?"
        failed[numbers(store.rows(query, [series_of(store, algorithm)])[0][0])] = True
        if stored.kind == RESULTS:
            is_offered[:] = False
            is_offered[result_files.frames_with_files(store, algorithm)] = True
    failed &= ~has_record
    waiting = is_offered & ~has_record & ~failed
    keys = np.flatnonzero(owners == dataset_key)
    if waiting[keys].any():  # the order is slow to work out, and matters only then
        keys = random_order(store, dataset_key)
    keys = keys[~(has_record & np.isnan(difficulty))[keys]]
    return ScoreProgress(keys, difficulty[keys], has_record[keys], failed[keys], waiting[keys])


def difficulties(store: Store, dataset_key: int, algorithm: str) -> dict[int, float]:
    """By frame key. It knows nothing of the blind."""
    keys, difficulty, scored, *_ = score_progress(store, dataset_key, algorithm)
    return dict(zip(keys[scored].tolist(), difficulty[scored].tolist(), strict=True))


def failures(store: Store, algorithm: str) -> dict[int, str]:
    """Why frames have no score, by frame key."""
    with store.reading():
        query = "SELECT frame, message FROM failures WHERE series = ?"
        messages = dict(store.rows(query, [series_of(store, algorithm)]))
        standings = [
            score_progress(store, each.key, algorithm) for each in references.with_companions(store)
        ]
    return {key: messages[key] for each in standings for key in each.keys[each.failed].tolist()}


@derived("frames")
def random_order(store: Store, dataset_key: int) -> Keys:
    """The frames with ground truth, by a hash of their ids: the same order on every machine."""
    index = frames.index(store, dataset_key)
    lots = np.array([zlib.crc32(frame.encode(), _SEED) for frame in index.ids], np.uint64)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # a checksum alone has patterns
        lots *= np.uint64(factor)
        lots ^= lots >> np.uint64(31)
    order = np.argsort(lots, kind="stable")
    return np.array(index.keys, np.int64)[order[np.array(index.has_truth, bool)[order]]]


def note_files(store: Store, frame: int, stamp: str, content: str) -> None:
    """Record what a frame's files held when they were read for scoring."""
    with store.writing("scores") as db:
        for was_stamped, held in db.execute(
            "SELECT stamp, content FROM frames WHERE key = ?", [frame]
        ).fetchall():
            if held != content if held else was_stamped not in (None, stamp):
                with store.writing("extents"):
                    db.execute("DELETE FROM extents WHERE frame = ?", [frame])
        db.execute(
            "UPDATE frames SET stamp = :stamp, content = :content "
            "WHERE key = :key AND (stamp IS NOT :stamp OR content IS NOT :content)",
            {"stamp": stamp, "content": content, "key": frame},
        )


def save(store: Store, scores: Iterable[tuple[int, int, Score]]) -> None:
    """Keep scores, each given with its series and frame key."""
    insert(store, [(series, key, score.region, score.packed()) for series, key, score in scores])


def save_failures(store: Store, messages: Iterable[tuple[int, int, str]]) -> None:
    with store.writing("scores") as db:
        db.executemany(
            "INSERT OR REPLACE INTO failures SELECT ?, key, ? FROM frames WHERE key = ?",
            [(series, message, frame) for series, frame, message in messages],
        )


def forget(store: Store, algorithm: StoredAlgorithm, frame_keys: Iterable[int]) -> None:
    """Drop an algorithm's scores and failures on those frames, under all protocols."""
    keys = set(frame_keys)
    score_set_ids = [*algorithm.score_set_ids(), *algorithm.score_set_ids(of_regions=True)]
    with store.writing(*algorithms.topics_of(score_set_ids)) as db:
        for series in score_set_ids:
            for table in ("scores", "failures"):
                held = db.execute(f"SELECT frame FROM {table} WHERE series = ?", [series])
                doomed = [(series, key) for (key,) in held.fetchall() if key in keys]
                db.executemany(f"DELETE FROM {table} WHERE series = ? AND frame = ?", doomed)


class FrameStates(NamedTuple):
    """Indexed by frame key. A frame that has gone, or never was, is in dataset 0."""

    datasets: Keys
    contents: NDArray[np.bytes_]


@derived("scores", "frames")
def frame_states(store: Store) -> FrameStates:
    ((keys, owners, contents),) = store.rows(
        "SELECT group_concat(key), group_concat(dataset * (has_truth AND NOT gone)), "
        "CAST(group_concat(coalesce(content, '----------------'), '') AS BLOB) FROM frames"
    )
    places = numbers(keys)
    size = places.max(initial=0) + 1
    states = FrameStates(np.zeros(size, np.int64), np.zeros(size, "S16"))
    states.datasets[places] = numbers(owners)
    states.contents[places] = np.frombuffer(contents or b"", "S16")
    return states


def is_current(
    store: Store, algorithm: StoredAlgorithm, keys: Keys, records: Records
) -> NDArray[np.bool_]:
    states = frame_states(store)
    owners = states.datasets[keys]
    fits = (owners != 0) & (states.contents[keys] == records["content"])
    if algorithm.kind != RESULTS:  # the scores of a changed result are deleted instead
        basis = records["basis"]
        has_range = basis == 0
        for dataset, search_range in search_ranges.search_ranges(store).items():
            has_range |= (owners == dataset) & (basis == search_range)
        fits &= has_range
    return fits


def insert(store: Store, rows: list[tuple[int, int, int, bytes]]) -> None:
    with store.writing(*algorithms.topics_of(row[0] for row in rows)) as db:
        # Through `frames`, since a dataset may have been removed while it was being scored.
        db.executemany(
            "INSERT OR REPLACE INTO scores SELECT ?, key, ?, ? FROM frames WHERE key = ?",
            [(series, region, record, frame) for series, frame, region, record in rows],
        )
        query = "DELETE FROM failures WHERE series = ? AND frame = ?"
        db.executemany(query, [row[:2] for row in rows])
