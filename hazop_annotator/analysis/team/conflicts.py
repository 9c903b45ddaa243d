"""What was changed in two places at once. One version counts, and the other stays in view."""

import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import references
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.history import describe
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.store.team import analysts, name_conflicts

_SHOWN = ["dataset", "frame", "hid", "kind", "name", "counts", "outvoted"]
_STATES = ["counting_state", "outvoted_state"]


@derived
def conflicts(store: Store) -> pd.DataFrame:
    """A row for each outvoted version. It also has the object's `key`, and both its states."""
    names = {dataset.key: dataset.name for dataset in references.datasets(store)}
    aliases = analysts.aliases(store)
    rows = [
        (
            names.get(key.dataset, ""),
            records.frames(store).at[key.frame, "frame"] if key.frame else "",
            key.hid,
            key.kind,
            aliases.get(key.name, key.name),
            describe(store, key.kind, counts),
            describe(store, key.kind, outvoted),
            key.frame,
            key,
            counts,
            outvoted,
        )
        for key, counts, outvoted in revisions.conflicts(store) + name_conflicts.conflicts(store)
    ]
    table = pd.DataFrame(rows, columns=[*_SHOWN, "frame_key", "key", *_STATES])
    return table.sort_values(_SHOWN, ignore_index=True)


def conflicts_table(store: Store) -> pd.DataFrame:
    table = conflicts(store)[_SHOWN]
    return table.assign(hid=table["hid"].astype("Int64").mask(table["hid"] == NO_HID))
