"""The frames that show an entry, as far as one analyst may see them."""

from typing import NamedTuple

from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk


class Example(NamedTuple):
    dataset: str
    frame: str


def examples(desk: Desk, hid: int, first: str | None = None, most: int = 3) -> list[Example]:
    """Those of the dataset `first` lead, and each is from another sequence if there are enough."""
    store = desk.store
    leaders: dict[tuple[int, str], Example] = {}
    followers: dict[Example, None] = {}
    with store.reading() as db:
        own = analysts.spellings(store, desk.analyst)
        for dataset in sorted(references.datasets(store), key=lambda each: each.name != first):
            seen = desk.blind.tags_seen(dataset.name)
            for key, name, frame, sequence in db.execute(
                f"SELECT frame, name, id, sequence "
                f"FROM {checklist_versions.current(store)} AS made "
                "CROSS JOIN frames ON frames.key = frame WHERE kind = ? AND made.dataset = ? "
                "AND hid = ? AND NOT gone AND json_extract(value, '$.says') = ?",
                (Kind.OPINION, dataset.key, hid, YES),
            ):
                if name in own or seen.covers(key, hid):
                    leaders.setdefault((dataset.key, sequence), Example(dataset.name, frame))
                    if len(followers) < most:
                        followers[Example(dataset.name, frame)] = None
                    if len(leaders) == most:
                        return list(leaders.values())
    return list(dict.fromkeys([*leaders.values(), *followers]))[:most]
