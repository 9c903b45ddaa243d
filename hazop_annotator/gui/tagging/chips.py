"""Entries as chips. They are painted, since a layout for every frame would be slow."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from hazop_annotator.figures.palette import blend
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.viewer.overlays import paint_label
from hazop_annotator.gui.widgets import tooltip

_GAP = 4
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Chip(NamedTuple):
    hid: int
    text: str
    colour: str
    tip: str = ""
    key: str = ""  # shown in place of the dot
    is_chosen: bool = False
    is_foreign: bool = False  # someone else's


class Chips(QWidget):
    """Entries in a row, or in a grid of that many columns."""

    clicked = Signal(int)

    def __init__(self, context: Context, columns: int | None = None) -> None:
        super().__init__()
        self._context = context
        self._columns = columns
        self._height = self.fontMetrics().height() + 8
        self.chips: Sequence[Chip] = ()
        self.placeholder = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self._height)

    def show_chips(self, chips: Sequence[Chip], placeholder: str = "") -> None:
        if (chips, placeholder) != (self.chips, self.placeholder):
            self.chips, self.placeholder = chips, placeholder
            rows = max(1, -(-len(chips) // self._columns)) if self._columns else 1
            self.setFixedHeight(rows * (self._height + _GAP) - _GAP)
            self.setAccessibleName(", ".join(chip.text for chip in chips) or placeholder)
            self.update()

    def boxes(self) -> list[QRectF]:
        if self._columns:
            step = (self.width() + _GAP) // self._columns
            places = (divmod(number, self._columns) for number in range(len(self.chips)))
            return [
                QRectF(column * step, row * (self._height + _GAP), step - _GAP, self._height)
                for row, column in places
            ]
        wanted = [self.fontMetrics().horizontalAdvance(chip.text) + 34 for chip in self.chips]
        # Where they do not fit, the widest give way first.
        room, widest = float(self.width() + _GAP), float(self.width())
        for number, width in enumerate(sorted(wanted)):
            if width > (widest := room / (len(wanted) - number)):
                break
            room -= width
        boxes, left = [], 0
        for width in wanted:
            boxes.append(QRectF(left, 0, int(min(width, widest)) - _GAP, self._height))
            left += int(min(width, widest))
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip, box in zip(self.chips, self.boxes(), strict=True):
                self._paint_chip(painter, chip, box)
            if not self.chips:
                painter.setPen(QColor(self._context.theme.muted))
                text = self.fontMetrics().elidedText(
                    self.placeholder, Qt.TextElideMode.ElideRight, self.width()
                )
                painter.drawText(self.rect(), _MIDDLE, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for chip, box in zip(self.chips, self.boxes(), strict=True):
            if box.contains(event.position()):
                self.clicked.emit(chip.hid)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            boxes = zip(self.chips, self.boxes(), strict=True)
            tip = next((chip.tip for chip, box in boxes if box.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)

    def _paint_chip(self, painter: QPainter, chip: Chip, box: QRectF) -> None:
        theme = self._context.theme
        pen = QPen(QColor(chip.colour if chip.is_chosen or chip.is_foreign else theme.border))
        pen.setStyle(Qt.PenStyle.DashLine if chip.is_foreign else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(blend(chip.colour, theme.surface, 0.25 * chip.is_chosen)))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        side = self._height - 6 if chip.key else 8
        mark = QRectF(box.left() + (3 if chip.key else 8), box.center().y() - side / 2, side, side)
        paint_label(painter, mark, chip.key, chip.colour)
        words = QRectF(mark.right() + 5, box.top(), box.right() - mark.right() - 8, box.height())
        text = self.fontMetrics().elidedText(
            chip.text, Qt.TextElideMode.ElideRight, int(words.width())
        )
        painter.setPen(QColor(theme.text))
        painter.drawText(words, _MIDDLE, text)
