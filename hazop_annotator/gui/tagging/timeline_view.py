"""The timeline's plot. Its x counts a video's frames, and its y is pixels from the top."""

from functools import partial

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QEvent, QMarginsF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from hazop_annotator.figures.palette import Theme, blend
from hazop_annotator.figures.plot import Plot, pen
from hazop_annotator.gui.widgets import tooltip
from hazop_annotator.study.tagging.timeline import Track

_MARGINS, _TEXT = QMarginsF(56, 3, 110, 3), 12
_HEIGHT = 82
_LANES = {"Score": (24, 42), "Truth": (56, 12), "Tags": (73, 12)}  # middle and height


class TimelineView(pg.GraphicsView):
    sought = Signal(int)  # a frame's number in the video

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QGraphicsView { background: transparent; }")
        self.plot: Plot | None = None
        self._track = Track(np.empty(0), np.empty(0))

    def show_video(self, track: Track, tags: list[str], theme: Theme) -> None:
        """`tags` has a colour, or none, for each frame. A video as long keeps the zoom."""
        old, count = self.plot, len(tags)
        self.plot = plot = Plot(QRectF(self.rect()), _MARGINS, theme)
        self.scene().addItem(plot)
        plot.show_range((0, count), (_HEIGHT, 0), zooms="x")
        if old is not None:
            if len(self._track.labels) == count:
                plot.box.setRange(old.box.viewRect())
            shiboken6.delete(old)
        self._track = track
        plot.axis("left", [(y, title) for title, (y, _) in _LANES.items()], size=_TEXT)
        self._notes = plot.axis("right", [], size=_TEXT)
        kinds = [track.labels == 1, track.labels == 0]
        self._lane(plot, "Score", np.where(kinds[0], blend(theme.danger, theme.surface, 0.1), ""))
        self._lane(plot, "Truth", np.select(kinds, [theme.danger, theme.border], ""))
        self._lane(plot, "Tags", np.array(tags))
        middle, height = _LANES["Score"]
        y = middle - (track.scores - 0.5) * (height - 4)
        plot.line(np.arange(count) + 0.5, y, theme.accent, 1)  # a wider pen is many times as slow
        self._message = plot.note(0, middle, "", size=_TEXT)
        self._cursor = pg.InfiniteLine(pen=pen(theme.text, 2))
        plot.box.addItem(self._cursor)

    def show_frame(self, number: int, message: str) -> None:
        assert self.plot is not None
        shown = self.plot.box.viewRect()
        if not shown.left() <= number + 0.5 <= shown.right():
            self.plot.box.translateBy(x=number + 0.5 - shown.center().x())
        self._cursor.setValue(number + 0.5)
        self._message.setText(message)
        self._message.setX(self.plot.box.viewRect().center().x())
        middles = [middle for middle, _ in _LANES.values()]
        self._notes.setTicks([list(zip(middles, self._facts(number), strict=True))])

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or self.plot is None:
            return super().viewportEvent(event)
        facts = " · ".join(filter(None, self._facts(self._number_at(event.x()))[::-1]))
        QToolTip.showText(event.globalPos(), tooltip(f"{facts}\nThe wheel zooms in and out."), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.plot is not None and event.buttons():
            self.sought.emit(self._number_at(event.position().x()))

    mouseMoveEvent = mouseDoubleClickEvent = mousePressEvent

    def _number_at(self, x: float) -> int:
        assert self.plot is not None
        number = int(self.plot.box.mapSceneToView(pg.Point(x, 0)).x())
        return min(max(number, 0), len(self._track.labels) - 1)

    def _facts(self, number: int) -> list[str]:
        """One for each lane."""
        label, score = (each[number] for each in self._track)
        return [
            "" if np.isnan(score) else f"{score:.2f}",
            {0: "normal", 1: "anomalous"}.get(label, "no label"),
            f"{number + 1:,} of {len(self._track.labels):,}",
        ]

    def _lane(self, plot: Plot, title: str, colours: np.ndarray) -> None:
        """A bar for each run of a colour. Its outline keeps a single frame visible."""
        y, height = _LANES[title]
        bars = partial(pg.BarGraphItem, y=y, height=height - 1)
        surface = plot.theme.surface
        plot.box.addItem(bars(x0=[0], x1=[len(colours)], brush=surface, pen=pen(surface)))
        edges = np.flatnonzero(np.r_[True, colours[1:] != colours[:-1], True])
        for colour in filter(None, np.unique(colours).tolist()):
            is_own = colours[edges[:-1]] == colour
            starts, stops = edges[:-1][is_own], edges[1:][is_own]
            plot.box.addItem(bars(x0=starts, x1=stops, brush=colour, pen=pen(colour)))
