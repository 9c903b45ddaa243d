"""Where the results that users added are, and which file belongs to which frame."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.columns import numbers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation.score_records import Keys


class StoredSource(NamedTuple):
    places: tuple[Path, ...]
    scale: float | None

    @property
    def path(self) -> Path | None:
        """Where it is, or None while it is unplugged."""
        return next((place for place in self.places if place.exists()), None)


@derived
def sources(store: Store) -> dict[tuple[str, int], StoredSource]:
    """By algorithm and dataset key."""
    rows = store.rows(
        "SELECT algorithm, dataset, scale, result_sources.absolute_path, "
        "result_sources.relative_path FROM result_sources JOIN datasets ON key = dataset"
    )
    return {
        (algorithm, dataset): StoredSource(references.places(store, *paths), scale)
        for algorithm, dataset, scale, *paths in rows
    }


@derived
def frames_with_files(store: Store, algorithm: str) -> Keys:
    query = "SELECT group_concat(frame) FROM result_files WHERE algorithm = ?"
    return numbers(store.rows(query, [algorithm])[0][0])


def file_of(store: Store, algorithm: str, frame: int) -> str | None:
    query = "SELECT name FROM result_files WHERE algorithm = ? AND frame = ?"
    return next((name for (name,) in store.rows(query, (algorithm, frame))), None)


def files(store: Store, algorithm: str, dataset: int) -> list[tuple[int, str, str]]:
    """Frame key, name and stamp."""
    return store.rows(
        "SELECT frame, name, result_files.stamp FROM result_files JOIN frames ON key = frame "
        "WHERE algorithm = ? AND +dataset = ?",
        (algorithm, dataset),
    )


def replace(
    store: Store,
    algorithm: str,
    dataset: int,
    path: Path,
    scale: float | None,
    names: Mapping[int, str],
) -> None:
    """Make these the algorithm's results on the dataset. They have no stamps yet."""
    paths = references.paths_to(store, path)
    with store.writing():
        store.execute(
            "INSERT OR REPLACE INTO result_sources VALUES (?, ?, ?, ?, ?)",
            (algorithm, dataset, paths["absolute_path"], paths["relative_path"], scale),
        )
        store.execute(
            "DELETE FROM result_files WHERE algorithm = ? "
            "AND frame IN (SELECT key FROM frames WHERE dataset = ?)",
            (algorithm, dataset),
        )
        store.execute_many(
            "INSERT INTO result_files VALUES (?, ?, ?, '')",
            [(algorithm, frame, name) for frame, name in names.items()],
        )
