"""What several figures take from the study."""

from collections.abc import Iterable

import pandas as pd

from hazop_annotator.analysis.coverage.statuses import ONE_ANALYST, analysts_per_dataset
from hazop_annotator.analysis.difficulty.concordance import HARDER, UNTESTED
from hazop_annotator.analysis.difficulty.effects import FEWEST_UNITS
from hazop_annotator.errors import counted
from hazop_annotator.figures.palette import algorithm_colours
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation.scores import algorithm_names

NO_SCORES = "No frame has a score yet."


def colours_of(store: Store, algorithms: Iterable[str]) -> dict[str, str]:
    """In the study's order. An algorithm has the same colour in every figure."""
    every, shown = algorithm_colours(algorithm_names(store)), set(algorithms)
    return {name: colour for name, colour in every.items() if name in shown}


def tested_entries(rows: pd.DataFrame) -> str:
    """What one dataset's rows of `impact` or `hazards` come to."""
    tested = rows.loc[rows["verdict"] != UNTESTED, "hid"].nunique()
    entries = counted(rows["hid"].nunique(), "entry", "entries")
    if not tested:
        return f"{entries}, none tested: that takes {FEWEST_UNITS} scenes with and without each"
    harmful = rows.loc[rows["verdict"] == HARDER, "hid"].nunique()
    return f"{entries}, {tested} tested, {harmful} shown to add errors"


def dataset_facts(store: Store, name: str, facts: str) -> str:
    return f"{facts}; {ONE_ANALYST}" if analysts_per_dataset(store)[name] == 1 else facts
