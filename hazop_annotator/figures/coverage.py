"""The coverage matrix, in panels side by side so that every entry's title can be read."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF

from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.coverage.statuses import ABSENT, NONE, SYNTHETIC
from hazop_annotator.analysis.injection.synthetic import injected_hids, synthetic_names
from hazop_annotator.analysis.tagging.findings import CONFIRMED, DISPUTED, NO_GT, SINGLE, TOO_SMALL
from hazop_annotator.checklist import Entry
from hazop_annotator.errors import counted
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import LARGE, NORMAL, SMALL, Drawing, Link, text_width
from hazop_annotator.figures.palette import blend, ink_on, location_colours
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store, settings

_ROW, _GAP, _FEWEST_ROWS, _NARROWEST_CELL = 16, 20, 12, 11
_MARKS = {SINGLE: "1", DISPUTED: "?", TOO_SMALL: "s", NO_GT: "g", ABSENT: "–", SYNTHETIC: "*"}
_MEANINGS = {
    CONFIRMED: "confirmed",
    SINGLE: "single",
    DISPUTED: "disputed",
    TOO_SMALL: "too small",
    NO_GT: "no ground truth",
    ABSENT: "searched, none found",
    NONE: "not searched",
    SYNTHETIC: "synthetic, never counted",
}


def draw(drawing: Drawing, store: Store, selection: Selection) -> None:
    checklist = settings.checklist(store)
    names = [name for name in statuses.dataset_names(store) if selection.has_dataset(name)]
    entries = [entry for entry in checklist if selection.has_entry(entry.hid)]
    if not names or not entries:
        reason = "No entry matches the filter." if names else "The study has no dataset yet."
        return parts.nothing_to_show(drawing, reason)
    matrix = _Matrix(drawing, store, names, entries)
    y = matrix.draw_panels(_legend(drawing, store) + 6)
    drawing.breaks.append(y + 4)
    y = _totals(drawing, store, y + 12, names, matrix.labels, entries)
    caption = "Solid cells are counted, faint ones were seen but are not; the hue is the location."
    if len(entries) < len(checklist):
        caption += f" {len(entries)} of {len(checklist)} entries are shown."
    if any(label.endswith("†") for label in matrix.labels):
        caption += " † Only one analyst worked on this dataset."
    return parts.finish(drawing, y + 6, caption)


def _cell(drawing: Drawing, area: QRectF, status: str, is_counted: bool, hue: str) -> None:
    theme = drawing.theme
    if status in (ABSENT, NONE):
        fill, ink = blend(theme.border, theme.surface, 0.4), theme.text
    elif is_counted:
        fill, ink = hue, ink_on(hue)
    else:
        fill, ink = blend(hue, theme.surface, 0.3), theme.text
    drawing.box(area, fill)
    if status in _MARKS:
        middle = area.center()
        lift = {NO_GT: 1.5, TOO_SMALL: 0.5, SYNTHETIC: -1.5}.get(status, 0)
        drawing.text(middle.x(), middle.y() - lift, _MARKS[status], ink, size=SMALL, align="centre")


def _legend(drawing: Drawing, store: Store) -> float:
    counts = {CONFIRMED: True, SINGLE: settings.settings(store).count_single}
    sample = partial(_cell, drawing, hue=drawing.theme.muted)
    keys: list[parts.Key] = [
        (partial(sample, status=status, is_counted=counts.get(status, False)), meaning)
        for status, meaning in _MEANINGS.items()
        if status != SYNTHETIC or injected_hids(store)
    ]
    return parts.legend(drawing, MARGIN, keys)


class _Matrix:
    def __init__(
        self, drawing: Drawing, store: Store, names: list[str], entries: Sequence[Entry]
    ) -> None:
        self.drawing = drawing
        self.injected: dict[str, set[int]] = {}  # the columns of synthetic frames
        self.hues = location_colours(settings.checklist(store))
        self.cells: dict[tuple[str, int], Any] = {
            (cell.dataset, cell.hid): cell for cell in statuses.cells(store).itertuples()
        }
        analysts = statuses.analysts_per_dataset(store)
        self.labels = [f"{name} †" if analysts[name] == 1 else name for name in names]
        sources = dict(synthetic_names(store).values())
        is_whole = names == statuses.dataset_names(store)
        for name, hids in injected_hids(store).items():
            if is_whole or sources.get(name) in names:
                self.injected[name] = hids
        self.names = [*names, *self.injected]
        self.labels += self.injected
        self.groups: dict[str, list[Entry]] = {}
        for entry in entries:
            self.groups.setdefault(entry.location, []).append(entry)
        self.covered = {
            entry.hid
            for entry in entries
            if any(self.cells[name, entry.hid].counted for name in names)
        }
        self.hid_width = parts.widest([str(entry.hid) for entry in entries], 80, SMALL)
        self.title_width = max(parts.widest([entry.title for entry in entries], 260), 170)
        self.step: float = 22 if len(names) <= 4 else 15

    def draw_panels(self, top: float) -> float:
        """Gives the height below them."""
        lines: list[str | Entry] = []
        for location, entries in self.groups.items():
            lines += [location, *entries]
        # To gain a panel, titles may take the small size and cells may narrow.
        labels, count = self.hid_width + 12 + self.title_width * SMALL / NORMAL, len(self.names)
        room = self.drawing.width - 2 * MARGIN + _GAP
        fitting = max(int(room // (labels + _NARROWEST_CELL * count + _GAP)), 1)
        panels = min(fitting, math.ceil(len(lines) / _FEWEST_ROWS))
        width = min(room / panels - _GAP, labels + 40 + self.step * count)
        tightest = min(_NARROWEST_CELL, (width - 140) / count)
        self.step = min(self.step, max((width - labels) // count, tightest))
        header = parts.widest(self.labels, 130, SMALL) if count > 1 else 0
        rows, bottom = math.ceil((len(lines) + panels - 1) / panels), top
        for panel in range(panels):
            if lines and isinstance(lines[0], Entry):
                lines.insert(0, lines[0].location)
            end = len(lines) if panel == panels - 1 else rows
            if end < len(lines) and isinstance(lines[end - 1], str):
                end += 1  # a heading keeps its first entry
            left = MARGIN + panel * min(room / panels, width + 3 * _GAP)
            if lines:
                bottom = max(bottom, self._panel(left, top + header, width, lines[:end], header))
            del lines[:end]
        first = top + header + 4
        self.drawing.breaks += [first + _ROW * row for row in range(2, int(bottom - first) // _ROW)]
        return bottom

    def _panel(
        self, left: float, y: float, width: float, lines: list[str | Entry], header: float
    ) -> float:
        cells_left = round(left + width - self.step * len(self.names))
        for column, label in enumerate(self.labels if header else ()):
            x = cells_left + (column + 0.5) * self.step
            self.drawing.text(x, y, label, size=SMALL, room=header, upright=True)
        y = round(y + 4)
        for line in lines:
            area = QRectF(left, y, cells_left + self.step * len(self.names) - left, _ROW)
            if isinstance(line, Entry):
                self._row(area, cells_left, line)
            else:
                self._heading(area, line)
            y += _ROW
        return y

    def _heading(self, area: QRectF, location: str) -> None:
        drawing, hue, entries = self.drawing, self.hues[location], self.groups[location]
        y = area.center().y()
        drawing.box(area.adjusted(0, 1, -1, -1), blend(hue, drawing.theme.surface, 0.16))
        drawing.box(QRectF(area.left(), area.top() + 1, 3, _ROW - 2), hue)
        total = f"{sum(entry.hid in self.covered for entry in entries)} of {len(entries)}"
        taken = drawing.text(area.right() - 5, y, total, size=SMALL, align="right")
        room = area.width() - taken - 18
        drawing.text(area.left() + 8, y, location or "Entries", size=SMALL, bold=True, room=room)

    def _row(self, area: QRectF, cells_left: float, entry: Entry) -> None:
        drawing, theme, y = self.drawing, self.drawing.theme, area.center().y()
        x = area.left() + self.hid_width
        drawing.text(x, y, str(entry.hid), theme.muted, size=SMALL, align="right")
        ink, room = theme.text if entry.hid in self.covered else theme.muted, cells_left - x - 10
        size = SMALL if text_width(entry.title) > room else NORMAL
        drawing.text(x + 6, y, entry.title, ink, size=size, room=room)
        drawing.spot(area, f"{entry.hid} {entry.title}\n{entry.criterion}")
        for column, name in enumerate(self.names):
            square = QRectF(cells_left + column * self.step, area.top() + 1, self.step - 1, 15)
            if name in self.injected:
                self._synthetic_cell(square, name, entry)
                continue
            cell = self.cells[name, entry.hid]
            _cell(drawing, square, cell.status, cell.counted, self.hues[entry.location])
            tip = f"{entry.hid} {entry.title}\n{name}: {_MEANINGS[cell.status]}"
            if cell.frames:
                tip += f"\n{counted(cell.frames, 'frame')}, {cell.counted_frames:,} counted"
            drawing.spot(square, tip, Link(name, entry.hid) if cell.frames else None)

    def _synthetic_cell(self, square: QRectF, name: str, entry: Entry) -> None:
        status = SYNTHETIC if entry.hid in self.injected[name] else NONE
        _cell(self.drawing, square, status, False, self.hues[entry.location])
        if status == SYNTHETIC:
            self.drawing.spot(square, f"{entry.hid} {entry.title}\n{name}", Link(name, entry.hid))


def _totals(
    drawing: Drawing,
    store: Store,
    y: float,
    names: list[str],
    labels: list[str],
    entries: Sequence[Entry],
) -> float:
    """A bar per dataset, with the part that no other dataset covers set off."""
    theme, shown = drawing.theme, {entry.hid for entry in entries}
    covered = {name: statuses.covered_hids(store, name) for name in statuses.dataset_names(store)}
    together = set().union(*(covered[name] for name in names)) & shown
    heading = f"{len(together)} of {counted(len(shown), 'entry', 'entries')} covered"
    heading += f" by {labels[0]}" * (len(names) == 1)
    drawing.text(MARGIN, y + 8, heading, size=LARGE, bold=True, room=drawing.width - 2 * MARGIN)
    if len(covered) == 1:
        return y + 20
    columns, width = parts.columns_for(drawing, len(names), 330, _GAP)
    width, label_width = min(width, 480), parts.widest(names, 130)
    rows = math.ceil(len(names) / columns)
    for place, name in enumerate(names):
        own = covered[name] & shown
        alone = own.difference(*(hids for other, hids in covered.items() if other != name))
        left, top = MARGIN + place // rows * (width + _GAP), y + 24 + place % rows * _ROW
        drawing.text(left, top + 6, name, room=label_width)
        start = left + label_width + 8
        unit = (width - label_width - 128) / len(shown)
        for count, colour in (
            (len(shown), blend(theme.border, theme.surface, 0.4)),
            (len(own), blend(theme.accent, theme.surface, 0.45)),
            (len(alone), theme.accent),
        ):
            drawing.box(QRectF(start, top + 2, count * unit, 9), colour)
        summary = f"{len(own)} ({len(alone)} only here)"
        drawing.text(start + len(shown) * unit + 6, top + 6, summary, theme.muted, size=SMALL)
    return y + 24 + rows * _ROW
