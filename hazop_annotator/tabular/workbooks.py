"""Excel workbooks, written and read."""

import io
import re
import zipfile
from collections.abc import Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from hazop_annotator.disk.reading import MOST_BYTES, read_bytes
from hazop_annotator.errors import UserError
from hazop_annotator.tabular.table import Cell, Table

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
CONTINUED = re.compile(r"(.+) \(part \d+\)")  # the header of a column that takes another's overflow

_MOST_ROWS = 1_048_575
_MOST_CHARACTERS = 16_000  # Excel's limit is 32,767 in UTF-16, where an emoji counts twice
_MOST_CELLS = 100_000_000
_MEASURED_ROWS = 500
_HEADER = {"bold": True, "bg_color": "#e9ecf1", "bottom": 1, "bottom_color": "#9aa3b2"}
_WHITE_EDGE = {"border": 1, "border_color": "#ffffff"}


class _Exact(float):
    """xlsxwriter asks for 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


def write_workbook(tables: Sequence[Table], path: Path) -> None:
    """One sheet for each table. Text is written as text, so none can become a formula."""
    import xlsxwriter

    for table in tables:
        if len(table) > _MOST_ROWS:
            raise UserError(
                f"The table “{table.name}” has {len(table):,} rows, and an Excel sheet holds "
                f"{_MOST_ROWS:,}. Export it as CSV."
            )
    packed = io.BytesIO()  # on a full disk xlsxwriter would leave the file open
    book = xlsxwriter.Workbook(packed, {"constant_memory": True})  # so rows must come in order
    for table in tables:
        _write_sheet(book, table)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from error
    path.write_bytes(packed.getbuffer())


def read_workbook(path: Path) -> dict[str, list[list[Any]]]:
    """The visible sheets' cells from A1 on. A merged range has its value in every row."""
    import python_calamine as calamine

    data, can_merge = read_bytes(path), path.suffix.lower() != ".ods"
    try:
        _require_size(path, data)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return {
                sheet.name: _unmerged(book, sheet.name, can_merge)
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            }
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise UserError(
            f"{path} is not a workbook, is damaged or has a password. "
            "Save it again from your spreadsheet, as XLSX or CSV."
        ) from error


def _write_sheet(book: Any, table: Table) -> None:
    sheet = book.add_worksheet(table.name[:31])
    header, decimals = book.add_format(_HEADER), book.add_format({"num_format": "0.000"})
    headers, columns = _spilled(table)

    @cache
    def coloured(fill: str, ink: str) -> Any:
        return book.add_format({"bg_color": fill, "font_color": ink, **_WHITE_EDGE})

    def write_float(row: int, place: int, value: float, *style: Any) -> None:
        sheet.write_number(row, place, _Exact(value), *style)

    writers = {
        str: sheet.write_string,
        bool: sheet.write_boolean,
        int: sheet.write_number,
        float: write_float,
    }
    for place, (title, column) in enumerate(zip(headers, columns, strict=True)):
        sheet.write_string(0, place, title, header)
        longest = max((len(c) for c in islice(column, _MEASURED_ROWS) if type(c) is str), default=8)
        has_decimals = any(type(cell) is float and cell % 1 for cell in set(column))
        width = min(max(longest + 1, len(title) + 4), 60)
        sheet.set_column(place, place, width, decimals if has_decimals else None)
    for row, cells in enumerate(zip(*columns, strict=True)):
        for place, cell in enumerate(cells):
            if table.colours and (colours := table.colours.get((row, place))):
                writers.get(type(cell), sheet.write_blank)(row + 1, place, cell, coloured(*colours))
            elif cell is not None and cell != "":
                writers[type(cell)](row + 1, place, cell)
    sheet.freeze_panes(1, table.frozen_columns)
    if headers:
        sheet.autofilter(0, 0, len(table), len(headers) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_header(f"&L{table.caption[:120].replace('&', '&&')}")


def _spilled(table: Table) -> tuple[list[str], list[Sequence[Cell]]]:
    """The headers and columns, with more at the end for text that is too long for a cell."""
    headers, columns = list(table.headers), list(table.columns)
    for place, (title, column) in enumerate(zip(table.headers, table.columns, strict=True)):
        longest = max((len(cell) for cell in set(column) if type(cell) is str), default=0)
        if longest > _MOST_CHARACTERS:
            parts = [
                [str(cell or "")[start : start + _MOST_CHARACTERS] for cell in column]
                for start in range(0, longest, _MOST_CHARACTERS)
            ]
            columns[place] = parts[0]
            columns += parts[1:]
            headers += [f"{title} (part {part + 1})" for part in range(1, len(parts))]
    return headers, columns


def _require_size(path: Path, data: bytes) -> None:
    """A small archive can unpack to gigabytes, or have one cell a million rows down."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        is_large = sum(member.file_size for member in archive.infolist()) > 2 * MOST_BYTES
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3}\d{1,7})"', member.read(4096))
            rows, columns = xl_cell_to_rowcol(corner[1].decode()) if corner else (0, 0)
            is_large |= rows * columns > _MOST_CELLS
    if is_large:
        raise UserError(
            f"{path} is too large: the limit is {2 * MOST_BYTES // 2**20:,} MB unpacked and "
            f"{_MOST_CELLS:,} cells a sheet. Copy the table alone to a new workbook."
        )


def _unmerged(book: Any, name: str, can_merge: bool) -> list[list[Any]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=can_merge)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows
