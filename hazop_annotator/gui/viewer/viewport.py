"""Which part of an image is in view. Canvases that share one zoom and pan together."""

from PySide6.QtCore import QObject, QPointF, Signal

MOST_ZOOM = 64.0


class Viewport(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.zoom: float | None = None  # screen points per image pixel; None fits the image
        self.centre = QPointF(0.5, 0.5)  # as shares of the image, so that it suits any size

    def fit(self) -> None:
        self.look(None, QPointF(0.5, 0.5))

    def look(self, zoom: float | None, centre: QPointF) -> None:
        self.zoom = zoom
        self.centre = QPointF(min(max(centre.x(), 0), 1), min(max(centre.y(), 0), 1))
        self.changed.emit()
