"""The grid of errors that goes with each frame's score."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.store.db import topics
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.columns import numbers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation.score_records import Keys, Score

_FITS = "substr(record, 1, length(head)) = head"


def save(store: Store, scores: Iterable[tuple[int, int, Score]]) -> None:
    """Of the scores that have one, each given with its score set and frame key."""
    rows = [(series, each.head(), each.grid, key) for series, key, each in scores if each.grid]
    store.execute_many(
        "INSERT OR REPLACE INTO error_grids SELECT ?, key, ?, ? FROM frames WHERE key = ?",
        rows,
        [topics.of_score_set(series) for series in {row[0] for row in rows}],
    )


def load(store: Store, score_set: int, keys: Keys, size: int) -> tuple[Keys, NDArray[np.uint8]]:
    """Those of the frames that have a grid of that many bytes, and a row for each."""
    ((frames, joined),) = store.rows(
        "SELECT group_concat(frame), CAST(group_concat(grid, '') AS BLOB) FROM error_grids "
        "JOIN scores USING (series, frame) WHERE series = ? AND length(CAST(grid AS BLOB)) = ? "
        f"AND frame IN (SELECT value FROM json_each(?)) AND {_FITS}",
        (score_set, size, to_json(keys.tolist())),
        (topics.of_score_set(score_set), topics.EVERY_SCORE_SET),
    )
    return numbers(frames), np.frombuffer(joined or b"", np.uint8).reshape(-1, size)


@derived
def frames_with_grids(store: Store, score_set: int) -> Keys:
    ((frames,),) = store.rows(
        "SELECT group_concat(frame) FROM error_grids JOIN scores USING (series, frame) "
        f"WHERE series = ? AND {_FITS}",
        [score_set],
        (topics.of_score_set(score_set), topics.EVERY_SCORE_SET),
    )
    return numbers(frames)


def copy_from(store: Store, schema: str) -> None:
    """In a merge, take the grids of the scores that came from the other study."""
    store.execute(
        "INSERT OR REPLACE INTO error_grids SELECT other.series, ours, head, grid "
        f"FROM {schema}.error_grids AS other CROSS JOIN frame_keys ON theirs = other.frame "
        "CROSS JOIN main.scores AS own ON own.series = other.series AND own.frame = ours "
        f"WHERE {_FITS}"
    )
