"""Tiny pictures of frames, as far as they are of the files that are there now."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.store.db.columns import Integers, numbers
from hazop_annotator.store.db.database import Store, derived

SIDE = 8


def save(store: Store, signatures: Iterable[tuple[int, str, bytes]]) -> None:
    """Each with its frame's key, and the content that it was made from."""
    store.execute_many(
        "INSERT OR REPLACE INTO signatures SELECT key, ?, ? FROM frames WHERE key = ?",
        [(content, signature, key) for key, content, signature in signatures],
    )


@derived
def load(store: Store) -> tuple[Integers, NDArray[np.uint8]]:
    """Frame keys, and a square picture for each."""
    ((frames, joined),) = store.rows(
        "SELECT group_concat(frame), CAST(group_concat(signature, '') AS BLOB) FROM signatures "
        "JOIN frames ON key = frame AND frames.content = signatures.content "
        f"WHERE length(CAST(signature AS BLOB)) = {SIDE * SIDE}"
    )
    return numbers(frames), np.frombuffer(joined or b"", np.uint8).reshape(-1, SIDE, SIDE)


def copy_from(store: Store, schema: str) -> None:
    """In a merge, take those that are of the same files as ours."""
    store.execute(
        "INSERT OR REPLACE INTO signatures SELECT ours, other.content, signature "
        f"FROM {schema}.signatures AS other CROSS JOIN frame_keys ON theirs = frame "
        "CROSS JOIN main.frames AS own ON own.key = ours AND own.content = other.content"
    )
