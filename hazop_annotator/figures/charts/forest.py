"""The correlation as a forest plot: each AUC with its interval, in a panel per dataset."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.answers import p_text, sentence
from hazop_annotator.analysis.difficulty.auc import FEWEST_SEQUENCES
from hazop_annotator.analysis.difficulty.concordance import EASIER, HARDER
from hazop_annotator.analysis.difficulty.correlation import (
    OTHERS,
    REVIEWED,
    correlation_table,
)
from hazop_annotator.analysis.evaluation.scores import difficulty_name, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures.charts.common import NO_SCORES, dataset_facts
from hazop_annotator.figures.figure import Figure, Panel
from hazop_annotator.figures.plot import Dot, Key, Plot, Spot
from hazop_annotator.figures.selection import Selection
from hazop_annotator.figures.text import NORMAL, SMALL, fitted, text_width, widest
from hazop_annotator.store import Store
from hazop_annotator.study.results.links import Link

_GAP, _NARROWEST, _WIDEST, _LONGEST_NAME = 30, 440, 850, 110
_ROWS = {OTHERS: 20, REVIEWED: 13}  # their heights


def draw(figure: Figure, store: Store, selection: Selection) -> None:
    table, theme = selection.rows_of(correlation_table(store)), figure.theme
    if table.empty:
        return figure.leave_empty(NO_SCORES)
    keys = [
        Key("clear difference", theme.accent, symbol="o"),
        Key("none, or not tested", theme.muted, symbol="o"),
    ]
    if (table["against"] == REVIEWED).any():
        keys.append(Key("against reviewed frames only", edge=theme.muted, symbol="o"))
    figure.legend(keys)
    left = widest(table["algorithm"].unique(), _LONGEST_NAME) + 12
    right = text_width("0.00 (0.00–0.00)   p = 0.000", SMALL) + 14
    panels = [
        Panel(
            partial(_chart, list(rows.itertuples())),
            rows["against"].map(_ROWS).sum() + 2,
            left,
            right,
            bottom=35,
            dataset=name,
            details=dataset_facts(store, name, _facts(rows[rows["against"] == OTHERS])),
        )
        for name, rows in table.groupby("dataset", sort=False)
    ]
    figure.plots(panels, figure.columns(len(panels), _NARROWEST, _GAP), _GAP, _WIDEST)
    return figure.caption(
        "The AUC is the chance that a hazard frame is harder than a frame without findings; 0.5 "
        "is no difference. The 95 % interval and the permutation test treat sequences as units, "
        f"and need {FEWEST_SEQUENCES} in each group. Difficulty is {difficulty_name(store)}; "
        f"{protocol_caption(store)}."
    )


def _facts(rows: pd.DataFrame) -> str:
    hazards, others = rows["hazard_frames"].max(), rows["other_frames"].max()
    facts = f"{counted(hazards, 'hazard frame')}, {counted(others, 'other')}"
    if (rows["scored"] < rows["scorable"]).any():
        facts += f"; {rows['scored'].min():,} of {rows['scorable'].max():,} scored"
    return facts


def _chart(rows: list[Any], plot: Plot) -> None:
    ends = np.cumsum([_ROWS[row.against] for row in rows]).tolist()
    plot.show_range((0, 1), (ends[-1] + 2, 0), zooms="x")
    plot.axis("bottom", title="← easier  ·  harder →", step=0.25, grid=True)
    plot.line([0.5, 0.5], [0, ends[-1] + 2], plot.theme.muted, 0.8, dashed=True)
    names, strong, faint, dots = [], [], [], []
    for row, end in zip(rows, ends, strict=True):
        y, height = end - 8, _ROWS[row.against]
        if row.against == OTHERS:
            names.append((y, fitted(row.algorithm, _LONGEST_NAME)))
        if row.against == OTHERS and pd.notna(row.auc):
            strong.append((y, _figures(row)))
        else:
            faint.append((y, _figures(row)))
        if pd.notna(row.auc):
            dots.append(_estimate(plot, row, y))
        link = Link(row.dataset, algorithm=row.algorithm, hazard_only=True)
        area = QRectF(0, end - height, 1, height)
        plot.spots.append(Spot(area, sentence(row), link if row.hazard_frames else None))
    plot.dots(dots)
    plot.axis("left", names, colour=plot.theme.text, size=NORMAL).setStyle(tickTextOffset=10)
    plot.axis("right", strong, colour=plot.theme.text).setStyle(tickTextOffset=14)
    plot.axis("right", faint).setStyle(tickTextOffset=14)


def _figures(row: Any) -> str:
    if pd.isna(row.auc):
        return "too few frames"
    if pd.isna(row.auc_low):
        return f"{row.auc:.2f} (too few sequences)"
    return f"{row.auc:.2f} ({row.auc_low:.2f}–{row.auc_high:.2f})   {p_text(row.p_value)}"


def _estimate(plot: Plot, row: Any, y: float) -> Dot:
    """Draws its interval, and gives its marker."""
    theme, is_main = plot.theme, row.against == OTHERS
    colour = theme.accent if row.verdict in (HARDER, EASIER) else theme.muted
    if pd.notna(row.auc_low):
        plot.line([row.auc_low, row.auc_high], [y, y], colour, 2 if is_main else 1)
    size, fill = (7.6, colour) if is_main else (6, theme.surface)
    return Dot(row.auc, y, size, fill, colour)
