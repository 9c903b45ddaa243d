"""Building the index in a worker, with what is needed now ahead of the rest."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.datasets import Frame, open_layers
from hazop_annotator.datasets.model import IMAGE
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.cache import Cache
from hazop_annotator.networks.weights import DINO
from hazop_annotator.networks.worker import Worker
from hazop_annotator.progress import Progress, in_batches
from hazop_annotator.store import Store
from hazop_annotator.store.candidates import indexed_views
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import indexed
from hazop_annotator.study.candidates.index import EDITION, Index, pixels_of, user_index

_PATIENCE_SECONDS = 0.1
_REPORT_EVERY = 200  # frames
_TRIM_EVERY = 500  # pictures


class Due(NamedTuple):
    view: View
    folder: Path
    frame: Frame


def build(
    store: Store,
    datasets: Sequence[StoredDataset],
    first: Callable[[], Iterable[View]] = tuple,
    progress: Progress | None = None,
    threads: int = 1,
) -> None:
    """Describe what is new or has changed, as far as the index has room. 0 threads is all cores.

    `first` is asked before each picture. Its views go ahead, whatever their dataset.
    """
    if store.read_only or not DINO.is_there:
        return
    report, index = progress or (lambda done, total: None), user_index()
    waiting = [each for dataset in datasets for each in _due(store, dataset, index, report)]
    room = max(index.room - len(indexed_views.digests(store)), 0)
    views = {each.view for each in waiting[:room]}
    done = 0
    with (
        closing(Worker(DINO.purpose)) as worker,
        in_batches(partial(indexed.keep, store)) as keep,
    ):
        for due in _in_turn(store, index, first, waiting[:room]):
            views.add(due.view)
            report(done, len(views))
            job = worker.start(describe, due, index.files, threads)
            while not wait([job], _PATIENCE_SECONDS).done:
                report(done, len(views))  # which may raise, to stop
            if described := worker.result(job):
                keep(described)
            done += 1
            if done % _TRIM_EVERY == 0:
                index.files.trim()
    if done:
        index.files.trim()


def describe(due: Due, files: Cache, threads: int) -> indexed.Indexed | None:
    """None if the dataset has been unplugged, which is no fault of the frame."""
    stamp = indexed.stamp(EDITION, due.folder, due.frame)
    try:
        pixels = pixels_of(open_layers(due.folder, due.frame), due.view.side)
    except UserError as error:
        return (due.view, stamp, None, str(error)) if due.folder.is_dir() else None
    return due.view, stamp, Index(files).add(pixels, threads), ""


def _in_turn(
    store: Store, index: Index, first: Callable[[], Iterable[View]], waiting: Iterable[Due]
) -> Iterator[Due]:
    seen: set[View] = set()

    def urgent() -> Iterator[Due]:
        for view in first():
            if view not in seen and (due := _if_due(store, index, view)):
                yield due
            seen.add(view)

    rest = (each for each in waiting if each.view not in seen)
    while due := next(chain(urgent(), rest), None):
        seen.add(due.view)
        yield due


def _if_due(store: Store, index: Index, view: View) -> Due | None:
    for dataset in references.real_datasets(store):
        frame = frames.some(store, [view.frame_key], dataset.key).get(view.frame_key)
        if frame and (folder := dataset.folder) and _has(frame, view.side):
            due = Due(view, folder, frame)
            return None if _is_current(index, due, indexed_views.of_view(store, view)) else due
    return None


def _due(store: Store, dataset: StoredDataset, index: Index, report: Progress) -> list[Due]:
    """In a random order, so that a part of the index has something of every sequence."""
    if (folder := dataset.folder) is None:
        return []
    known, lacking = indexed_views.stamps(store, dataset.key), []
    for number, (key, frame) in enumerate(frames.frames(store, dataset.key).items()):
        if number % _REPORT_EVERY == 0:
            report(0, 0)
        due = Due(View(key), folder, frame)
        if _has(frame, "left") and not _is_current(index, due, known.get(due.view)):
            lacking.append(due)
    if outdated := [each.view for each in lacking if each.view in known]:
        indexed.drop(store, outdated)
    random.Random(0).shuffle(lacking)
    return lacking


def _is_current(index: Index, due: Due, known: tuple[str, int] | None) -> bool:
    if known is None:
        return False
    stamp, digest = known
    return stamp == indexed.stamp(EDITION, due.folder, due.frame) and index.touch(digest)


def _has(frame: Frame, side: str) -> bool:
    return side in frame.files or (side == "left" and IMAGE in frame.files)
