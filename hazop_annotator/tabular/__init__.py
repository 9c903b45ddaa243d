"""Reading tables as people keep them, and writing them for programs, spreadsheets and papers."""

from hazop_annotator.tabular.cells import as_text, from_text, number
from hazop_annotator.tabular.reading import Row, plain, read_rows, read_sheet
from hazop_annotator.tabular.table import Cell, Table
from hazop_annotator.tabular.writing import FORMATS, write_csv, write_table

__all__ = [
    "FORMATS",
    "Cell",
    "Row",
    "Table",
    "as_text",
    "from_text",
    "number",
    "plain",
    "read_rows",
    "read_sheet",
    "write_csv",
    "write_table",
]
