"""Each counted finding, with an algorithm's errors inside and outside its region."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.difficulty.auc import Floats
from hazop_annotator.analysis.difficulty.samples import frame_ids, roles
from hazop_annotator.analysis.tagging import findings
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived, settings
from hazop_annotator.store.evaluation import scores
from hazop_annotator.store.log.objects import WHOLE_FRAME


def measures(store: Store) -> tuple[str, ...]:
    """The difficulty, and then the measure that leads for an ugly entry, if the task has one."""
    task = study_task(store)
    return tuple(filter(None, (task.figures[0], task.negative_measure)))


def error_columns(store: Store) -> list[str]:
    return [f"{measure}_{side}" for measure in measures(store) for side in ("inside", "outside")]


@derived
def instances(store: Store) -> pd.DataFrame:
    """dataset, dataset_key, frame_key, sequence, hid, region, has_region, unassisted, is_ugly."""
    found, checklist = findings.findings(store), settings.checklist(store)
    found = found.loc[
        found["counted"] & found["hid"].isin([entry.hid for entry in checklist]),
        ["dataset", "frame_key", "hid", "region", "unassisted"],
    ].reset_index(drop=True)
    known, keys = roles(store), found["frame_key"].to_numpy()
    scores_regions = bool(study_task(store).region_figures)
    return found.assign(
        dataset_key=records.frames(store)["dataset_key"].to_numpy()[known.place[keys]],
        sequence=known.sequence[keys],
        has_region=(found["region"] != WHOLE_FRAME) & scores_regions,
        is_ugly=found["hid"].isin([each.hid for each in checklist if each.test_case == "ugly"]),
    )


@derived
def frame_measure(store: Store, algorithm: str, measure: str) -> Floats:
    """By frame key; NaN without a score."""
    keys, kept = scores.current(store, algorithm)
    values = np.full(len(roles(store).place), np.nan)
    values[keys] = kept["figures"][:, study_task(store).figures.index(measure)]
    return values


@derived
def errors(store: Store, algorithm: str) -> dict[str, Floats]:
    """For the rows of `instances`: `error_columns`, and the leading measure by side.

    That is the last measure for an ugly entry, where giving no answer is right. Without a region,
    inside is the whole frame and there is no outside. What has no score is NaN.
    """
    table = instances(store)
    frame_keys, regions = table["frame_key"].to_numpy(), table["region"].to_numpy()
    has_region = table["has_region"].to_numpy()
    keys, kept = scores.current(store, algorithm, True)
    rows = pd.Index(kept["region"] ^ keys).get_indexer(regions ^ frame_keys)
    is_scored = has_region & (rows >= 0)
    names = study_task(store).region_figures
    figures, named = kept["figures"][rows[is_scored]], measures(store)
    result = {name: np.full(len(table), np.nan) for name in error_columns(store)}
    for name, values in result.items() if is_scored.any() else ():
        values[is_scored] = figures[:, names.index(name)]
    for measure in named:
        whole = frame_measure(store, algorithm, measure)[frame_keys[~has_region]]
        result[f"{measure}_inside"][~has_region] = whole
    for side in ("inside", "outside"):
        result[side] = np.where(
            table["is_ugly"], result[f"{named[-1]}_{side}"], result[f"{named[0]}_{side}"]
        )
    return result


def frames_of_entry(
    store: Store, dataset: str, algorithm: str, hid: int, has_region: bool
) -> list[str]:
    """The frames behind a row of `impact`, worst first. It knows nothing of the blind."""
    table = instances(store).assign(error=errors(store, algorithm)["inside"])
    table = table[(table["hid"] == hid) & (table["has_region"] == has_region) & table["unassisted"]]
    table = table[table["dataset"] == dataset].dropna(subset="error")
    worst_first = table.sort_values("error", ascending=False, kind="stable")
    return frame_ids(store, worst_first["frame_key"].to_numpy())
