"""Results that are scored before they are taken: a challenge's submission, or a file of numbers."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import numpy as np

from hazop_annotator.datasets import Frame
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.algorithms import Algorithm
from hazop_annotator.evaluation.jobs import FrameJob, Job, Step
from hazop_annotator.evaluation.planning import job_for
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.canonical_json import digest
from hazop_annotator.store.evaluation import algorithms, result_files, score_records, scores
from hazop_annotator.store.evaluation.algorithms import StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Score
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.tasks import ScoresNumbers

Scored = dict[int, tuple[str, Score]]  # by frame key: the stamp of its files, and its score


def score_files(
    store: Store,
    algorithm: StoredAlgorithm,
    dataset: StoredDataset,
    files: Mapping[int, ResultFile],
    progress: Progress | None,
) -> Scored:
    """Stores nothing, and raises at the first file that is at fault."""
    folder = dataset.require_folder()
    jobs = [job_for(store, dataset.key, folder, key, []) for key in files]

    def score(job: Job) -> tuple[int, tuple[str, Score]]:
        frame_job = FrameJob(job)
        of_frame, *_ = frame_job.score(Step(Algorithm(algorithm), files[job.key]))
        return job.key, (frame_job.stamp, of_frame)

    return dict(in_threads(score, [job for job in jobs if job.frame.has_truth], progress))


def keep(store: Store, algorithm: str, made: Scored) -> None:
    score_set = scores.score_set_of(store, algorithm)
    seen = {key: (stamp, score.content) for key, (stamp, score) in made.items()}
    with store.writing():
        freshness.note_files(store, seen)
        scores.save(store, [(score_set, key, score) for key, (_, score) in made.items()])


def add_numbers(
    store: Store,
    algorithm: StoredAlgorithm,
    dataset: StoredDataset,
    source: Path,
    held: str,
    numbers: Mapping[int, float],
) -> None:
    """The study keeps the numbers themselves, so it needs their file no longer."""
    own = frames.frames(store, dataset.key)
    with store.writing():
        algorithms.put(store, algorithm)
        for (name, key), other in result_files.sources(store).items():
            is_same_file = other.path and other.path.samefile(source)
            if is_same_file and result_files.last_listed(store, name, key)[0] != held:
                # The file has been used again for other results, and says nothing of those.
                result_files.update_source(store, name, key, listing="", is_outdated=False)
        result_files.put_source(store, algorithm.name, dataset.key, source, {}, held)
        algorithms.forget_scores(store, algorithm, own)
        _score_numbers(store, algorithm.name, own, numbers)


def file_digest(source: Path) -> str:
    """Empty if it cannot be read."""
    try:
        with source.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return ""


def follow_files(store: Store) -> None:
    """Numbers count for as long as their file, if it is still there, has the same."""
    for (name, dataset), source in result_files.sources(store).items():
        held, _ = result_files.last_listed(store, name, dataset)
        if held == "" or not (now := source.path and file_digest(source.path)):
            continue
        if held is None:
            result_files.update_source(store, name, dataset, listing=now)
        elif source.is_outdated != (now != held):
            result_files.update_source(store, name, dataset, is_outdated=now != held)


def follow_labels(store: Store) -> None:
    """Score a dataset's numbers again if one of its labels has changed, which bears on them all."""
    for name in scores.algorithm_names(store):
        keys, records = score_records.load(store, scores.score_set_of(store, name))
        states = freshness.frame_states(store)
        owners = states.datasets[keys]
        outdated = set(owners[states.contents[keys] != records["content"]].tolist())
        for dataset in (each.key for each in references.datasets(store) if each.key in outdated):
            own = owners == dataset
            numbers = zip(keys[own].tolist(), records["figures"][own, -1].tolist(), strict=True)
            _score_numbers(store, name, frames.frames(store, dataset), dict(numbers))


def _score_numbers(
    store: Store, algorithm: str, own: Mapping[int, Frame], numbers: Mapping[int, float]
) -> None:
    scored = [own[key] for key in numbers]
    rows = cast(ScoresNumbers, study_task(store)).score_numbers(
        scored, np.array(list(numbers.values()))
    )
    # Such a frame's score rests on its details alone, which many frames share.
    alike = {id(frame.details): frame for frame in scored}
    seen = {details: freshness.look(Path(), frame) for details, frame in alike.items()}
    basis = digest(np.sort(list(numbers.values())).tobytes())
    made: Scored = {}
    for key, row in zip(numbers, rows, strict=True):
        stamp, content = seen[id(own[key].details)]
        made[key] = stamp, Score(content, basis, WHOLE_FRAME, np.nan, 0, row)
    keep(store, algorithm, made)
