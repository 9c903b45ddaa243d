"""The work as it would stand if nobody had seen any errors, and the loads that follow from it.

Every comparison rests on this. What is done after a look changes coverage only.
"""

import json

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.tagging import findings as present
from hazop_annotator.analysis.tagging.findings import FINDING, Work
from hazop_annotator.store import Store, derived, settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.log import hindsight
from hazop_annotator.store.log.objects import WHOLE_FRAME, Kind
from hazop_annotator.store.team import analysts

USUAL_AREA = 1 / 64  # of a finding without an outline, in a dataset that has none with one


@derived
def findings(store: Store) -> pd.DataFrame:
    """Like `findings.findings`, in no order, and with the `load` that each adds to its frame."""
    table, touched = present.findings(store), _touched(store)
    if touched.size:
        again = present.add_up(store, _work(store))
        table = pd.concat([table[~table["frame_key"].isin(touched)], again], ignore_index=True)
    of_frames = [entry.hid for entry in settings.checklist(store) if entry.scope == "frame"]
    is_outlined = table["region"] != WHOLE_FRAME
    areas = table["area"].where(is_outlined & table["counted"])
    usual = areas.groupby(table["dataset"]).transform("median").fillna(USUAL_AREA)
    load = areas.fillna(usual).mask(~is_outlined & table["hid"].isin(of_frames), 1.0)
    return table.assign(load=load.where(table["counted"], 0.0))


@derived
def finding_outlines(store: Store) -> pd.DataFrame:
    """Like `findings.finding_outlines`."""
    table, touched = present.finding_outlines(store), _touched(store)
    if not touched.size:
        return table
    again = present.outlines_of(_work(store))
    return pd.concat([table[~table["frame_key"].isin(touched)], again], ignore_index=True)


@derived
def counted_outlines(store: Store) -> pd.DataFrame:
    """frame_key and outline, once each: together they are a frame's hazard regions."""
    found = findings(store)
    parts = finding_outlines(store).merge(found.loc[found["counted"], FINDING], on=FINDING)
    return parts[["frame_key", "outline"]].drop_duplicates(ignore_index=True)


@derived
def reviews(store: Store) -> pd.DataFrame:
    return records.on_its_picture(store, _as_before(store, Kind.REVIEW, records.reviews(store)))


def findings_table(store: Store) -> pd.DataFrame:
    """The findings as they are now, each with the load that it adds."""
    loads = present.findings(store)[FINDING].merge(findings(store), how="left", on=FINDING)["load"]
    table = present.findings_table(store).copy()
    table.insert(list(table).index("area") + 1, "load", loads.fillna(0.0).to_numpy())
    return table


@derived
def _touched(store: Store) -> np.ndarray:
    """The keys of the frames on which an opinion or a ruling came after a look."""
    opinions = records.opinions(store)
    changed = [
        key.frame
        for kind in (Kind.OPINION, Kind.RULING)
        for key in hindsight.earlier_states(store, kind)
    ]
    return np.union1d(opinions.loc[opinions["assisted"], "frame_key"], np.array(changed, np.int64))


@derived
def _work(store: Store) -> Work:
    """On the touched frames."""
    removed = checklist_versions.in_force(store).removed
    opinions = records.kept_opinions(store) if removed else records.opinions(store)
    rulings = records.rulings(store, True) if removed else records.rulings(store)
    opinions, rulings = (
        _as_before(store, kind, table[table["frame_key"].isin(_touched(store))])
        for kind, table in ((Kind.OPINION, opinions), (Kind.RULING, rulings))
    )
    listed = [table[~table["hid"].isin(removed)] for table in (opinions, rulings)]
    return Work(listed[0], listed[1], present.supporting(listed[0], opinions, rulings, removed))


def _as_before(store: Store, kind: Kind, table: pd.DataFrame) -> pd.DataFrame:
    """A table of `records`, with each object in its last state from before a look."""
    if "assisted" in table:
        table = table[~table["assisted"]]
    if not (states := hindsight.earlier_states(store, kind)):
        return table
    aliases, merged = analysts.aliases(store), checklist_versions.in_force(store).merged
    rows = [
        {
            "frame_key": key.frame,
            "analyst": aliases.get(key.name, key.name),
            "hid": merged.get(key.hid, key.hid),
            "outline": state.outline,
            **json.loads(state.value or "{}"),
        }
        for key, state in states.items()
    ]
    key = [name for name in ("frame_key", "analyst", "hid") if name in table]
    changed = {tuple(row[name] for name in key) for row in rows}
    stands = ~pd.MultiIndex.from_frame(table[key]).isin(changed)
    existed = [row for row, state in zip(rows, states.values(), strict=True) if state.value]
    earlier = pd.DataFrame(existed, columns=table.columns, dtype=object).astype(table.dtypes)
    if "new_hid" in earlier:
        earlier["new_hid"] = earlier["new_hid"].replace(dict(merged))
    return pd.concat([table[stands], earlier.drop_duplicates(key)], ignore_index=True)
