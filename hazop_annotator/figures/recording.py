"""From a figure's items to plain vectors, which look the same at any scale and in any viewer."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPicture,
    QPolygonF,
    QTextItem,
)

from hazop_annotator.figures.plot import Part, Plot, pixel_ratio
from hazop_annotator.figures.window_thread import on_window_thread

_OVERHANG = 30  # how far labels may reach out of their part


def record(parts: Iterator[Part]) -> list[tuple[QRectF, QPicture]]:
    """The window answers between one part and the next."""
    view = on_window_thread(pg.GraphicsView)  # never shown, but axes measure themselves by it
    recorded, made = [], []

    def record_next() -> bool:
        if part := next(parts, None):
            made.append(part)
            recorded.append(_record(part, view.scene()))
        return part is not None

    while on_window_thread(record_next):
        pass
    for each in (*made, view):
        on_window_thread(partial(shiboken6.delete, each))
    return recorded


def _record(part: Part, scene: pg.GraphicsScene) -> tuple[QRectF, QPicture]:
    scene.addItem(part)
    for item in part.box.addedItems if isinstance(part, Plot) else ():
        if isinstance(item, pg.ScatterPlotItem):
            item.setExportMode(True)  # or its dots would be pixmaps
    area = part.sceneBoundingRect().adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)
    picture = QPicture()
    with QPainter(picture) as painter:
        scene.render(painter, area, area)
    part.hide()
    return area, picture


def play(recorded: list[tuple[QRectF, QPicture]], painter: QPainter, area: QRectF) -> None:
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    device = _Device(_Flattener(painter, area))
    with QPainter(device) as source:
        for place, picture in recorded:
            if place.intersects(area):
                source.drawPicture(0, 0, picture)
    painter.restore()


class _Flattener(QPaintEngine):
    """Passes on the shapes and texts of an area, in the figure's coordinates.

    pyqtgraph draws in the units of the data, with pens that ignore the scale. They would be
    hairlines in a fine PNG or PDF, and blots in SVG viewers that lack `vector-effect`.
    """

    def __init__(self, target: QPainter, area: QRectF) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._area, self._base = target, area, target.transform()

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: Any) -> None:
        """It is read from the painter."""

    def drawPolygon(self, points: list[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:  # type: ignore[override]
        path, is_line = QPainterPath(), mode == QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF(points if is_line else [*points, points[0]]))
        self.drawPath(path, is_filled=not is_line)

    def drawPath(self, path: QPainterPath, is_filled: bool = True) -> None:
        source = self.painter()
        path, pen = source.transform().map(path), source.pen()
        is_blank = pen.style() == Qt.PenStyle.NoPen and source.brush() == Qt.BrushStyle.NoBrush
        if is_blank or not path.boundingRect().adjusted(0, 0, 1, 0.01).intersects(self._area):
            return
        pen.setCosmetic(False)
        pen.setWidthF(pen.widthF() / pixel_ratio())
        self._target.setPen(pen)
        self._target.setBrush(source.brush() if is_filled else Qt.BrushStyle.NoBrush)
        self._target.drawPath(path)

    def drawTextItem(self, start: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        source = self.painter()
        if self._area.top() <= source.transform().map(start).y() <= self._area.bottom():
            self._target.setTransform(source.transform() * self._base)
            self._target.setPen(source.pen().color())
            self._target.setFont(item.font())
            self._target.drawText(start, item.text())
            self._target.setTransform(self._base)


class _Device(QPaintDevice):
    def __init__(self, engine: QPaintEngine) -> None:
        super().__init__()
        self._engine = engine

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        """Those of a picture, or Qt would rescale what is played."""
        return QPicture().metric(metric)
