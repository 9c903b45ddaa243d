"""Where the results that users added are, and which file belongs to which frame."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.columns import numbers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation.score_records import Keys


class StoredSource(NamedTuple):
    places: tuple[Path, ...]
    options: Mapping[str, Any]  # those that were given when it was added
    is_outdated: bool  # its numbers are no longer those that the study copied

    @property
    def path(self) -> Path | None:
        """Where it is, or None while it is unplugged."""
        return next((place for place in self.places if place.exists()), None)


@derived
def sources(store: Store) -> dict[tuple[str, int], StoredSource]:
    """By algorithm and dataset key."""
    rows = store.rows(
        "SELECT algorithm, dataset, result_sources.options, is_outdated, "
        "result_sources.absolute_path, result_sources.relative_path "
        "FROM result_sources JOIN datasets ON key = dataset"
    )
    return {
        (algorithm, dataset): StoredSource(
            references.places(store, *paths), json.loads(options), bool(is_outdated)
        )
        for algorithm, dataset, options, is_outdated, *paths in rows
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


def last_listed(store: Store, algorithm: str, dataset: int) -> tuple[str | None, bool]:
    """The source's listing when it was last paired, and whether its pattern is known."""
    query = "SELECT listing, knows_pattern FROM result_sources WHERE algorithm = ? AND dataset = ?"
    return store.rows(query, (algorithm, dataset))[0]


def put_source(
    store: Store, algorithm: str, dataset: int, path: Path, options: Mapping[str, Any], listing: str
) -> None:
    paths = references.paths_to(store, path)
    store.execute(
        "INSERT OR REPLACE INTO result_sources (algorithm, dataset, absolute_path, relative_path, "
        "options, listing, knows_pattern) VALUES (?, ?, ?, ?, ?, ?, 1)",
        (
            algorithm,
            dataset,
            paths["absolute_path"],
            paths["relative_path"],
            to_json(options),
            listing,
        ),
    )


def update_source(store: Store, algorithm: str, dataset: int, **columns: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in columns)
    store.execute(
        f"UPDATE result_sources SET {changes} WHERE algorithm = ? AND dataset = ?",
        (*columns.values(), algorithm, dataset),
    )


def change(store: Store, algorithm: str, names: Mapping[int, str], gone: Iterable[int]) -> None:
    """Give some frames other files, which have no stamps yet, and take those of others away."""
    with store.writing():
        store.execute_many(
            "DELETE FROM result_files WHERE algorithm = ? AND frame = ?",
            [(algorithm, frame) for frame in gone],
        )
        store.execute_many(
            "INSERT OR REPLACE INTO result_files VALUES (?, ?, ?, '')",
            [(algorithm, frame, name) for frame, name in names.items()],
        )
