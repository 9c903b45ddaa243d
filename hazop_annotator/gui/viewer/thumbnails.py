"""Small pictures of frames, made in the background, and a row of a few."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.viewer.loader import Loader
from hazop_annotator.gui.viewer.picture import to_qimage
from hazop_annotator.gui.widgets import tooltip
from hazop_annotator.study import Study
from hazop_annotator.study.pictures.thumbnails import KeptThumbnails

ROW_BUDGET = 8 * 2**20  # bytes
PAGE_BUDGET = 96 * 2**20
_GAP = 4
_ROW_HEIGHT = 54


class Wanted(NamedTuple):
    dataset: str
    frame: str
    width: int  # of the box that it must fit, in device pixels
    height: int

    @classmethod
    def fitting(cls, dataset: str, frame: str, box: QSize, ratio: float) -> "Wanted":
        return cls(dataset, frame, round(box.width() * ratio), round(box.height() * ratio))


class Thumbnail(NamedTuple):
    image: QImage
    stamp: str = ""  # of its frame's files, before they were read

    @property
    def nbytes(self) -> int:
        return self.image.sizeInBytes()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        """In the middle of the box."""
        target = QRectF(self.image.rect())
        target.setSize(target.size() / painter.device().devicePixelRatioF())
        target.moveCenter(box.center())
        target.moveTopLeft(target.topLeft().toPoint())
        painter.drawImage(target, self.image)


def thumbnail_loader(
    study: Study, parent: QObject, threads: int = 1, budget: int = ROW_BUDGET
) -> Loader[Wanted, Thumbnail]:
    kept = KeptThumbnails()

    def make(wanted: Wanted) -> Thumbnail:
        layers, layer = study.layers(wanted.dataset, wanted.frame), study.task.image_layer

        def shrink() -> pictures.Pixels:
            image = pictures.toned(layers[layer])
            height, width = image.shape[:2]
            fitting = max(1, min(wanted.width, round(wanted.height * width / height)))
            return pictures.resized(image, fitting)

        small, stamp = kept.get(layers, layer, (wanted.width, wanted.height), shrink)
        return Thumbnail(to_qimage(small), stamp)

    return Loader(make, budget, threads, parent)


class ThumbnailRow(QWidget):
    MOST = 3
    clicked = Signal(int)  # the picture's number

    def __init__(self, context: Context, name: str, *, are_guesses: bool = False) -> None:
        """Guesses are marked, so that nobody learns from them what an entry looks like."""
        super().__init__(accessibleName=name)
        self._are_guesses = are_guesses
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._context = context
        self.frames: Sequence[tuple[str, str]] = ()  # datasets' names and ids
        self._chosen: int | None = None
        self.loader = thumbnail_loader(context.study, self)
        self.loader.loaded.connect(lambda: self.update())
        self.setFixedHeight(_ROW_HEIGHT)

    def show_frames(self, frames: Sequence[tuple[str, str]], chosen: int | None = None) -> None:
        self.frames, self._chosen = frames, chosen
        self.setToolTip(tooltip("\n".join(map(": ".join, frames))))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size, ratio = QSize(self._step - _GAP, _ROW_HEIGHT), self.devicePixelRatioF()
        wanted = [Wanted.fitting(*each, size, ratio) for each in self.frames]
        self.loader.want(wanted)
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(self._context.theme.accent), 2))
            for number, each in enumerate(wanted):
                box = QRectF(number * self._step, 0, size.width(), size.height())
                painter.fillRect(box, QColor(self._context.theme.canvas))
                if isinstance(thumbnail := self.loader.get(each), Thumbnail):
                    thumbnail.paint(painter, box)
                if self._are_guesses:
                    self._mark_as_guess(painter, box)
                if number == self._chosen:
                    painter.drawRect(box.adjusted(1, 1, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := int(event.position().x() // self._step)) < len(self.frames):
            self.clicked.emit(number)

    def _mark_as_guess(self, painter: QPainter, box: QRectF) -> None:
        theme = self._context.theme
        painter.save()
        painter.setPen(QPen(QColor(theme.warning), 2, Qt.PenStyle.DotLine))
        painter.drawRect(box.adjusted(1, 1, -1, -1))
        badge = QRectF(box.left(), box.top(), 14, painter.fontMetrics().height())
        painter.fillRect(badge, QColor(theme.warning))
        painter.setPen(QColor(theme.surface))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, "?")
        painter.restore()

    @property
    def _step(self) -> int:
        return (self.width() + _GAP) // self.MOST
