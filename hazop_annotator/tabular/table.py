"""A table of plain Python values, ready for any writer."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | bool | None


@dataclass(frozen=True)
class Table:
    name: str
    headers: Sequence[str]
    columns: Sequence[Sequence[Cell]]
    caption: str = ""
    # For a workbook: (row, column) -> its fill and its text's colour; and the columns that stay put
    colours: Mapping[tuple[int, int], tuple[str, str]] = field(default_factory=dict)
    frozen_columns: int = 0

    @classmethod
    def from_frame(cls, name: str, frame: "pd.DataFrame", caption: str = "") -> "Table":
        columns = [_cells(column) for _, column in frame.items()]
        return cls(name, [str(header) for header in frame.columns], columns, caption)

    @classmethod
    def from_rows(
        cls, name: str, headers: Sequence[str], rows: Iterable[Sequence[Cell]]
    ) -> "Table":
        return cls(name, headers, list(zip(*rows, strict=True)) or [()] * len(headers))

    def rows(self) -> Iterator[tuple[Cell, ...]]:
        return zip(*self.columns, strict=True)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def is_numeric(column: Sequence[Cell]) -> bool:
    kinds = set(map(type, column)) - {type(None)}
    return bool(kinds) and kinds <= {int, float}


def _cells(column: "pd.Series") -> list[Cell]:
    import numpy as np

    if column.dtype == "float32":  # as a float64, 0.1 would read 0.10000000149
        column = column.astype(str).astype(float)
    if column.dtype == "float64":
        # Equal numbers share one object, which makes a long table several times smaller.
        codes, values = column.factorize(use_na_sentinel=False)
        distinct = [cell or 0.0 if math.isfinite(cell) else None for cell in values.tolist()]
        return np.array(distinct, object)[codes].tolist()
    if column.dtype in ("int64", "bool"):
        return column.tolist()
    cells = column.to_numpy(object, na_value=None).tolist()
    if set(map(type, cells)) <= {str, int, bool, type(None)}:
        return cells
    return [_cell(cell) for cell in cells]


def _cell(value: Any) -> Cell:
    if hasattr(value, "item"):  # one of numpy's scalars
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)
