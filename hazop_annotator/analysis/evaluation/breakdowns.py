"""A task's own tables, such as its figures by class or by video, and its curves."""

import pandas as pd

from hazop_annotator.analysis.evaluation.scores import scored_frames, scoring_progress
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived


@derived
def breakdown(store: Store, name: str) -> pd.DataFrame:
    """For each dataset and algorithm, once no frame is waiting to be scored."""
    columns_of, progress = study_task(store).breakdowns[name], scoring_progress(store)
    done = progress[(progress["scored"] > 0) & (progress["waiting"] == 0)]
    parts = [
        pd.DataFrame(
            {
                "dataset": dataset,
                "algorithm": algorithm,
                **columns_of(scored_frames(store, dataset, algorithm)),
            }
        )
        for dataset, algorithm in zip(done["dataset"], done["algorithm"], strict=True)
    ]
    if not parts:
        return pd.DataFrame(columns=["dataset", "algorithm"])
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
