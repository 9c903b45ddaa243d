"""What the figures share: legends, headings, captions and grids."""

import math
from collections.abc import Callable, Iterable, Sequence

import pandas as pd
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.coverage.statuses import ONE_ANALYST, analysts_per_dataset
from hazop_annotator.figures.drawing import LARGE, NORMAL, SMALL, Drawing, text_width
from hazop_annotator.figures.palette import Theme, blend
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation.scores import algorithm_names

MARGIN = 14
LINE = 15
NO_SCORES = "No frame has a score yet."
Key = tuple[Callable[[QRectF], object], str]  # draws a sample into a square; what it means


def grid_colour(theme: Theme) -> str:
    return blend(theme.border, theme.surface, 0.55)


def algorithms_in(store: Store, table: pd.DataFrame) -> list[str]:
    present = set(table["algorithm"])
    return [name for name in algorithm_names(store) if name in present]


def dataset_heading(
    drawing: Drawing, store: Store, y: float, name: str, facts: str, within: QRectF | None = None
) -> float:
    """Gives the height below it."""
    x, right = (within.left(), within.right()) if within else (MARGIN, drawing.width - MARGIN)
    x += 10 + drawing.text(x, y + 9, name, size=LARGE, bold=True, room=(right - x) * 0.45)
    if analysts_per_dataset(store)[name] == 1:
        facts += f"; {ONE_ANALYST}"
    for line in wrapped(facts, right - x, SMALL):
        drawing.text(x, y + 10, line, drawing.theme.muted, size=SMALL)
        y += 13
    return y + 8


def swatch(drawing: Drawing, colour: str) -> Callable[[QRectF], None]:
    return lambda area: drawing.box(area, colour)


def legend(drawing: Drawing, y: float, keys: Iterable[Key]) -> float:
    """Keys from left to right, on as many lines as they need. Gives the height below them."""
    x: float = MARGIN
    for draw_sample, label in keys:
        if x > MARGIN and x + 18 + text_width(label) > drawing.width - MARGIN:
            x, y = MARGIN, y + 19
        draw_sample(QRectF(x, y + 1, 13, 13))
        x += 36 + drawing.text(x + 18, y + 7.5, label, room=drawing.width - 2 * MARGIN - 18)
    return y + 19


def wrapped(text: str, room: float, size: int = NORMAL) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def paragraph(drawing: Drawing, y: float, text: str, colour: str) -> float:
    room = drawing.width - 2 * MARGIN
    for line in wrapped(text, room, SMALL):
        drawing.text(MARGIN, y + LINE / 2, line, colour, size=SMALL, room=room)
        y += LINE
    return y


def finish(drawing: Drawing, y: float, caption: str) -> None:
    """End the figure with the small print that it needs in order to stand alone."""
    drawing.height = math.ceil(paragraph(drawing, y, caption, drawing.theme.muted) + MARGIN)


def nothing_to_show(drawing: Drawing, reason: str) -> None:
    drawing.is_empty = True
    finish(drawing, MARGIN, reason)


def columns_for(
    drawing: Drawing, count: int, narrowest: float, gap: float, indent: float = 0
) -> tuple[int, float]:
    """How many panels to put side by side, so that rows are evenly filled; and their width."""
    room = drawing.width - 2 * MARGIN - indent + gap
    rows = math.ceil(count / max(int(room // (narrowest + gap)), 1))
    columns = math.ceil(count / rows)
    return columns, room / columns - gap


def widest(texts: Sequence[str], most: float, size: int = NORMAL, bold: bool = False) -> float:
    return min(max((text_width(text, size, bold) for text in texts), default=0) + 1, most)


def ticks(largest: float, most: int = 5) -> list[float]:
    """Round values from zero to the first that is no less than `largest`."""
    rough = max(largest, 1e-9) / most
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [step * place for place in range(max(math.ceil(largest / step - 1e-9), 1) + 1)]
