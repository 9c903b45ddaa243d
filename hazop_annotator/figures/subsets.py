"""The running mean of the difficulty over the first k frames, in three orders."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.difficulty import subsets
from hazop_annotator.analysis.difficulty.subsets import DRAWS, EASIEST, HAZARD, RANDOM, Curves
from hazop_annotator.analysis.evaluation.scores import difficulty_name, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import SMALL, Drawing
from hazop_annotator.figures.palette import algorithm_colours
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation.scores import algorithm_names

_TITLES = {RANDOM: "Random", EASIEST: "Easiest first", HAZARD: "Hazard frames, hardest first"}
_GAP, _AXIS, _HEIGHT, _MOST_POINTS = 22, 48, 200, 100


def draw(drawing: Drawing, store: Store, selection: Selection) -> None:
    groups: dict[str, list[Curves]] = {}
    for each in subsets.curves(store):
        if selection.has_dataset(each.sample.dataset):
            groups.setdefault(each.sample.dataset, []).append(each)
    if not groups:
        return parts.nothing_to_show(drawing, "No hazard frame has a score yet.")
    colours, theme = algorithm_colours(algorithm_names(store)), drawing.theme
    shown = {each.sample.algorithm for group in groups.values() for each in group}
    keys = [(partial(_sample, drawing, colours[name]), name) for name in colours if name in shown]
    y = parts.legend(drawing, MARGIN, keys)
    width = (drawing.width - 2 * MARGIN - _AXIS - 2 * _GAP - 12) / 3
    rankings = subsets.ranking_sentences(store)
    for name, group in groups.items():
        drawing.breaks.append(y + 2)
        longest = max(len(each.low) for each in group)
        notes = [each.sample.progress_note for each in group if each.sample.progress_note]
        facts = "; ".join([counted(longest, "hazard frame"), *notes[:1]])
        y = parts.dataset_heading(drawing, store, y + 6, name, facts) + 20
        peak = np.nanmax(
            [value for each in group for value in (each.means[HAZARD][0], each.high[0])]
        )
        levels = parts.ticks(max(peak, 1))
        middle = y + _HEIGHT / 2
        label = f"mean {difficulty_name(store)} (%)"
        drawing.text(
            MARGIN + 5, middle, label, theme.muted, size=SMALL, align="centre", upright=True
        )
        for level in levels:
            x, height = MARGIN + _AXIS - 6, y + _HEIGHT * (1 - level / levels[-1])
            drawing.text(x, height, f"{level:g}", theme.muted, size=SMALL, align="right")
        for column, order in enumerate(subsets.ORDERS):
            area = QRectF(MARGIN + _AXIS + column * (width + _GAP), y, width, _HEIGHT)
            _Chart(drawing, area, longest, levels).draw(order, group, colours)
        y += _HEIGHT + 32
        if name in rankings:
            y = parts.paragraph(drawing, y, rankings[name], theme.text) + 4
    return parts.finish(
        drawing,
        y + 4,
        f"Mean over the first k frames. Random: the median of {DRAWS} draws, in a band that holds "
        f"95 % of them. Difficulty is {difficulty_name(store)}; {protocol_caption(store)}.",
    )


def _sample(drawing: Drawing, colour: str, area: QRectF) -> None:
    y = area.center().y()
    drawing.line([(area.left(), y), (area.right(), y)], colour, 3)


class _Chart:
    def __init__(self, drawing: Drawing, area: QRectF, longest: int, levels: list[float]) -> None:
        self.drawing, self.area, self.longest, self.levels = drawing, area, longest, levels
        self.is_logarithmic = longest > 200  # or the first few frames would vanish

    def draw(self, order: str, group: list[Curves], colours: dict[str, str]) -> None:
        self._axes(order)
        if order == RANDOM:
            for each in group:
                outline = self._points(each.high) + self._points(each.low)[::-1]
                self.drawing.band(outline, colours[each.sample.algorithm], 0.2 / len(group) ** 0.5)
        lines = []
        for each in group:
            means, algorithm = each.means[order], each.sample.algorithm
            if points := self._points(means):
                self.drawing.line(points, colours[algorithm], 1.8)
                self.drawing.dot(*points[-1], 2.4, colours[algorithm])
                k = np.count_nonzero(~np.isnan(means))
                lines.append(f"{algorithm}: {means[k - 1]:.1f} % at k = {k:,}")
        self.drawing.spot(self.area, "\n".join([_TITLES[order], *lines]))

    def _axes(self, order: str) -> None:
        drawing, area, theme = self.drawing, self.area, self.drawing.theme
        middle = area.center().x()
        drawing.text(middle, area.top() - 11, _TITLES[order], align="centre", room=area.width())
        for level in self.levels:
            y = float(self._y(np.array(level)))
            colour = parts.grid_colour(theme) if level else theme.muted
            drawing.line([(area.left(), y), (area.right(), y)], colour, 0.8)
        if self.is_logarithmic:
            marks = [10.0**power for power in range(7)]
        else:
            marks = [1, *parts.ticks(max(self.longest, 5))[1:]]
        for k in {mark for mark in marks if mark <= self.longest}:
            x = float(self._x(np.array(k)))
            drawing.line([(x, area.bottom()), (x, area.bottom() + 3)], theme.muted, 0.8)
            drawing.text(
                x, area.bottom() + 11, f"{k:,.0f}", theme.muted, size=SMALL, align="centre"
            )
        drawing.text(middle, area.bottom() + 23, "k", theme.muted, size=SMALL, align="centre")

    def _points(self, means: NDArray) -> list[tuple[float, float]]:
        sizes = np.arange(1, np.count_nonzero(~np.isnan(means)) + 1)
        if self.is_logarithmic and len(sizes) > _MOST_POINTS:
            sizes = np.unique(np.geomspace(1, len(sizes), _MOST_POINTS).round().astype(int))
        return list(zip(self._x(sizes).tolist(), self._y(means[sizes - 1]).tolist(), strict=True))

    def _x(self, k: NDArray) -> NDArray:
        if self.is_logarithmic:
            share = np.log(k) / np.log(self.longest)
        else:
            share = (k - 1) / (self.longest - 1) if self.longest > 1 else k / 2
        return self.area.left() + share * self.area.width()

    def _y(self, value: NDArray) -> NDArray:
        return self.area.bottom() - value / self.levels[-1] * self.area.height()
