"""What waits for a reviewer, and for an analyst's second opinion."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.review.outcomes import outcomes, regions_apart, told_statuses, unruled
from hazop_annotator.analysis.tagging.findings import (
    DISPUTED,
    FINDING,
    IMAGE_CHANGED,
    findings,
)
from hazop_annotator.analysis.team import overlap
from hazop_annotator.analysis.team.ratings import FINAL, ratings, stated_units
from hazop_annotator.store import Store, derived
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.store.team import analysts


def _disputes(store: Store) -> pd.DataFrame:
    table = findings(store)
    return table.loc[table["status"] == DISPUTED, FINDING]


def _passed_over(store: Store) -> pd.DataFrame:
    rated = ratings(store, FINAL)
    waits = rated.yes.any(axis=1) & rated.passed.any(axis=1) & ~rated.no.any(axis=1)
    table = unruled(store, stated_units(store, rated)[waits])
    # The colleague may have seen it after all, and given it another entry.
    table = table.merge(_mixed_up(store), "left", FINDING)
    return table.assign(other_hid=table["other_hid"].fillna(NO_HID).astype(int))


@derived
def _mixed_up(store: Store) -> pd.DataFrame:
    """Both findings of each pair, until each has a ruling."""
    pairs = overlap.of_different_entries(store, FINAL)[[*FINDING, "other_hid"]]
    turned = pairs.rename(columns={"hid": "other_hid", "other_hid": "hid"})
    return unruled(store, pd.concat([pairs, turned]).drop_duplicates(FINDING))


def _stale(store: Store) -> pd.DataFrame:
    table = findings(store)
    return table.loc[table["ruling_stale"], FINDING]


def _image_changed(store: Store) -> pd.DataFrame:
    table = findings(store)
    return table.loc[table["status"] == IMAGE_CHANGED, FINDING]


def _ruled(store: Store) -> pd.DataFrame:
    return records.rulings(store)[FINDING]


QUEUES = {
    "disputed": _disputes,
    "passed-over": _passed_over,
    "low-overlap": regions_apart,
    "other-hid": _mixed_up,
    "stale-ruling": _stale,
    IMAGE_CHANGED: _image_changed,
    "ruled": _ruled,
}


def queue(store: Store, name: str) -> pd.DataFrame:
    with store.reading():
        return as_queue(store, QUEUES[name](store))


def as_queue(store: Store, units: pd.DataFrame) -> pd.DataFrame:
    """dataset, frame, frame_key, hid, other_hid, in frame order."""
    others = units["other_hid"].to_numpy() if "other_hid" in units else NO_HID
    table = pd.DataFrame(
        {**{name: units[name].to_numpy() for name in FINDING}, "other_hid": others}
    )
    return records.named(store, table, "hid")


def updated(
    store: Store, shown: pd.DataFrame, fresh: pd.DataFrame, visited: set[tuple[int, int]]
) -> pd.DataFrame:
    """A queue that someone is going through: its rows keep their places, and new ones follow.

    A visited finding stays once it no longer `waits`. Each row also gets its `status`, the
    `outcome` of its ruling, and the `other_hid` that a colleague gave to the same region.
    """
    table = fresh.assign(waits=True)
    if len(shown):
        before, now = (pd.MultiIndex.from_frame(each[FINDING]) for each in (shown, fresh))
        kept = shown[list(fresh.columns)].assign(waits=before.isin(now))
        kept = kept[kept["waits"] | before.isin(list(visited))]
        table = pd.concat([kept, table[~now.isin(before)]])
    table = table.merge(
        findings(store)[[*FINDING, "status", "note", "ruling_stale"]], "left", FINDING
    )
    table = table.merge(outcomes(store)[[*FINDING, "outcome"]], "left", FINDING)
    table = table.fillna({"status": "no longer tagged", "note": "", "outcome": ""})
    is_settled = (table["outcome"] != "") & table.pop("ruling_stale").eq(False)
    table["waits"] &= ~is_settled | (table["status"] == IMAGE_CHANGED)
    if (is_alone := table["other_hid"] == NO_HID).any():
        others = table[FINDING].merge(_mixed_up(store), "left", FINDING)["other_hid"]
        table["other_hid"] = table["other_hid"].mask(is_alone, others.fillna(NO_HID).astype(int))
    return table.assign(status=told_statuses(store, table))


def review_table(store: Store) -> pd.DataFrame:
    """All that waits for a reviewer, with the reason."""
    parts = [queue(store, name).assign(reason=name) for name in QUEUES if name != "ruled"]
    table = pd.concat(parts, ignore_index=True)
    table["other_hid"] = table["other_hid"].astype("Int64").mask(table["other_hid"] == NO_HID)
    return table[["dataset", "frame", "hid", "reason", "other_hid"]]


def rulings_table(store: Store) -> pd.DataFrame:
    stale = findings(store)[[*FINDING, "ruling_stale"]]
    table = records.named(store, records.rulings(store).merge(stale, "left", FINDING), "hid")
    table["stale"] = table["ruling_stale"].ne(False)  # also once all its tags have been removed
    table["reviewer"] = table["reviewer"].replace(analysts.aliases(store))
    return table[["dataset", "frame", "hid", "verdict", "new_hid", "reviewer", "reason", "stale"]]


def to_confirm(store: Store, analyst: str) -> pd.DataFrame:
    """Others' findings that the analyst passed over, then single ones on frames not reviewed."""
    with store.reading():
        rated = ratings(store, FINAL)
        own = np.array([name == analyst for name in rated.analysts], bool)
        yes, passed = rated.yes.sum(axis=1), rated.passed[:, own].any(axis=1)
        is_single = (yes == 1) & ~rated.no.any(axis=1) & ~rated.judged[:, own].any(axis=1)
        units = stated_units(store, rated)
        parts = (units[passed & (yes > 0)], units[is_single])
        return pd.concat(
            [as_queue(store, unruled(store, part)) for part in parts], ignore_index=True
        )
