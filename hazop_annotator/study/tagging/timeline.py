"""A video's labels and scores from frame to frame, as far as one analyst may see them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets.model import LABEL
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.evaluation import scores
from hazop_annotator.study.tagging.desk import Desk


class Track(NamedTuple):
    """By a frame's row in its dataset."""

    labels: NDArray[np.float64]  # 1 is anomalous; NaN without a label
    scores: NDArray[np.float64]  # from 0 to 1; NaN without one, and behind the blind


def track(desk: Desk, dataset: str, algorithm: str | None) -> Track:
    store = desk.store
    with store.reading():
        key, seen = references.dataset(store, dataset).key, desk.blind.errors_seen(dataset)
        rows, labels = frames.index(store, key).row_of_key, _labels(store, key)
        shown = np.full(len(labels), np.nan)
        if algorithm is not None and not seen.is_empty:
            keys, records = scores.current(store, algorithm)
            column = study_task(store).figures.index("score")
            for frame, figures in zip(keys.tolist(), records["figures"], strict=True):
                if frame in rows and seen.covers(frame):
                    shown[rows[frame]] = figures[column]
    return Track(labels, shown)


@derived
def _labels(store: Store, dataset: int) -> NDArray[np.float64]:
    return np.array([each.details[LABEL] for each in frames.frames(store, dataset).values()], float)
