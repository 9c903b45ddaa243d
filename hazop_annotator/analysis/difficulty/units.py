"""The groups of frames that the statistics take to be independent of one another."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.difficulty import grouping
from hazop_annotator.analysis.difficulty.concordance import Codes, Floats, centred_ranks
from hazop_annotator.datasets.own_data import AUTO
from hazop_annotator.errors import counted
from hazop_annotator.evaluation.signatures import lacking
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import references
from hazop_annotator.store.evaluation import scores, signatures


class Units(NamedTuple):
    """The arrays run over a dataset's frames with ground truth, in its order."""

    keys: Codes
    unit: Codes
    sequence: Codes  # with look-alikes joined
    unchecked: int  # scored frames that have not been compared with their neighbours
    note: str  # how the units came about


@derived
def units(store: Store, dataset: str) -> Units:
    stored, known = references.dataset(store, dataset), records.frames(store)
    owners, has_truth, gone, names = (
        known[name].to_numpy() for name in ("dataset_key", "has_gt", "gone", "sequence")
    )
    is_own = (owners == stored.key) & has_truth & ~gone
    keys, sequence = known.index.to_numpy()[is_own], pd.factorize(names[is_own])[0]
    wanted = str(stored.options.get("units", AUTO))
    if not len(keys) or wanted == "sequences":
        return Units(keys, sequence, sequence, 0, "the layout's sequences")
    if wanted.isdecimal() and (length := min(int(wanted), len(keys))):
        unit = grouping.runs_of(sequence, length)
        return Units(keys, unit, unit, 0, f"runs of {counted(length, 'frame')}, as described")

    signed, pictures = signatures.load(store)
    rows = pd.Index(signed).get_indexer(keys)
    joined = grouping.join_look_alikes(
        sequence, np.flatnonzero(rows >= 0), pictures[rows[rows >= 0]]
    )
    progress = [
        scores.score_progress(store, stored.key, name) for name in scores.algorithm_names(store)
    ]
    length = 0
    if np.bincount(joined).max() >= grouping.LONG_SEQUENCE:
        length = grouping.block_length(_mean_ranks(progress, keys), joined)
    unsigned = lacking(store, stored)
    unchecked = max(
        (np.isin(unsigned, each.keys[each.scored]).sum() for each in progress), default=0
    )
    steps = {
        "neighbours that look alike are joined": joined.max() < sequence.max(),
        f"long sequences are cut into blocks of {length:,} frames or more": length,
    }
    note = "; ".join(text for text, applies in steps.items() if applies) or "the layout's sequences"
    return Units(keys, grouping.cut(joined, length), joined, int(unchecked), note)


def unchecked_note(store: Store, dataset: str) -> str:
    unchecked = units(store, dataset).unchecked
    note = f"{counted(unchecked, 'frame')} not yet checked for look-alikes, which needs the files"
    return note if unchecked else ""


@derived
def units_table(store: Store) -> pd.DataFrame:
    """A unit is named after its first frame."""
    columns = ["dataset", "sequence", "frame", "unit", "unit_frames", "note"]
    parts = []
    for dataset in references.real_datasets(store):
        found = units(store, dataset.name)
        _, first, unit = np.unique(found.unit, return_index=True, return_inverse=True)
        part = records.frames(store).loc[found.keys]
        names, sizes = part["frame"].to_numpy()[first], np.bincount(unit)
        parts.append(part.assign(unit=names[unit], unit_frames=sizes[unit], note=found.note))
    return (pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns))[
        columns
    ]


def _mean_ranks(progress: list[scores.ScoreProgress], keys: Codes) -> Floats:
    """Of each frame, over the algorithms that have scored it; NaN if none has."""
    sums, counts = np.zeros((2, keys.max() + 1))
    for each in progress:
        scored = each.keys[each.scored]
        sums[scored] += centred_ranks(each.difficulty[each.scored]) / max(len(scored), 1)
        counts[scored] += 1
    return (sums / np.where(counts > 0, counts, np.nan))[keys]
