"""The entries on the number keys."""

from collections.abc import Iterable

KEYS = 9


class Recents:
    """An entry keeps its key for as long as it has one, so that fingers can learn it."""

    def __init__(self, on_keys: Iterable[int] = (), by_age: Iterable[int] = ()) -> None:
        self.on_keys = list(dict.fromkeys(on_keys))[:KEYS]
        used = [hid for hid in dict.fromkeys(by_age) if hid in self.on_keys]
        self.by_age = [hid for hid in self.on_keys if hid not in used] + used  # the oldest first

    def use(self, hid: int) -> None:
        """A new entry takes a free key, or else the one that has lain unused longest."""
        if hid in self.on_keys:
            self.by_age.remove(hid)
        elif len(self.on_keys) < KEYS:
            self.on_keys.append(hid)
        else:
            self.on_keys[self.on_keys.index(self.by_age.pop(0))] = hid
        self.by_age.append(hid)
