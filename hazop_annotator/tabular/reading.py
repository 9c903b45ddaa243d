"""Reading a table from a CSV file or a workbook by the names of its columns."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeVar

from hazop_annotator.disk.reading import MOST_BYTES, read_text
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.tabular import workbooks
from hazop_annotator.tabular.cells import StoredNumber, from_text, spelled, tidy

AnyRow = TypeVar("AnyRow", bound=tuple[Any, ...])  # its place comes first
Result = TypeVar("Result")
Names = Mapping[str, Sequence[str]]  # a column -> the other headers that people give it

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50
_MOST_LISTED_ROWS = 50
_UNIT = re.compile(r"\([^()]{0,40}\)|\[[^\[\]]{0,40}\]")
_DECIMAL = r"-?(?:\d+{0}(?:\d{{1,2}}|\d{{4,}})|0{0}\d+)(?:[eE][+-]?\d+)?(?: ?px)?"  # not 1,020
_COMMA_DECIMAL = re.compile(_DECIMAL.format(","))
_POINT_DECIMAL = re.compile(_DECIMAL.format(r"\."))


class Row(NamedTuple):
    place: str  # such as "line 7"
    cells: dict[str, str]  # those that are not empty
    problem: str = ""


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    columns: list[str]
    unknown_headers: list[str]
    decimal_mark: str  # "" if the file does not tell


def plain(text: str) -> str:
    """Only its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, text.casefold()))


def read_sheet(
    path: Path,
    names: Names,
    required: Collection[str],
    *,
    verbatim: Names | None = None,
    decimals: Collection[str] = (),
    sheet: str | None = None,
    usual_sheet: str = "",
) -> Sheet:
    """The rows below the first that has the required columns.

    `verbatim` names, for a column that marks a file as a program's, the columns not to tidy then.
    `decimals` are the columns that can show which decimal mark the file uses.
    """
    reader = _Reader(path, names, required, verbatim or {}, decimals)
    if path.suffix.lower() in workbooks.SUFFIXES:
        return reader.workbook(sheet, usual_sheet)
    return reader.text()


def has_header(path: Path, names: Names, required: Collection[str]) -> bool:
    """Whether `read_sheet` would find its table in that text file."""
    try:
        _Reader(path, names, required, {}, ()).header(read_text(path))
    except (UserError, csv.Error):
        return False
    return True


def read_rows(
    path: Path, rows: Iterable[AnyRow], read: Callable[[AnyRow], Result], noun: str = "row"
) -> list[Result]:
    """What `read` makes of each. One error lists all the rows that it refuses."""
    results, problems = [], []
    for row in rows:
        try:
            results.append(read(row))
        except UserError as error:
            problems.append((row[0], str(error)))
    if problems:
        refuse_rows(path, problems, noun)
    return results


def refuse_rows(path: Path, problems: Sequence[tuple[str, str]], noun: str = "row") -> NoReturn:
    """List each place and its problem."""
    lines = [f"  {place}: {problem}" for place, problem in problems[:_MOST_LISTED_ROWS]]
    if rest := problems[_MOST_LISTED_ROWS:]:
        lines.append(f"  and at {listing((place for place, _ in rest), _MOST_LISTED_ROWS)}")
    raise UserError(
        f"{path} has {counted(len(problems), f'bad {noun}')}, so nothing was changed. "
        f"Correct {'it' if len(problems) == 1 else 'them'} and try again.\n" + "\n".join(lines)
    )


