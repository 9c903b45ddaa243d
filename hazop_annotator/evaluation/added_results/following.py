"""Keeping up with added results as their files come, change and go."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import cast

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.added_results import result_sources, submissions
from hazop_annotator.evaluation.added_results.pairing import Listing, list_results
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.evaluation import algorithms, result_files
from hazop_annotator.store.evaluation.algorithms import StoredAlgorithm
from hazop_annotator.tasks import ResultOptions, ScoresPixels


def refresh(store: Store, progress: Progress | None = None) -> None:
    """Drop the scores of changed and deleted files. Those of an unplugged source stay."""
    if not isinstance(task := study_task(store), ScoresPixels):
        submissions.follow_labels(store)
        submissions.follow_files(store)
        return
    known = {each.key: each for each in references.all_datasets(store)}
    try:
        for (name, key), source in result_files.sources(store).items():
            if (path := source.path) is None or key not in known:
                continue
            options = cast(ResultOptions, source.options)
            try:
                listing = list_results(task, path, options)
            except UserError:  # such as a zip that is half written
                listing = Listing(task, path, options, [], task.result_suffixes)
            _follow(store, algorithms.algorithm(store, name), known[key], listing, progress)
    finally:
        result_sources.close_archives()


def _follow(
    store: Store,
    algorithm: StoredAlgorithm,
    dataset: StoredDataset,
    listing: Listing,
    progress: Progress | None,
) -> None:
    rows = result_files.files(store, algorithm.name, dataset.key)
    names = before = {key: name for key, name, _ in rows}
    listed, knows_pattern = result_files.last_listed(store, algorithm.name, dataset.key)
    if (now := listing.digest(store, dataset)) != listed:
        names = listing.successors(before)  # all that is left if the files no longer pair
        with suppress(UserError):
            paired = listing.pairs(store, dataset, algorithm.name)
            # With an unknown pattern, other files may have been left out on purpose.
            if knows_pattern := knows_pattern or paired == names:
                present = frames.index(store, dataset.key).row_of_key
                names = {key: name for key, name in names.items() if key not in present} | paired
    was_stamped = {key: stamp for key, name, stamp in rows if names.get(key) == name}
    stamps, outdated = compare(
        store, algorithm, listing.source, listing.options, names, was_stamped, progress
    )
    gone = before.keys() - stamps.keys()
    new_stamps = {key: stamp for key, stamp in stamps.items() if stamp != was_stamped.get(key)}
    if now == listed and not gone and not new_stamps:
        return
    with store.writing():
        new = {key: names[key] for key in stamps.keys() - was_stamped.keys()}
        result_files.change(store, algorithm.name, new, gone)
        freshness.note_results(store, algorithm, new_stamps, outdated | gone)
        result_files.update_source(
            store, algorithm.name, dataset.key, listing=now, knows_pattern=knows_pattern
        )


def compare(
    store: Store,
    algorithm: StoredAlgorithm,
    source: Path,
    options: ResultOptions,
    names: Mapping[int, str],
    was_stamped: Mapping[int, str],
    progress: Progress | None,
) -> tuple[dict[int, str], set[int]]:
    """The stamps of the files that are there, and the frames whose scores are not of them."""
    stamps = result_sources.stamps(source, names)
    touched = {
        key: ResultFile(source, names[key], options)
        for key in freshness.touched_results(stamps, was_stamped)
    }
    return stamps, freshness.compare_results(store, algorithm, touched, progress)
