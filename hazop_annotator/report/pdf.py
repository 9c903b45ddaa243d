"""The report on A4 pages. Typst lays it out, by resources/report/report.typ."""

import json
import math
import shutil
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst
from PySide6.QtCore import QMarginsF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from hazop_annotator.figures.figure import Figure
from hazop_annotator.figures.palette import LIGHT
from hazop_annotator.figures.text import font_family
from hazop_annotator.locations import shipped
from hazop_annotator.report.blocks import Chart, Report

FIGURE_WIDTH = 840  # the page's column, and the figures' own margins

# Heights in a figure's own pixels.
_PAGE = 1040  # what fits under a heading and its paragraph
_KEPT_WHOLE = 500
_LEAST_STRIP = 100
_TALLEST_ROW = 40
_MOST_SHRINKING = 0.75


def render(report: Report) -> bytes:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data = {"report": _as_data(report, folder), "theme": asdict(LIGHT), "font": font_family()}
        (folder / "report.json").write_text(json.dumps(data), encoding="utf-8")
        template = shutil.copyfile(shipped("resources", "report/report.typ"), folder / "report.typ")
        return typst.compile(template, pdf_tags=False)


def _as_data(value: Any, folder: Path) -> Any:
    """As JSON, so that no text is taken for markup. Pictures become files in the folder."""
    match value:
        case str():
            printable = "".join(letter if letter.isprintable() else " " for letter in value)
            return printable.replace(" %", "\N{NO-BREAK SPACE}%")
        case bytes():
            (path := folder / f"{id(value)}.jpg").write_bytes(value)
            return path.name
        case Chart(drawing, is_indivisible):
            is_shrunk = is_indivisible and drawing.height * _MOST_SHRINKING <= _PAGE
            cuts = [0, drawing.height] if is_shrunk else _cuts(drawing)
            _write_strips(drawing, cuts, path := folder / f"{id(value)}.pdf")
            scale = min(1, _PAGE / drawing.height) if is_shrunk else 1
            return {"kind": "Chart", "file": path.name, "strips": len(cuts) - 1, "scale": scale}
        case _ if hasattr(value, "__match_args__"):  # a dataclass or a named tuple
            fields = {name: _as_data(getattr(value, name), folder) for name in value.__match_args__}
            return {"kind": type(value).__name__, **fields}
        case [*items]:
            return [_as_data(item, folder) for item in items]
    return value


def _cuts(drawing: Figure) -> list[int]:
    """The heights at which a page may end: between panels, and within a tall one between rows."""
    breaks = sorted(map(math.ceil, drawing.breaks)) if drawing.height > _KEPT_WHOLE else []
    panel_ends = [y for y, following in pairwise(breaks) if following - y > _TALLEST_ROW]
    cuts = [0]
    for y in breaks:
        leaves_a_sliver = any(abs(y - end) < _LEAST_STRIP for end in panel_ends)
        is_clear = y in panel_ends or not leaves_a_sliver
        if is_clear and cuts[-1] + _LEAST_STRIP <= y <= drawing.height - _LEAST_STRIP:
            cuts.append(y)
    parts = pairwise([*cuts, drawing.height])
    return [*(y for top, bottom in parts for y in range(top, bottom, _PAGE)), drawing.height]


def _write_strips(drawing: Figure, cuts: list[int], path: Path) -> None:
    """A PDF with a page for each strip, which keeps its lines as vectors and its text as text."""
    writer, painter = QPdfWriter(str(path)), QPainter()
    writer.setResolution(72)  # a pixel is a point, since Qt rounds a page's size to points
    writer.setPageMargins(QMarginsF())
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    for top, bottom in pairwise(cuts):
        size = QSizeF(drawing.width, bottom - top)
        writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exact))
        if painter.isActive():
            writer.newPage()
        else:
            painter.begin(writer)
        painter.setWindow(0, top, drawing.width, bottom - top)
        painter.setViewport(0, 0, drawing.width, bottom - top)
        drawing.paint(painter, top, bottom)
    painter.end()
