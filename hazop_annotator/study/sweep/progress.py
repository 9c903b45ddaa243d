"""How far one analyst has come with the checklist. It knows only what the blind allows."""

from hazop_annotator.store import settings
from hazop_annotator.store.datasets import references
from hazop_annotator.study.tagging.desk import Desk
from hazop_annotator.study.tagging.frame_marks import Extents, Overview


class SweepProgress:
    """An entry is settled once each dataset has a tag of it, or has been searched for it."""

    def __init__(self, desk: Desk) -> None:
        with desk.store.reading():
            checklist = settings.checklist(desk.store)
            listed = [Overview(desk, each.name) for each in references.real_datasets(desk.store)]
        self.overviews = [each for each in listed if len(each.index)]
        self.entries = sorted(checklist, key=lambda each: checklist.locations.index(each.location))

    def catch_up(self) -> bool:
        """Take in the latest work, in no time. False if there is too much: make a new one."""
        return all(each.catch_up() for each in self.overviews)

    def read_extents(self) -> list[Extents]:
        """For `take_extents`, in the background. A tag that proves too small settles nothing."""
        return [each.read_extents() for each in self.overviews]

    def take_extents(self, newer: list[Extents]) -> bool:
        return all(map(Overview.take_extents, self.overviews, newer))

    def found_in(self, hid: int) -> list[str]:
        return [each.dataset for each in self.overviews if each.found[hid]]

    def open_in(self, hid: int) -> list[str]:
        return [each.dataset for each in self.overviews if each.is_missing(hid)]

    @property
    def settled(self) -> int:
        return sum(not self.open_in(entry.hid) for entry in self.entries)

    def next_open(self, after: int | None = None) -> int | None:
        """The first entry after that one that is not settled, going round at the end."""
        hids = [entry.hid for entry in self.entries]
        start = hids.index(after) + 1 if after in hids else 0
        return next((hid for hid in hids[start:] + hids[:start] if self.open_in(hid)), None)
