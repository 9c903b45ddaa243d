"""Painting one frame of the strip or the grid, with its badges."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hazop_annotator.figures.palette import BIN_COLOURS, Theme
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer import Failure
from hazop_annotator.gui.viewer.overlays import SHADE, paint_label, paint_tick
from hazop_annotator.gui.viewer.thumbnails import Thumbnail

CAPTION = 18  # the height of the line under the picture
_BADGE = 15
_INSET = 3
_CENTRED = Qt.AlignmentFlag.AlignCenter


def paint_cell(
    painter: QPainter,
    cell: QRectF,
    place: int,
    thumbnail: Thumbnail | Failure | None,
    browser: Browser,
    tagger: Tagger,
    theme: Theme,
) -> None:
    row = browser.rows[place]
    box = cell.adjusted(0, 0, 0, -CAPTION)
    is_current = place == browser.place
    if is_current or place in browser.selection:
        painter.setPen(QPen(QColor(theme.accent), 2 if is_current else 1))
        painter.setBrush(QColor(theme.selection))
        painter.drawRoundedRect(cell.adjusted(-3, -3, 3, 1), 4, 4)
    painter.fillRect(box, QColor(theme.canvas))
    painter.setPen(QColor(theme.text if is_current else theme.muted))
    if isinstance(thumbnail, Thumbnail):
        thumbnail.paint(painter, box)
    elif thumbnail:
        painter.drawText(box, _CENTRED, "No picture")
    name = painter.fontMetrics().elidedText(
        browser.index.ids[row], Qt.TextElideMode.ElideLeft, int(cell.width())
    )
    painter.drawText(QRectF(cell.left(), box.bottom(), cell.width(), CAPTION), _CENTRED, name)

    box.adjust(_INSET, _INSET, -_INSET, -_INSET)
    marks = browser.marks(row)
    if grade := browser.grades.get(browser.index.keys[row]):
        corner = QRectF(box.left(), box.top(), _BADGE, _BADGE)
        paint_label(painter, corner, grade.bin, BIN_COLOURS[grade.bin])
    if marks.reviewed:
        corner = QRectF(box.right() - _BADGE, box.top(), _BADGE, _BADGE)
        paint_tick(painter, corner, theme.good, theme.surface)
    _paint_tags(painter, box, sorted(marks.hids), tagger)


def _paint_tags(painter: QPainter, box: QRectF, hids: list[int], tagger: Tagger) -> None:
    left, metrics = box.left(), painter.fontMetrics()
    for number, hid in enumerate(hids):
        text, colour, rest = str(hid), tagger.colour_of(hid), len(hids) - number
        room_for_rest = metrics.horizontalAdvance(f"+{rest}") + 9 if rest > 1 else 0
        if is_last := left + metrics.horizontalAdvance(text) + 9 + room_for_rest > box.right():
            text, colour = f"+{rest}", SHADE
        width = metrics.horizontalAdvance(text) + 7
        paint_label(painter, QRectF(left, box.bottom() - _BADGE, width, _BADGE), text, colour)
        if is_last:
            return
        left += width + 2
