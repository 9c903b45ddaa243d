"""Whether hazard frames are harder than controls, per dataset and algorithm."""

from typing import Any

import numpy as np
import pandas as pd

from hazop_annotator.analysis.coverage.statuses import ONE_ANALYST, analysts_per_dataset
from hazop_annotator.analysis.difficulty.auc import ALPHA, FEWEST_FRAMES, FEWEST_SEQUENCES, compare
from hazop_annotator.analysis.difficulty.samples import Flags, Sample, notes, samples
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.errors import counted
from hazop_annotator.store import Store, derived

OTHERS, REVIEWED = "others", "reviewed"
HARDER, EASIER, UNCLEAR, UNTESTED = "harder", "easier", "unclear", "untested"

_COLUMNS = (
    *("dataset", "algorithm", "against", "hazard_frames", "other_frames"),
    *("mean_hazard", "mean_other", "auc", "auc_low", "auc_high", "p_value", "verdict"),
    *("hazard_sequences", "other_sequences", "left_out", "scored", "scorable", "note"),
)


@derived
def correlation_table(store: Store) -> pd.DataFrame:
    analysts, rows = analysts_per_dataset(store), []
    for sample in samples(store):
        flag = ONE_ANALYST if analysts[sample.dataset] == 1 else ""
        rows.append(_row(sample, OTHERS, sample.is_control, flag))
        if (reviewed := sample.is_reviewed & ~sample.has_finding).any():
            if np.array_equal(reviewed, sample.is_control):
                rows.append({**rows[-1], "against": REVIEWED})
            else:
                rows.append(_row(sample, REVIEWED, reviewed, flag))
    return with_rules(store, pd.DataFrame(rows, columns=list(_COLUMNS)))


def _row(sample: Sample, against: str, is_control: Flags, flag: str) -> dict[str, Any]:
    hazards, controls = sample.difficulty[sample.is_hazard], sample.difficulty[is_control]
    used = sample.is_hazard | is_control
    result = compare(sample.difficulty[used], sample.is_hazard[used], sample.sequence[used])
    if np.isnan(result.auc):
        verdict, lack = UNTESTED, f"an AUC needs {FEWEST_FRAMES} frames in each group"
    elif np.isnan(result.auc_low):
        verdict, lack = UNTESTED, f"an interval needs {FEWEST_SEQUENCES} sequences in each group"
    elif result.auc_low <= 0.5 <= result.auc_high or result.p_value >= ALPHA:
        verdict, lack = UNCLEAR, ""
    else:
        verdict, lack = HARDER if result.auc > 0.5 else EASIER, ""
    left_out = f"{counted(sample.left_out, 'frame')} left out: only uncounted or assisted findings"
    trained = f"the matcher was trained on {counted(sample.trained_on, 'frame')} of this dataset"
    return {
        "dataset": sample.dataset,
        "algorithm": sample.algorithm,
        "against": against,
        "hazard_frames": len(hazards),
        "other_frames": len(controls),
        "mean_hazard": hazards.mean() if hazards.size else np.nan,
        "mean_other": controls.mean() if controls.size else np.nan,
        **result._asdict(),
        "verdict": verdict,
        "left_out": sample.left_out,
        "scored": len(sample.keys),
        "scorable": sample.scorable,
        "note": notes(
            lack,
            sample.progress_note,
            left_out if sample.left_out else "",
            trained if sample.trained_on else "",
            flag,
        ),
    }
