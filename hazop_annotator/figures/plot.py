"""The pyqtgraph items that figures are made of. They belong to the window's thread."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication, QGraphicsPathItem, QGraphicsRectItem

from hazop_annotator.figures.palette import Theme, blend, ink_on
from hazop_annotator.figures.text import NORMAL, SMALL, fitted, font, text_width

if TYPE_CHECKING:
    from hazop_annotator.figures.cloud import Cloud
    from hazop_annotator.study.results.links import Link

pg.setConfigOptions(antialias=True, mouseRateLimit=0)
Span = tuple[float, float]
KEY_HEIGHT = 20


def pen(colour: str | None, width: float = 1, *, dashed: bool = False) -> QPen:
    """pyqtgraph's pens are as wide as so many of the screen's own pixels."""
    if colour is None:
        return pg.mkPen(None)
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    made = pg.mkPen(colour, width=width * pixel_ratio(), style=style)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return made


def pixel_ratio() -> float:
    return QApplication.primaryScreen().devicePixelRatio()


class Spot(NamedTuple):
    """What the pointer finds in an area, which in a plot is given in the units of the data."""

    area: QRectF
    tip: str
    link: "Link | None" = None


class Dot(NamedTuple):
    x: float
    y: float
    size: float
    fill: str | None
    edge: str | None = None


class Part(QGraphicsRectItem):
    """A piece of a figure that is quick to make. Of its spots, a later one covers an earlier."""

    def __init__(self, area: QRectF) -> None:
        super().__init__(0, 0, area.width(), area.height())
        self.setPos(area.topLeft())
        self.setPen(Qt.PenStyle.NoPen)
        self.spots: list[Spot] = []

    def place_of(self, spot: Spot) -> QRectF:
        """In the figure."""
        return self.mapRectToScene(spot.area)

    def spot_at(self, point: QPointF) -> Spot | None:
        under = (spot for spot in reversed(self.spots) if self.place_of(spot).contains(point))
        return next(under, None)

    def all_spots(self) -> list[Spot]:
        """In the order in which the keys go through them."""
        return self.spots


class _Axis(pg.AxisItem):
    step = math.inf

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[Span]:
        is_wide = maxVal - minVal >= 1.99 * self.step
        return [(self.step, 0)] if is_wide else super().tickSpacing(minVal, maxVal, size)

    def boundingRect(self) -> QRectF:
        """Wide enough for the labels at its ends, which pyqtgraph would leave out."""
        return super().boundingRect().adjusted(-20, -8, 20, 8)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        numbers = np.power(10.0, values) if self.logMode else values
        return [f"{round(number, 9) + 0:,g}{self.labelUnits}" for number in numbers]

    def labelString(self) -> str:
        return escape(self.labelText)


class _Box(pg.ViewBox):
    def follow_y(self, other: pg.ViewBox, span: Span) -> None:
        self.setYRange(*span)


class Plot(Part):
    """A `ViewBox` with axes in its margins. A `PlotItem` would bring menus and widgets too."""

    def __init__(self, area: QRectF, margins: QMarginsF, theme: Theme) -> None:
        super().__init__(area)
        self.theme, self._margins = theme, margins
        self.box = _Box(enableMenu=False, defaultPadding=0)
        self.box.setParentItem(self)
        self.box.setGeometry(self.rect().marginsRemoved(margins))
        self.box.disableAutoRange()
        self.box.rbScaleBox.setPen(pen(theme.accent))
        self.box.rbScaleBox.setBrush(faded(theme.accent, 0.15))
        self.clouds: list[Cloud] = []
        self._whole = QRectF()

    @property
    def is_zoomed(self) -> bool:
        shown, whole = self.box.viewRect(), self._whole
        return shown.width() * shown.height() < 0.99 * whole.width() * whole.height()

    def show_range(self, x: Span, y: Span, *, zooms: str = "xy") -> None:
        """All that there is to see. A falling `y` counts rows from the top."""
        (left, right), (low, high) = x, sorted(y)
        self._whole = QRectF(left, low, right - left, high - low)
        self.box.invertY(y[0] > y[1])
        self.box.setMouseEnabled("x" in zooms, "y" in zooms)
        self.box.setLimits(
            xMin=left,
            xMax=right,
            yMin=low,
            yMax=high,
            minXRange=(right - left) / (1000 if "x" in zooms else 1),
            minYRange=(high - low) / (1000 if "y" in zooms else 1),
        )
        self.reset_zoom()
        self.box.sigRangeChanged.connect(self._follow_zoom)
        self._follow_zoom()

    def reset_zoom(self) -> None:
        self.box.setRange(self._whole)

    def share_y(self, other: "Plot") -> None:
        """Unlike pyqtgraph's link, this lets either be deleted first."""
        self.box.sigYRangeChanged.connect(other.box.follow_y)
        other.box.sigYRangeChanged.connect(self.box.follow_y)

    def place_of(self, spot: Spot) -> QRectF:
        return self.box.mapViewToScene(spot.area & self.box.viewRect()).boundingRect()

    def spot_at(self, point: QPointF) -> Spot | None:
        near = [found for cloud in self.clouds for found in cloud.nearest(point)]
        return min(near, key=lambda found: found[0])[1] if near else super().spot_at(point)

    def all_spots(self) -> list[Spot]:
        return [*self.spots, *(spot for cloud in self.clouds for spot in cloud.spots())]

    def axis(
        self,
        side: str,
        labels: Iterable[tuple[float, str]] | None = None,
        *,
        title: str = "",
        unit: str = "",
        step: float = math.inf,
        grid: bool = False,
        colour: str | None = None,
        size: int = SMALL,
    ) -> pg.AxisItem:
        """With labels at given places, or else numbers, which are a `step` apart until zoomed."""
        muted, whole, inner = self.theme.muted, self.rect(), self.box.geometry()
        area = {
            "left": QRectF(0, inner.top(), inner.left(), inner.height()),
            "right": QRectF(inner.right(), inner.top(), self._margins.right(), inner.height()),
            "bottom": QRectF(inner.left(), inner.bottom(), inner.width(), self._margins.bottom()),
        }[side]
        axis = _Axis(
            side,
            pen=pen(muted if side == "bottom" else None, 0.8),
            textPen=colour or muted,
            tickPen=pen(blend(self.theme.border, self.theme.surface, 0.55) if grid else muted, 0.8),
            linkView=self.box,
            maxTickLength=3 if side == "bottom" and labels is None and not grid else 0,
            showValues=not area.isEmpty(),
        )
        axis.setParentItem(self)
        axis.setStyle(tickFont=font(size), tickAlpha=255, maxTickLevel=0)
        axis.setTickDensity(1.7)
        axis.step = step
        axis.enableAutoSIPrefix(False)
        axis.setTicks(None if labels is None else [list(labels)])
        axis.setGrid(255 if grid else False)
        axis.setZValue(self.box.zValue() - (1 if side == "bottom" else 2))
        axis.label.setFont(font(SMALL))
        axis.label.setDefaultTextColor(QColor(muted))
        axis.setLabel(fitted(title, whole.width(), SMALL), units=unit)
        axis.showLabel(bool(title) and not area.isEmpty())
        if side == "bottom":
            axis.setStyle(tickTextOffset=2 if axis.style["tickLength"] else 4)
            axis.setHeight(area.height() - 5)  # its title hangs lower
        else:
            axis.setWidth(area.width())
        axis.setGeometry(area.translated(0, -1 if side == "bottom" else 0))  # its line is 1 off
        axis.linkedViewChanged(self.box)
        return axis

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 1.8, *, dashed: bool = False
    ) -> None:
        look = pen(colour, width, dashed=dashed)
        self.box.addItem(pg.PlotCurveItem(np.asarray(x), np.asarray(y), pen=look, connect="finite"))

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, alpha: float
    ) -> None:
        """Behind the lines. A plain shape, since a `FillBetweenItem` needs two curves as well."""
        outline = np.append(x, np.flip(x)), np.append(low, np.flip(high))
        band = QGraphicsPathItem(pg.arrayToQPath(*outline))
        band.setPen(Qt.PenStyle.NoPen)
        band.setBrush(faded(colour, alpha))
        band.setZValue(-1)
        self.box.addItem(band)

    def dots(self, dots: Sequence[Dot]) -> None:
        """As one item, since each takes its time to make and to paint."""
        spots = [
            {"pos": (x, y), "size": size, "brush": fill, "pen": pen(edge, 1.2)}
            for x, y, size, fill, edge in dots
        ]
        self.box.addItem(pg.ScatterPlotItem(spots=spots))

    def note(
        self, x: float, y: float, text: str, anchor: Span = (0.5, 0.5), size: int = SMALL
    ) -> pg.TextItem:
        item = pg.TextItem(text, self.theme.muted, anchor=anchor)
        item.setFont(font(size))
        item.setPos(x, y)
        self.box.addItem(item)
        return item

    def _follow_zoom(self) -> None:
        """A drag zooms in, and from then on moves. Until then a dot on the edge shows whole."""
        is_zoomed = self.is_zoomed
        self.box.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape, is_zoomed)
        self.box.setMouseMode(self.box.PanMode if is_zoomed else self.box.RectMode)


