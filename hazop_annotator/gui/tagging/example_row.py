"""A few thumbnails in a row, such as those of the frames that are tagged with an entry."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.viewer.thumbnails import Thumbnail, Wanted, thumbnail_loader
from hazop_annotator.gui.widgets import tooltip
from hazop_annotator.study.tagging.examples import Example, examples

_GAP = 4
_HEIGHT = 54


class FrameRow(QWidget):
    MOST = 3
    clicked = Signal(int)  # the picture's number

    def __init__(self, context: Context, name: str) -> None:
        super().__init__()
        self._context = context
        self.frames: Sequence[Example] = ()
        self._chosen: int | None = None
        self.loader = thumbnail_loader(context.study, self)
        self.loader.loaded.connect(lambda: self.update())
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(name)

    def show_frames(self, frames: Sequence[Example], chosen: int | None = None) -> None:
        self.frames, self._chosen = frames, chosen
        self.setToolTip(tooltip("\n".join(f"{each.dataset}: {each.frame}" for each in frames)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size, ratio = QSize(self._step - _GAP, _HEIGHT), self.devicePixelRatioF()
        wanted = [Wanted.fitting(*each, size, ratio) for each in self.frames]
        self.loader.want(wanted)
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(self._context.theme.accent), 2))
            for number, each in enumerate(wanted):
                box = QRectF(number * self._step, 0, size.width(), size.height())
                painter.fillRect(box, QColor(self._context.theme.canvas))
                if isinstance(thumbnail := self.loader.get(each), Thumbnail):
                    thumbnail.paint(painter, box)
                if number == self._chosen:
                    painter.drawRect(box.adjusted(1, 1, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := int(event.position().x() // self._step)) < len(self.frames):
            self.clicked.emit(number)

    @property
    def _step(self) -> int:
        return (self.width() + _GAP) // self.MOST


class ExampleRow(FrameRow):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__(tagger.context, "Examples")
        self._tagger = tagger
        self.clicked.connect(lambda number: tagger.browser.show(*self.frames[number]))

    def look_up(self) -> None:
        tagger = self._tagger
        if tagger.hid is not None:
            dataset = tagger.browser.dataset
            job = partial(examples, tagger.context.desk, tagger.hid, dataset, self.MOST)
            tagger.context.in_background(job, self.show_examples, key=self)

    def show_examples(self, found: Sequence[Example]) -> None:
        self.show_frames(found)
        self.setVisible(bool(found))
