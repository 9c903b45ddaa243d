"""What a "found none" rests on: how many of the frames were shown."""

from collections import defaultdict
from typing import NamedTuple

from hazop_annotator.analysis import records
from hazop_annotator.store import Store, derived
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import SEARCHES
from hazop_annotator.store.tagging.searches import shown_in


class Looked(NamedTuple):
    shown: int
    frames: int

    def __str__(self) -> str:
        return f"none in {self.shown:,} of {self.frames:,}"


@derived
def per_cell(store: Store) -> dict[tuple[str, int], Looked]:
    """By dataset and HID, where a search counted its frames. A frame counts once for the team."""
    shown: dict[tuple[int, int], set[str]] = defaultdict(set)
    for search in current.records(store, *SEARCHES):
        if (ids := shown_in(search.value)) is not None:
            shown[search.dataset, search.hid] |= ids
    found = {}
    for dataset in references.real_datasets(store):
        present = frames.index(store, dataset.key).row_of_id
        for (key, hid), seen in shown.items():
            if key == dataset.key:
                count = sum(frame in present for frame in seen)
                found[dataset.name, hid] = Looked(count, len(present))
    return found


@derived
def per_entry(store: Store) -> dict[int, Looked]:
    """Over all datasets, but for those where only an analyst's word says that there is none."""
    cells, datasets = per_cell(store), references.real_datasets(store)
    searches = records.searches(store)
    searched = set(zip(searches["dataset_key"], searches["hid"], strict=True))
    sizes = {each.key: len(frames.index(store, each.key)) for each in datasets}
    found = {}
    for hid in {hid for _, hid in cells}:
        parts = [
            cells.get((each.name, hid), Looked(0, sizes[each.key]))
            for each in datasets
            if (each.name, hid) in cells or (each.key, hid) not in searched
        ]
        found[hid] = Looked(sum(each.shown for each in parts), sum(each.frames for each in parts))
    return found
