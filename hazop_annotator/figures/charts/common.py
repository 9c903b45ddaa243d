"""What several figures take from the study."""

from collections.abc import Iterable

from hazop_annotator.analysis.coverage.statuses import ONE_ANALYST, analysts_per_dataset
from hazop_annotator.figures.palette import algorithm_colours
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation.scores import algorithm_names

NO_SCORES = "No frame has a score yet."


def colours_of(store: Store, algorithms: Iterable[str]) -> dict[str, str]:
    """In the study's order. An algorithm has the same colour in every figure."""
    every, shown = algorithm_colours(algorithm_names(store)), set(algorithms)
    return {name: colour for name, colour in every.items() if name in shown}


def dataset_facts(store: Store, name: str, facts: str) -> str:
    return f"{facts}; {ONE_ANALYST}" if analysts_per_dataset(store)[name] == 1 else facts
