"""Entries as chips. They are painted, since a layout for every frame would be slow."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from hazop_annotator.figures.palette import blend
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.viewer.controls import passing_menu
from hazop_annotator.gui.viewer.overlays import paint_label
from hazop_annotator.gui.widgets import icon, no_mnemonic, tooltip

_GAP = 4
_AROUND_TEXT = 34
_LEAST_LETTERS = 14  # a text that would be cut shorter gives way to the HID
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Chip(NamedTuple):
    hid: int
    text: str
    colour: str
    tip: str = ""
    key: str = ""  # shown in place of the dot
    is_chosen: bool = False
    is_foreign: bool = False  # someone else's
    is_struck: bool = False  # it will not count
    is_pinned: bool = False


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
        """Of those that fit. The rest are behind a "+n" at the end of the row."""
        if self._columns:
            step = (self.width() + _GAP) // self._columns
            places = (divmod(number, self._columns) for number in range(len(self.chips)))
            return [
                QRectF(column * step, row * (self._height + _GAP), step - _GAP, self._height)
                for row, column in places
            ]
        boxes, left = [], 0
        for width in self._widths():
            boxes.append(QRectF(left, 0, width - _GAP, self._height))
            left += width
        return boxes

    def chip_at(self, point: QPoint) -> Chip | None:
        boxes = zip(self.chips, self.boxes(), strict=False)
        return next((chip for chip, box in boxes if box.contains(point)), None)

    def text_of(self, chip: Chip, box: QRectF) -> str:
        """As much as reads well in the box."""
        room = int(self._words(chip, box).width())
        text = self.fontMetrics().elidedText(chip.text, Qt.TextElideMode.ElideRight, room)
        return text if text == chip.text or len(text) >= _LEAST_LETTERS else str(chip.hid)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            boxes = self.boxes()
            for chip, box in zip(self.chips, boxes, strict=False):
                self._paint_chip(painter, chip, box)
            if rest := len(self.chips) - len(boxes):
                painter.setPen(QColor(self._context.theme.accent))
                left = int(boxes[-1].right()) + 2 * _GAP if boxes else 0
                painter.drawText(self.rect().adjusted(left, 0, 0, 0), _MIDDLE, f"+{rest}")
            if not self.chips:
                painter.setPen(QColor(self._context.theme.muted))
                text = self.fontMetrics().elidedText(
                    self.placeholder, Qt.TextElideMode.ElideRight, self.width()
                )
                painter.drawText(self.rect(), _MIDDLE, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if chip := self.chip_at(event.position().toPoint()):
            self.clicked.emit(chip.hid)
        elif rest := self.chips[len(self.boxes()) :]:
            menu = passing_menu(self)
            for chip in rest:
                menu.addAction(no_mnemonic(chip.text), partial(self.clicked.emit, chip.hid))
            menu.popup(event.globalPosition().toPoint())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            chip = self.chip_at(event.pos())
            QToolTip.showText(event.globalPos(), tooltip(chip.tip if chip else ""), self)
            return True
        return super().event(event)

    def _widths(self) -> list[int]:
        """Each has room for its HID. What is left goes to the texts, the chosen one's first."""
        advance = self.fontMetrics().horizontalAdvance
        widths = [advance(str(chip.hid)) + _AROUND_TEXT for chip in self.chips]
        spare = self.width() + _GAP - sum(widths)
        if spare < 0:
            spare -= advance(f"+{len(widths)}") + 2 * _GAP
            while spare < 0 and widths:
                spare += widths.pop()
            return widths
        order = sorted(range(len(widths)), key=lambda place: not self.chips[place].is_chosen)
        named = []
        for place in order:
            text = self.chips[place].text
            least = min(advance(text), advance(text[:_LEAST_LETTERS] + "…"))
            if (more := max(least + _AROUND_TEXT - widths[place], 0)) <= spare:
                widths[place], spare = widths[place] + more, spare - more
                named.append(place)
        lacking = {
            each: advance(self.chips[each].text) + _AROUND_TEXT - widths[each] for each in named
        }
        for done, place in enumerate(sorted(named, key=lambda each: lacking[each])):
            more = max(min(lacking[place], spare // (len(named) - done)), 0)
            widths[place], spare = widths[place] + more, spare - more
        return widths

    def _mark(self, chip: Chip, box: QRectF) -> QRectF:
        if not chip.key:
            return QRectF(box.left() + 8, box.center().y() - 4, 8, 8)
        side = self._height - 6
        width = max(side, self.fontMetrics().horizontalAdvance(chip.key) + 6)
        return QRectF(box.left() + 3, box.top() + 3, width, side)

    def _words(self, chip: Chip, box: QRectF) -> QRectF:
        left = self._mark(chip, box).right() + 5 - box.left()
        return box.adjusted(left, 0, -16 if chip.is_pinned else -3, 0)

    def _paint_chip(self, painter: QPainter, chip: Chip, box: QRectF) -> None:
        theme = self._context.theme
        pen = QPen(QColor(chip.colour if chip.is_chosen or chip.is_foreign else theme.border))
        pen.setStyle(Qt.PenStyle.DashLine if chip.is_foreign else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(blend(chip.colour, theme.surface, 0.25 * chip.is_chosen)))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        paint_label(painter, self._mark(chip, box), chip.key, chip.colour)
        if chip.is_pinned:
            corner = QRectF(box.right() - 16, box.center().y() - 7, 14, 14)
            icon("pin", theme.muted).paint(painter, corner.toRect())
        font = self.font()
        font.setStrikeOut(chip.is_struck)
        painter.setFont(font)
        painter.setPen(QColor(theme.muted if chip.is_struck else theme.text))
        painter.drawText(self._words(chip, box), _MIDDLE, self.text_of(chip, box))
        painter.setFont(self.font())
