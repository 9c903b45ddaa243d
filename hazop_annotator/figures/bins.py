"""The grid of bin charts: open bars for all frames, filled bars for hazard frames."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.difficulty.bins import bins_table
from hazop_annotator.analysis.evaluation.scores import difficulty_name, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import SMALL, Drawing, Link
from hazop_annotator.figures.palette import BIN_COLOURS
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store
from hazop_annotator.tasks import BIN_RANGES, BINS

_GAP, _AXIS, _NARROWEST, _WIDEST = 12, 36, 78, 400


def draw(drawing: Drawing, store: Store, selection: Selection) -> None:
    table, theme = bins_table(store), drawing.theme
    table = selection.rows_of(table)
    if table.empty:
        return parts.nothing_to_show(drawing, parts.NO_SCORES)
    y = parts.legend(
        drawing,
        MARGIN,
        [
            (lambda area: drawing.box(area.adjusted(1, 0, -1, 0), None, theme.muted), "all frames"),
            (lambda area: drawing.box(area.adjusted(1, 0, -1, 0), theme.muted), "hazard frames"),
            *(
                (parts.swatch(drawing, BIN_COLOURS[letter]), f"{letter} {span}")
                for letter, span in zip(BINS, BIN_RANGES, strict=True)
            ),
        ],
    )
    algorithms = parts.algorithms_in(store, table)
    columns, width = parts.columns_for(drawing, len(algorithms), _NARROWEST, _GAP, _AXIS)
    width = min(width, _WIDEST)
    height = min(max(width * 0.55, 56), 120)
    for name, rows in table.groupby("dataset", sort=False):
        drawing.breaks.append(y + 2)
        charts = dict(iter(rows.groupby("algorithm")))
        y = parts.dataset_heading(drawing, store, y + 6, str(name), _totals(rows))
        is_partial = (rows["note"] != "").any()
        for start in range(0, len(algorithms), columns):
            for share in (0, 50, 100):
                level = y + 18 + height * (1 - share / 100)
                x = MARGIN + _AXIS - 4
                drawing.text(x, level, f"{share}%", theme.muted, size=SMALL, align="right")
            for column, algorithm in enumerate(algorithms[start : start + columns]):
                area = QRectF(MARGIN + _AXIS + column * (width + _GAP), y + 18, width, height)
                drawing.text(area.center().x(), y + 8, algorithm, align="centre", room=width)
                _chart(drawing, area, charts.get(algorithm))
            y += height + 36 + 13 * is_partial
    return parts.finish(
        drawing,
        y + 4,
        "Each series is a share of its own total. "
        f"A frame's bin is set by its {difficulty_name(store)}; "
        f"{protocol_caption(store)}.",
    )


def _totals(rows: pd.DataFrame) -> str:
    totals = rows.groupby("algorithm")[["frames", "hazard_frames"]].sum()
    frames, hazard_frames = totals.max()
    up_to = "up to " if totals.nunique().max() > 1 else ""
    return f"{up_to}{counted(frames, 'frame')}, {counted(hazard_frames, 'hazard frame')}"


def _chart(drawing: Drawing, area: QRectF, rows: pd.DataFrame | None) -> None:
    theme, middle = drawing.theme, area.center()
    if rows is None:
        drawing.text(middle.x(), middle.y(), "no scores", theme.muted, size=SMALL, align="centre")
        return
    for level in (area.top(), middle.y(), area.bottom()):
        colour = theme.muted if level == area.bottom() else parts.grid_colour(theme)
        drawing.line([(area.left(), level), (area.right(), level)], colour, 0.8)
    dataset, algorithm, note = (rows[name].iat[0] for name in ("dataset", "algorithm", "note"))
    step = area.width() / len(BINS)
    bar = step * 0.4
    for is_hazard, column in enumerate(("frames", "hazard_frames")):
        counts = rows[column].to_numpy()
        for place in np.flatnonzero(counts).tolist():
            letter, share = BINS[place], counts[place] / counts.sum()
            left = area.left() + (place + 0.5) * step - bar * (not is_hazard)
            top = area.bottom() - max(share * area.height(), 1.5)
            shape = QRectF(left, top, bar, area.bottom() - top)
            if is_hazard:
                drawing.box(shape, BIN_COLOURS[letter])
            else:
                drawing.box(shape.adjusted(0.6, 0.6, -1.2, 0), theme.surface, theme.muted)
            of = counted(counts.sum(), "hazard frame" if is_hazard else "frame")
            drawing.spot(
                QRectF(left, area.top(), bar, area.height() + 14),
                f"{dataset}, {algorithm}\nBin {letter} (difficulty {BIN_RANGES[place]})\n"
                f"{counts[place]:,} of {of} ({100 * share:.0f} %)",
                Link(dataset, None, algorithm, letter, bool(is_hazard)),
            )
    for place, letter in enumerate(BINS):
        x = area.left() + (place + 0.5) * step
        drawing.text(x, area.bottom() + 9, letter, theme.muted, size=SMALL, align="centre")
    if note:
        y, room = area.bottom() + 22, area.width() + _GAP - 2
        drawing.text(middle.x(), y, note, theme.warning, size=SMALL - 1, align="centre", room=room)
