"""Which scores are of their frames' files, result files and search range as they are now."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store.db.columns import numbers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation import algorithms, score_records, search_ranges
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Keys, Records
from hazop_annotator.store.freshness.stamps import as_in_format_1


class Result(Protocol):
    def stamp(self) -> str | None: ...
    def read(self) -> dict[str, bytes]: ...
    def basis(self, files: dict[str, bytes]) -> int: ...


class FrameStates(NamedTuple):
    """Indexed by frame key. A frame that has gone, or never was, is in dataset 0."""

    datasets: Keys
    contents: NDArray[np.bytes_]


def compare_results(
    store: Store,
    algorithm: StoredAlgorithm,
    files: Mapping[int, Result],
    was_stamped: Mapping[int, str],
    progress: Progress | None,
) -> tuple[dict[int, str], set[int]]:
    """The new stamps, and the touched frames but for those whose scores are of the same bytes."""
    stamps = {
        key: now
        for key, file in files.items()
        if (now := file.stamp()) and now != was_stamped.get(key)
    }
    touched = {key for key, now in stamps.items() if as_in_format_1(now) != was_stamped.get(key)}
    bases: dict[int, set[int]] = {}
    for score_set in algorithm.score_set_ids() if touched else []:
        keys, records = score_records.load(store, score_set)
        for key, basis in zip(keys.tolist(), records["basis"].tolist(), strict=True):
            if key in touched:
                bases.setdefault(key, set()).add(basis)

    def unchanged(key: int) -> int | None:
        try:
            return key if bases[key] == {files[key].basis(files[key].read())} else None
        except UserError:
            return None

    return stamps, touched - set(in_threads(unchanged, list(bases), progress))


def note_results(
    store: Store, algorithm: StoredAlgorithm, stamps: Mapping[int, str], outdated: Iterable[int]
) -> None:
    """Record what `compare_results` found."""
    with store.writing():
        store.execute_many(
            "UPDATE result_files SET stamp = ? WHERE algorithm = ? AND frame = ?",
            [(now, algorithm.name, key) for key, now in stamps.items()],
        )
        algorithms.forget_scores(store, algorithm, outdated)


@derived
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
    """Which of an algorithm's scores were made from their frames' files and search range now."""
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
