"""A page of large frames. It has pages and does not scroll, so that it knows what was shown."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.viewer import Failure, Loader, Overlay
from hazop_annotator.gui.viewer.overlays import paint_overlays, paint_tick
from hazop_annotator.gui.viewer.picture import to_qimage
from hazop_annotator.gui.viewer.thumbnails import PAGE_BUDGET, Thumbnail
from hazop_annotator.regions import Region
from hazop_annotator.study.candidates import search
from hazop_annotator.study.pictures.changes import stamp_of
from hazop_annotator.study.sweep.wall import Tile
from hazop_annotator.study.tagging.region_check import gauge

_LEAST_WIDTH, _LEAST_HEIGHT = 330, 180  # of a tile
_GAP = 6
_PROPOSED, _TAGGED = "#f0e442", "#00c896"
_NOTCH = 120
_ALIGN = Qt.AlignmentFlag


class Wanted(NamedTuple):
    dataset: str
    frame: str
    hid: int | None  # whose regions to propose
    width: int  # of the box that it must fit, in device pixels
    height: int


class Picture(NamedTuple):
    thumbnail: Thumbnail
    width: int  # of the frame itself
    proposed: tuple[Region, ...]
    is_too_small: bool  # what is proposed, to count

    @property
    def nbytes(self) -> int:
        return self.thumbnail.nbytes


class Wall(QWidget):
    clicked = Signal()  # on the tile that is now `tile`
    opened = Signal()
    turned = Signal()  # other tiles are on the page
    painted = Signal()  # `shown` or `is_complete` has changed

    def __init__(self, context: Context) -> None:
        super().__init__(accessibleName="Frames to look through")
        self._context = context
        self.setMinimumSize(_LEAST_WIDTH, _LEAST_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.tiles: Sequence[Tile] = ()
        self.ahead: Sequence[Tile] = ()  # the next entry's, to load in time
        self.tags: dict[Tile, tuple[Region, ...]] = {}  # one's own, on this page
        self.place = 0
        self.shown: set[tuple[str, str]] = set()  # the frames that were painted, with their dataset
        self.shows_regions, self.names_entries = True, False
        self._done: set[Tile] = set()  # painted, or found unreadable
        self._wheel = 0
        self.loader: Loader[Wanted, Picture] = Loader(self._make, PAGE_BUDGET, 2, self)
        self.loader.loaded.connect(lambda: self.update())

    @property
    def tile(self) -> Tile | None:
        return self.tiles[self.place] if self.tiles else None

    @property
    def page_size(self) -> int:
        columns, rows = self._grid
        return columns * rows

    @property
    def first(self) -> int:
        return self.place - self.place % self.page_size

    @property
    def page(self) -> Sequence[Tile]:
        return self.tiles[self.first : self.first + self.page_size]

    @property
    def is_complete(self) -> bool:
        return bool(self.tiles) and self._done.issuperset(self.page)

    def picture(self, tile: Tile) -> Picture | None:
        """Only once it has been painted, so that nothing is accepted unseen."""
        made = self.loader.get(self._wanted(tile)) if tile in self._done else None
        return made if isinstance(made, Picture) else None

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles, self.place, self._done = tiles, 0, set()
        self.turned.emit()
        self.update()

    def go(self, place: int) -> None:
        first, self.place = self.first, max(min(place, len(self.tiles) - 1), 0)
        if first != self.first:
            self.turned.emit()
        self.update()

    def step(self, way: int) -> None:
        self.go(self.place + way)

    def can_turn(self, way: int) -> bool:
        return 0 <= self.first + way * self.page_size < len(self.tiles)

    def turn(self, way: int) -> None:
        if self.can_turn(way):
            self.go(self.first + way * self.page_size)

    def toggle_regions(self) -> None:
        self.shows_regions = not self.shows_regions
        self.update()

    def box(self, number: int) -> QRectF:
        """Of the page's tile with that number, with its caption."""
        columns, rows = self._grid
        width, height = (self.width() + _GAP) // columns, (self.height() + _GAP) // rows
        row, column = divmod(number, columns)
        return QRectF(column * width, row * height, width - _GAP, height - _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.turned.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for number in range(len(self.page)):
            if self.box(number).contains(event.position()):
                self.go(self.first + number)
                if event.button() == Qt.MouseButton.LeftButton:
                    self.clicked.emit()
                elif event.button() == Qt.MouseButton.RightButton:
                    self.opened.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        if abs(self._wheel) >= _NOTCH:
            self.turn(-1 if self._wheel > 0 else 1)
            self._wheel = 0

    def paintEvent(self, event: QPaintEvent) -> None:
        page, size, done = self.page, self.page_size, len(self._done)
        following = self.tiles[self.first + size :][:size]
        self.loader.want(map(self._wanted, (*page, *self.ahead[:size], *following)))
        with QPainter(self) as painter:
            for number, tile in enumerate(page):
                self._paint_picture(painter, self.box(number), tile)
                self._paint_caption(painter, self.box(number), tile)
            if page:
                painter.setPen(QPen(QColor(self._context.theme.accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.box(self.place - self.first).adjusted(1, 1, -1, -1))
        if len(self._done) != done:
            self.painted.emit()

    @property
    def _grid(self) -> tuple[int, int]:
        columns = min(max(self.width() // _LEAST_WIDTH, 1), 4)
        return columns, min(max(self.height() // _LEAST_HEIGHT, 1), 4)

    @property
    def _caption_height(self) -> int:
        return self.fontMetrics().height() + 8

    def _wanted(self, tile: Tile) -> Wanted:
        box, ratio = self.box(0), self.devicePixelRatioF()
        size = round(box.width() * ratio), round((box.height() - self._caption_height) * ratio)
        return Wanted(tile.dataset, tile.frame, tile.hid if tile.is_candidate else None, *size)

    def _make(self, wanted: Wanted) -> Picture:
        """In the background."""
        study, (dataset, frame, hid) = self._context.study, wanted[:3]
        layers, desk = study.layers(dataset, frame), self._context.desk
        stamp = stamp_of(layers)
        image = pictures.toned(layers[study.task.image_layer])
        height, width = image.shape[:2]
        fitting = max(1, min(wanted.width, round(wanted.height * width / height)))
        proposed = () if hid is None else search.proposal(study, dataset, frame, hid, desk)
        small = Thumbnail(to_qimage(pictures.resized(image, fitting)), stamp)
        is_too_small = bool(proposed) and not gauge(study, layers, proposed).is_large_enough
        return Picture(small, width, tuple(proposed), is_too_small)

    def _paint_picture(self, painter: QPainter, box: QRectF, tile: Tile) -> None:
        theme, made = self._context.theme, self.loader.get(self._wanted(tile))
        box = box.adjusted(0, 0, 0, -self._caption_height)
        painter.fillRect(box, QColor(theme.canvas))
        if made is None:
            return
        self._done.add(tile)
        if isinstance(made, Failure):
            painter.setPen(QColor(theme.muted))
            flags = _ALIGN.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(box.adjusted(8, 8, -8, -8), flags, made.message)
            return
        self.shown.add((tile.dataset, tile.frame))
        made.thumbnail.paint(painter, box)
        size = made.thumbnail.image.size().toSizeF() / self.devicePixelRatioF()
        scale, middle = size.width() / made.width, box.center()
        left, top = middle.x() - size.width() / 2, middle.y() - size.height() / 2
        is_tagged = tile in self.tags
        overlays = [
            Overlay(region, _TAGGED if is_tagged else _PROPOSED, dashed=not is_tagged)
            for region in self.tags.get(tile, made.proposed)
            if self.shows_regions and region.view == "left"
        ]
        painter.save()
        painter.setClipRect(box)
        paint_overlays(painter, overlays, QTransform(scale, 0, 0, scale, left, top), True)
        if is_tagged:
            tick = QRectF(box.right() - 30, box.top() + 8, 22, 22)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_tick(painter, tick, theme.good, theme.surface)
        painter.restore()

    def _paint_caption(self, painter: QPainter, box: QRectF, tile: Tile) -> None:
        theme, metrics = self._context.theme, self.fontMetrics()
        box.setTop(box.bottom() - self._caption_height)
        painter.fillRect(box, QColor(theme.surface))
        box.adjust(8, 0, -8, 0)
        if tile in self.tags:
            state, colour = "tagged", theme.good
        elif tile.is_candidate:
            state, colour = (
                ("candidate", theme.accent) if tile.is_strong else ("faint evidence", theme.muted)
            )
        else:
            state, colour = "", theme.muted
        made = self.picture(tile)
        if made and made.is_too_small and self.tags.get(tile, made.proposed) == made.proposed:
            state, colour = f"{state}, too small", theme.warning
        if state and self.names_entries:
            state = f"{tile.hid}: {state}"
        painter.setPen(QColor(colour))
        painter.drawText(box, _ALIGN.AlignVCenter | _ALIGN.AlignRight, state)
        room = int(box.width()) - metrics.horizontalAdvance(state) - 10
        name = metrics.elidedText(
            f"{tile.dataset} · {tile.frame}", Qt.TextElideMode.ElideMiddle, room
        )
        painter.setPen(QColor(theme.text))
        painter.drawText(box, _ALIGN.AlignVCenter, name)
