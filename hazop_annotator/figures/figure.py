"""A figure is laid out on any thread. Its graphics items are made later, one part at a time."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QColor, QPainter, QPicture

from hazop_annotator.figures import recording
from hazop_annotator.figures.painting import Painted, Painting
from hazop_annotator.figures.palette import Theme
from hazop_annotator.figures.plot import KEY_HEIGHT, Key, Legend, Part, Plot
from hazop_annotator.figures.text import LARGE, SMALL, fitted, wrapped

MARGIN = 14
_LINE = 15


class Panel(NamedTuple):
    """A plot to be. `fill` runs on the window's thread, so it must not ask the store."""

    fill: Callable[[Plot], object]
    height: float  # of the data; the axes take the margins around it
    left: float = 0
    right: float = 0
    bottom: float = 20
    title: str = ""  # centred above it, or with `details` under it, in bold
    details: str = ""
    dataset: str = ""  # a heading, in place of the title, with the details beside it


@dataclass
class Figure:
    """Each call adds a row at the bottom. Lengths are pixels at 96 to the inch."""

    width: int
    theme: Theme
    title: str = ""
    height: int = MARGIN
    why_empty: str = ""
    breaks: list[float] = field(default_factory=list)  # heights at which a page may end
    _rows: list[tuple[QRectF, Callable[[QRectF], Iterable[Part]]]] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return bool(self.why_empty)

    @property
    def room(self) -> int:
        return self.width - 2 * MARGIN

    def columns(self, count: int, narrowest: float, gap: float, indent: float = 0) -> int:
        """How many panels to put side by side, so that the rows are evenly filled."""
        fitting = max((self.room - indent + gap) // (narrowest + gap), 1)
        return math.ceil(count / math.ceil(count / fitting))

    @contextmanager
    def painting(self, height: float, *, may_break: bool = True) -> Iterator[Painting]:
        painting = Painting(self.theme, height)
        with painting.painter:
            yield painting
        self._add_row(painting.height, lambda area: [Painted(area, painting)], may_break)

    def heading(self, name: str, facts: str = "") -> None:
        with self.painting(0, may_break=False) as painting:
            _heading(painting, MARGIN, self.room, name, facts)

    def paragraph(self, text: str, colour: str) -> None:
        lines = wrapped(text, self.room, SMALL)
        with self.painting(_LINE * len(lines) + 4) as painting:
            for number, line in enumerate(lines):
                y = (number + 0.5) * _LINE
                painting.text(MARGIN, y, line, colour, size=SMALL, room=self.room)

    def caption(self, text: str) -> None:
        """End it with the small print that it needs in order to stand alone."""
        self.height += 4
        self.paragraph(text, self.theme.muted)
        self.breaks.pop()
        self.height += MARGIN - 4

    def leave_empty(self, reason: str) -> None:
        self.why_empty = reason
        self.caption(reason)

    def legend(self, keys: Iterable[Key]) -> None:
        """From left to right, on as many lines as it needs."""
        lines: list[list[Key]] = [[]]
        for key in keys:
            key = key._replace(label=fitted(key.label, self.room - 40))
            if sum(each.width for each in (*lines[-1], key)) > self.room:
                lines.append([])
            lines[-1].append(key)

        def make(area: QRectF) -> Iterator[Part]:
            part = Part(area)
            for number, line in enumerate(lines):
                Legend(part, line, len(line), self.theme).setPos(MARGIN - 3, number * KEY_HEIGHT)
            yield part

        self.height -= 3
        self._add_row(KEY_HEIGHT * len(lines) + 2, make, may_break=False)

    def plots(
        self,
        panels: Sequence[Panel],
        columns: int,
        gap: float,
        widest: float = math.inf,
        *,
        shares_y: bool = False,
    ) -> None:
        """In a grid. Where they share the y axis, only the first of a row has a left margin."""
        if shares_y:
            panels = [
                panel._replace(left=0) if place % columns else panel
                for place, panel in enumerate(panels)
            ]
        margins = sum(panel.left + panel.right for panel in panels[:columns])
        width = min((self.room - margins - gap * (columns - 1)) / columns, widest)
        for first in range(0, len(panels), columns):
            self._plot_row(panels[first : first + columns], width, gap, shares_y)

    def parts(self) -> Iterator[Part]:
        """New graphics items, from top to bottom. Call it on the window's thread."""
        for area, make in self._rows:
            yield from make(area)

    def paint(self, painter: QPainter, top: float = 0, bottom: float | None = None) -> None:
        """As vectors: all of it, or what lies between two heights, in its own coordinates."""
        area = QRectF(0, top, self.width, (self.height if bottom is None else bottom) - top)
        painter.fillRect(area, QColor(self.theme.surface))
        recording.play(self._recording, painter, area)

    @cached_property
    def _recording(self) -> list[tuple[QRectF, QPicture]]:
        return recording.record(self.parts())

    def _add_row(
        self, height: float, make: Callable[[QRectF], Iterable[Part]], may_break: bool = True
    ) -> None:
        self._rows.append((QRectF(0, self.height, self.width, height), make))
        self.height += math.ceil(height)
        if may_break:
            self.breaks.append(self.height)

    def _plot_row(self, panels: Sequence[Panel], width: float, gap: float, shares_y: bool) -> None:
        places, left = [], float(MARGIN)
        with self.painting(0, may_break=False) as painting:
            for panel in panels:
                whole = panel.left + width + panel.right
                places.append(QRectF(left, 0, whole, panel.height + panel.bottom))
                _title(painting, panel, places[-1])
                left += whole + gap

        def make(area: QRectF) -> Iterator[Part]:
            plots = []
            for panel, place in zip(panels, places, strict=True):
                margins = QMarginsF(panel.left, 0, panel.right, panel.bottom)
                plots.append(Plot(place.translated(0, area.top()), margins, self.theme))
                panel.fill(plots[-1])
                if shares_y and len(plots) > 1:
                    plots[-1].share_y(plots[0])
                yield plots[-1]

        self._add_row(max(place.height() for place in places), make)


def _heading(painting: Painting, left: float, room: float, name: str, facts: str) -> None:
    """The facts stand beside the name, and on more lines if they need them."""
    indent = 10 + painting.text(left, 15, name, size=LARGE, bold=True, room=room * 0.6)
    lines = wrapped(facts, room - indent, SMALL)
    for number, line in enumerate(lines):
        painting.text(left + indent, 16 + 13 * number, line, painting.theme.muted, size=SMALL)
    painting.height = max(painting.height, 15 + 13 * max(len(lines), 1))


def _title(painting: Painting, panel: Panel, place: QRectF) -> None:
    left, room = place.left(), place.width()
    if panel.dataset:
        _heading(painting, left, room, panel.dataset, panel.details)
        painting.height = max(painting.height, 28 if panel.details else 36)
    elif panel.details:
        painting.text(left, 12, panel.title, bold=True, room=room)
        painting.text(left, 27, panel.details, painting.theme.muted, size=SMALL, room=room)
        painting.height = 43
    else:
        room -= panel.left + panel.right
        painting.text(left + panel.left + room / 2, 9, panel.title, align="centre", room=room)
        painting.height = 20
