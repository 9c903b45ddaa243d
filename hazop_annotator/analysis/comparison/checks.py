"""A gate's checks on the fixed test set. What cannot be checked has not passed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hazop_annotator.analysis import records
from hazop_annotator.analysis.comparison import metrics
from hazop_annotator.analysis.comparison.breaking import breaking_strength, curve_of
from hazop_annotator.analysis.comparison.differences import Comparison
from hazop_annotator.analysis.comparison.metrics import Metric
from hazop_annotator.analysis.comparison.parts import Part, is_scorable, parts, values
from hazop_annotator.analysis.comparison.policy import Limit, Policy
from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.difficulty.samples import frame_ids
from hazop_annotator.analysis.injection.breaking import SeriesGroup, series_groups
from hazop_annotator.analysis.tagging.findings import IMAGE_CHANGED, NO_GT, findings
from hazop_annotator.errors import counted, listing
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store
from hazop_annotator.tasks import BINS, bin_numbers

COVERED, CURRENT, NOT_WORSE, LIMIT, BREAKING = (
    "covered",
    "current",
    "not-worse",
    "limit",
    "breaking",
)
_FINE_METRIC = "bad1"  # it sees an offset that bad-4 does not
_ROUNDING = 1e-9


class Margin(NamedTuple):
    """The larger of so many points and that share of the baseline's error."""

    points: float
    share: float = 0


# On all frames, and on an entry. Bad-1 moves more under noise: on KITTI 2015, one grey level of it
# adds up to 6 % to rsgm's on all frames, and up to 30 % inside a region.
_MARGINS = Margin(0.5, 1 / 20), Margin(2, 1 / 5)
_FINE_MARGINS = Margin(0.5, 1 / 15), Margin(2, 1 / 3)


class Check(NamedTuple):
    check: str
    dataset: str
    hid: int | None
    passed: bool
    note: str = ""
    frames: int = 0
    measure: str = ""
    error: float = np.nan
    baseline_error: float = np.nan
    limit: float = np.nan  # which `error` may not pass
    worst_frame: str = ""


def covered(store: Store, hid: int, datasets: Sequence[str]) -> Check:
    cells = statuses.cells(store)
    cells = cells[cells["hid"] == hid]
    cells = cells[cells["dataset"].isin(datasets)] if datasets else cells
    frames = int(cells["counted_frames"].sum())
    best = min(cells["status"], key=statuses.BEST_FIRST.index, default=statuses.NONE)
    note = "" if frames else f"no counted finding; the best status is {best}"
    return Check(COVERED, _scope(datasets), hid, frames > 0, note, frames)


def lost_findings(store: Store, policy: Policy) -> Iterator[Check]:
    """Those that have dropped out of the test set because its files changed."""
    found = findings(store)
    found = found[found["dataset"].isin(policy.datasets)] if policy.datasets else found
    found = found[found["hid"].isin(policy.hids)] if policy.hids else found
    is_gone = records.frames(store).loc[found["frame_key"], "gone"].to_numpy()
    causes = {
        "the image has changed since it was tagged, in {}; confirm or withdraw those tags": (
            found["status"] == IMAGE_CHANGED
        ),
        "tagged frames have gone: {}; restore them, or rule those findings out": (
            is_gone & (found["status"] == NO_GT)
        ),
    }
    for cause, is_lost in causes.items():
        for (dataset, hid), rows in found[is_lost].groupby(["dataset", "hid"], sort=False):
            note = cause.format(listing(rows["frame"], 3))
            yield Check(CURRENT, dataset, hid, False, note, len(rows))


def not_worse(store: Store, comparison: Comparison, policy: Policy) -> Iterator[Check]:
    task, chosen = study_task(store), _parts_in(store, policy.datasets)
    chosen = [part for part in chosen if part.hid in policy.hids] if policy.hids else chosen
    fine = [each for each in metrics.offered(task).values() if each.name == _FINE_METRIC]
    for part in chosen:
        scorable = part.only(is_scorable(store, comparison.names, part))
        for metric in (metrics.leading(task, part.is_ugly), *fine):
            on_all, on_entry = _FINE_MARGINS if metric in fine else _MARGINS
            default = on_all if part.entry is None else on_entry
            margin = default if policy.margin is None else Margin(policy.margin)
            yield _not_worse(store, comparison, scorable, metric, margin)
    wanted: Sequence[int | None] = policy.hids or [None]
    for hid in (hid for hid in wanted if hid not in {part.hid for part in chosen}):
        yield Check(NOT_WORSE, _scope(policy.datasets), hid, False, _nothing_for(hid))


