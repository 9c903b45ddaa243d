"""Whether hazard frames are harder than controls, per dataset and algorithm."""

from typing import Any

import numpy as np
import pandas as pd

from hazop_annotator.analysis.coverage.statuses import ONE_ANALYST, analysts_per_dataset
from hazop_annotator.analysis.difficulty.auc import FEWEST_FRAMES, FEWEST_SEQUENCES, compare
from hazop_annotator.analysis.difficulty.concordance import Estimate
from hazop_annotator.analysis.difficulty.samples import Flags, Sample, notes, samples
from hazop_annotator.analysis.difficulty.units import unchecked_note
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.errors import counted
from hazop_annotator.store import Store, derived
from hazop_annotator.store.evaluation.scores import count_trained_on

OTHERS, REVIEWED = "others", "reviewed"

_COLUMNS = (
    *("dataset", "algorithm", "against", "hazard_frames", "other_frames"),
    *("mean_hazard", "mean_other", "auc", "auc_low", "auc_high", "p_value", "verdict"),
    *("hazard_sequences", "other_sequences", "left_out", "scored", "scorable", "note"),
)


@derived
def correlation_table(store: Store) -> pd.DataFrame:
    analysts, rows = analysts_per_dataset(store), []
    for sample in samples(store):
        trained = count_trained_on(store, sample.algorithm, sample.keys)
        of_training = f"the matcher was trained on {counted(trained, 'frame')} of this dataset"
        flag = notes(
            unchecked_note(store, sample.dataset),
            of_training if trained else "",
            ONE_ANALYST if analysts[sample.dataset] == 1 else "",
        )
        rows.append(_row(sample, OTHERS, sample.is_control, flag))
        if (reviewed := sample.is_reviewed & sample.has_no_hazard).any():
            if np.array_equal(reviewed, sample.is_control):
                rows.append({**rows[-1], "against": REVIEWED})
            else:
                rows.append(_row(sample, REVIEWED, reviewed, flag))
    return with_rules(store, pd.DataFrame(rows, columns=list(_COLUMNS)))


def _row(sample: Sample, against: str, is_control: Flags, flag: str) -> dict[str, Any]:
    hazards, controls = sample.difficulty[sample.is_hazard], sample.difficulty[is_control]
    used = sample.is_hazard | is_control
    unit, sequence = sample.unit[used], sample.sequence[used]
    result = compare(sample.difficulty[used], sample.is_hazard[used], unit, sequence)
    lack = ""
    if np.isnan(result.auc):
        lack = f"an AUC needs {FEWEST_FRAMES} frames in each group"
    elif np.isnan(result.auc_low):
        lack = f"an interval needs {FEWEST_SEQUENCES} sequences in each group"
    left_out = f"{counted(sample.left_out, 'frame')} left out: only disputed or outdated findings"
    return {
        "dataset": sample.dataset,
        "algorithm": sample.algorithm,
        "against": against,
        "hazard_frames": len(hazards),
        "other_frames": len(controls),
        "mean_hazard": hazards.mean() if hazards.size else np.nan,
        "mean_other": controls.mean() if controls.size else np.nan,
        **result._asdict(),
        "verdict": Estimate(*result[2:]).verdict,
        "left_out": sample.left_out,
        "scored": len(sample.keys),
        "scorable": sample.scorable,
        "note": notes(
            lack,
            sample.progress_note,
            left_out if sample.left_out else "",
            flag,
        ),
    }
