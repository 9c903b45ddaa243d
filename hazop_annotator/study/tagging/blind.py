"""What an analyst has been shown, which decides how their later opinions are marked."""

from collections.abc import Iterable

from hazop_annotator.errors import UserError
from hazop_annotator.store import Store, settings
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.injection import exported, recipes
from hazop_annotator.store.log import current, revisions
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
        self._record(Kind.SAW_ERRORS, dataset, frames, NO_HID)
        self._see_originals(dataset, frames)

    def see_tags(self, dataset: str | None, frames: Frames, hid: int = NO_HID) -> None:
        """Ask for the others' tags. Later opinions on those frames are `prompted`."""
        self.require_permission()
        self._record(Kind.SAW_TAGS, dataset, frames, hid)

    def note_prompt(self, dataset: str | None, frames: Frames, hid: int = NO_HID) -> None:
        """Record that others' tags are shown for a second opinion or a ruling, which needs them."""
        self._record(Kind.SAW_TAGS, dataset, frames, hid)

    def errors_seen(self, dataset: str | None) -> Seen:
        return self._seen(Kind.SAW_ERRORS, dataset)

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

    def _record(self, kind: Kind, dataset: str | None, shown: Frames, hid: int) -> None:
        stored = references.dataset(self._store, dataset)
        keys = [0] if shown is None else frames.keys_of(self._store, stored, shown)
        if stored.source:  # a synthetic frame gives away its original
            originals = recipes.originals(self._store, stored.source)
            remaining = originals.keys() if shown is None else originals.keys() & keys
            keys = sorted({originals[key] for key in remaining})
        seen = self._looks(kind, stored.real_key)
        if unseen := [key for key in keys if not seen.covers(key, hid)]:
            with revisions.action(
                self._store, self._analyst, "Lift the blind", undoable=False
            ) as action:
                for key in unseen:
                    action.put(Key(kind, stored.real_key, key, self._analyst, int(hid)), True)

    def _see_originals(self, dataset: str | None, shown: Frames) -> None:
        """Injected frames give their originals away from an exported folder too."""
        stored = references.dataset(self._store, dataset)
        if stored.injected:
            ids = frames.index(self._store, stored.key).ids if shown is None else shown
            found = exported.originals(self._store, [ids] if isinstance(ids, str) else ids)
            for name, originals in found.items():
                self._record(Kind.SAW_ERRORS, name, originals, NO_HID)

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
