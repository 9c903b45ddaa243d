"""What the strip and the grid of thumbnails share.

Only the cells in view are ever touched, so the number of frames does not matter.
"""

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from hazop_annotator.figures.palette import BIN_COLOURS
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.overlays import SHADE, paint_label, paint_tick
from hazop_annotator.gui.viewer.thumbnails import Thumbnail, Wanted, thumbnail_loader
from hazop_annotator.gui.widgets import timer
from hazop_annotator.study.tagging.frame_marks import Marks

GAP = 10
_CLICK_SLOP = 24
_REST_MS = 40  # thumbnails wait until the view has been still for so long
_ASPECTS = (1.0, 3.4)
CAPTION = 18  # the height of the line under the picture
_BADGE = 15
_INSET = 3
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Gallery(QAbstractScrollArea):
    opened = Signal()  # by a double click

    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, threads: int, budget: int
    ) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._context, self._browser, self._tagger = context, browser, tagger
        self._aspect = 16 / 9
        self._cell = QSize(1, 1)
        self._pressed_at = QPointF()
        self._gives_way = False
        self.loader = thumbnail_loader(context.study, self, threads, budget)
        self._resting = timer(self, _REST_MS, self._ask_for_thumbnails)
        self._arriving = timer(self, _REST_MS // 2, self.viewport().update)
        self.loader.loaded.connect(lambda: self._arriving.isActive() or self._arriving.start())
        self._browser.listed.connect(self.lay_out)
        self._browser.moved.connect(self._note_move)
        self._browser.marked.connect(self.viewport().update)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def cell_rect(self, place: int) -> QRect:
        """In the viewport."""
        raise NotImplementedError

    def places_in_view(self) -> range:
        raise NotImplementedError

    def set_aspect(self, aspect: float) -> None:
        """The shape of the dataset's images, which the cells take."""
        self._aspect = min(max(aspect, _ASPECTS[0]), _ASPECTS[1])
        self.lay_out()

    def give_way(self, is_needed: bool) -> None:
        """Make no thumbnails while the frame in view is waited for."""
        self._gives_way = is_needed
        if is_needed:
            self.loader.want([])
        else:
            self._resting.start()

    def lay_out(self) -> None:
        if self.isVisible():
            self._arrange()
            self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    def showEvent(self, event: object) -> None:
        self.lay_out()

    def hideEvent(self, event: object) -> None:
        self.loader.want([])

    def scrollContentsBy(self, right: int, down: int) -> None:
        self._resting.start()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._context.theme
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_headings(painter)
            font = self.font()
            font.setPixelSize(11)
            painter.setFont(font)
            for place in self.places_in_view():
                self._paint_cell(painter, place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        if (place := self._place_at(event)) is None:
            return
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._browser.toggle(place)
        else:
            self._browser.go(
                place, extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event)
        # A click may scroll another cell under a cursor that has hardly moved.
        is_drag = (event.position() - self._pressed_at).manhattanLength() > _CLICK_SLOP
        if event.buttons() and is_drag and place is not None and place != self._browser.place:
            self._browser.go(place, extend=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._place_at(event) is not None:
            self.opened.emit()

    def _paint_cell(self, painter: QPainter, place: int) -> None:
        browser, theme = self._browser, self._context.theme
        row, cell = browser.rows[place], QRectF(self.cell_rect(place))
        box = cell.adjusted(0, 0, 0, -CAPTION)
        is_current = place == browser.place
        if is_current or place in browser.selection:
            painter.setPen(QPen(QColor(theme.accent), 2 if is_current else 1))
            painter.setBrush(QColor(theme.selection))
            painter.drawRoundedRect(cell.adjusted(-3, -3, 3, 1), 4, 4)
        painter.fillRect(box, QColor(theme.canvas))
        painter.setPen(QColor(theme.text if is_current else theme.muted))
        if isinstance(thumbnail := self.loader.get(wanted := self._wanted(place)), Thumbnail):
            self._context.desk.note_shown(*wanted[:2], thumbnail.stamp, is_small=True)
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
        _paint_tags(painter, box, marks, self._tagger)

    def _arrange(self) -> None:
        raise NotImplementedError

    def _reveal(self, cell: QRect) -> None:
        raise NotImplementedError

    def _paint_headings(self, painter: QPainter) -> None:
        raise NotImplementedError

    def _note_move(self) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.isVisible() and self._browser.rows:
            self._reveal(self.cell_rect(self._browser.place))
        self.scrollContentsBy(0, 0)

    def _place_at(self, event: QMouseEvent) -> int | None:
        point = event.position().toPoint()
        return next((p for p in self.places_in_view() if self.cell_rect(p).contains(point)), None)

    def _wanted(self, place: int) -> Wanted:
        browser, box = self._browser, self._cell - QSize(0, CAPTION)
        return Wanted.fitting(
            browser.dataset, browser.frame_at(place), box, self.devicePixelRatioF()
        )

    def _ask_for_thumbnails(self) -> None:
        if self.isVisible() and not self._gives_way:
            self.loader.want(map(self._wanted, self.places_in_view()))


def _paint_tags(painter: QPainter, box: QRectF, marks: Marks, tagger: Tagger) -> None:
    left, metrics, hids = box.left(), painter.fontMetrics(), sorted(marks.hids)
    for number, hid in enumerate(hids):
        text, colour, rest = str(hid), tagger.colour_of(hid), len(hids) - number
        room_for_rest = metrics.horizontalAdvance(f"+{rest}") + 9 if rest > 1 else 0
        if is_last := left + metrics.horizontalAdvance(text) + 9 + room_for_rest > box.right():
            text, colour = f"+{rest}", SHADE
        width = metrics.horizontalAdvance(text) + 7
        badge = QRectF(left, box.bottom() - _BADGE, width, _BADGE)
        is_struck = not is_last and bool(marks.objection(hid))
        paint_label(painter, badge, text, SHADE if is_struck else colour)
        if is_struck:
            painter.drawLine(
                QLineF(left + 2, badge.center().y(), left + width - 2, badge.center().y())
            )
        if is_last:
            return
        left += width + 2
