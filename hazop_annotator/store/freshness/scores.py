"""Which scores are of their frames' files, result files and search range as they are now."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store.db.columns import numbers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation import algorithms, result_files, score_records, search_ranges
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Keys, Records
from hazop_annotator.store.freshness.stamps import as_in_format_1


class Result(Protocol):
    def read(self) -> dict[str, bytes]: ...
    def basis(self, files: dict[str, bytes]) -> int: ...


class FrameStates(NamedTuple):
    """Indexed by frame key. A frame that has gone, or never was, is in dataset 0."""

    datasets: Keys
    contents: NDArray[np.bytes_]


def touched_results(stamps: Mapping[int, str], was_stamped: Mapping[int, str]) -> list[int]:
    """The frames whose result files may have changed."""
    return [
        key
        for key, now in stamps.items()
        if now != (was := was_stamped.get(key)) and as_in_format_1(now) != was
    ]


def compare_results(
    store: Store,
    algorithm: StoredAlgorithm,
    files: Mapping[int, Result],
    progress: Progress | None,
) -> set[int]:
    """The frames of these touched files, but for those whose scores are of the same bytes."""
    touched = set(files)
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

    return touched - set(in_threads(unchanged, list(bases), progress))


def note_results(
    store: Store, algorithm: StoredAlgorithm, stamps: Mapping[int, str], outdated: Iterable[int]
) -> None:
    """Record new stamps, and drop the scores that `compare_results` found to be outdated."""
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
    if algorithm.kind == RESULTS:  # the scores of a changed map are deleted instead
        sources = result_files.sources(store).items()
        outdated = [
            key for (name, key), each in sources if name == algorithm.name and each.is_outdated
        ]
        return fits & ~np.isin(owners, outdated)
    searched, rests_on = search_ranges.split_basis(records["basis"])
    has_range = rests_on == 0
    for dataset, (disparities, is_given) in search_ranges.search_ranges(store).items():
        own = owners == dataset
        if is_given:
            has_range[own] = searched[own] == disparities
        else:
            has_range[own] |= rests_on[own] == disparities
    return fits & has_range
