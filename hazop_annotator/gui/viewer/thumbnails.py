"""Small pictures of frames, made in the background."""

from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.viewer.loader import Loader
from hazop_annotator.gui.viewer.picture import to_qimage
from hazop_annotator.study import Study

ROW_BUDGET = 8 * 2**20  # bytes
PAGE_BUDGET = 96 * 2**20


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
    def make(wanted: Wanted) -> Thumbnail:
        image = pictures.toned(study.layers(wanted.dataset, wanted.frame)[study.task.image_layer])
        height, width = image.shape[:2]
        fitting = max(1, min(wanted.width, round(wanted.height * width / height)))
        return Thumbnail(to_qimage(pictures.resized(image, fitting)))

    return Loader(make, budget, threads, parent)
