"""A page of large frames. It has pages and does not scroll, so that it knows what was shown."""

from collections.abc import Sequence
from functools import partial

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

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.sweep.pictures import (
    Picture,
    Proposal,
    Wanted,
    make_picture,
    make_proposal,
)
from hazop_annotator.gui.viewer import Failure, Loader, Overlay
from hazop_annotator.gui.viewer.overlays import label_box, paint_label, paint_overlays, paint_tick
from hazop_annotator.gui.viewer.thumbnails import PAGE_BUDGET, ROW_BUDGET
from hazop_annotator.regions import VIEWS, Region
from hazop_annotator.study.sweep.wall import Tile

_LEAST_WIDTH, _LEAST_HEIGHT = 330, 180  # of a tile
_LEAST_PAIR_WIDTH = 480
_GAP = 6
_PROPOSED, _TAGGED = "#f0e442", "#00c896"
_NO_PROPOSAL = Proposal(is_lacking=True)
_NOTCH = 120
_ALIGN = Qt.AlignmentFlag


class Wall(QWidget):
    clicked = Signal()  # on the tile that is now `tile`
    opened = Signal()
    turned = Signal()  # other tiles are on the page
    painted = Signal()  # a picture or a proposal, for the first time

    def __init__(self, context: Context) -> None:
        super().__init__(accessibleName="Frames to look through")
        self._context = context
        self.setMinimumSize(_LEAST_WIDTH, _LEAST_HEIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.tiles: Sequence[Tile] = ()
        self.ahead: Sequence[Tile] = ()  # the next entry's, to load in time
        self.is_ahead_paired = False
        self.tags: dict[Tile, tuple[Region, ...]] = {}  # one's own, on this page
        self.place = 0
        self.shown: set[tuple[str, str]] = set()  # the frames that were painted, with their dataset
        self.shows_regions, self.names_entries = True, False
        self.is_paired = False  # each tile has both views
        self._done: set[Tile] = set()  # painted, or found unreadable
        self._outlined: dict[Tile, Proposal] = {}  # the candidates that were painted with theirs
        self._wheel = 0
        study, desk = context.study, context.desk
        # Two loaders, so that no picture waits for a slow proposal.
        self._pictures: Loader[Wanted, Picture] = Loader(
            partial(make_picture, study), PAGE_BUDGET, 2, self
        )
        self._proposals: Loader[Tile, Proposal] = Loader(
            partial(make_proposal, study, desk), ROW_BUDGET, 1, self
        )
        for loader in (self._pictures, self._proposals):
            loader.loaded.connect(lambda: self.update())

    @property
    def tile(self) -> Tile | None:
        return self.tiles[self.place] if self.tiles else None

    @property
    def page_size(self) -> int:
        columns, rows = self._grid(self.is_paired)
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
        made = self._pictures.get(self._wanted(tile)) if tile in self._done else None
        return made if isinstance(made, Picture) else None

    def proposal(self, tile: Tile) -> Proposal | None:
        """Likewise. Nothing is proposed on a frame of the spread."""
        return self._outlined.get(tile) if tile.is_candidate else _NO_PROPOSAL

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        if tiles and tiles != self.ahead:
            self._proposals.forget()  # more may have been learned since
        self.tiles, self.place, self._done, self._outlined = tiles, 0, set(), {}
        self.turned.emit()
        self.update()

    def set_paired(self, is_paired: bool) -> None:
        self.is_paired, self._done = is_paired, set()
        self.turned.emit()
        self.update()

    def forget(self) -> None:
        self._pictures.forget()
        self._proposals.forget()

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
        width, height = self._tile_size(self.is_paired)
        row, column = divmod(number, self._grid(self.is_paired)[0])
        return QRectF(column * (width + _GAP), row * (height + _GAP), width, height)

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
        page, done = self.page, (len(self._done), len(self._outlined))
        with QPainter(self) as painter:
            for number, tile in enumerate(page):
                self._paint_picture(painter, self.box(number), tile)
                self._paint_caption(painter, self.box(number), tile)
            if page:
                painter.setPen(QPen(QColor(self._context.theme.accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.box(self.place - self.first).adjusted(1, 1, -1, -1))
        self._load()
        if (len(self._done), len(self._outlined)) != done:
            self.painted.emit()

    def _load(self) -> None:
        """The page's pictures have the machine to themselves."""
        page, size = self.page, self.page_size
        columns, rows = self._grid(self.is_ahead_paired)
        ahead, following = self.ahead[: columns * rows], self.tiles[self.first + size :][:size]
        self._pictures.want(
            [
                *map(self._wanted, page),
                *(self._wanted(tile, self.is_ahead_paired) for tile in ahead),
                *map(self._wanted, following),
            ]
        )
        urgent = (*self.tiles[self.place : self.place + 1], *page, *ahead, *following)
        self._proposals.want(tile for tile in urgent if tile.is_candidate and self.is_complete)

    def _grid(self, is_paired: bool) -> tuple[int, int]:
        columns = self.width() // (_LEAST_PAIR_WIDTH if is_paired else _LEAST_WIDTH)
        return min(max(columns, 1), 4), min(max(self.height() // _LEAST_HEIGHT, 1), 4)

    def _tile_size(self, is_paired: bool) -> tuple[int, int]:
        columns, rows = self._grid(is_paired)
        return (self.width() + _GAP) // columns - _GAP, (self.height() + _GAP) // rows - _GAP

    @property
    def _caption_height(self) -> int:
        return self.fontMetrics().height() + 8

    def _wanted(self, tile: Tile, is_paired: bool | None = None) -> Wanted:
        """A tile with a region on the right view has both, whatever the others have."""
        is_paired = self.is_paired if is_paired is None else is_paired
        (width, height), ratio = self._tile_size(is_paired), self.devicePixelRatioF()
        size = round(width * ratio), round((height - self._caption_height) * ratio)
        is_on_right = any(region.view != VIEWS[0] for region in self._regions(tile))
        return Wanted(tile.dataset, tile.frame, is_paired or is_on_right, *size)

    def _regions(self, tile: Tile) -> tuple[Region, ...]:
        proposed = self._proposals.get(tile)
        return self.tags.get(tile, proposed.regions if isinstance(proposed, Proposal) else ())

    def _paint_picture(self, painter: QPainter, box: QRectF, tile: Tile) -> None:
        proposed = self._proposals.get(tile)  # first, since it may arrive at any moment
        theme, made = self._context.theme, self._pictures.get(self._wanted(tile))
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
        if proposed is not None:
            self._outlined[tile] = proposed if isinstance(proposed, Proposal) else _NO_PROPOSAL
        is_tagged = tile in self.tags
        regions = self._regions(tile) if self.shows_regions else ()
        painter.save()
        for view, place in made.places(box, self.devicePixelRatioF()).items():
            painter.setClipRect(place.adjusted(-2, -2, 2, 2).intersected(box))
            painter.drawImage(place, made.images[view])
            overlays = [
                Overlay(region, _TAGGED if is_tagged else _PROPOSED, dashed=not is_tagged)
                for region in regions
                if region.view == view
            ]
            scale = place.width() / made.width
            to_screen = QTransform(scale, 0, 0, scale, place.left(), place.top())
            paint_overlays(painter, overlays, to_screen, True)
            if len(made.images) > 1:
                letter = view[0].upper()
                paint_label(painter, label_box(painter, letter).translated(place.topLeft()), letter)
        painter.restore()
        if is_tagged:
            tick = QRectF(box.right() - 30, box.top() + 8, 22, 22)
            painter.save()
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
        proposed = self.proposal(tile)
        if proposed is None and tile not in self.tags:
            state = f"{state}, outlining…"
        elif proposed and proposed.objection and self._regions(tile) == proposed.regions:
            state, colour = f"{state}, {proposed.objection}", theme.warning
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
