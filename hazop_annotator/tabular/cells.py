"""One cell's text: made safe for spreadsheets, and read back."""

import re
import unicodedata
from functools import lru_cache

from hazop_annotator.errors import UserError
from hazop_annotator.tabular.table import Cell

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBERS = re.compile(r"-\d[\d.]*(?:[ ;]-?\d[\d.]*)*")  # such as a polygon's points
_DECIMAL = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_SPACED = re.compile(r"\d{1,3} \d{3}(?:[.,]\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


class StoredNumber(str):
    """The text of a workbook's number, in which a point can only be the decimal mark."""


def as_text(cell: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBERS.fullmatch(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def tidy(cell: str) -> str:
    """Without the differences that a reader cannot see."""
    if isinstance(cell, StoredNumber):
        return cell
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\u00a0", " ").replace("\u202f", " ")
    return cell.strip()


def spelled(cell: Cell) -> str:
    """The shortest text that gives the value back."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "" if cell is None else str(cell)


@lru_cache(maxsize=2**16, typed=True)
def number(text: str, decimal_mark: str = ".") -> float:
    """A number with a decimal point or comma. Only `decimal_mark` is trusted in 1,234 or 1.234."""
    if isinstance(text, StoredNumber):
        return float(text)
    text = text.replace("−", "-").removesuffix("px").strip()
    text = text.replace(" ", "") if _SPACED.fullmatch(text) else text
    if len(text) > 50 or not _DECIMAL.fullmatch(text):
        raise UserError(f"“{text[:50]}” is not a number.")
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal_mark:
        whole = text.replace(grouped[1], "")
        raise UserError(f"“{text}” can be read in two ways. Write {whole}, or a fourth decimal.")
    return float(text.replace(",", "."))
