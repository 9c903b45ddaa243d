"""What became of the findings that were ruled on, and of those that need it."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.tagging.findings import CONFIRMED, FINDING
from hazop_annotator.analysis.team import overlap
from hazop_annotator.analysis.team.ratings import FINAL, ratings, stated_units
from hazop_annotator.store import Store, derived
from hazop_annotator.store.review.rulings import ACCEPT, RELABEL, outcome

BARELY = 0.25  # the IoU under which two regions barely overlap
CONFIRMED_APART = f"{CONFIRMED}, but the analysts outlined different things"


@derived
def outcomes(store: Store) -> pd.DataFrame:
    """frame_key, hid, reason, and each ruling's outcome in words."""
    rulings = records.rulings(store)
    relabels = rulings.loc[rulings["verdict"] == RELABEL, ["frame_key", "new_hid", "hid"]]
    came_from = {(frame, new): old for frame, new, old in relabels.itertuples(index=False)}
    words = [
        f"relabelled from {came_from[row.frame_key, row.hid]}"
        if row.verdict == ACCEPT and (row.frame_key, row.hid) in came_from
        else outcome(row.verdict, row.new_hid)
        for row in rulings.itertuples()
    ]
    return rulings[[*FINDING, "reason"]].assign(outcome=pd.Series(words, rulings.index, object))


@derived
def regions_apart(store: Store) -> pd.DataFrame:
    """The findings without a ruling on which two analysts' regions barely overlap."""
    pairs = overlap.of_same_entry(store, FINAL)
    units = np.unique(pairs.loc[pairs["iou"] < BARELY, "unit"])
    return unruled(store, stated_units(store, ratings(store, FINAL)).iloc[units])[FINDING]


def told_statuses(store: Store, found: pd.DataFrame) -> pd.Series:
    """Of those findings. "Confirmed" alone would hide that two analysts mean different things."""
    statuses = found["status"]
    if not (is_confirmed := statuses == CONFIRMED).any():
        return statuses
    is_apart = records.rows_in(regions_apart(store), found, FINDING) >= 0
    return statuses.mask(is_confirmed & is_apart, CONFIRMED_APART)


def unruled(store: Store, units: pd.DataFrame) -> pd.DataFrame:
    return units[records.rows_in(records.rulings(store), units, FINDING) < 0]
