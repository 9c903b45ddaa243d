"""Measured regions, which hold until their frame's files change."""

from collections.abc import Iterable, Mapping

from hazop_annotator.store.db.database import Store
from hazop_annotator.store.tagging.extents import Extent

MeasuredExtents = tuple[int, str, Mapping[int, Extent]]  # frame key, stamp, extents by outline


def adopt_extents(store: Store, schema: str) -> None:
    """In a merge, take the other study's extents unless its files are known to differ from ours."""
    store.execute(
        "INSERT OR IGNORE INTO extents SELECT ours, outline, width, height, drawn, pixels, "
        f"truth_pixels FROM {schema}.extents CROSS JOIN frame_keys ON theirs = frame "
        f"WHERE theirs NOT IN (SELECT theirs FROM frame_keys JOIN {schema}.frames AS other "
        "ON other.key = theirs JOIN main.frames AS own ON own.key = ours "
        "WHERE other.content != own.content OR other.has_truth != own.has_truth)"
    )


def keep_extents(store: Store, measured: Iterable[MeasuredExtents]) -> None:
    with store.writing():
        for key, now, extents in measured:
            store.execute("UPDATE frames SET stamp = ? WHERE key = ? AND stamp IS NULL", (now, key))
            store.execute_many(
                "INSERT OR REPLACE INTO extents VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(key, outline, *extent) for outline, extent in extents.items()],
            )
