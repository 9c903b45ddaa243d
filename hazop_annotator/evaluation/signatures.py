"""A tiny picture of each scored frame, by which the analysis tells which frames look alike."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import Frame, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import Progress, in_batches, in_threads
from hazop_annotator.store import Store, freshness
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.evaluation import scores, signatures
from hazop_annotator.store.evaluation.score_records import Keys
from hazop_annotator.store.evaluation.signatures import SIDE
from hazop_annotator.tasks import ScoresPixels, Task


def signature(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Grey, and 8 by 8 pixels."""
    import cv2

    step = max(min(image.shape[:2]) // (16 * SIDE), 1)  # a sample of the pixels is enough
    small = cv2.resize(image[::step, ::step], (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.atleast_3d(small).mean(axis=2).round().astype(np.uint8)


def of_frame(task: Task, layers: FrameLayers) -> bytes:
    """An image that cannot be read is blank, which looks like no other."""
    try:
        return signature(layers[task.image_layer]).tobytes()
    except UserError:
        return bytes(SIDE * SIDE)


def lacking(store: Store, dataset: StoredDataset) -> Keys:
    """The frames that need one and have none. Only a sequence's ends have another beside them."""
    if dataset.is_synthetic or not isinstance(study_task(store), ScoresPixels):
        return np.zeros(0, np.int64)
    ends = frames.sequence_ends(store, dataset.key)
    return ends[~np.isin(ends, signatures.load(store)[0])]


def catch_up(store: Store, progress: Progress | None = None) -> None:
    """For the frames that were scored without one, as far as their files are there."""
    if store.read_only:
        return
    task, jobs = study_task(store), list[tuple[Path, int, Frame, freshness.Seen]]()
    with store.reading():
        scored = [scores.current(store, name)[0] for name in scores.algorithm_names(store)]
        for dataset in references.datasets(store) if scored else ():
            if folder := dataset.folder:
                due = np.intersect1d(lacking(store, dataset), np.concatenate(scored)).tolist()
                jobs += [
                    (folder, key, frames.frame(store, key), freshness.last_seen(store, key))
                    for key in due
                ]

    def sign(job: tuple[Path, int, Frame, freshness.Seen]) -> tuple[int, str, bytes]:
        folder, key, frame, last_seen = job
        content = freshness.look(folder, frame, last_seen)[1]
        return key, content, of_frame(task, open_frame(folder, frame))

    with in_batches(partial(signatures.save, store)) as keep:
        for each in in_threads(sign, jobs, progress):
            keep(each)
