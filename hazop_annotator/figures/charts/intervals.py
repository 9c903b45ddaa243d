"""A forest plot of chances that one frame is harder than another, each with its interval."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.answers import p_text
from hazop_annotator.analysis.difficulty.concordance import EASIER, HARDER
from hazop_annotator.figures.figure import Figure, Panel
from hazop_annotator.figures.plot import Dot, Key, Plot, Spot
from hazop_annotator.figures.text import NORMAL, SMALL, fitted, text_width, widest
from hazop_annotator.study.results.links import Link

_GAP, _NARROWEST, _WIDEST, _LONGEST_NAME = 30, 440, 850, 110


class Row(NamedTuple):
    name: str  # empty for a minor row, which varies the one above it
    value: float
    low: float
    high: float
    p_value: float
    verdict: str
    tip: str
    link: Link | None

    @property
    def height(self) -> int:
        return 20 if self.name else 13


class Forest(NamedTuple):
    heading: str
    facts: str
    rows: list[Row]


def legend(figure: Figure, *more: Key) -> None:
    clear = Key("clear difference", figure.theme.accent, symbol="o")
    unclear = Key("no clear difference, or not tested", figure.theme.muted, symbol="o")
    figure.legend([clear, unclear, *more])


def draw(figure: Figure, forests: Sequence[Forest]) -> None:
    left = widest({row.name for each in forests for row in each.rows}, _LONGEST_NAME) + 12
    right = text_width("0.00 (0.00–0.00)   p = 0.000", SMALL) + 14
    panels = [
        Panel(
            partial(_chart, rows),
            sum(row.height for row in rows) + 2,
            left,
            right,
            bottom=35,
            dataset=heading,
            details=facts,
        )
        for heading, facts, rows in forests
    ]
    figure.plots(panels, figure.columns(len(panels), _NARROWEST, _GAP), _GAP, _WIDEST)


def _chart(rows: list[Row], plot: Plot) -> None:
    ends = np.cumsum([row.height for row in rows]).tolist()
    plot.show_range((0, 1), (ends[-1] + 2, 0), zooms="x")
    plot.axis("bottom", title="← easier  ·  harder →", step=0.25, grid=True)
    plot.line([0.5, 0.5], [0, ends[-1] + 2], plot.theme.muted, 0.8, dashed=True)
    names, strong, faint, dots = [], list[tuple[float, str]](), list[tuple[float, str]](), []
    for row, end in zip(rows, ends, strict=True):
        y, is_known = end - 8, not np.isnan(row.value)
        names.append((y, fitted(row.name, _LONGEST_NAME)))
        (strong if row.name and is_known else faint).append((y, _figures(row)))
        if is_known:
            dots.append(_estimate(plot, row, y))
        plot.spots.append(Spot(QRectF(0, end - row.height, 1, row.height), row.tip, row.link))
    plot.dots(dots)
    plot.axis("left", names, colour=plot.theme.text, size=NORMAL).setStyle(tickTextOffset=10)
    plot.axis("right", strong, colour=plot.theme.text).setStyle(tickTextOffset=14)
    plot.axis("right", faint).setStyle(tickTextOffset=14)


def _figures(row: Row) -> str:
    if np.isnan(row.value):
        return "–"
    if np.isnan(row.low):
        return f"{row.value:.2f} (not tested)"
    return f"{row.value:.2f} ({row.low:.2f}–{row.high:.2f})   {p_text(row.p_value)}"


def _estimate(plot: Plot, row: Row, y: float) -> Dot:
    """Draws its interval, and gives its marker."""
    theme = plot.theme
    colour = theme.accent if row.verdict in (HARDER, EASIER) else theme.muted
    if not np.isnan(row.low):
        plot.line([row.low, row.high], [y, y], colour, 2 if row.name else 1)
    size, fill = (7.6, colour) if row.name else (6, theme.surface)
    return Dot(row.value, y, size, fill, colour)
