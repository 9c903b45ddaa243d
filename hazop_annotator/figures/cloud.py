"""Many dots in a plot, of which each can be pointed at."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from hazop_annotator.figures.plot import Plot, Spot, faded, pen

_REACH = 7  # of the pointer, in pixels
_FEW, _MANY = 100, 600  # dots, between which they shrink and fade


class Dots(NamedTuple):
    """In a random order, so that the first ones are a fair sample."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    colour: str
    is_hollow: bool
    spot: Callable[[int, QRectF], Spot]  # of the dot with that number, in that area


class Cloud(pg.ScatterPlotItem):
    """It draws only so many of the dots in view, so zooming in brings out the others."""

    def __init__(self, plot: Plot, dots: Dots, most: int) -> None:
        crowding = np.interp(min(len(dots.x), most), (_FEW, _MANY), (0, 1))
        colour = faded(dots.colour, 0.8 - 0.45 * crowding)
        edge = pen(dots.colour if dots.is_hollow else None)
        edge.setColor(colour)
        super().__init__(size=8 - 4 * crowding, pen=edge, brush=None if dots.is_hollow else colour)
        self._dots, self._most = dots, most
        self._shown = np.arange(0)
        plot.box.addItem(self)
        plot.clouds.append(self)
        plot.box.sigRangeChanged.connect(self._follow_zoom)
        self._follow_zoom()

    def nearest(self, point: QPointF) -> Iterator[tuple[float, Spot]]:
        """The dot that is nearest to a point of the scene, and how far; none if out of reach."""
        box, dots = self.getViewBox(), self._dots
        place, (wide, high) = box.mapSceneToView(point), self._pixel()
        away = np.hypot(
            (dots.x[self._shown] - place.x()) / wide, (dots.y[self._shown] - place.y()) / high
        )
        if away.size and away.min() <= _REACH:
            yield away.min(), next(self._spots(self._shown[[away.argmin()]]))

    def spots(self) -> Iterator[Spot]:
        """From left to right."""
        shown = self._shown
        return self._spots(shown[np.lexsort((self._dots.y[shown], self._dots.x[shown]))])

    def _spots(self, numbers: NDArray[np.intp]) -> Iterator[Spot]:
        dots, (wide, high) = self._dots, self._pixel() * _REACH
        for number in numbers.tolist():
            area = QRectF(dots.x[number] - wide, dots.y[number] - high, 2 * wide, 2 * high)
            yield dots.spot(number, area)

    def _pixel(self) -> NDArray[np.float64]:
        """Its width and height, in the units of the data."""
        box = self.getViewBox()
        return np.divide(box.viewRect().size().toTuple(), (box.width(), box.height()))

    def _follow_zoom(self) -> None:
        (left, right), (low, high) = self.getViewBox().viewRange()
        x, y = self._dots.x, self._dots.y
        is_in_view = (left <= x) & (x <= right) & (low <= y) & (y <= high)
        self._shown = np.flatnonzero(is_in_view)[: self._most]
        self.setData(x[self._shown], y[self._shown])
