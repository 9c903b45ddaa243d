"""Shows a figure, explains its parts under the pointer, and opens those that lead to frames."""

import time
from collections.abc import Iterator

import pyqtgraph as pg
import shiboken6
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsRectItem, QGraphicsScene, QScrollArea, QSizePolicy, QToolTip

from hazop_annotator.figures.figure import Figure
from hazop_annotator.figures.plot import Part, Plot, Spot, faded, pen
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.widgets import tooltip

_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}
_Updates = pg.GraphicsView.ViewportUpdateMode
_BUILDING_S = 0.01  # before the window gets its turn


class FigureView(pg.GraphicsView):
    opened = Signal(object)  # a Link
    pointed = Signal(object, QRectF)  # a Spot or None, and its place
    zoom_changed = Signal()

    def __init__(self, background: Background) -> None:
        super().__init__(background=None)
        self._jobs = background
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # of a background as long as the page
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.figure: Figure | None = None
        self.parts: list[Part] = []
        self._steps: Iterator[bool] | None = None
        self._is_new = False
        self._builder = QTimer(self, interval=1)
        self._builder.timeout.connect(self._build_on)
        self._marked: Spot | None = None
        self._marker = QGraphicsRectItem()  # one from `addRect` would be freed twice
        self.scene().addItem(self._marker)
        self._marker.setZValue(1)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)

    @property
    def is_complete(self) -> bool:
        return not self._builder.isActive()

    @property
    def can_zoom(self) -> bool:
        return any(isinstance(part, Plot) and any(part.box.mouseEnabled()) for part in self.parts)

    @property
    def zoomed_plots(self) -> list[Plot]:
        return [part for part in self.parts if isinstance(part, Plot) and part.is_zoomed]

    def show_figure(self, figure: Figure) -> None:
        self.figure, self._steps = figure, self._build(figure)
        self.setBackground(figure.theme.surface)
        self.setAccessibleName(figure.title)
        self.setFixedHeight(figure.height)
        self._is_new = True
        self._builder.start()
        self._jobs.set_awaited(self, True)

    def reset_zoom(self) -> None:
        for plot in self.zoomed_plots:
            plot.reset_zoom()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or event.type() != QEvent.Type.ToolTip:
            return super().viewportEvent(event)
        self._hover(QPointF(event.pos()))
        if (spot := self._marked) and spot.tip:
            text = f"{spot.tip}\nClick to open the frames." if spot.link else spot.tip
            QToolTip.showText(event.globalPos(), tooltip(text), self, self._marker.rect().toRect())
        else:
            QToolTip.hideText()
        return True

    def wheelEvent(self, event: QWheelEvent) -> None:
        """By itself the wheel scrolls the page."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._mark(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        links = {
            spot.link: (part, spot) for part in self.parts for spot in part.all_spots() if spot.link
        }
        order, marked = list(links), self._marked.link if self._marked else None
        if event.key() in _STEPS and links:
            step = _STEPS[Qt.Key(event.key())]
            here = order.index(marked) if marked in links else min(-step, 0)
            self._go_to(*links[order[(here + step) % len(order)]])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and marked in links:
            self.opened.emit(marked)
        else:
            event.ignore()

    def _build(self, figure: Figure) -> Iterator[bool]:
        """Each part takes the place of an old one, and its zoom, so that nothing flickers."""
        count = 0
        for count, part in enumerate(figure.parts(), 1):
            self.scene().addItem(part)
            old = self.parts[count - 1] if count <= len(self.parts) else None
            self.parts[count - 1 : count] = [part]
            if isinstance(part, Plot):
                if isinstance(old, Plot) and old.is_zoomed:
                    part.box.setRange(old.box.viewRect())
                part.box.sigRangeChanged.connect(self._note_zoom)
            if old is not None:
                shiboken6.delete(old)
            yield True
        while len(self.parts) > count:
            shiboken6.delete(self.parts.pop())
            yield True
        if self._marked:
            self._hover(self._marker.rect().center())
        self.zoom_changed.emit()

    def _build_on(self) -> None:
        """It is painted in a turn of its own, since a part and its painting would be a stall."""
        if self._is_new:  # its page has yet to be laid out and painted
            self._is_new = False
            return
        if self._steps is None:
            self._builder.stop()
            self._jobs.set_awaited(self, False)
            self.viewport().update()
        if self._steps is None or self.scene().dragButtons:
            self.setViewportUpdateMode(_Updates.MinimalViewportUpdate)
            return
        self.setViewportUpdateMode(_Updates.NoViewportUpdate)
        end = time.monotonic() + _BUILDING_S
        while self._steps and time.monotonic() < end:
            if not next(self._steps, False):
                self._steps = None

    def _note_zoom(self) -> None:
        self._mark(None)
        self.zoom_changed.emit()

    def _hover(self, point: QPointF) -> None:
        found = [
            (part, spot)
            for part in self.parts
            if part.sceneBoundingRect().contains(point) and (spot := part.spot_at(point))
        ]
        self._mark(found[-1] if found and not self.scene().dragButtons else None)

    def _click(self, event: MouseClickEvent) -> None:
        self._hover(event.scenePos())
        if event.button() == Qt.MouseButton.LeftButton and self._marked and self._marked.link:
            self.opened.emit(self._marked.link)

    def _go_to(self, part: Part, spot: Spot) -> None:
        self._mark((part, spot))
        corner, page = self._marker.rect().bottomRight().toPoint(), self.parentWidget()
        while page is not None and not isinstance(page, QScrollArea):
            page = page.parentWidget()
        if page is not None and (content := page.widget()) is not None:
            page.ensureVisible(0, self.mapTo(content, corner).y(), 0, 120)
        QToolTip.showText(self.mapToGlobal(corner), tooltip(spot.tip), self)

    def _mark(self, found: tuple[Part, Spot] | None) -> None:
        """A spot is shaded, and outlined if it leads to frames."""
        self._marked = spot = found[1] if found else None
        self._marker.setRect(found[0].place_of(found[1]) if found else QRectF())
        self._marker.setVisible(spot is not None)
        if spot and self.figure:
            self._marker.setPen(pen(self.figure.theme.text if spot.link else None))
            self._marker.setBrush(faded(self.figure.theme.text, 0.06))
        self.pointed.emit(spot, self._marker.rect())
        is_link = spot is not None and spot.link is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor
        )
