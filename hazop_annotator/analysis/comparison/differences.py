"""A candidate against a baseline, frame by frame: on all frames, and on each entry."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from hazop_annotator.analysis.comparison import intervals, metrics
from hazop_annotator.analysis.comparison.metrics import DEPTH, Metric
from hazop_annotator.analysis.comparison.parts import Part, is_scorable, parts, values
from hazop_annotator.analysis.difficulty.concordance import ALPHA, Codes, Floats
from hazop_annotator.analysis.difficulty.effects import FEWEST_UNITS
from hazop_annotator.analysis.difficulty.samples import frame_ids, notes, roles
from hazop_annotator.analysis.difficulty.units import unchecked_note
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived
from hazop_annotator.store.comparison import latest
from hazop_annotator.store.evaluation import algorithms, scores
from hazop_annotator.tasks.stereo.depth import DEPTH_FIGURES

ALL = "all"
BETTER, WORSE, UNCLEAR, UNTESTED = "better", "worse", "unclear", "untested"
_COLUMNS = [
    *("dataset", "hid", "frames", "candidate", "baseline", "difference", "low", "high", "verdict"),
    *("title", "metric", "range", "units", "p_holm", "note"),
]
_NO_DEPTH = (
    "no depth error: that needs a calibration, and for scores of version 0.1 `evaluate --again`"
)


class Comparison(NamedTuple):
    candidate: str
    baseline: str
    metric: str = ""  # none: the one that leads for each entry

    @property
    def names(self) -> tuple[str, str]:
        return self.candidate, self.baseline


class _Paired(NamedTuple):
    """The frames of a part on which both algorithms have the figure."""

    part: Part
    metric: Metric
    range: str  # of depth
    keys: Codes
    candidate: Floats
    baseline: Floats
    note: str


def checked(store: Store, candidate: str, baseline: str, metric: str | None = None) -> Comparison:
    """From what a user has typed."""
    for name in (candidate, baseline):
        algorithms.algorithm(store, name)
    if candidate == baseline:
        raise UserError(f"“{candidate}” is its own baseline. Name two algorithms.")
    name = metrics.named(study_task(store), metric).name if metric else ""
    return Comparison(candidate, baseline, name)


def latest_comparison(store: Store) -> Comparison | None:
    """The last that was asked for, else the newest algorithm against the one before it."""
    if asked := latest.question(store, latest.COMPARE):
        is_known = asked.terms in metrics.offered(study_task(store))
        return Comparison(asked.candidate, asked.baseline, asked.terms if is_known else "")
    names = scores.algorithm_names(store)
    return Comparison(names[-1], names[-2]) if len(names) > 1 else None


def latest_table(store: Store) -> pd.DataFrame:
    if (comparison := latest_comparison(store)) is None:
        columns = [*_COLUMNS, "candidate_name", "baseline_name"]
        return with_rules(store, pd.DataFrame(columns=columns))
    table = comparison_table(store, comparison)
    return table.assign(candidate_name=comparison.candidate, baseline_name=comparison.baseline)


@derived
def comparison_table(store: Store, comparison: Comparison) -> pd.DataFrame:
    """Means over frames. Depth has a row for each range, after the one for all ranges."""
    pairs = [each for part in parts(store) for each in _pairs(store, comparison, part)]
    unit = roles(store).unit
    found = [intervals.paired(each.candidate - each.baseline, unit[each.keys]) for each in pairs]
    is_overall = np.array([each.part.hid is None and each.range == ALL for each in pairs], bool)
    p_values = intervals.corrected(found, is_overall)
    rows = [_row(*each) for each in zip(pairs, found, p_values, strict=True)]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"hid": object})
    return with_rules(
        store, table if comparison.metric == DEPTH.name else table.drop(columns="range")
    )


def worst_frames(store: Store, comparison: Comparison, hid: int | None = None) -> pd.DataFrame:
    """The frames that got worse, as a whole or on one entry, the worst first.

    It knows nothing of the blind.
    """
    rows = []
    for part in (each for each in parts(store) if each.hid == hid):
        pair = next(_pairs(store, comparison, part))
        difference = pair.candidate - pair.baseline
        loss = -difference if pair.metric.more_is_better else difference
        worse = np.flatnonzero(loss > 0)
        figures = (each[worse] for each in (pair.candidate, pair.baseline, difference))
        rows += [
            (part.dataset, frame, ALL if hid is None else hid, *own, pair.metric.name)
            for frame, *own in zip(frame_ids(store, pair.keys[worse]), *figures, strict=True)
        ]
    columns = ["dataset", "frame", "hid", "candidate", "baseline", "difference", "metric"]
    table = pd.DataFrame(rows, columns=columns)
    table = table.sort_values("difference", key=abs, ascending=False, kind="stable")
    return with_rules(store, table.reset_index(drop=True))


def _pairs(store: Store, comparison: Comparison, part: Part) -> Iterator[_Paired]:
    task, names = study_task(store), comparison.names
    metric = metrics.offered(task).get(comparison.metric) or metrics.leading(task, part.is_ugly)
    part = part.only(is_scorable(store, names, part))
    is_scored = ~np.isnan(sum(values(store, name, part, task.figures[0]) for name in names))
    for name in names if part.entry is None else ():  # tagged frames are scored out of turn
        state = scores.score_progress(store, part.dataset_key, name)
        is_scored &= np.isin(part.keys, state.keys[state.fair])
    said = notes(
        "" if is_scored.all() else f"{is_scored.sum():,} of {len(is_scored):,} scored by both",
        unchecked_note(store, part.dataset),
    )
    part = part.only(is_scored)
    for figure, span in (DEPTH_FIGURES if metric == DEPTH else {metric.name: ALL}).items():
        ours, theirs = (values(store, name, part, figure) for name in names)
        has_both = ~np.isnan(ours + theirs)
        if span == ALL or has_both.any():
            note = notes(said, _lack(metric, has_both) if span == ALL else "")
            keys = part.keys[has_both]
            yield _Paired(part, metric, span, keys, ours[has_both], theirs[has_both], note)


def _lack(metric: Metric, has_both: np.ndarray) -> str:
    if has_both.all():
        return ""
    if metric == DEPTH and not has_both.any():
        return _NO_DEPTH
    return f"{counted(int((~has_both).sum()), 'frame')} without {metric.title} left out"


def _row(pair: _Paired, found: intervals.Difference, p_value: float) -> tuple[object, ...]:
    verdict, reason = UNCLEAR, ""
    if np.isnan(p_value):
        verdict, reason = UNTESTED, f"an interval needs {FEWEST_UNITS} sequences"
    elif p_value < ALPHA:
        verdict = BETTER if (found.mean > 0) == pair.metric.more_is_better else WORSE
    elif found.p_value < ALPHA:
        reason = "it could be chance, among this many rows"
    part, frames = pair.part, len(pair.keys)
    means = (each.mean() if frames else np.nan for each in (pair.candidate, pair.baseline))
    return (
        *(part.dataset, ALL if part.hid is None else part.hid, frames, *means),
        *(found.mean, found.low, found.high, verdict, part.title, pair.metric.name, pair.range),
        *(found.units, p_value, notes(pair.note, reason if frames else "")),
    )
