"""A view's place in the index, which holds until its frame's files change."""

from collections.abc import Iterable
from pathlib import Path

from hazop_annotator.datasets.model import Frame
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.freshness import pictures, stamps

Indexed = tuple[View, str, int | None, str]  # with its stamp, its digest, and a problem


def stamp(edition: str, folder: Path, frame: Frame) -> str:
    """It covers the images, and the way in which they are read."""
    return f"{edition} {pictures.stamp(folder, frame)} {stamps.stamp(folder, frame)}"


def keep(store: Store, indexed: Iterable[Indexed]) -> None:
    """A frame whose dataset was removed meanwhile is left out."""
    store.execute_many(
        "INSERT OR REPLACE INTO indexed_views SELECT key, ?, ?, ?, ? FROM frames WHERE key = ?",
        [(side, *values, key) for (key, side), *values in indexed],
    )


def drop(store: Store, views: Iterable[View]) -> None:
    store.execute_many("DELETE FROM indexed_views WHERE frame = ? AND view = ?", list(views))
