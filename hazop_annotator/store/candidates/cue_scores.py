"""The cues' scores of each frame. They can always be measured again."""

import numpy as np

from hazop_annotator.store.db.database import Store, derived


def stamps(store: Store, edition: str) -> dict[int, str]:
    """Of the frames that have been measured or skipped, by key."""
    return dict(store.rows("SELECT frame, stamp FROM cue_scores WHERE edition = ?", [edition]))


def problems(store: Store, edition: str, dataset: int) -> list[tuple[str, str]]:
    """Frame ids, each with its message."""
    return store.rows(
        "SELECT id, problem FROM cue_scores CROSS JOIN frames ON key = frame "
        "WHERE problem != '' AND edition = ? AND dataset = ? AND NOT gone ORDER BY position",
        [edition, dataset],
    )


@derived
def scores(store: Store, edition: str, place: int) -> tuple[np.ndarray, np.ndarray]:
    """The measured frames' keys in rising order, and the scores of the cue at that place."""
    rows = store.rows(
        "SELECT frame, substr(scores, :end - 3, 4) FROM cue_scores WHERE edition = :edition "
        "AND length(scores) >= :end ORDER BY frame",
        {"end": 4 * (place + 1), "edition": edition},
    )
    keys = np.array([row[0] for row in rows], np.int64)
    return keys, np.frombuffer(b"".join([row[1] for row in rows]), "<f4")
