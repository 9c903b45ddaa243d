"""What an analyst has been shown, which decides how their later opinions are marked."""

from collections.abc import Iterable
from functools import cache, partial

from hazop_annotator.errors import UserError
from hazop_annotator.store import Store, settings
from hazop_annotator.store.datasets import copies, frames, references
from hazop_annotator.store.datasets.copies import Place
from hazop_annotator.store.injection import exported, recipes
from hazop_annotator.store.log import current, hindsight, revisions
from hazop_annotator.store.log.objects import NO_HID, Key, Kind
from hazop_annotator.store.team import analysts

Frames = str | Iterable[str] | None  # one frame's id, several, or None for the whole dataset


class Seen:
    """One analyst's record of one kind of look, in one dataset."""

    def __init__(self, looks: Iterable[tuple[int, int]]) -> None:
        self._looks = set(looks)
        self._frames = {frame for frame, _ in self._looks}

    def covers(self, frame_key: int, hid: int = NO_HID) -> bool:
        """Whether they saw the frame for that entry, or without one for all entries."""
        return not self._looks.isdisjoint(
            ((frame_key, hid), (frame_key, NO_HID), (0, hid), (0, NO_HID))
        )

    def touches(self, frame_key: int) -> bool:
        """Whether they saw the frame for any entry."""
        return frame_key in self._frames or 0 in self._frames

    @property
    def is_empty(self) -> bool:
        return not self._looks

    @property
    def everywhere(self) -> bool:
        return (0, NO_HID) in self._looks


class Blind:
    """Lifting it is recorded before anything is shown, and cannot be undone."""

    def __init__(self, store: Store, analyst: str) -> None:
        self._store = store
        self._analyst = analyst

    @property
    def may_lift(self) -> bool:
        return settings.settings(self._store).allow_unblinding

    def see_errors(self, dataset: str | None, frames: Frames) -> None:
        """Ask for errors and bins. Later opinions on those frames are `assisted`."""
        self.require_permission()
        self._record(Kind.SAW_ERRORS, places_of_errors(self._store, dataset, frames), NO_HID)

    def see_tags(self, dataset: str | None, frames: Frames, hid: int = NO_HID) -> None:
        """Ask for the others' tags. Later opinions on those frames are `prompted`."""
        self.require_permission()
        self._record(Kind.SAW_TAGS, _places(self._store, dataset, frames), hid)

    def note_prompt(self, dataset: str | None, frames: Frames, hid: int = NO_HID) -> None:
        """Record that others' tags are shown for a second opinion or a ruling, which needs them."""
        self._record(Kind.SAW_TAGS, _places(self._store, dataset, frames), hid)

    def errors_seen(self, dataset: str | None) -> Seen:
        return self._seen(Kind.SAW_ERRORS, dataset)

    def errors_known(self, dataset: str | None) -> Seen:
        """Also those that they have exported, or seen on a copy, which the window still hides."""
        store, key = self._store, references.dataset(self._store, dataset).key

        def read() -> Seen:
            return Seen((frame, NO_HID) for frame in hindsight.known(store, key, self._analyst))

        return store.remembered((Kind.TOOK_ERRORS, key, self._analyst), read)

    def tags_seen(self, dataset: str | None) -> Seen:
        return self._seen(Kind.SAW_TAGS, dataset)

    def hides_errors(self, dataset: str | None, frame: str) -> bool:
        index = frames.index(self._store, references.dataset(self._store, dataset).key)
        row = index.row_of_id.get(frame)
        return row is None or not self.errors_seen(dataset).covers(index.keys[row])

    def require_permission(self) -> None:
        if not self.may_lift:
            raise UserError(
                "This study keeps analysts blind to others' tags and to frames' errors. "
                "Its settings can allow lifting the blind."
            )

    def _record(self, kind: Kind, places: Iterable[Place], hid: int) -> None:
        looks = cache(partial(self._looks, kind))
        if unseen := sorted(each for each in places if not looks(each[0]).covers(each[1], hid)):
            with revisions.action(
                self._store, self._analyst, "Lift the blind", undoable=False
            ) as action:
                for place in unseen:
                    action.put(Key(kind, *place, self._analyst, int(hid)), True)

    def _seen(self, kind: Kind, dataset: str | None) -> Seen:
        stored = references.dataset(self._store, dataset)
        seen = self._looks(kind, stored.real_key)
        if not stored.source:
            return seen
        originals = recipes.originals(self._store, stored.source)
        keys = [key for key, original in originals.items() if seen.covers(original)]
        return Seen((key, NO_HID) for key in ([0] if len(keys) == len(originals) else keys))

    def _looks(self, kind: Kind, key: int) -> Seen:
        store = self._store

        def read() -> Seen:
            names = analysts.spellings(store, self._analyst)
            looks = current.records(store, kind, dataset=key, names=names, with_removed=True)
            return Seen((each.frame, each.hid) for each in looks)

        return store.remembered((kind, key, self._analyst), read)


def places_of_errors(store: Store, dataset: str | None, shown: Frames) -> set[Place]:
    """Those frames, and all others that their errors give away."""
    stored, places = references.dataset(store, dataset), _places(store, dataset, shown)
    if stored.injected:  # a folder of injected frames
        ids = frames.index(store, stored.key).ids if shown is None else shown
        found = exported.originals(store, [ids] if isinstance(ids, str) else ids)
        places = places.union(*(_places(store, name, own) for name, own in found.items()))
    same = copies.counterparts(store)
    return places.union(*(same.get(place, ()) for place in places))


def _places(store: Store, dataset: str | None, shown: Frames) -> set[Place]:
    stored = references.dataset(store, dataset)
    keys = {0} if shown is None else set(frames.keys_of(store, stored, shown))
    if stored.source:  # a synthetic frame gives away its original
        originals = recipes.originals(store, stored.source)
        keys = {original for key, original in originals.items() if shown is None or key in keys}
    return {(stored.real_key, key) for key in keys}
