"""The correlation as a forest plot: each AUC with its interval, in a panel per dataset."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.answers import p_text, sentence
from hazop_annotator.analysis.difficulty.auc import FEWEST_SEQUENCES
from hazop_annotator.analysis.difficulty.correlation import (
    EASIER,
    HARDER,
    OTHERS,
    REVIEWED,
    correlation_table,
)
from hazop_annotator.analysis.evaluation.scores import difficulty_name, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import SMALL, Drawing, text_width
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store

_GAP, _NARROWEST, _WIDEST = 30, 440, 1100


def draw(drawing: Drawing, store: Store, selection: Selection) -> None:
    table, theme = selection.rows_of(correlation_table(store)), drawing.theme
    if table.empty:
        return parts.nothing_to_show(drawing, parts.NO_SCORES)

    def key(colour: str, is_filled: bool, label: str) -> parts.Key:
        return lambda area: _marker(drawing, *area.center().toTuple(), colour, is_filled), label

    keys = [
        key(theme.accent, True, "clear difference"),
        key(theme.muted, True, "none, or not tested"),
    ]
    if (table["against"] == REVIEWED).any():
        keys.append(key(theme.muted, False, "against reviewed frames only"))
    y = parts.legend(drawing, MARGIN, keys)
    groups = [rows for _, rows in table.groupby("dataset", sort=False)]
    columns, width = parts.columns_for(drawing, len(groups), _NARROWEST, _GAP)
    label_width = parts.widest(list(table["algorithm"].unique()), 110)
    for start in range(0, len(groups), columns):
        drawing.breaks.append(y + 2)
        y = max(
            _panel(drawing, store, QRectF(left, y + 6, min(width, _WIDEST), 0), label_width, rows)
            for column, rows in enumerate(groups[start : start + columns])
            for left in [MARGIN + column * (width + _GAP)]
        )
    return parts.finish(
        drawing,
        y + 4,
        "The AUC is the chance that a hazard frame is harder than a frame without findings; 0.5 "
        "is no difference. The 95 % interval and the permutation test treat sequences as units, "
        f"and need {FEWEST_SEQUENCES} in each group. Difficulty is {difficulty_name(store)}; "
        f"{protocol_caption(store)}.",
    )


def _panel(
    drawing: Drawing, store: Store, area: QRectF, label_width: float, rows: pd.DataFrame
) -> float:
    theme, first = drawing.theme, rows[rows["against"] == OTHERS]
    hazards, others = first["hazard_frames"].max(), first["other_frames"].max()
    facts = f"{counted(hazards, 'hazard frame')}, {counted(others, 'other')}"
    if (first["scored"] < first["scorable"]).any():
        facts += f"; {first['scored'].min():,} of {first['scorable'].max():,} scored"
    name = rows["dataset"].iat[0]
    top = parts.dataset_heading(drawing, store, area.top(), name, facts, area)
    figures_width = text_width("0.00 (0.00–0.00)   p = 0.000", SMALL)
    left = area.left() + label_width + 12
    span = area.right() - figures_width - 14 - left
    heights = [20 if each == OTHERS else 13 for each in rows["against"]]
    bottom = top + sum(heights) + 2
    for value in (0, 0.25, 0.5, 0.75, 1):
        x, is_chance = left + value * span, value == 0.5
        colour = theme.muted if is_chance else parts.grid_colour(theme)
        drawing.line([(x, top), (x, bottom)], colour, 0.8, dashed=is_chance)
        drawing.text(x, bottom + 9, f"{value:g}", theme.muted, size=SMALL, align="centre")
    for x, words in ((0.25, "← easier"), (0.75, "harder →")):
        drawing.text(left + x * span, bottom + 22, words, theme.muted, size=SMALL, align="centre")
    for row, height in zip(rows.itertuples(), heights, strict=True):
        y = top + height - 8
        if row.against == OTHERS:
            drawing.text(area.left(), y, row.algorithm, room=label_width)
        _estimate(drawing, row, left, span, y)
        drawing.spot(QRectF(area.left(), top, area.width(), height), sentence(row))
        top += height
    return bottom + 32


def _estimate(drawing: Drawing, row: Any, left: float, span: float, y: float) -> None:
    theme = drawing.theme
    colour = theme.accent if row.verdict in (HARDER, EASIER) else theme.muted
    if pd.isna(row.auc):
        figures = "too few frames"
    elif pd.isna(row.auc_low):
        figures = f"{row.auc:.2f} (too few sequences)"
    else:
        figures = f"{row.auc:.2f} ({row.auc_low:.2f}–{row.auc_high:.2f})   {p_text(row.p_value)}"
        ends = [(left + value * span, y) for value in (row.auc_low, row.auc_high)]
        drawing.line(ends, colour, 2 if row.against == OTHERS else 1)
    if pd.notna(row.auc):
        _marker(drawing, left + row.auc * span, y, colour, row.against == OTHERS)
    ink = theme.text if row.against == OTHERS and pd.notna(row.auc) else theme.muted
    drawing.text(left + span + 14, y, figures, ink, size=SMALL)


def _marker(drawing: Drawing, x: float, y: float, colour: str, is_filled: bool) -> None:
    drawing.dot(
        x, y, 3.8 if is_filled else 3, colour if is_filled else drawing.theme.surface, colour
    )
