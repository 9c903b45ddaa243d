"""What a figure is limited to."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Selection:
    """None is everything."""

    dataset: str | None = None
    hids: frozenset[int] | None = None
    algorithm: str | None = None

    def has_dataset(self, name: str) -> bool:
        return self.dataset in (None, name)

    def has_entry(self, hid: int) -> bool:
        return self.hids is None or hid in self.hids

    def rows_of(self, table: pd.DataFrame) -> pd.DataFrame:
        return table if self.dataset is None else table[table["dataset"] == self.dataset]
