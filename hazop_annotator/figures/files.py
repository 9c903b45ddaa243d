"""A figure as PNG, SVG or PDF. None of it needs a display."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import quoteattr

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFontDatabase, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError
from hazop_annotator.figures.figure import Figure
from hazop_annotator.figures.text import font_family

PIXELS_PER_INCH = 96
_MOST_PIXELS = 60_000_000
_LONGEST_SIDE = 32_000  # Qt's painter reaches no further


def ensure_application() -> None:
    """Qt measures and paints text only once it has an application. A window can use it later."""
    if QApplication.instance() is not None:
        return
    arguments = ["hazop-annotator"]
    if sys.platform not in ("win32", "darwin") and "QT_QPA_PLATFORM" not in os.environ:
        displays = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
        platforms = [name for name, variable in displays.items() if os.environ.get(variable)]
        arguments += ["-platform", ";".join([*platforms, "offscreen"])]
    QApplication(arguments)
    if not QFontDatabase.families():
        raise UserError("Figures need a font, and this system has none. Install DejaVu Sans.")


def to_image(figure: Figure, scale: float = 3) -> QImage:
    """At 3, that is 288 dots per inch. A very long figure gets fewer."""
    area = figure.width * figure.height
    scale = min(scale, (_MOST_PIXELS / area) ** 0.5, _LONGEST_SIDE / figure.height)
    size = QSize(round(figure.width * scale), round(figure.height * scale))
    # With an alpha channel Qt gives text no coloured fringes.
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(figure.theme.surface)
    _paint(figure, image, scale)
    dots_per_metre = round(scale * PIXELS_PER_INCH / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def to_png(figure: Figure, scale: float = 3) -> bytes:
    buffer = _buffer()
    to_image(figure, scale).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def to_svg(figure: Figure) -> bytes:
    buffer, generator = _buffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_PER_INCH)
    generator.setSize(QSize(figure.width, figure.height))
    generator.setViewBox(QRect(0, 0, figure.width, figure.height))
    generator.setTitle(figure.title)
    generator.setDescription("Made with HAZOP Annotator")
    _paint(figure, generator)
    # Where the font is lacking, a viewer would otherwise fall back on a serif.
    named, with_fallback = (quoteattr(font_family() + more) for more in ("", ", sans-serif"))
    return bytes(buffer.data().data()).replace(
        f"font-family={named}".encode(), f"font-family={with_fallback}".encode()
    )


def to_pdf(figure: Figure) -> bytes:
    """One page, of the figure's own size."""
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    points = QSizeF(figure.width, figure.height) * (72 / PIXELS_PER_INCH)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(PIXELS_PER_INCH)
    writer.setTitle(figure.title)
    writer.setCreator("HAZOP Annotator")
    _paint(figure, writer)
    return bytes(buffer.data().data())


FORMATS: dict[str, Callable[[Figure], bytes]] = {".png": to_png, ".svg": to_svg, ".pdf": to_pdf}


def save(figure: Figure, path: Path, study: Path) -> None:
    """Write it in the format of the file's extension, and never over the study."""
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"{path} is no name for a figure. End it with {', '.join(FORMATS)}.")
    data = FORMATS[path.suffix.lower()](figure)
    with replacing(path, study) as draft:
        draft.write_bytes(data)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _paint(figure: Figure, device: QPaintDevice, scale: float = 1) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        figure.paint(painter)
