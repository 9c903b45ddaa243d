"""The `truth` table: the only one that reads the datasets' files."""

from typing import Any

import numpy as np
import pandas as pd

from hazop_annotator.datasets import Frame, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.progress import in_threads
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.tasks import ScoresPixels, Task

_COUNTS = ("width", "height", "valid_gt_pixels")


def truth_table(store: Store) -> pd.DataFrame:
    task = study_task(store)
    jobs = [
        (dataset.name, folder, frame)
        for dataset, folder in [
            (each, each.require_folder()) for each in references.all_datasets(store)
        ]
        for frame in frames.frames(store, dataset.key).values()
    ]
    rows = in_threads(
        lambda job: {"dataset": job[0], **_describe(task, open_frame(*job[1:]), job[2])}, jobs
    )
    columns = ["dataset", "frame", *_COUNTS, *task.truth_columns, "note"]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(_COUNTS, "Int64"))


def _describe(task: Task, layers: FrameLayers, frame: Frame) -> dict[str, Any]:
    row: dict[str, Any] = {"frame": frame.id, "note": ""}
    try:
        row["width"], row["height"] = layers.size
        known = np.count_nonzero(task.truth_mask(layers)) if frame.has_truth else 0
    except UserError as error:
        labelled = frame.has_truth and not isinstance(task, ScoresPixels)  # which needs no file
        return {**row, **(_values(task, layers) if labelled else {}), "note": str(error)}
    if not known:
        return {**row, "valid_gt_pixels": 0, "note": "no ground truth"}
    return {**row, "valid_gt_pixels": known, **_values(task, layers)}


def _values(task: Task, layers: FrameLayers) -> dict[str, float]:
    return dict(zip(task.truth_columns, task.describe_truth(layers), strict=True))
