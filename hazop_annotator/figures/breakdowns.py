"""A task's own figures: a curve for each algorithm, or bars for each class or video."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.evaluation.breakdowns import breakdown
from hazop_annotator.analysis.evaluation.scores import metrics_table, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import LARGE, SMALL, Drawing
from hazop_annotator.figures.palette import algorithm_colours, blend
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation.scores import algorithm_names

METRIC_TITLES = {
    "iou": "IoU",
    "uiou": "UIoU",
    "average_uiou": "Average UIoU",
    "auc": "AUC",
    "macro_auc": "Macro AUC",
}
_AXIS, _GAP, _HEIGHT, _BAR, _VALUE = 44, 26, 260, 13, 34
_MOST_POINTS = 1500


class Curves(NamedTuple):
    table: str
    x: tuple[str, str]  # a column, and its title
    y: tuple[str, str]
    metric: str  # what the curve adds up to
    caption: str
    has_diagonal: bool = False

    def __call__(self, drawing: Drawing, store: Store, selection: Selection) -> None:
        table = selection.rows_of(breakdown(store, self.table))
        if table.empty:
            return parts.nothing_to_show(drawing, "No scores give this curve yet.")
        totals = metrics_table(store).set_index(["dataset", "algorithm", "metric"])["value"]
        colours, groups = (
            algorithm_colours(algorithm_names(store)),
            table.groupby("dataset", sort=False),
        )
        columns, width = parts.columns_for(drawing, len(groups), 480, _GAP)
        y = bottom = float(MARGIN)
        for place, (dataset, rows) in enumerate(groups):
            if place and not place % columns:
                drawing.breaks.append(y := bottom)
            left = MARGIN + place % columns * (width + _GAP)
            drawing.text(left, y + 9, dataset, size=LARGE, bold=True, room=width)
            wide = min(width - _AXIS - 200, _HEIGHT * (1 if self.has_diagonal else 2))
            area = QRectF(left + _AXIS, y + 30, wide, _HEIGHT)
            self._axes(drawing, area)
            x, level = area.right() + 18, area.top() + 6
            drawing.text(x, level, METRIC_TITLES[self.metric], drawing.theme.muted, size=SMALL)
            for name, curve in rows.groupby("algorithm", sort=False):
                drawing.line(self._points(area, curve), colours[name], 1.8)
                level += 18
                drawing.line([(x, level), (x + 14, level)], colours[name], 2.5)
                drawing.text(x + 20, level, f"{totals[dataset, name, self.metric]:.3f}", bold=True)
                drawing.text(x + 62, level, name, room=left + width - x - 62)
            bottom = max(bottom, area.bottom() + 40, level + 12)
        return parts.finish(drawing, bottom, f"{self.caption} By {protocol_caption(store)}.")

    def _points(self, area: QRectF, curve: pd.DataFrame) -> list[tuple[float, float]]:
        values = curve[[self.x[0], self.y[0]]].dropna().to_numpy()
        cells = np.rint(values.sum(axis=1) * _MOST_POINTS / 2)
        values = values[np.diff(cells, prepend=-1) != 0] if len(values) > _MOST_POINTS else values
        return [(area.left() + x * area.width(), area.bottom() - y * _HEIGHT) for x, y in values]

    def _axes(self, drawing: Drawing, area: QRectF) -> None:
        muted, (middle_x, middle_y) = drawing.theme.muted, area.center().toTuple()
        for share in parts.ticks(1):
            x, y = area.left() + share * area.width(), area.bottom() - share * _HEIGHT
            colour = parts.grid_colour(drawing.theme) if share else muted
            drawing.line([(area.left(), y), (area.right(), y)], colour, 0.8)
            drawing.line([(x, area.top()), (x, area.bottom())], colour, 0.8)
            drawing.text(area.left() - 6, y, f"{share:g}", muted, size=SMALL, align="right")
            drawing.text(x, area.bottom() + 11, f"{share:g}", muted, size=SMALL, align="centre")
        if self.has_diagonal:
            ends = area.bottomLeft().toTuple(), area.topRight().toTuple()
            drawing.line(ends, muted, 0.8, dashed=True)
        drawing.text(middle_x, area.bottom() + 25, self.x[1], muted, size=SMALL, align="centre")
        x = area.left() - _AXIS + 5
        drawing.text(x, middle_y, self.y[1], muted, size=SMALL, align="centre", upright=True)


class Bars(NamedTuple):
    table: str
    item: str  # the column that names a row
    metrics: tuple[str, ...]
    caption: str

    def __call__(self, drawing: Drawing, store: Store, selection: Selection) -> None:
        table = selection.rows_of(breakdown(store, self.table))
        if table.empty:
            return parts.nothing_to_show(drawing, parts.NO_SCORES)
        colours = algorithm_colours(algorithm_names(store))
        shown = parts.algorithms_in(store, table)
        y = parts.legend(drawing, MARGIN, [(parts.swatch(drawing, colours[n]), n) for n in shown])
        for dataset, rows in table.groupby("dataset", sort=False):
            drawing.breaks.append(y + 2)
            items = rows.groupby(self.item, sort=False)
            taken = drawing.text(MARGIN, y + 15, dataset, size=LARGE, bold=True, room=400)
            count = counted(len(items), self.item, self.table)
            drawing.text(MARGIN + taken + 10, y + 16, count, drawing.theme.muted, size=SMALL)
            y = self._grid(drawing, y + 30, list(items), colours)
        return parts.finish(drawing, y + 6, f"{self.caption} By {protocol_caption(store)}.")

    def _grid(
        self,
        drawing: Drawing,
        y: float,
        items: list[tuple[str, pd.DataFrame]],
        colours: dict[str, str],
    ) -> float:
        """Down each column, and then on to the next."""
        indent = parts.widest([name for name, _ in items], 150) + 8
        columns, width = parts.columns_for(
            drawing, len(items), indent + 130 * len(self.metrics), _GAP
        )
        lines, step = math.ceil(len(items) / columns), (width - indent) / len(self.metrics)
        height = _BAR * max(len(rows) for _, rows in items) + 5
        for place, (name, rows) in enumerate(items):
            column, line = divmod(place, lines)
            left, top = MARGIN + column * (width + _GAP), y + 16 + line * height
            drawing.text(left, top + _BAR / 2, name, room=indent - 6)
            for number, metric in enumerate(self.metrics):
                x = left + indent + number * step
                if not line:
                    drawing.text(x, y + 6, METRIC_TITLES[metric], drawing.theme.muted, size=SMALL)
                for rank, row in enumerate(rows.itertuples()):
                    area = QRectF(x, top + rank * _BAR + 1, step - _VALUE - 8, _BAR - 2)
                    _bar(drawing, area, getattr(row, metric), colours[row.algorithm])
                    drawing.spot(area, f"{name}, {row.algorithm}\n{row.note}".strip())
        drawing.breaks += [y + 14 + line * height for line in range(1, lines + 1)]
        return y + 16 + lines * height


def _bar(drawing: Drawing, area: QRectF, value: float, colour: str) -> None:
    theme, middle = drawing.theme, area.center().y()
    if math.isnan(value):
        drawing.text(area.left(), middle, "undefined", theme.muted, size=SMALL)
        return
    drawing.box(area, blend(theme.border, theme.surface, 0.35))
    drawing.box(QRectF(area.left(), area.top(), value * area.width(), area.height()), colour)
    drawing.text(area.right() + 4, middle, f"{value:.3f}", size=SMALL)


uiou_curve = Curves(
    "uiou_curve",
    ("threshold", "confidence threshold"),
    ("mean_uiou", "mean UIoU"),
    "average_uiou",
    "Pixels with less confidence than the threshold count as invalid. A curve that rises shows an "
    "algorithm that is unsure where the image cannot be recognised.",
)
roc = Curves(
    "roc",
    ("false_positive_rate", "false positive rate"),
    ("true_positive_rate", "true positive rate"),
    "auc",
    "The frames of all videos pooled (micro). The dashed line is chance.",
    has_diagonal=True,
)
classes = Bars(
    "classes",
    "class",
    ("iou", "uiou", "average_uiou"),
    "Counts are summed over frames. A class that is neither in the truth nor predicted is "
    "undefined, and left out of the means.",
)
videos = Bars(
    "videos",
    "video",
    ("auc",),
    "A video with only one class has no AUC of its own: it counts in the pooled AUC, but not in "
    "the macro AUC.",
)
