"""Error against the strength of an injected hazard, and where each algorithm breaks."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis.difficulty.samples import notes
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.analysis.injection.synthetic import synthetic_names
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.injection import Effect, effect_for
from hazop_annotator.store import Store, derived
from hazop_annotator.store.checklist.checklist_versions import every_entry, successor
from hazop_annotator.store.evaluation import scores
from hazop_annotator.store.evaluation.score_records import Remark
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.injection.recipes import FULL, InjectionRecipe
from hazop_annotator.tasks import BINS, bin_numbers

_MEASURES = ("bad4", "wrong4", "density")
_WHAT = ("dataset", "source", "hid", "title", "effect", "algorithm")


@dataclass(frozen=True)
class Curve:
    """One algorithm on those series of a group that it has scored at every strength."""

    algorithm: str
    values: NDArray[np.float64]  # series by strengths by `_MEASURES`
    is_trained_on: bool

    @property
    def bad4(self) -> NDArray[np.float64]:
        return self.values[..., 0].mean(axis=0)

    @property
    def breaks_at(self) -> int | None:
        """The first level whose mean is in a harder bin than the clean mean."""
        bins = bin_numbers(self.bad4)
        return int((bins > bins[0]).argmax()) or None

    @property
    def broken_series(self) -> int:
        bins = bin_numbers(self.values[..., 0].ravel()).reshape(self.values.shape[:2])
        return int((bins > bins[:, :1]).any(axis=1).sum())


@dataclass(frozen=True)
class SeriesGroup:
    """The series of one dataset that share an effect and its strengths, and so can be averaged."""

    dataset: str
    source: str
    hid: int  # the effect's, unless its entry has been merged into another
    title: str
    effect: Effect
    strengths: tuple[int, ...]
    series: list[InjectionRecipe]
    curves: list[Curve]

    def amount(self, level: int) -> str:
        return self.effect.describe(self.strengths[level] / FULL)

    def verdict(self, curve: Curve) -> str:
        bins = [BINS[number] for number in bin_numbers(curve.bad4)]
        if level := curve.breaks_at:
            return f"from bin {bins[0]} to {bins[level]} at {self.amount(level)}"
        if bins[0] == BINS[-1]:
            return f"in bin {bins[0]} even when clean"
        return f"no worse than bin {bins[0]} up to {self.amount(-1)}"

    def note(self, curve: Curve) -> str:
        scored, total = len(curve.values), len(self.series)
        return notes(
            f"{scored:,} of {total:,} series scored" if scored < total else "",
            "the matcher was trained on such a scene" if curve.is_trained_on else "",
        )


@derived
def series_groups(store: Store) -> list[SeriesGroup]:
    members, checklist = recipes.frame_keys(store), every_entry(store)
    groups: dict[tuple[int, int, str, tuple[int, ...]], list[InjectionRecipe]] = defaultdict(list)
    for each in members:
        groups[each.dataset, each.hid, each.effect, each.strengths].append(each)
    names, found = synthetic_names(store), []
    for (source, hid, name, strengths), series in sorted(groups.items()):
        keys = np.array([members[each] for each in series])
        curves = [_curve(store, algorithm, keys) for algorithm in scores.algorithm_names(store)]
        effect, listed = effect_for(hid, name), successor(store, hid)
        title = checklist[listed].title if listed in checklist else ""
        scored = [curve for curve in curves if len(curve.values)]
        found.append(SeriesGroup(*names[source], listed, title, effect, strengths, series, scored))
    return found


def curves_table(store: Store) -> pd.DataFrame:
    rows = [
        (
            *_what(group, curve),
            *(strength, group.effect.amount(strength / FULL), group.effect.unit, len(curve.values)),
            *curve.values[:, level].mean(axis=0),
            BINS[bin_numbers(curve.bad4)[level]],
            group.note(curve),
        )
        for group in series_groups(store)
        for curve in group.curves
        for level, strength in enumerate(group.strengths)
    ]
    columns = [*_WHAT, "strength", "amount", "unit", "frames", *_MEASURES, "bin", "note"]
    return with_rules(store, pd.DataFrame(rows, columns=columns))


def breaking_table(store: Store) -> pd.DataFrame:
    rows = []
    for group in series_groups(store):
        for curve in group.curves:
            level, bad4 = curve.breaks_at, curve.bad4
            rows.append(
                (
                    *_what(group, curve),
                    *(len(curve.values), bad4[0], BINS[bin_numbers(bad4)[0]]),
                    group.strengths[level - 1 if level else -1],
                    group.strengths[level] if level else None,
                    group.effect.amount(group.strengths[level] / FULL) if level else np.nan,
                    *(group.effect.unit, *curve.values[:, -1, :2].mean(axis=0)),
                    curve.broken_series,
                    notes(group.verdict(curve), group.note(curve)),
                )
            )
    columns = [*_WHAT, "frames", "clean_bad4", "clean_bin", "holds_to", "breaking_strength"]
    columns += ["breaking_amount", "unit", "strongest_bad4", "strongest_wrong4", "frames_broken"]
    table = pd.DataFrame(rows, columns=[*columns, "note"])
    return with_rules(store, table.astype({"breaking_strength": "Int64"}))


def _what(group: SeriesGroup, curve: Curve) -> tuple[Any, ...]:
    return group.dataset, group.source, group.hid, group.title, group.effect.name, curve.algorithm


@derived
def _rows_by_key(store: Store, algorithm: str) -> pd.Index:
    return pd.Index(scores.current(store, algorithm)[0])


def _curve(store: Store, algorithm: str, keys: NDArray[np.int64]) -> Curve:
    figures = study_task(store).figures
    rows = _rows_by_key(store, algorithm).get_indexer(keys.ravel()).reshape(keys.shape)
    records = scores.current(store, algorithm)[1][rows[(rows >= 0).all(axis=1)]]
    values = records["figures"].reshape(*records.shape, len(figures))
    values = values[..., [figures.index(name) for name in _MEASURES]].astype(np.float64)
    is_trained_on = bool((records["remarks"] & Remark.TRAINED_ON).any())
    return Curve(algorithm, values[~np.isnan(values[..., 0]).any(axis=1)], is_trained_on)
