"""Searches of a part of a dataset, which merges bring from studies that have only that part."""

from collections import defaultdict

from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import current
from hazop_annotator.store.log.current import Record
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging.searches import frames_of_part
from hazop_annotator.store.team import analysts


def completed(store: Store) -> list[tuple[int, str, int]]:
    """Dataset key, analyst and HID of those that together cover all of their dataset."""
    searches: dict[tuple[int, int], list[Record]] = defaultdict(list)
    for part in current.records(store, Kind.PART_SEARCH):
        searches[part.dataset, part.hid].append(part)
    found = []
    for (dataset, hid), parts in searches.items():
        covered = {frame for part in parts for frame in frames_of_part(part.value)}
        if covered.issuperset(frames.index(store, dataset).ids):
            found += [(dataset, analysts.current_name(store, part.name), hid) for part in parts]
    return found
