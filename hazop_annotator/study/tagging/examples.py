"""The frames that show an entry, as far as one analyst may see them."""

from typing import NamedTuple

from hazop_annotator.store.datasets import references
from hazop_annotator.store.review import rulings
from hazop_annotator.store.tagging import tags
from hazop_annotator.study.tagging.desk import Desk


class Example(NamedTuple):
    dataset: str
    frame: str


def examples(desk: Desk, hid: int, first: str | None = None, most: int = 3) -> list[Example]:
    """Those of the dataset `first` lead, and each is from another sequence if there are enough."""
    store = desk.store
    leaders: dict[tuple[int, str], Example] = {}
    followers: dict[Example, None] = {}
    with store.reading():
        own = desk.spellings
        for dataset in sorted(references.datasets(store), key=lambda each: each.name != first):
            seen = desk.blind.tags_seen(dataset.name)
            ruled_out = rulings.ruled_out(store, dataset.key, hid)
            for key, name, frame, sequence in tags.of_entry(store, dataset.key, hid):
                if (name in own or seen.covers(key, hid)) and key not in ruled_out:
                    leaders.setdefault((dataset.key, sequence), Example(dataset.name, frame))
                    if len(followers) < most:
                        followers[Example(dataset.name, frame)] = None
                    if len(leaders) == most:
                        return list(leaders.values())
    return list(dict.fromkeys([*leaders.values(), *followers]))[:most]