def within_limit(
    store: Store, comparison: Comparison, limit: Limit, datasets: Sequence[str]
) -> Iterator[Check]:
    metric, name = metrics.named(study_task(store), limit.metric), comparison.candidate
    datasets = [limit.dataset] if limit.dataset else datasets
    chosen = [part for part in _parts_in(store, datasets) if part.hid == limit.hid]
    if not chosen:
        note = _nothing_for(limit.hid)
        yield Check(LIMIT, _scope(datasets), limit.hid, False, note, measure=metric.name)
    for part in (each.only(is_scorable(store, comparison.names, each)) for each in chosen):
        own = values(store, name, part, metric.name)
        check = Check(LIMIT, part.dataset, part.hid, False, "", len(own), metric.name)
        if not len(own) or np.isnan(own).any():
            known = f"{np.isfinite(own).sum():,} of {counted(len(own), 'frame')}"
            yield check._replace(note=f"{name} has a current {metric.title} on {known}")
            continue
        sign, side = (-1, "under") if metric.more_is_better else (1, "over")
        check = check._replace(error=own.mean(), limit=limit.value)
        if sign * (own.mean() - limit.value) <= _ROUNDING:
            yield check._replace(passed=True)
        else:
            note = f"{metric.title} is {own.mean():.2f} {metric.unit}, {side} {limit.value:g}"
            yield check._replace(note=note, worst_frame=_worst(store, part, sign * own))


def holds_to(
    store: Store, algorithm: str, hid: int, least: float, datasets: Sequence[str]
) -> Iterator[Check]:
    """Its breaking point is at that strength or later, in every series of the entry."""
    groups = injected(store, hid, datasets)
    if not groups:
        yield Check(BREAKING, _scope(datasets), hid, False, "it is not injected; `inject` it")
    for group in groups:
        curve, note = curve_of(group, algorithm), ""
        strength = breaking_strength(group, curve)
        if curve is None or len(curve.values) < len(group.series):
            scored = len(curve.values) if curve else 0
            note = f"{scored:,} of {len(group.series):,} series scored; evaluate them"
        elif BINS[bin_numbers(curve.bad4)[0]] == BINS[-1]:  # so it can get into no harder one
            note = f"{algorithm} is {group.verdict(curve)}"
        elif strength is not None and strength < least:
            note = f"{algorithm} breaks at strength {strength}, before {least:g}"
            note += f": {group.verdict(curve)}"
        elif group.strengths[-1] < least:
            note = f"it is injected only up to strength {group.strengths[-1]}, not {least:g}"
        figures = np.nan if strength is None else strength, np.nan, least
        frames = len(group.series)
        yield Check(BREAKING, group.source, hid, not note, note, frames, "strength", *figures)


def injected(store: Store, hid: int, datasets: Sequence[str]) -> list[SeriesGroup]:
    groups = [group for group in series_groups(store) if group.hid == hid]
    return [group for group in groups if not datasets or group.source in datasets]


def _not_worse(
    store: Store, comparison: Comparison, part: Part, metric: Metric, margin: Margin
) -> Check:
    ours, theirs = (values(store, name, part, metric.name) for name in comparison.names)
    check = Check(NOT_WORSE, part.dataset, part.hid, False, "", len(ours), metric.name)
    if not len(ours):
        note = "no pixel there has ground truth under the study's mask"
        return check._replace(passed=part.entry is not None, note=note)
    if (is_lacking := np.isnan(ours + theirs)).any():
        pairs = zip(comparison.names, (ours, theirs), strict=True)
        names = " and ".join(name for name, own in pairs if np.isnan(own).any())
        note = f"{(~is_lacking).sum():,} of {len(ours):,} scored by both; no current {metric.title}"
        frames = listing(frame_ids(store, part.keys[is_lacking]), 3)
        return check._replace(note=f"{note} of {names} for {frames}; evaluate, or add results")
    error, usual = ours.mean(), theirs.mean()
    allowed = max(margin.points, margin.share * usual)
    check = check._replace(error=error, baseline_error=usual, limit=usual + allowed)
    if error - usual <= allowed + _ROUNDING:
        return check._replace(passed=True)
    note = (
        f"{comparison.candidate} is {error - usual:.2f} points worse than {comparison.baseline} "
        f"by {metric.title}, and the margin is {allowed:.2f}"
    )
    return check._replace(note=note, worst_frame=_worst(store, part, ours - theirs))


def _parts_in(store: Store, datasets: Sequence[str]) -> list[Part]:
    return [part for part in parts(store) if not datasets or part.dataset in datasets]


def _worst(store: Store, part: Part, losses: np.ndarray) -> str:
    return frame_ids(store, part.keys[[losses.argmax()]])[0]


def _scope(datasets: Sequence[str]) -> str:
    return "+".join(datasets) or "all"


def _nothing_for(hid: int | None) -> str:
    return "no frame has ground truth" if hid is None else "no counted finding to compare on"
