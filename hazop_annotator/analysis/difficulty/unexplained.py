"""Frames that most algorithms find hard, and that nobody has tagged."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.difficulty.samples import by_dataset, roles
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.analysis.tagging.findings import findings
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived
from hazop_annotator.tasks import BINS, bin_numbers

FIRST_HARD_BIN = "D"


def median_column(store: Store) -> str:
    return f"median_{study_task(store).figures[0]}"


@derived
def unexplained_table(store: Store) -> pd.DataFrame:
    """In bin D or E for more than half of the dataset's algorithms; each dataset's hardest first.

    It knows nothing of the blind.
    """
    known, frames = roles(store), records.frames(store)
    median = median_column(store)
    columns = ["dataset", "frame", "hard_for", "algorithms", median, "reviewed"]
    parts, tagged = [], findings(store)["frame_key"].unique()
    for group in by_dataset(store).values():
        difficulty = np.full((len(frames), len(group)), np.nan)
        hard_for = np.zeros(len(frames), int)
        for column, sample in enumerate(group):
            places = known.place[sample.keys]
            difficulty[places, column] = sample.difficulty
            is_hard = bin_numbers(sample.difficulty) >= BINS.index(FIRST_HARD_BIN)
            hard_for[places] += is_hard & ~np.isin(sample.keys, tagged)
        if (rows := np.flatnonzero(2 * hard_for > len(group))).size:
            part = frames.iloc[rows].assign(
                hard_for=hard_for[rows],
                algorithms=len(group),
                reviewed=frames.index[rows].isin(records.reviews(store)["frame_key"]),
                **{median: np.nanmedian(difficulty[rows], axis=1)},
            )
            parts.append(part[columns].sort_values(median, ascending=False, kind="stable"))
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)
    return with_rules(store, table)
