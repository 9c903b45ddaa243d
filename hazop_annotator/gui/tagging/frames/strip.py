"""The row of frames under the image."""

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.gallery import CAPTION, GAP, Gallery
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.thumbnails import ROW_BUDGET

_AFTER_PAINTING_MS = 5  # the frame itself comes first


class Strip(Gallery):
    def __init__(self, context: Context, browser: Browser, tagger: Tagger) -> None:
        super().__init__(context, browser, tagger, threads=1, budget=ROW_BUDGET)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(84)
        self.setAccessibleName("Frames")

    def cell_rect(self, place: int) -> QRect:
        left = GAP + place * self._step - self.horizontalScrollBar().value()
        return QRect(left, 7, self._cell.width(), self._cell.height())

    def places_in_view(self) -> range:
        left = self.horizontalScrollBar().value()
        last = (left + self.viewport().width()) // self._step + 1
        return range(left // self._step, min(last, len(self._browser.rows)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()) * self._step // 120)

    @property
    def _step(self) -> int:
        return self._cell.width() + GAP

    def _note_move(self) -> None:
        QTimer.singleShot(_AFTER_PAINTING_MS, self, self._follow)

    def _arrange(self) -> None:
        height = self.height() - 10
        self._cell = QSize(round((height - CAPTION) * self._aspect), height)
        length = GAP + len(self._browser.rows) * self._step
        self.horizontalScrollBar().setRange(0, max(0, length - self.viewport().width()))

    def _reveal(self, cell: QRect) -> None:
        """With the next frames in sight. A click leaves the strip still under the cursor."""
        width = self.viewport().width()
        margin = GAP if QApplication.mouseButtons() else min(2 * self._step, width // 3)
        shift = max(cell.right() + margin - width, 0) + min(cell.left() - margin, 0)
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + shift)

    def _paint_headings(self, painter: QPainter) -> None:
        """A line where a sequence starts."""
        colour = QColor(self._context.theme.muted)
        for place in self.places_in_view():
            if place and self._browser.group_at(place).start == place:
                cell = self.cell_rect(place)
                painter.fillRect(cell.left() - GAP // 2 - 1, cell.top(), 2, cell.height(), colour)
