"""Two algorithms' breaking points, side by side."""

import pandas as pd

from hazop_annotator.analysis.comparison.differences import Comparison
from hazop_annotator.analysis.difficulty.samples import notes
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.analysis.injection.breaking import Curve, SeriesGroup, series_groups
from hazop_annotator.store import Store


def curve_of(group: SeriesGroup, algorithm: str) -> Curve | None:
    return next((curve for curve in group.curves if curve.algorithm == algorithm), None)


def breaking_strength(group: SeriesGroup, curve: Curve | None) -> int | None:
    return group.strengths[curve.breaks_at] if curve and curve.breaks_at else None


def side_by_side(store: Store, comparison: Comparison) -> pd.DataFrame:
    """For each injected hazard: the strength at which each breaks, if any, also in words."""
    rows = []
    for group in series_groups(store):
        curves = [curve_of(group, name) for name in comparison.names]
        strengths = [breaking_strength(group, curve) for curve in curves]
        words = [
            notes(group.verdict(curve), group.note(curve)) if curve else "not scored"
            for curve in curves
        ]
        what = group.source, group.hid, group.title, group.effect.name, len(group.series)
        rows.append((*what, *strengths, *words))
    columns = ["dataset", "hid", "title", "effect", "frames", "candidate", "baseline"]
    table = pd.DataFrame(rows, columns=[*columns, "candidate_note", "baseline_note"])
    return with_rules(store, table.astype({"candidate": "Int64", "baseline": "Int64"}))
