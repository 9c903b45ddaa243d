"""Error against the strength of each injected hazard, with each algorithm's breaking point."""

from functools import partial

from PySide6.QtCore import QRectF

from hazop_annotator.analysis.evaluation.scores import protocol_caption
from hazop_annotator.analysis.injection.breaking import SeriesGroup, series_groups
from hazop_annotator.errors import counted
from hazop_annotator.figures import parts
from hazop_annotator.figures.drawing import LARGE, SMALL, Drawing, Link
from hazop_annotator.figures.palette import algorithm_colours
from hazop_annotator.figures.parts import MARGIN
from hazop_annotator.figures.selection import Selection
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation.scores import algorithm_names
from hazop_annotator.store.injection.recipes import FULL
from hazop_annotator.tasks import BIN_EDGES, BINS

_GAP, _AXIS, _LETTERS, _HEIGHT, _NARROWEST, _WIDEST = 22, 34, 14, 150, 205, 520
_ABOVE, _BELOW = 40, 46


def draw(drawing: Drawing, store: Store, selection: Selection) -> None:
    groups: dict[str, list[SeriesGroup]] = {}
    for trial in series_groups(store):
        is_chosen = selection.has_dataset(trial.source) or selection.has_dataset(trial.dataset)
        if trial.curves and is_chosen and selection.has_entry(trial.hid):
            groups.setdefault(trial.dataset, []).append(trial)
    if not groups:
        return parts.nothing_to_show(drawing, "No series of injected frames has been scored yet.")
    colours = algorithm_colours(algorithm_names(store))
    shown = {each.algorithm for group in groups.values() for one in group for each in one.curves}
    keys: list[parts.Key] = [
        (parts.swatch(drawing, colour), name) for name, colour in colours.items() if name in shown
    ]
    y = parts.legend(drawing, MARGIN, [*keys, (partial(_ring_key, drawing), "breaking point")])
    for name, group in groups.items():
        drawing.text(MARGIN, y + 14, name, size=LARGE, bold=True, room=drawing.width - 2 * MARGIN)
        y += 28
        columns, width = parts.columns_for(drawing, len(group), _NARROWEST, _GAP)
        width = min(width, _WIDEST)
        for first in range(0, len(group), columns):
            for column, trial in enumerate(group[first : first + columns]):
                left = MARGIN + column * (width + _GAP)
                area = QRectF(left + _AXIS, y + _ABOVE, width - _AXIS - _LETTERS, _HEIGHT)
                _panel(drawing, area, trial, colours)
            y += _ABOVE + _HEIGHT + _BELOW
            drawing.breaks.append(y)
    caption = (
        "Synthetic frames. Mean bad-4 on a square-root scale, with the bins A to E. A ring is at "
        "the first strength whose mean is in a harder bin than the clean one; "
        f"{protocol_caption(store)}."
    )
    return parts.finish(drawing, y, caption)


def _ring_key(drawing: Drawing, area: QRectF) -> None:
    drawing.box(area.adjusted(1.5, 1.5, -1.5, -1.5), edge=drawing.theme.text, is_round=True)


def _panel(drawing: Drawing, area: QRectF, trial: SeriesGroup, colours: dict[str, str]) -> None:
    effect, left, room = trial.effect, area.left() - _AXIS, area.width() + _AXIS + _LETTERS
    heading = f"{trial.hid} {trial.title}"
    drawing.text(left, area.top() - 31, heading, bold=True, room=room)
    facts = f"{effect.name}, {counted(len(trial.series), 'frame')}"
    if any(len(curve.values) < len(trial.series) for curve in trial.curves):
        facts += ", not all scored"
    drawing.text(left, area.top() - 16, facts, drawing.theme.muted, size=SMALL, room=room)
    _axes(drawing, area, trial)
    places = [_x(area, strength / trial.strengths[-1]) for strength in trial.strengths]
    tips = [heading]
    for curve in trial.curves:
        colour = colours[curve.algorithm]
        points = [(x, _y(area, value)) for x, value in zip(places, curve.bad4, strict=True)]
        drawing.line(points, colour, 1.8)
        for point in points:
            drawing.dot(*point, 1.9, colour)
        if level := curve.breaks_at:
            x, y = points[level]
            drawing.box(QRectF(x - 5, y - 5, 10, 10), edge=colour, is_round=True)
        note = f" ({trial.note(curve)})" if trial.note(curve) else ""
        tips.append(f"{curve.algorithm}: {trial.verdict(curve)}{note}")
    drawing.spot(area, "\n".join(tips), Link(trial.dataset, trial.hid))


def _axes(drawing: Drawing, area: QRectF, trial: SeriesGroup) -> None:
    theme = drawing.theme
    label = partial(drawing.text, colour=theme.muted, size=SMALL)
    for bound in BIN_EDGES:
        y = _y(area, bound)
        colour = parts.grid_colour(theme) if bound else theme.muted
        drawing.line([(area.left(), y), (area.right(), y)], colour, 0.8)
        label(area.left() - 5, y, f"{bound:g} %", align="right")
    for letter, low, high in zip(BINS, BIN_EDGES, BIN_EDGES[1:], strict=False):
        label(area.right() + 7, (_y(area, low) + _y(area, high)) / 2, letter)
    most = trial.effect.amount(trial.strengths[-1] / FULL)
    for mark in parts.ticks(most, 4 if most > 1000 else 5):
        if mark <= most * 1.001:
            x = _x(area, mark / most)
            drawing.line([(x, area.bottom()), (x, area.bottom() + 3)], theme.muted, 0.8)
            label(x, area.bottom() + 11, f"{mark:,g}", align="centre")
    middle, room = area.center().x() - 10, area.width() + _AXIS + _LETTERS
    label(middle, area.bottom() + 25, trial.effect.unit, align="centre", room=room)


def _x(area: QRectF, share: float) -> float:
    return area.left() + share * area.width()


def _y(area: QRectF, bad4: float) -> float:
    return area.bottom() - (bad4 / 100) ** 0.5 * area.height()
