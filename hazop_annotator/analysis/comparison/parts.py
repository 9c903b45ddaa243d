"""The parts of a test set on which algorithms are compared: all frames, and each entry."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis import records
from hazop_annotator.analysis.difficulty.concordance import Codes, Floats
from hazop_annotator.analysis.difficulty.instances import frame_measure, instances
from hazop_annotator.checklist import Entry
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived, settings
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import scores
from hazop_annotator.store.log.objects import WHOLE_FRAME

ALL_FRAMES = "All frames"


class Part(NamedTuple):
    """The arrays run over its frames, in the dataset's order."""

    dataset: str
    dataset_key: int
    entry: Entry | None  # none for all frames
    keys: Codes
    regions: Codes

    @property
    def hid(self) -> int | None:
        return None if self.entry is None else self.entry.hid

    @property
    def title(self) -> str:
        return ALL_FRAMES if self.entry is None else self.entry.title

    @property
    def is_ugly(self) -> bool:
        return self.entry is not None and self.entry.test_case == "ugly"

    def only(self, is_kept: NDArray[np.bool_]) -> "Part":
        return self._replace(keys=self.keys[is_kept], regions=self.regions[is_kept])


@derived
def parts(store: Store) -> list[Part]:
    """Of each real dataset with ground truth: all its frames, then its entries in their order."""
    known, found, result = records.present_frames(store), instances(store), []
    known = known[known["has_gt"]]
    regions = np.where(found["has_region"], found["region"], WHOLE_FRAME)
    rows_of = found.groupby(["dataset", "hid"]).indices
    for dataset in references.real_datasets(store):
        keys = known.index.to_numpy()[known["dataset_key"] == dataset.key]
        if len(keys):
            result.append(Part(dataset.name, dataset.key, None, keys, np.zeros_like(keys)))
        for entry in settings.checklist(store):
            if (rows := rows_of.get((dataset.name, entry.hid))) is not None:
                keys = found["frame_key"].to_numpy()[rows]
                result.append(Part(dataset.name, dataset.key, entry, keys, regions[rows]))
    return result


def values(store: Store, algorithm: str, part: Part, figure: str) -> Floats:
    """Inside each region, or of the whole frame without one. NaN where there is none."""
    result = frame_measure(store, algorithm, figure)[part.keys]
    if (has_region := part.regions != WHOLE_FRAME).any():
        rows = _region_rows(store, algorithm, part)
        result[has_region] = np.nan
        if (is_scored := has_region & (rows >= 0)).any():
            column = study_task(store).region_figures.index(f"{figure}_inside")
            figures = scores.current(store, algorithm, True)[1]["figures"]
            result[is_scored] = figures[rows[is_scored], column]
    return result


def is_scorable(store: Store, algorithms: tuple[str, str], part: Part) -> NDArray[np.bool_]:
    """False where scoring has shown that the frame or region has no pixel to score."""
    result, difficulty = np.ones(len(part.keys), bool), study_task(store).figures[0]
    for name in algorithms:
        has_record = np.where(
            part.regions == WHOLE_FRAME,
            np.isin(part.keys, scores.current(store, name)[0]),
            _region_rows(store, name, part) >= 0,
        )
        result &= ~(has_record & np.isnan(values(store, name, part, difficulty)))
    return result


def _region_rows(store: Store, algorithm: str, part: Part) -> Codes:
    return _region_index(store, algorithm).get_indexer(part.regions ^ part.keys)


@derived
def _region_index(store: Store, algorithm: str) -> pd.Index:
    keys, kept = scores.current(store, algorithm, True)
    return pd.Index(kept["region"] ^ keys)
