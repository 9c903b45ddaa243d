"""Each dataset's scored frames under each algorithm, sorted into hazard frames and controls."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis import records
from hazop_annotator.analysis.tagging import findings
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import scores as stored

Flags = NDArray[np.bool_]


class Roles(NamedTuple):
    """Indexed by frame key."""

    place: NDArray[np.intp]  # in `records.frames`
    sequence: NDArray[np.intp]  # numbered in frame order
    is_hazard: Flags  # it has a counted finding with an unassisted yes
    has_finding: Flags
    is_reviewed: Flags


@dataclass(frozen=True)
class Sample:
    """The arrays run over the scored frames, in the dataset's order."""

    dataset: str
    algorithm: str
    scorable: int
    failed: int
    trained_on: int
    keys: NDArray[np.int64]
    difficulty: NDArray[np.float64]
    sequence: NDArray[np.intp]
    is_fair: Flags  # it may stand for all frames: it was not scored out of turn
    is_hazard: Flags
    has_finding: Flags
    is_reviewed: Flags

    @property
    def is_control(self) -> Flags:
        return ~self.has_finding & self.is_fair

    @property
    def left_out(self) -> int:
        """Frames whose only findings are uncounted or assisted."""
        return int((self.has_finding & ~self.is_hazard).sum())

    @property
    def progress_note(self) -> str:
        if len(self.keys) == self.scorable:
            return ""
        failed = f", {self.failed:,} failed" if self.failed else ""
        return f"{len(self.keys):,} of {self.scorable:,} scored{failed}"


@derived
def roles(store: Store) -> Roles:
    frames, found = records.frames(store), findings.findings(store)
    keys = frames.index.to_numpy()
    size = keys.max(initial=0) + 1

    def flags(chosen: pd.Series) -> Flags:
        return np.bincount(chosen, minlength=size) > 0

    place, sequence = np.zeros(size, np.intp), np.zeros(size, np.intp)
    place[keys] = np.arange(len(keys))
    sequence[keys] = frames.groupby(["dataset_key", "sequence"], sort=False).ngroup()
    return Roles(
        place,
        sequence,
        flags(found.loc[found["counted"] & found["unassisted"], "frame_key"]),
        flags(found["frame_key"]),
        flags(records.reviews(store)["frame_key"]),
    )


@derived
def samples(store: Store) -> list[Sample]:
    """By dataset and algorithm, for the pairs that have any score."""
    known, result = roles(store), []
    for dataset in references.real_datasets(store):
        for name in stored.algorithm_names(store):
            state = stored.score_progress(store, dataset.key, name)
            rows = np.flatnonzero(state.scored)
            if not rows.size:
                continue
            rows = rows[np.argsort(known.place[state.keys[rows]])]
            keys = state.keys[rows]
            result.append(
                Sample(
                    dataset.name,
                    name,
                    len(state.keys),
                    int(state.failed.sum()),
                    stored.count_trained_on(store, name, keys),
                    keys,
                    state.difficulty[rows],
                    known.sequence[keys],
                    state.fair[rows],
                    known.is_hazard[keys],
                    known.has_finding[keys],
                    known.is_reviewed[keys],
                )
            )
    return result


def by_dataset(store: Store) -> dict[str, list[Sample]]:
    grouped: dict[str, list[Sample]] = {}
    for sample in samples(store):
        grouped.setdefault(sample.dataset, []).append(sample)
    return grouped


def frame_ids(store: Store, keys: NDArray[np.int64]) -> list[str]:
    return records.frames(store).loc[keys, "frame"].tolist()


def notes(*parts: str) -> str:
    return "; ".join(part for part in parts if part)