def faded(colour: str, alpha: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(alpha)
    return made


class Key(NamedTuple):
    """A line of a legend."""

    label: str
    fill: str | None = None
    edge: str | None = None
    symbol: str | QPainterPath | None = "s"  # as pyqtgraph takes it; None: a line, like the edge
    mark: str = ""  # a letter on the symbol
    value: str = ""  # in bold, before the label

    @property
    def width(self) -> float:
        return text_width(self.label) + text_width(self.value, bold=True) + 35


class _Sample(pg.ItemSample):
    def __init__(self, key: Key) -> None:
        if key.symbol is None:
            item = pg.PlotCurveItem(pen=pen(key.edge, 2.5))
        else:
            size = 8 if key.symbol == "o" else 13
            look = {"symbol": key.symbol, "brush": key.fill, "pen": pen(key.edge, 1.2)}
            item = pg.ScatterPlotItem(size=size, **look)
        super().__init__(item)
        item.setParent(self)
        self._key = key

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        painter.save()
        super().paint(painter, *arguments)
        painter.restore()
        if self._key.mark and self._key.fill:
            painter.setPen(QColor(ink_on(self._key.fill)))
            painter.setFont(font(SMALL))
            painter.drawText(self.boundingRect(), Qt.AlignmentFlag.AlignCenter, self._key.mark)


class Legend(pg.LegendItem):
    def __init__(self, parent: Part, keys: Sequence[Key], columns: int, theme: Theme) -> None:
        super().__init__(frame=False, horSpacing=0, colCount=columns, labelTextColor=theme.text)
        self.setLabelTextSize(f"{NORMAL}px")
        self.layout.setContentsMargins(0, 0, 0, 0)
        for place, key in enumerate(keys):
            value = f"<b>{escape(key.value)}</b>&ensp;" if key.value else ""
            self.addItem(_Sample(key), value + escape(key.label))
            _, label = self.items[-1]
            label.item.setFont(font(NORMAL))
            self.layout.setColumnFixedWidth(2 * (place % columns) + 1, key.width - KEY_HEIGHT)
        self.adjustSize()
        self.setEnabled(False)  # a click would hide the sample, but not what it stands for
        self.setParentItem(parent)

    def hoverEvent(self, event: Any) -> None:
        """It stays where it is."""
