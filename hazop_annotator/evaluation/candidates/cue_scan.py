"""Measuring the cues of every frame once, and storing them as they arrive."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import wait
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hazop_annotator import cues
from hazop_annotator.datasets import TRUTH, Frame, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.pools import Processes, WorkerDied, worker_count
from hazop_annotator.progress import Progress, ahead, in_batches, in_threads
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import MeasuredCues

_FEWEST_FOR_PROCESSES = 150  # frames; for fewer, starting the processes costs more than it saves
_FRAMES_PER_JOB = 4
_PATIENCE_SECONDS = 0.1
_PEAK_BYTES = 300 * 2**20


class Due(NamedTuple):
    folder: Path
    key: int
    frame: Frame


def scan(
    store: Store,
    datasets: Sequence[StoredDataset],
    progress: Progress | None = None,
    *,
    apart: bool = False,
) -> None:
    """Measure what is new or has changed, dataset by dataset, as far as the files are there.

    With `apart`, it is always done in other processes, which leaves this one's threads free.
    """
    if store.read_only:
        return
    report = progress or (lambda done, total: None)
    due = [each for dataset in datasets for each in _due(store, dataset, report)]
    if not due:
        return
    done = 0
    report(done, len(due))
    if apart or len(due) >= _FEWEST_FOR_PROCESSES:
        results = _in_processes(due, lambda: report(done, len(due)))
    else:
        results = in_threads(measure_frame, due)
    with in_batches(partial(freshness.keep_cues, store, cues.EDITION)) as keep, closing(results):
        for measured in results:
            done += 1
            if measured:
                keep(measured)
            report(done, len(due))


def arrays_of(layers: FrameLayers) -> tuple[tuple[np.ndarray, np.ndarray, np.ndarray | None], str]:
    """What cues are measured on, and why the ground truth is not among it, if it is damaged."""
    left, right = layers["left"], layers["right"]
    try:
        truth = layers.get(TRUTH)
    except UserError as error:
        return (left, right, None), str(error)
    if truth is not None and truth.shape != left.shape[:2]:
        return (left, right, None), f"{layers.path(TRUTH)} has not its image's size. Replace it."
    return (left, right, truth), ""


def measure_frame(due: Due) -> MeasuredCues | None:
    """None if the dataset has been unplugged, which is no fault of the frame."""
    stamp = freshness.stamp(due.folder, due.frame)
    try:
        arrays, problem = arrays_of(FrameLayers(due.folder, due.frame))
        scores = cues.measure(*arrays).tobytes()
    except UserError as error:
        scores, problem = b"", str(error)
    if problem and not due.folder.is_dir():
        return None
    return due.key, stamp, scores, problem


def measure_frames(due: Sequence[Due]) -> list[MeasuredCues | None]:
    return [measure_frame(each) for each in due]


def _due(store: Store, dataset: StoredDataset, report: Progress) -> list[Due]:
    """In a random order, so that a scan that is under way has seen something of every sequence."""
    if (folder := dataset.folder) is None:
        return []
    lacking = freshness.check_cues(store, cues.EDITION, dataset.key, folder, report)
    due = [Due(folder, key, frame) for key, frame in lacking.items()]
    return [due[each] for each in np.random.default_rng(0).permutation(len(due))]


def _in_processes(
    due: Sequence[Due], meanwhile: Callable[[], object]
) -> Generator[MeasuredCues | None, None, None]:
    jobs = [due[at : at + _FRAMES_PER_JOB] for at in range(0, len(due), _FRAMES_PER_JOB)]
    workers = worker_count(None, _PEAK_BYTES, -(-len(due) // _FEWEST_FOR_PROCESSES))
    with closing(Processes(workers)) as pool:
        futures = ahead(partial(pool.call, measure_frames), jobs, workers)
        for job, future in zip(jobs, futures, strict=True):
            while not wait([future], _PATIENCE_SECONDS).done:
                meanwhile()  # which may raise, to stop a worker that is still starting
            try:
                yield from future.result()
            except WorkerDied:
                died = "The process that measured it ended, perhaps for lack of memory. Try again."
                yield from ((each.key, "", b"", died) for each in job)
