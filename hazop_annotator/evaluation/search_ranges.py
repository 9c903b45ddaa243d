"""Estimating a dataset's search range, and keeping that in step with its ground truth."""

from pathlib import Path
from typing import cast

import numpy as np

from hazop_annotator.datasets import Frame, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.canonical_json import digest, to_json
from hazop_annotator.store.evaluation import algorithms, score_records, scores
from hazop_annotator.store.evaluation import search_ranges as stored
from hazop_annotator.store.evaluation.algorithms import RESULTS
from hazop_annotator.store.evaluation.search_ranges import SearchRange
from hazop_annotator.tasks import HasMatchers

_SAMPLED_FRAMES = 16


def search_range(store: Store, dataset: StoredDataset) -> SearchRange:
    """The dataset's search range, which is estimated and stored if it has none yet."""
    dataset = references.real(store, dataset.name)
    if known := stored.search_ranges(store).get(dataset.key):
        return known
    folder, sample = dataset.require_folder(), _sample(store, dataset)
    estimate = _estimate(store, folder, sample)
    if not store.read_only:
        stored.keep_estimate(store, dataset.key, estimate, _stamp(folder, sample))
    return SearchRange(estimate)


def of_frame(task: HasMatchers, layers: FrameLayers, of_dataset: SearchRange) -> tuple[int, int]:
    """How many disparities a matcher searches in that frame, and the basis of its score."""
    searched, is_estimated = of_dataset.disparities, False
    if not of_dataset.is_given:
        searched, is_estimated = task.search_range(layers, searched)
    return searched, of_dataset.basis(searched, is_estimated=is_estimated)


def refresh(store: Store, progress: Progress | None = None) -> None:
    """Estimate anew for data that has been replaced, and check old scores' given ranges.

    An estimate stays while a score rests on it, so that new frames do not outdate all others.
    """
    samples, ranges = stored.samples(store), stored.search_ranges(store)
    for dataset in references.all_datasets(store):
        if dataset.key not in ranges or (folder := dataset.folder) is None:
            continue
        if ranges[dataset.key].is_given:
            _recall_ranges(store, dataset, folder, progress)
        elif dataset.source is None and not _is_matched(store, dataset):
            sample = _sample(store, dataset)
            if (now := _stamp(folder, sample)) != samples[dataset.key]:
                stored.keep_estimate(store, dataset.key, _estimate(store, folder, sample), now)


def _is_matched(store: Store, dataset: StoredDataset) -> bool:
    """Whether a matcher has a current score on it, under any rules."""
    owners = freshness.frame_states(store).datasets
    for algorithm in algorithms.algorithms(store).values():
        for score_set in algorithm.score_set_ids() if algorithm.kind != RESULTS else ():
            keys, records = score_records.load(store, score_set)
            is_current = freshness.is_current(store, algorithm, keys, records)
            if (is_current & (owners[keys] == dataset.key)).any():
                return True
    return False


def _recall_ranges(
    store: Store, dataset: StoredDataset, folder: Path, progress: Progress | None
) -> None:
    """Format 1 raised even a given range, and did not record that. Work out what each had."""
    task, states = cast(HasMatchers, study_task(store)), freshness.frame_states(store)
    old = []
    for algorithm in algorithms.algorithms(store).values():
        every = (*algorithm.score_set_ids(), *algorithm.score_set_ids(of_regions=True))
        for score_set in every if algorithm.kind != RESULTS else ():
            keys, records = score_records.load(store, score_set)
            is_old = stored.split_basis(records["basis"])[0] == 0
            is_old &= states.datasets[keys] == dataset.key
            is_old &= states.contents[keys] == records["content"]
            if is_old.any():
                old.append((score_set, keys[is_old].tolist(), records[is_old]))
    own = frames.frames(store, dataset.key) if old else {}

    def recall(asked: tuple[int, int]) -> tuple[tuple[int, int], int]:
        key, basis = asked
        try:
            return asked, of_frame(task, open_frame(folder, own[key]), SearchRange(basis))[1]
        except UserError:
            return asked, basis

    wanted = [list(zip(keys, records["basis"].tolist(), strict=True)) for _, keys, records in old]
    bases = dict(in_threads(recall, list(set().union(*wanted)), progress))
    for (score_set, keys, records), asked in zip(old, wanted, strict=True):
        records["basis"] = np.array([bases[each] for each in asked])
        rows = zip(keys, records, strict=True)
        scores.insert(store, [(score_set, key, int(r["region"]), r.tobytes()) for key, r in rows])


def _sample(store: Store, dataset: StoredDataset) -> list[Frame]:
    keys = scores.random_order(store, dataset.key)[:_SAMPLED_FRAMES]
    return [frames.frame(store, key) for key in keys.tolist()]


def _stamp(folder: Path, sample: list[Frame]) -> str:
    return f"{digest(to_json([freshness.stamp(folder, frame) for frame in sample]).encode()):x}"


def _estimate(store: Store, folder: Path, sample: list[Frame]) -> int:
    task = cast(HasMatchers, study_task(store))
    return task.estimate_range(open_frame(folder, frame) for frame in sample)
