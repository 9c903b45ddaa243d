"""A small drawing of an entry that is hard to picture."""

import re
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from hazop_annotator.figures.palette import LIGHT, Theme
from hazop_annotator.gui.context import Context

_HEIGHT = 106


def themed(path: Path, theme: Theme) -> bytes:
    """The files are drawn in the light theme's colours. Any other colour stays as it is."""
    ours = asdict(theme)
    colours = {light: ours[name] for name, light in asdict(LIGHT).items() if name != "on_accent"}
    drawing = path.read_text(encoding="utf-8")
    return re.sub("#[0-9a-f]{6}", lambda found: colours.get(found[0], found[0]), drawing).encode()


class Diagram(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(accessibleName="Diagram")
        self._context = context
        self._renderer = QSvgRenderer(self)
        self.path: Path | None = None
        self.setFixedHeight(_HEIGHT)
        context.theme_changed.connect(self._load)

    def show_file(self, path: Path | None) -> None:
        self.path = path
        self.setVisible(path is not None)
        self._load()

    def _load(self) -> None:
        if self.path is not None:
            self._renderer.load(themed(self.path, self._context.theme))
            self._renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._renderer.render(painter, QRectF(self.rect()))
