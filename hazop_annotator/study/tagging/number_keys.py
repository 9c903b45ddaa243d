"""The entries on the number keys."""

from collections.abc import Iterable

KEYS = 9


class NumberKeys:
    """A key keeps its entry until the analyst changes that, since it tags at once."""

    def __init__(self, hids: Iterable[int | None] = (), pinned: Iterable[int] = ()) -> None:
        """`hids` is in the order of the keys, with None for a free one."""
        self.hids: list[int | None] = [None] * KEYS
        for place, hid in zip(range(KEYS), hids, strict=False):
            if hid not in self.hids:
                self.hids[place] = hid
        self.pinned = {hid for hid in pinned if hid in self.hids}

    def use(self, hid: int) -> None:
        """An entry without a key takes the first free one, if there is any."""
        if hid not in self.hids and None in self.hids:
            self.hids[self.hids.index(None)] = hid

    def pin(self, hid: int, number: int) -> None:
        """Put the entry on that key, in place of whichever it has."""
        self.free(hid)
        self.free(self.hids[number - 1])
        self.hids[number - 1] = hid
        self.pinned.add(hid)

    def free(self, hid: int | None) -> None:
        self.hids = [None if each == hid else each for each in self.hids]
        self.pinned &= set(self.hids)

    def free_unpinned(self) -> None:
        self.hids = [each if each in self.pinned else None for each in self.hids]
