"""Entries by algorithms: how much more error there is where the hazard is."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QRectF

from hazop_annotator.analysis.answers import p_text
from hazop_annotator.analysis.difficulty.auc import ALPHA
from hazop_annotator.analysis.difficulty.impact import FRAMES, REGIONS, impact_table
from hazop_annotator.analysis.evaluation.scores import difficulty_name, protocol_caption
from hazop_annotator.errors import counted
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import NORMAL, SMALL, Drawing, Link, text_width
from hazop_annotator.figures.palette import BIN_COLOURS, Theme, blend, ink_on, location_colours
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store, settings

_ROW, _COUNT_WIDTH, _FULL_COLOUR = 20, 46, 100  # the last in percentage points
_ROOM_FOR_TWO = 42  # the narrowest cell that holds both numbers
_HEADINGS = {REGIONS: "Inside | outside the regions", FRAMES: "Tagged frames | controls"}
_SIDES = {REGIONS: ("inside", "outside"), FRAMES: ("in tagged frames", "in controls")}


def draw(drawing: Drawing, store: Store, selection: Selection) -> None:
    table = selection.rows_of(impact_table(store))
    table = table if selection.hids is None else table[table["hid"].isin(selection.hids)]
    if table.empty:
        return parts.nothing_to_show(drawing, "No counted finding has a score yet.")
    heat_map = _HeatMap(drawing, store, table)
    y = _scale(drawing)
    for name, rows in table.groupby("dataset", sort=False):
        drawing.breaks.append(y + 2)
        entries = counted(rows["hid"].nunique(), "entry", "entries")
        y = parts.dataset_heading(drawing, store, y + 6, str(name), entries)
        for basis in _HEADINGS:
            if len(block := rows[rows["basis"] == basis]):
                y = heat_map.draw_block(y, basis, block) + 8
    caption = f"Mean {difficulty_name(store)} in %, by frame; the colour is the difference."
    caption += " There is room for the first number only." * (heat_map.step < _ROOM_FOR_TWO)
    if (table["measure"] == heat_map.negative).any():
        words = study_task(store).wording
        caption += " ‡ A negative case, where no answer is right: "
        caption += f"{words.negative} in place of {words.difficulty}."
    caption += (
        f" * marks p<{ALPHA} over sequences, with Holm's correction for the number of entries. "
        f"Assisted findings are left out; {protocol_caption(store)}."
    )
    return parts.finish(drawing, y + 2, caption)


def _colour(theme: Theme, difference: float) -> str:
    hue = BIN_COLOURS["E" if difference > 0 else "A"]
    empty = blend(theme.border, theme.surface, 0.25)
    return blend(hue, empty, min(abs(difference) / _FULL_COLOUR, 1) ** 0.65)


def _scale(drawing: Drawing) -> float:
    y, theme = MARGIN + 7, drawing.theme
    x = MARGIN + 10 + drawing.text(MARGIN, y, "Added error, in percentage points")
    for difference in (-50, -25, -10, 0, 10, 25, 50, _FULL_COLOUR):
        fill, label = _colour(theme, difference), f"{difference:+}".replace("-", "−")
        drawing.box(QRectF(x, y - 8, 37, 16), fill)
        drawing.text(
            x + 18.5, y, label if difference else "0", ink_on(fill), size=SMALL, align="centre"
        )
        x += 38
    return y + 12


class _HeatMap:
    def __init__(self, drawing: Drawing, store: Store, table: pd.DataFrame) -> None:
        self.drawing, self.checklist = drawing, settings.checklist(store)
        self.negative = study_task(store).negative_measure
        self.hues = location_colours(self.checklist)
        self.algorithms = parts.algorithms_in(store, table)
        self.hid_width = parts.widest([str(hid) for hid in table["hid"].unique()], 80, SMALL) + 8
        titles = parts.widest([f"{title} ‡" for title in table["title"].unique()], 260)
        room = drawing.width - 2 * MARGIN - _COUNT_WIDTH
        wanted = max(self.hid_width + titles + 8, text_width(_HEADINGS[REGIONS], SMALL, True) + 8)
        label_width = min(wanted, max(room - 44 * len(self.algorithms), 180))
        self.left = round(MARGIN + label_width + _COUNT_WIDTH)
        self.step = min(int((room - label_width) // len(self.algorithms)), 220)

    def draw_block(self, y: float, basis: str, block: pd.DataFrame) -> float:
        drawing, muted = self.drawing, self.drawing.theme.muted
        room = self.left - MARGIN - _COUNT_WIDTH
        names_width = parts.widest(self.algorithms, 110, SMALL)
        is_upright = names_width > self.step - 2
        y += (names_width - 14) * is_upright
        drawing.text(MARGIN, y + 10, _HEADINGS[basis], muted, size=SMALL, bold=True, room=room)
        drawing.text(self.left - 8, y + 10, "frames", muted, size=SMALL, align="right")
        for column, name in enumerate(self.algorithms):
            x = self.left + (column + 0.5) * self.step
            if is_upright:
                drawing.text(x, y + 16, name, size=SMALL, room=names_width, upright=True)
            else:
                drawing.text(x, y + 10, name, size=SMALL, align="centre")
        entries: dict[int, list[Any]] = {}
        for row in block.itertuples():
            entries.setdefault(row.hid, []).append(row)
        y = round(y + _ROW)
        for cells in sorted(entries.values(), key=_worst_first):
            self._row(y, cells)
            y += _ROW
            drawing.breaks.append(y)
        return y

    def _row(self, y: float, cells: list[Any]) -> None:
        drawing, muted, entry = self.drawing, self.drawing.theme.muted, self.checklist[cells[0].hid]
        middle, x = y + _ROW / 2, MARGIN + self.hid_width
        drawing.box(QRectF(MARGIN, y, 3, _ROW - 1), self.hues[entry.location])
        drawing.text(x, middle, str(entry.hid), muted, size=SMALL, align="right")
        title = entry.title + " ‡" * (cells[0].measure == self.negative)
        frames = f"{max(cell.frames for cell in cells):,}"
        taken = drawing.text(self.left - 8, middle, frames, muted, size=SMALL, align="right")
        room = self.left - taken - x - 20
        size = SMALL if text_width(title) > room else NORMAL
        drawing.text(x + 6, middle, title, size=size, room=room)
        label = QRectF(MARGIN, y, self.left - MARGIN, _ROW)
        drawing.spot(
            label,
            f"{entry.hid} {entry.title}\n{entry.criterion}",
            Link(cells[0].dataset, entry.hid),
        )
        for cell in cells:
            left = self.left + self.algorithms.index(cell.algorithm) * self.step
            self._cell(QRectF(left, y, self.step - 1, _ROW - 1), cell)

    def _cell(self, area: QRectF, cell: Any) -> None:
        drawing, (x, y) = self.drawing, area.center().toTuple()
        values = [getattr(cell, f"{cell.measure}_{side}") for side in ("inside", "outside")]
        inside, outside = ("–" if np.isnan(value) else f"{value:.0f}" for value in values)
        fill = _colour(drawing.theme, 0 if np.isnan(cell.difference) else cell.difference)
        drawing.box(area, fill)
        bar = " | " if self.step >= 58 else "|"
        label = f"{inside}{bar}{outside}" if self.step >= _ROOM_FOR_TWO else inside
        is_clear = bool(cell.p_holm < ALPHA)
        label, room = label + "*" * is_clear, area.width()
        drawing.text(x, y, label, ink_on(fill), size=SMALL, align="centre", room=room)
        lines = [f"{cell.hid} {cell.title}", f"{cell.dataset}, {cell.algorithm}"]
        lines += [
            f"{cell.measure} {side}: {value:.1f} %"
            for side, value in zip(_SIDES[cell.basis], values, strict=True)
            if not np.isnan(value)
        ]
        lines += [] if np.isnan(cell.p_holm) else [f"Corrected {p_text(cell.p_holm)}"]
        tip = "\n".join([*lines, cell.note]).strip()
        link = Link(cell.dataset, cell.hid, cell.algorithm, has_region=cell.basis == REGIONS)
        drawing.spot(area, tip, link if cell.frames else None)


def _worst_first(cells: list[Any]) -> float:
    known = [cell.difference for cell in cells if not np.isnan(cell.difference)]
    return -sum(known) / len(known) if known else np.inf
