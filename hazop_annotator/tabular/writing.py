"""Writing a table as CSV, JSON, Markdown or LaTeX, or by a file's extension."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TextIO

from hazop_annotator.disk.writing import replacing, spare_study
from hazop_annotator.errors import UserError
from hazop_annotator.tabular.cells import as_text, spelled
from hazop_annotator.tabular.table import Cell, Table, is_numeric

FORMATS = {"csv": "CSV", "xlsx": "Excel", "json": "JSON", "md": "Markdown", "tex": "LaTeX"}

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]|~$]")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after a row's end they would be its options
        **dict.fromkeys(map(chr, range(32)), " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_LATEX_WRAPS_AT = 40  # characters


def require_format(path: Path, study: Path | None = None) -> str:
    """That of the path's extension."""
    spare_study(path, study)
    if (kind := path.suffix.lower().removeprefix(".")) not in FORMATS:
        endings = ", ".join(f".{each}" for each in FORMATS)
        raise UserError(f"{path} names no format of tables. End it with one of: {endings}.")
    return kind


def write_table(table: Table, path: Path, study: Path | None = None) -> None:
    """In the format of the path's extension."""
    kind = require_format(path, study)
    with replacing(path, study) as draft:
        if kind == "xlsx":
            from hazop_annotator.tabular.workbooks import write_workbook

            write_workbook([table], draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                TEXT_WRITERS[kind](table, stream)


def write_csv(table: Table, stream: TextIO) -> None:
    # The csv module quotes a carriage return only if its rows end in one.
    lines = SimpleNamespace(write=lambda line: stream.write(f"{line[:-2]}\n"))
    writer = csv.writer(lines)
    writer.writerow(map(as_text, table.headers))
    writer.writerows(zip(*(_texts(each, as_text, spelled) for each in table.columns), strict=True))


def write_json(table: Table, stream: TextIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    records = (encode(dict(zip(table.headers, row, strict=True))) for row in table.rows())
    stream.write("[\n" + ",\n".join(records) + "\n]\n")


def write_markdown(table: Table, stream: TextIO) -> None:
    rules = ["---:" if is_numeric(column) else "---" for column in table.columns]
    rows = zip(*(_texts(column, markdown_text, _rounded) for column in table.columns), strict=True)
    for row in ([markdown_text(header) for header in table.headers], rules, *rows):
        stream.write(f"| {' | '.join(row)} |\n")
    if table.caption:
        stream.write(f"\n{markdown_text(table.caption)}\n")


def write_latex(table: Table, stream: TextIO) -> None:
    if table.caption:
        stream.write(f"% {' '.join(table.caption.split())}\n")
    stream.write(f"\\begin{{tabular}}{{{''.join(map(_latex_column, table.columns))}}}\n\\hline\n")
    stream.write(f"{' & '.join(map(_latex, table.headers))} \\\\\n\\hline\n")
    for row in zip(*(_texts(column, _latex, _rounded) for column in table.columns), strict=True):
        stream.write(f"{' & '.join(row)} \\\\\n")
    stream.write("\\hline\n\\end{tabular}\n")


TEXT_WRITERS = {"csv": write_csv, "json": write_json, "md": write_markdown, "tex": write_latex}


def _texts(
    column: Sequence[Cell], escape: Callable[[str], str], spell: Callable[[Cell], str]
) -> Iterator[str]:
    if str not in set(map(type, column)):
        return map(spell, column)
    escaped = {cell: escape(cell) for cell in set(column) if isinstance(cell, str)}
    return (escaped[cell] if isinstance(cell, str) else spell(cell) for cell in column)


def _rounded(cell: Cell) -> str:
    """As a reader wants it: three decimals, or three digits of a small number."""
    if isinstance(cell, float):
        return spelled(round(cell, 3)) if abs(cell) >= 0.1 else f"{cell:.3g}"
    return spelled(cell)


def markdown_text(text: str) -> str:
    return "<br>".join(_MARKDOWN_SIGN.sub(r"\\\g<0>", text).translate(_ENTITIES).splitlines())


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _latex_column(column: Sequence[Cell]) -> str:
    if any(isinstance(cell, str) and len(cell) > _LATEX_WRAPS_AT for cell in column):
        return "p{6cm}"
    return "r" if is_numeric(column) else "l"
