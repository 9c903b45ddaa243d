"""Measuring and fitting plain text, on any thread. Lengths are pixels at 96 to the inch."""

import threading
from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QGuiApplication

SMALL, NORMAL, LARGE = 10, 11, 13


def font_family() -> str:
    return QFontInfo(QGuiApplication.font()).family()


def _new_font(size: int, bold: bool = False) -> QFont:
    made = QFont(font_family())
    made.setPixelSize(size)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as wide at any scale
    return made


class _Fonts(threading.local):
    """Qt's font engines belong to one thread."""

    def __init__(self) -> None:
        self.font = cache(_new_font)
        self.metrics = cache(lambda size, bold: QFontMetricsF(self.font(size, bold)))


_fonts = _Fonts()


def font(size: int, bold: bool = False) -> QFont:
    return _fonts.font(size, bold)


def metrics(size: int, bold: bool = False) -> QFontMetricsF:
    return _fonts.metrics(size, bold)


def text_width(text: str, size: int = NORMAL, bold: bool = False) -> float:
    return metrics(size, bold).horizontalAdvance(text)


def widest(texts: Iterable[str], most: float, size: int = NORMAL) -> float:
    return min(max((text_width(text, size) for text in texts), default=0) + 1, most)


def fitted(text: str, room: float, size: int = NORMAL, bold: bool = False) -> str:
    """Shortened in the middle if need be, and without control characters, which XML forbids."""
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    if text_width(text, size, bold) <= room:
        return text
    return metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideMiddle, room)


def wrapped(text: str, room: float, size: int = NORMAL) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
