"""Each dataset's scored frames under each algorithm, sorted into hazard frames and controls."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis import records
from hazop_annotator.analysis.difficulty.concordance import Codes, Floats
from hazop_annotator.analysis.difficulty.units import units
from hazop_annotator.analysis.tagging import findings, unassisted
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import scores as stored

Flags = NDArray[np.bool_]
_UNDECIDED = (findings.DISPUTED, findings.IMAGE_CHANGED)
NO_CONTROLS = (
    "Every frame has a hazard, so hazard frames cannot differ from all frames here. The trend "
    "compares them by how much hazard they hold."
)


class Roles(NamedTuple):
    """Indexed by frame key. Nothing that was done after a look at a frame's errors changes them."""

    place: Codes  # in `records.frames`
    unit: Codes  # numbered within each dataset
    sequence: Codes  # likewise, with look-alikes joined
    load: Floats
    is_hazard: Flags  # it has a counted finding
    is_undecided: Flags  # its only findings are disputed, or of an image that has changed
    is_reviewed: Flags
    is_looked_at: Flags  # it is reviewed, or has a finding


@dataclass(frozen=True)
class Sample:
    """The arrays run over the scored frames, in the dataset's order."""

    dataset: str
    algorithm: str
    scorable: int
    failed: int
    keys: NDArray[np.int64]
    difficulty: Floats
    is_fair: Flags  # it may stand for all frames: it was not scored out of turn
    unit: Codes
    sequence: Codes
    load: Floats
    is_hazard: Flags
    is_undecided: Flags
    is_reviewed: Flags
    is_looked_at: Flags

    @property
    def has_no_hazard(self) -> Flags:
        return ~self.is_hazard & ~self.is_undecided

    @property
    def is_control(self) -> Flags:
        return self.has_no_hazard & self.is_fair

    @property
    def left_out(self) -> int:
        return int(self.is_undecided.sum())

    @property
    def progress_note(self) -> str:
        if len(self.keys) == self.scorable:
            return ""
        failed = f", {self.failed:,} failed" if self.failed else ""
        return f"{len(self.keys):,} of {self.scorable:,} scored{failed}"


@derived
def roles(store: Store) -> Roles:
    keys, found = records.frames(store).index.to_numpy(), unassisted.findings(store)
    size = keys.max(initial=0) + 1

    def flags(chosen: pd.Series) -> Flags:
        return np.bincount(chosen, minlength=size) > 0

    place, unit, sequence = np.zeros((3, size), np.intp)
    place[keys] = np.arange(len(keys))
    for dataset in references.real_datasets(store):
        own = units(store, dataset.name)
        unit[own.keys], sequence[own.keys] = own.unit, own.sequence
    frame = found["frame_key"]
    is_reviewed = flags(unassisted.reviews(store)["frame_key"])
    return Roles(
        place,
        unit,
        sequence,
        np.bincount(frame, found["load"], size).astype(float).round(12),  # so that equal sums tie
        flags(frame[found["counted"]]),
        flags(frame) & ~flags(frame[~found["status"].isin(_UNDECIDED)]),
        is_reviewed,
        is_reviewed | flags(frame),
    )


@derived
def samples(store: Store) -> list[Sample]:
    """By dataset and algorithm, for the pairs that have any score."""
    place, result = roles(store).place, []
    for dataset in references.real_datasets(store):
        for name in stored.algorithm_names(store):
            state = stored.score_progress(store, dataset.key, name)
            rows = np.flatnonzero(state.scored)
            if rows.size:
                rows = rows[np.argsort(place[state.keys[rows]])]
                arrays = state.keys[rows], state.difficulty[rows], state.fair[rows]
                counts = len(state.keys), int(state.failed.sum())
                result.append(sample_of(store, dataset.name, name, *arrays, *counts))
    return result


def sample_of(
    store: Store,
    dataset: str,
    algorithm: str,
    keys: NDArray[np.int64],
    difficulty: Floats,
    is_fair: Flags,
    scorable: int,
    failed: int,
) -> Sample:
    own = {name: each[keys] for name, each in roles(store)._asdict().items() if name != "place"}
    return Sample(dataset, algorithm, scorable, failed, keys, difficulty, is_fair, **own)


def by_dataset(store: Store) -> dict[str, list[Sample]]:
    grouped: dict[str, list[Sample]] = {}
    for sample in samples(store):
        grouped.setdefault(sample.dataset, []).append(sample)
    return grouped


def frame_ids(store: Store, keys: NDArray[np.int64]) -> list[str]:
    return records.frames(store).loc[keys, "frame"].tolist()


def notes(*parts: str) -> str:
    return "; ".join(part for part in parts if part)
