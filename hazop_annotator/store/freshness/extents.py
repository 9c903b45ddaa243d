"""Measured regions, which hold until their frame's files change."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store


class Extent(NamedTuple):
    width: int
    height: int
    drawn: int
    pixels: int
    truth_pixels: int


MeasuredExtents = tuple[int, str, Mapping[int, Extent]]  # frame key, stamp, extents by outline


def adopt_extents(store: Store, schema: str) -> None:
    """In a merge, take the other study's extents unless its files are known to differ from ours."""
    at_hand = [each.key for each in references.datasets(store) if each.folder]
    store.execute(
        "INSERT OR IGNORE INTO extents SELECT ours, outline, width, height, drawn, pixels, "
        f"truth_pixels FROM {schema}.extents CROSS JOIN frame_keys ON theirs = frame "
        f"WHERE theirs NOT IN (SELECT theirs FROM frame_keys JOIN {schema}.frames AS other "
        "ON other.key = theirs JOIN main.frames AS own ON own.key = ours "
        "WHERE other.content != own.content OR other.has_truth != own.has_truth) "
        # What is at hand is measured here, unless the stamps can tell that it is the same.
        "AND ours NOT IN (SELECT own.key FROM frame_keys JOIN main.frames AS own ON own.key = ours "
        f"JOIN {schema}.frames AS other ON other.key = theirs "
        "WHERE own.dataset IN (SELECT value FROM json_each(?)) "
        "AND (other.content = own.content OR other.stamp = own.stamp "
        "OR coalesce(own.stamp, own.content) IS NULL AND other.stamp IS NOT NULL) IS NOT 1)",
        [to_json(at_hand)],
    )

    # With their stamp, the next check tells whether the files here are the ones that they measured.
    store.execute(
        "UPDATE main.frames SET stamp = coalesce(other.stamp, '') FROM frame_keys "
        f"JOIN {schema}.frames AS other ON other.key = theirs WHERE main.frames.key = ours "
        "AND main.frames.stamp IS NULL AND ours IN (SELECT frame FROM main.extents)"
    )


def keep_extents(store: Store, measured: Iterable[MeasuredExtents]) -> None:
    with store.writing():
        for key, now, extents in measured:
            store.execute("UPDATE frames SET stamp = ? WHERE key = ? AND stamp IS NULL", (now, key))
            store.execute_many(
                "INSERT OR REPLACE INTO extents VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(key, outline, *extent) for outline, extent in extents.items()],
            )
