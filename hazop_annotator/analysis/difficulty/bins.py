"""How all frames and hazard frames spread over the difficulty bins."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis.difficulty.samples import by_dataset, frame_ids, samples
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.store import Store, derived
from hazop_annotator.tasks import BINS, bin_numbers


@derived
def bins_table(store: Store) -> pd.DataFrame:
    """While an evaluation runs, `frames` counts only its random part."""
    rows = []
    for sample in samples(store):
        numbers = bin_numbers(sample.difficulty)
        frames, hazard_frames = (
            np.bincount(numbers[chosen], minlength=len(BINS))
            for chosen in (sample.is_fair, sample.is_hazard)
        )
        rows += [
            (sample.dataset, sample.algorithm, *counts, sample.progress_note)
            for counts in zip(BINS, frames, hazard_frames, strict=True)
        ]
    columns = ["dataset", "algorithm", "bin", "frames", "hazard_frames", "note"]
    return with_rules(store, pd.DataFrame(rows, columns=columns))


def frames_of_bin(
    store: Store, dataset: str, algorithm: str, letter: str, *, hazard_only: bool
) -> list[str]:
    """The frames behind a bar, hardest first. It knows nothing of the blind."""
    for sample in by_dataset(store).get(dataset, []):
        if sample.algorithm == algorithm:
            chosen = sample.is_hazard if hazard_only else sample.is_fair
            rows = np.flatnonzero(chosen & (bin_numbers(sample.difficulty) == BINS.index(letter)))
            rows = rows[np.argsort(-sample.difficulty[rows], kind="stable")]
            return frame_ids(store, sample.keys[rows])
    return []
