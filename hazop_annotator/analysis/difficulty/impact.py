"""What each hazard costs each algorithm: inside against outside, or frames against controls."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr

from hazop_annotator.analysis.difficulty.auc import FEWEST_SEQUENCES, Floats, effective_sequences
from hazop_annotator.analysis.difficulty.instances import (
    error_columns,
    errors,
    frame_measure,
    instances,
    measures,
)
from hazop_annotator.analysis.difficulty.samples import Sample, notes, samples
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.errors import counted
from hazop_annotator.store import Store, derived, settings

REGIONS, FRAMES = "regions", "frames"


@derived
def impact_table(store: Store) -> pd.DataFrame:
    """Means over frames. Where `basis` is frames, inside is tagged frames and outside controls."""
    groups = {name: _Groups(store, rows) for name, rows in instances(store).groupby("dataset")}
    parts = [
        _impact(store, sample, groups[sample.dataset])
        for sample in samples(store)
        if sample.dataset in groups
    ]
    names = [
        *("dataset", "algorithm", "hid", "title", "basis", "frames", *error_columns(store)),
        *("measure", "difference", "sequences", "p_value", "p_holm", "note"),
    ]
    if not parts:
        return with_rules(store, pd.DataFrame(columns=names))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in names}
    return with_rules(store, pd.DataFrame(columns))


def holm(p_values: Floats) -> Floats:
    """Holm's correction, over those that are not NaN."""
    order = np.argsort(p_values, kind="stable")[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


class _Groups:
    """One dataset's instances, by entry and basis, and within those by sequence."""

    def __init__(self, store: Store, found: pd.DataFrame) -> None:
        entries = settings.checklist(store).entries
        place = pd.Index([entry.hid for entry in entries]).get_indexer(found["hid"])
        codes, group = np.unique(place + ~found["has_region"] * len(entries), return_inverse=True)
        self.entries = [entries[code % len(entries)] for code in codes]
        self.has_region = codes < len(entries)
        self.is_ugly = np.array([entry.test_case == "ugly" for entry in self.entries])
        is_used = found["unassisted"].to_numpy()
        self.assisted = np.bincount(group[~is_used], minlength=len(codes))
        self.rows, self.group = found.index.to_numpy()[is_used], group[is_used]
        cells = found["sequence"].to_numpy()[is_used] * len(codes) + self.group
        cells, self.cell = np.unique(cells, return_inverse=True)
        self.group_of_cell = cells % len(codes)

    def count(self, flags: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(self.group[flags], minlength=len(self.entries))

    def mean(self, values: Floats) -> Floats:
        counts = self.count(~np.isnan(values))
        sums = np.bincount(self.group, np.nan_to_num(values), len(self.entries))
        return sums / np.where(counts > 0, counts, np.nan)

    def per_sequence(self, values: NDArray) -> NDArray:
        return np.bincount(self.cell, values, len(self.group_of_cell))

    def over_sequences(self, values: NDArray) -> NDArray:
        return np.bincount(self.group_of_cell, values, len(self.entries))


def _impact(store: Store, sample: Sample, groups: _Groups) -> dict[str, NDArray]:
    own = {name: values[groups.rows] for name, values in errors(store, sample.algorithm).items()}
    table: dict[str, NDArray] = {name: groups.mean(own[name]) for name in error_columns(store)}
    named = measures(store)
    leading = np.where(groups.is_ugly, named[-1], named[0])
    is_scored = ~np.isnan(own[f"{named[0]}_inside"])
    frames = groups.count(is_scored)
    p_value = _sign_test(groups, own["inside"] - own["outside"])
    for measure in named:
        values = frame_measure(store, sample.algorithm, measure)[sample.keys]
        is_control = sample.is_control & ~np.isnan(values)
        controls = values[is_control]
        table[f"{measure}_outside"][~groups.has_region] = (
            controls.mean() if controls.size else np.nan
        )
        tested = ~groups.has_region & (leading == measure)
        if tested.any():
            ranked = _rank_test(groups, own["inside"], controls, sample.sequence[is_control])
            p_value[tested] = ranked[tested]
    differences = [table[f"{each}_inside"] - table[f"{each}_outside"] for each in named]
    difference = np.where(groups.is_ugly, differences[-1], differences[0])
    facts = (groups.has_region, frames, groups.count(~is_scored), groups.assisted)
    gaps = (np.isnan(table[f"{named[0]}_outside"]), np.isnan(difference), np.isnan(p_value))
    return {
        **table,
        "dataset": np.full(len(frames), sample.dataset, object),
        "algorithm": np.full(len(frames), sample.algorithm, object),
        "hid": np.array([entry.hid for entry in groups.entries]),
        "title": np.array([entry.title for entry in groups.entries], object),
        "basis": np.where(groups.has_region, REGIONS, FRAMES).astype(object),
        "frames": frames,
        "measure": leading.astype(object),
        "difference": difference,
        "sequences": groups.over_sequences(groups.per_sequence(is_scored) > 0).astype(int),
        "p_value": p_value,
        "p_holm": holm(p_value),
        "note": np.array([_note(*row) for row in zip(*facts, *gaps, strict=True)], object),
    }


def _sign_test(groups: _Groups, differences: Floats) -> Floats:
    """Two-sided and exact: in how many sequences is the inside worse than the outside?"""
    sums = groups.per_sequence(np.nan_to_num(differences))
    worse, better = (groups.over_sequences(each).astype(int) for each in (sums > 0, sums < 0))
    p_values = np.minimum(2 * bdtr(np.minimum(worse, better), worse + better, 0.5), 1)
    sequences = groups.over_sequences(groups.per_sequence(~np.isnan(differences)) > 0)
    return np.where(sequences >= FEWEST_SEQUENCES, p_values, np.nan)


def _rank_test(
    groups: _Groups, values: Floats, controls: Floats, control_sequences: NDArray[np.intp]
) -> Floats:
    """Mann and Whitney's test, as if each sequence were a single observation."""
    lengths = np.bincount(control_sequences)
    if np.count_nonzero(lengths) < FEWEST_SEQUENCES:
        return np.full(len(groups.entries), np.nan)
    ordered = np.sort(controls)
    beaten = sum(np.searchsorted(ordered, values, side) for side in ("left", "right"))  # type: ignore[call-overload]
    auc = groups.mean(np.where(np.isnan(values), np.nan, beaten / (2 * len(controls))))
    frames = groups.per_sequence(~np.isnan(values))
    is_enough = groups.over_sequences(frames > 0) >= FEWEST_SEQUENCES
    squares = np.where(is_enough, groups.over_sequences(frames**2), np.nan)
    m, n = groups.over_sequences(frames) ** 2 / squares, effective_sequences(lengths)
    return 2 * ndtr(-np.abs(auc - 0.5) / np.sqrt((m + n + 1) / (12 * m * n)))


def _note(
    has_region: bool,
    frames: int,
    unscored: int,
    assisted: int,
    lacks_outside: bool,
    lacks_difference: bool,
    lacks_test: bool,
) -> str:
    if not frames:
        lack = ""
    elif lacks_outside:
        lack = "no ground truth outside the regions" if has_region else "no control is scored"
    elif lacks_difference:
        lack = "no estimate on one side"
    else:
        lack = f"a test needs {FEWEST_SEQUENCES} sequences" if lacks_test else ""
    return notes(
        "" if has_region else "no region: tagged frames against controls",
        lack,
        f"{frames:,} of {frames + unscored:,} scored" if unscored else "",
        f"{counted(assisted, 'assisted finding')} left out" if assisted else "",
    )
