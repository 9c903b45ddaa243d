"""Text that changes with every frame. It is painted, since a layout would be slow."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hazop_annotator.gui.context import Context

_SPACE = 12
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Line(QWidget):
    """Pieces of text, each with the name of one of the theme's colours."""

    def __init__(self, context: Context, *, from_right: bool = False) -> None:
        super().__init__()
        self._context = context
        self._from_right = from_right
        self._pieces: Sequence[tuple[str, str]] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 8)

    def text(self) -> str:
        return "  ".join(text for text, _ in self._pieces)

    def say(self, *pieces: tuple[str, str]) -> None:
        if pieces != self._pieces:
            self._pieces = pieces
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        widths = [metrics.horizontalAdvance(text) + _SPACE for text, _ in self._pieces]
        left = max(self.width() - sum(widths) + _SPACE - 2, 0) if self._from_right else 0
        with QPainter(self) as painter:
            for (text, colour), width in zip(self._pieces, widths, strict=True):
                painter.setPen(QColor(getattr(self._context.theme, colour)))
                shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - left)
                painter.drawText(QRectF(left, 0, width, self.height()), _MIDDLE, shown)
                left += width
