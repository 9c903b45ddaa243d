"""All frames in place of the image, by sequence."""

from bisect import bisect_right
from itertools import accumulate

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.gallery import CAPTION, GAP, Gallery
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.thumbnails import PAGE_BUDGET
from hazop_annotator.study.tagging.browsing import Group

_HEADING = 30


class Grid(Gallery):
    def __init__(self, context: Context, browser: Browser, tagger: Tagger) -> None:
        super().__init__(context, browser, tagger, threads=2, budget=PAGE_BUDGET)
        self.columns = 1
        self.least_width = 190  # of a cell
        self._groups: list[Group] = []
        self._tops = [0]  # of each group, and the end
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAccessibleName("All frames")

    def zoom_by(self, factor: float) -> None:
        self.least_width = min(max(round(self.least_width * factor), 100), 600)
        self.lay_out()

    def cell_rect(self, place: int) -> QRect:
        number = bisect_right(self._groups, place, key=lambda group: group.start) - 1
        row, column = divmod(place - self._groups[number].start, self.columns)
        left = GAP + column * (self._cell.width() + GAP)
        return QRect(QPoint(left, self._first_row(number) + row * self._step), self._cell)

    def places_in_view(self) -> range:
        shown = self._groups_in_view()
        if not shown:
            return range(0)
        return range(self._place_from(shown[0], 0), self._place_from(shown[-1], self.height(), 1))

    @property
    def _step(self) -> int:
        return self._cell.height() + GAP

    def _first_row(self, number: int) -> int:
        heading = _HEADING if self._groups[number].title else GAP
        return self._tops[number] + heading - self.verticalScrollBar().value()

    def _place_from(self, number: int, y: int, rows_on: int = 0) -> int:
        group, row = self._groups[number], (y - self._first_row(number)) // self._step + rows_on
        return group.start + min(max(row, 0) * self.columns, group.length)

    def _groups_in_view(self) -> range:
        top = self.verticalScrollBar().value()
        last = min(bisect_right(self._tops, top + self.height()), len(self._groups))
        return range(bisect_right(self._tops, top) - 1, last)

    def _arrange(self) -> None:
        width = self.viewport().width() - GAP
        self.columns = max(1, width // (self.least_width + GAP))
        cell = max(width // self.columns - GAP, 1)
        self._cell = QSize(cell, round(cell / self._aspect) + CAPTION)
        self._groups = self._browser.groups
        heights = (
            (_HEADING if group.title else GAP) + -(-group.length // self.columns) * self._step
            for group in self._groups
        )
        self._tops = [0, *accumulate(heights)]
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self._tops[-1] - self.height()))
        bar.setPageStep(self.height())
        bar.setSingleStep(self._step // 3)

    def _reveal(self, cell: QRect) -> None:
        shift = max(cell.bottom() + GAP - self.height(), 0) + min(cell.top() - _HEADING, 0)
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + shift)

    def _paint_headings(self, painter: QPainter) -> None:
        painter.setPen(QColor(self._context.theme.text))
        for number in self._groups_in_view():
            if (group := self._groups[number]).title:
                line = QRect(GAP, self._first_row(number) - _HEADING, self.width(), _HEADING)
                text = f"{group.title}  ·  {counted(group.length, 'frame')}"
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)
