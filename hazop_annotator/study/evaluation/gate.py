"""Checks for continuous integration. What cannot be checked has not passed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.difficulty.instances import errors, instances, measures
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.errors import UserError
from hazop_annotator.store import Store
from hazop_annotator.store.checklist.checklist_versions import listed_entry
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import algorithms
from hazop_annotator.study.facade import Study


class Check(NamedTuple):
    check: str  # covered or not-worse
    dataset: str
    hid: int | None
    passed: bool
    note: str = ""
    frames: int = 0
    measure: str = ""
    error: float = np.nan
    baseline_error: float = np.nan


def gate_table(
    study: Study,
    *,
    require: Sequence[int] = (),
    algorithm: str | None = None,
    baseline: str | None = None,
    margin: float = 0.0,
    hids: Sequence[int] = (),
    dataset: str | None = None,
) -> pd.DataFrame:
    """One row per check. `margin` is in percentage points; `hids` limits the comparison."""
    if (algorithm is None) != (baseline is None) or (hids and algorithm is None):
        raise UserError("A comparison needs both an algorithm and a baseline. Name the two.")
    if not require and algorithm is None:
        raise UserError("There is nothing to check. Require HIDs, or name two algorithms.")
    if not 0 <= margin <= 100:
        raise UserError(f"A margin is 0 to 100 percentage points, not {margin}.")
    store, checklist = study.store, study.checklist
    with store.reading():
        require, hids = ([listed_entry(store, hid).hid for hid in each] for each in (require, hids))
        dataset = None if dataset is None else references.dataset(store, dataset).name
        checks = [_covered(store, hid, dataset) for hid in dict.fromkeys(require)]
        if algorithm is not None and baseline is not None:
            names = [algorithms.algorithm(store, name).name for name in (algorithm, baseline)]
            if names[0] == names[1]:
                raise UserError(f"“{algorithm}” is its own baseline. Name two algorithms.")
            checks += _not_worse(store, names, margin, hids, dataset)
        table = pd.DataFrame(checks).astype({"hid": "Int64"})
        table.insert(
            3, "title", [checklist[c.hid].title if c.hid is not None else "" for c in checks]
        )
        return with_rules(store, table.assign(note=table.pop("note")))


def _covered(store: Store, hid: int, dataset: str | None) -> Check:
    cells = statuses.cells(store)
    cells = cells[cells["hid"] == hid]
    cells = cells if dataset is None else cells[cells["dataset"] == dataset]
    frames = int(cells["counted_frames"].sum())
    best = min(cells["status"], key=statuses.BEST_FIRST.index, default=statuses.NONE)
    note = "" if frames else f"no counted finding; the best status is {best}"
    return Check("covered", dataset or "all", hid, frames > 0, note, frames)


def _not_worse(
    store: Store, names: list[str], margin: float, hids: Sequence[int], dataset: str | None
) -> list[Check]:
    ours, theirs = (errors(store, name) for name in names)
    named = measures(store)
    table = instances(store).assign(
        is_scored=~np.isnan(ours[f"{named[0]}_inside"] + theirs[f"{named[0]}_inside"]),
        error=ours["inside"],
        baseline_error=theirs["inside"],
    )
    table = table if dataset is None else table[table["dataset"] == dataset]
    table = table[table["hid"].isin(hids)] if hids else table
    checks = []
    for (name, hid), rows in table.groupby(["dataset", "hid"]):
        error, baseline_error = rows.loc[rows["is_scored"], ["error", "baseline_error"]].mean()
        if not rows["is_scored"].all():
            note = f"{rows['is_scored'].sum():,} of {len(rows):,} scored by both; evaluate them"
        elif (excess := error - baseline_error) > margin + 1e-9:
            note = f"{names[0]} is {excess:.2f} points worse than {names[1]}"
        else:
            note = ""
        measure = named[-1] if rows["is_ugly"].any() else named[0]
        checks.append(
            Check("not-worse", name, hid, not note, note, len(rows), measure, error, baseline_error)
        )
    lacking: list[int | None] = [hid for hid in dict.fromkeys(hids) if hid not in set(table["hid"])]
    return checks + [
        Check("not-worse", dataset or "all", hid, False, "no counted finding to compare on")
        for hid in (lacking if hids or checks else [None])
    ]
