"""Pixels in the form that Qt paints fastest. Any thread may make one."""

import numpy as np
from PySide6.QtGui import QImage

from hazop_annotator.figures.frames import pictures
from hazop_annotator.figures.frames.pictures import Pixels, Scale

_MARGIN = 6  # around a fitted picture, so that handles on its edge can be caught


class Picture:
    """From uint8 grey or RGB. With a scale, the canvas shows a colour bar."""

    def __init__(
        self, pixels: Pixels, scale: Scale | None = None, values: np.ndarray | None = None
    ) -> None:
        self.pixels = pixels
        self.scale = scale
        self.values = values
        self.height, self.width = pixels.shape[:2]
        self._full: QImage | None = None
        self._reduced: QImage | None = None

    @property
    def nbytes(self) -> int:
        return 12 * self.width * self.height  # with both of its images

    def zoom_to_fit(self, width: float, height: float) -> float:
        room = max(width - 2 * _MARGIN, 1), max(height - 2 * _MARGIN, 1)
        return min(room[0] / self.width, room[1] / self.height)

    def painted_width(self, zoom: float, pixel_ratio: float) -> int:
        """In device pixels."""
        return max(1, round(self.width * zoom * pixel_ratio))

    def has(self, width: int) -> bool:
        """Whether `image` would return at once."""
        if width >= self.width:
            return self._full is not None
        return self._reduced is not None and self._reduced.width() == width

    def image(self, width: int | None = None) -> QImage:
        """To be painted that many device pixels wide: reduced to it, or else at full size."""
        if width is None or width >= self.width:
            if self._full is None:
                self._full = to_qimage(self.pixels)
            return self._full
        if self._reduced is None or self._reduced.width() != width:
            self._reduced = to_qimage(pictures.resized(self.pixels, width))
        return self._reduced


def to_qimage(pixels: Pixels) -> QImage:
    import cv2

    height, width = pixels.shape[:2]
    image = QImage(width, height, QImage.Format.Format_RGB32)
    inside = np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4)
    cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGRA if pixels.ndim == 2 else cv2.COLOR_RGB2BGRA, inside)
    return image