class _Reader:
    def __init__(
        self,
        path: Path,
        names: Names,
        required: Collection[str],
        verbatim: Names,
        decimals: Collection[str],
    ) -> None:
        self.decimals = decimals
        self.path, self.required, self.verbatim = path, set(required), verbatim
        # The lower the rank, the better a header's claim to its column.
        self.meanings = {
            plain(header): (column, rank)
            for column, others in names.items()
            for rank, header in enumerate((column, *others))
        }

    def text(self) -> Sheet:
        text = read_text(self.path)
        header, start, separator, is_spaced = self.header(text)
        found = self._sheet(header, self._lines(text, start + 1, separator, is_spaced))
        return Sheet(*found, self._decimal_mark(found[0], "." if separator == "," else ""))

    def header(self, text: str) -> tuple[list[str], int, str, bool]:
        """Its cells, its line, the separator, and whether a space follows that."""
        csv.field_size_limit(MOST_BYTES)
        top = list(islice(io.StringIO(text, newline=""), _MOST_TITLE_ROWS))
        for start, line in enumerate(top):
            for separator in _SEPARATORS:
                header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                if self._is_header(header):
                    return header, start, separator, f"{separator} " in line
        raise self._no_header()

    def workbook(self, wanted: str | None, usual: str) -> Sheet:
        sheets = workbooks.read_workbook(self.path)
        fitting: dict[str, int] = {}  # a sheet -> its first header's row
        for name, rows in sheets.items():
            for start, row in enumerate(rows[:_MOST_TITLE_ROWS]):
                if self._is_header(map(spelled, row)):
                    fitting.setdefault(name, start)
        if not fitting:
            raise self._no_header()
        named = [name for name in fitting if name.casefold() == (wanted or usual).casefold()]
        chosen = named if named or wanted else list(fitting)
        if len(chosen) != 1:
            problem = f"no such table on a sheet “{wanted}”" if wanted else "several such tables"
            raise UserError(f"{self.path} has {problem}. Name one sheet of: {listing(fitting)}.")
        rows, start = sheets[chosen[0]], fitting[chosen[0]]
        numbered = (
            (f"row {number}", [cell if type(cell) is str else _cell_text(cell) for cell in row])
            for number, row in enumerate(rows[start + 1 :], start + 2)
        )
        found = self._sheet([spelled(cell) for cell in rows[start]], numbered)
        return Sheet(*found, self._decimal_mark(found[0], ""))

    def _decimal_mark(self, rows: Sequence[Row], usual: str) -> str:
        """Of the numbers that are written as text."""
        given = (row.cells.get(column) for row in rows for column in self.decimals)
        cells = {cell for cell in given if type(cell) is str}
        has_comma = any(map(_COMMA_DECIMAL.fullmatch, cells))
        has_point = any(map(_POINT_DECIMAL.fullmatch, cells))
        if has_comma:
            return "" if has_point else ","
        return "." if has_point else usual

    def _lines(
        self, text: str, start: int, separator: str, is_spaced: bool
    ) -> Iterator[tuple[str, list[str]]]:
        lines = islice(io.StringIO(text, newline=""), start, None)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
        line = start + 1
        has_guards = "'" in text
        try:
            for row in rows:
                yield f"line {line}", list(map(from_text, row)) if has_guards else row
                line = start + rows.line_num + 1
        except csv.Error as error:
            problem = "a quotation mark is not closed, or is not doubled inside a quoted cell."
            raise UserError(f"{self.path}, line {line}: {problem} Correct it.") from error

    def _is_header(self, row: Iterable[str]) -> bool:
        return self.required <= {self._meaning(cell)[0] for cell in row}

    def _meaning(self, header: str) -> tuple[str, int]:
        known = self.meanings
        return known.get(plain(header)) or known.get(plain(_UNIT.sub("", header)), ("", 0))

    def _places(self, header: Sequence[str]) -> tuple[dict[str, int], dict[int, str]]:
        """Where each column is, and where text that was too long for its cell goes on."""
        claims: dict[str, list[tuple[int, int]]] = {}
        overflow = {}
        for place, title in enumerate(header):
            column, rank = self._meaning(title)
            if column and workbooks.CONTINUED.fullmatch(title):
                overflow[place] = column
            elif column:
                claims.setdefault(column, []).append((rank, place))
        for column, found in claims.items():
            found.sort()
            if len(found) > 1 and (found[0][0] or not found[1][0]):
                titles = " and ".join(f"“{header[place]}”" for _, place in found)
                raise UserError(
                    f"{self.path} has several columns that could be “{column}”: {titles}. "
                    f"Give only the right one the header {column}."
                )
        return {column: found[0][1] for column, found in claims.items()}, overflow

    def _sheet(
        self, header: Sequence[str], lines: Iterable[tuple[str, list[str]]]
    ) -> tuple[list[Row], list[str], list[str]]:
        places, overflow = self._places(header)
        columns = {place: column for column, place in places.items()}
        verbatim = {column for mark in places for column in self.verbatim.get(mark, ())}
        width = len(header)
        rows = []
        for place, line in lines:
            cells = {columns[n]: c for n, c in enumerate(line) if c and n in columns}
            for n, column in overflow.items():
                if n < len(line) and line[n]:
                    cells[column] = cells.get(column, "") + line[n]
            cells = {
                column: text
                for column, cell in cells.items()
                if (text := cell if column in verbatim else tidy(cell))
            }
            if len(line) > width and any(cell.strip() for cell in line[width:]):
                problem = "It has more cells than the header. Quote those that hold the separator."
                rows.append(Row(place, cells, problem))
            elif cells and line != header and not _is_comment(line):
                rows.append(Row(place, cells))
        known = columns.keys() | overflow.keys()
        unknown = [title.strip() for n, title in enumerate(header) if n not in known]
        return rows, list(places), [title for title in unknown if title]

    def _no_header(self) -> UserError:
        return UserError(
            f"{self.path} has no header with the columns {' and '.join(sorted(self.required))} "
            f"in its first {_MOST_TITLE_ROWS} rows. Add one above the table."
        )


def _is_comment(line: Sequence[str]) -> bool:
    return line[0].startswith("# ") and not any(line[1:])


def _cell_text(cell: Any) -> str:
    return StoredNumber(spelled(cell)) if type(cell) is float and cell % 1 else spelled(cell)
