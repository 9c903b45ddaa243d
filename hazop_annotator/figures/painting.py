"""What has no axes is painted in the background: headings, captions and the rows of a table."""

import math
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPicture, QPolygonF
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from hazop_annotator.figures.palette import Theme
from hazop_annotator.figures.plot import Part, Spot
from hazop_annotator.figures.text import NORMAL, fitted, font, metrics, text_width

_SHIFTS = {"left": 0, "centre": 0.5, "right": 1}


class Painting:
    """A strip across a figure. Heights are counted from its top."""

    def __init__(self, theme: Theme, height: float) -> None:
        self.theme, self.height = theme, height
        self.spots: list[Spot] = []
        self.picture = QPicture()
        self.painter = QPainter(self.picture)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def box(self, area: QRectF, colour: str) -> None:
        self.painter.fillRect(area, QColor(colour))

    def dot(self, x: float, y: float, size: float, fill: str, edge: str) -> None:
        for radius, colour in ((size / 2 + 0.6, edge), (size / 2 - 0.6, fill)):
            self._fill_with(colour)
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def polygon(self, corners: list[QPointF], colour: str) -> None:
        self._fill_with(colour)
        self.painter.drawPolygon(QPolygonF(corners))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str | None = None,
        *,
        size: int = NORMAL,
        bold: bool = False,
        align: Literal["left", "centre", "right"] = "left",
        room: float = math.inf,
        upright: bool = False,
    ) -> float:
        """One line, centred on `y`, or if upright on `x` and rising from `y`. Gives its length."""
        text = fitted(text, room, size, bold)
        length, drop = text_width(text, size, bold), metrics(size).capHeight() / 2
        self.painter.setPen(QColor(colour or self.theme.text))
        self.painter.setFont(font(size, bold))
        self.painter.translate(x, y)
        self.painter.rotate(-90 if upright else 0)
        self.painter.drawText(QPointF(-length * _SHIFTS[align], drop), text)
        self.painter.resetTransform()
        return length

    def _fill_with(self, colour: str) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))


class Painted(Part):
    def __init__(self, area: QRectF, painting: Painting) -> None:
        super().__init__(area)
        self.spots, self._picture = painting.spots, painting.picture

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.drawPicture(0, 0, self._picture)
