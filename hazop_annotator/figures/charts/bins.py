"""The grid of bin charts: open bars for all frames, filled bars for hazard frames."""

from functools import partial

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from hazop_annotator.analysis.difficulty.bins import bins_table
from hazop_annotator.analysis.difficulty.samples import NO_CONTROLS
from hazop_annotator.analysis.evaluation.scores import difficulty_name, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures.charts.common import NO_SCORES, colours_of, dataset_facts
from hazop_annotator.figures.figure import Figure, Panel
from hazop_annotator.figures.palette import BIN_COLOURS
from hazop_annotator.figures.plot import Key, Plot, Spot, pen
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store
from hazop_annotator.study.results.links import Link
from hazop_annotator.tasks import BIN_RANGES, BINS

_GAP, _AXIS, _NARROWEST, _WIDEST = 12, 38, 78, 400
_BAR, _LOWEST_BAR = 0.4, 2  # in bins and in percent


def draw(figure: Figure, store: Store, selection: Selection) -> None:
    table, muted = selection.rows_of(bins_table(store)), figure.theme.muted
    if table.empty:
        return figure.leave_empty(NO_SCORES)
    spans = zip(BINS, BIN_RANGES, strict=True)
    keys = [Key(f"{letter} {span}", BIN_COLOURS[letter]) for letter, span in spans]
    figure.legend([Key("all frames", edge=muted), Key("hazard frames", muted), *keys])
    algorithms = list(colours_of(store, table["algorithm"]))
    columns = figure.columns(len(algorithms), _NARROWEST, _GAP, _AXIS)
    height = min(max(figure.room / columns * 0.5, 56), 120)
    for name, rows in table.groupby("dataset", sort=False):
        figure.heading(name, dataset_facts(store, name, _totals(rows)))
        charts = dict(iter(rows.groupby("algorithm")))
        bottom = 33 if (rows["note"] != "").any() else 18
        panels = [
            Panel(partial(_chart, charts.get(each)), height, _AXIS, bottom=bottom, title=each)
            for each in algorithms
        ]
        figure.plots(panels, columns, _GAP, _WIDEST, shares_y=True)
        if rows["frames"].any() and rows["frames"].equals(rows["hazard_frames"]):
            figure.paragraph(NO_CONTROLS, figure.theme.text)
    return figure.caption(
        "Each series is a share of its own total. "
        f"A frame's bin is set by its {difficulty_name(store)}; {protocol_caption(store)}."
    )


def _totals(rows: pd.DataFrame) -> str:
    totals = rows.groupby("algorithm")[["frames", "hazard_frames"]].sum()
    frames, hazard_frames = totals.max()
    up_to = "up to " if totals.nunique().max() > 1 else ""
    return f"{up_to}{counted(frames, 'frame')}, {counted(hazard_frames, 'hazard frame')}"


def _chart(rows: pd.DataFrame | None, plot: Plot) -> None:
    plot.show_range((-0.5, len(BINS) - 0.5), (0, 100), zooms="y")
    plot.axis("left", unit="%", step=50, grid=rows is not None)
    if rows is None:
        plot.note(2, 50, "no scores")
        return
    letters = plot.axis("bottom", enumerate(BINS), title=rows["note"].iat[0])
    letters.label.setDefaultTextColor(QColor(plot.theme.warning))
    _bars(plot, rows, is_hazard=False)
    _bars(plot, rows, is_hazard=True)


def _bars(plot: Plot, rows: pd.DataFrame, is_hazard: bool) -> None:
    dataset, algorithm = rows["dataset"].iat[0], rows["algorithm"].iat[0]
    counts = rows["hazard_frames" if is_hazard else "frames"].to_numpy()
    places = np.flatnonzero(counts)
    lefts, shares = places - (0 if is_hazard else _BAR), 100 * counts[places] / counts.sum()
    if is_hazard:
        fills = [BIN_COLOURS[BINS[place]] for place in places]
        look = {"width": _BAR, "pen": pen(None), "brushes": fills}
    else:
        look = {"width": 0.92 * _BAR, "pen": pen(plot.theme.muted), "brush": plot.theme.surface}
    plot.box.addItem(pg.BarGraphItem(x0=lefts, height=np.maximum(shares, _LOWEST_BAR), **look))
    total = counted(counts.sum(), "hazard frame" if is_hazard else "frame")
    for place, left, share in zip(places, lefts, shares, strict=True):
        tip = (
            f"{dataset}, {algorithm}\nBin {BINS[place]} (difficulty {BIN_RANGES[place]})\n"
            f"{counts[place]:,} of {total} ({share:.0f} %)"
        )
        link = Link(dataset, None, algorithm, BINS[place], is_hazard)
        plot.spots.append(Spot(QRectF(left, 0, _BAR, 100), tip, link))
