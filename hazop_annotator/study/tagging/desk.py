"""One analyst's place in a study: all that they can say, and all that they may see."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.injection.synthetic_datasets import follow_recipes
from hazop_annotator.evaluation.measuring import measure
from hazop_annotator.progress import collector_paused
from hazop_annotator.regions import Region
from hazop_annotator.store import Store, settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.objects import ABSENT, Key, Kind, State
from hazop_annotator.store.log.undo import UndoResult, is_slow, last_author, next_step, undo_or_redo
from hazop_annotator.store.pictures.values import joined, picture_of, with_picture
from hazop_annotator.store.tagging import opinions
from hazop_annotator.store.tagging.opinions import BLIND, NO, PROMPTED, YES, Opinion
from hazop_annotator.store.team import analysts
from hazop_annotator.study.evaluation import runs
from hazop_annotator.study.tagging.blind import Blind, Frames

KEEP: Any = object()  # leave that part of an existing opinion as it is


class Desk:
    """Each method is one action: on disk when it returns, and one step to undo.

    `dataset` is a name, or None for the study's only one. `frames` is one frame's id, several,
    or None for the whole dataset. Methods that change something return how many things changed.
    """

    def __init__(self, store: Store, analyst: str, *, measures: bool = True) -> None:
        self.store = store
        self._spelling = analysts.stored_name(store, analysts.tidy_name(analyst))
        self._measures = measures  # a window does that in the background instead
        self._unmeasured: set[tuple[int, int]] = set()
        self._unseen: set[tuple[int, int]] = set()  # frames whose pictures may be unread
        self._shown: dict[str, dict[str, str]] = defaultdict(dict)
        self.blind = Blind(store, self._spelling)

    @property
    def analyst(self) -> str:
        return analysts.current_name(self.store, self._spelling)

    @property
    def spellings(self) -> list[str]:
        return analysts.spellings(self.store, self._spelling)

    @property
    def is_alone(self) -> bool:
        return set(analysts.names(self.store)) <= {self.analyst}

    @property
    def is_read_only(self) -> bool:
        return self.store.read_only

    @contextmanager
    def action(self, label: str) -> Iterator[revisions.Action]:
        """Make all that is done inside the block one action."""
        with revisions.action(self.store, self.analyst, label) as action:
            yield action
        if not self.store.in_transaction:
            self._measure()

    def measure_later(self, dataset_key: int, frame_key: int) -> None:
        """Have the frame's new outlines measured when the open action ends."""
        self._unmeasured.add((dataset_key, frame_key))

    def note_shown(self, dataset: str, frame: str, picture: str, *, is_small: bool = False) -> None:
        """Say which picture the analyst has before them, since its files may change meanwhile."""
        if not (is_small and frame in self._shown[dataset]):
            self._shown[dataset][frame] = picture

    def forget_shown(self) -> None:
        """When the views read their files again."""
        self._shown.clear()

    def pictures(self, dataset: StoredDataset, keys: Collection[int]) -> dict[int, str]:
        """By frame key, the picture that the open action's work on it is done on."""
        self._unseen.update((dataset.key, key) for key in keys)
        return pictures.note(self.store, dataset, keys, self._shown[dataset.name])

    def tag(
        self,
        dataset: str | None,
        frames: Frames,
        hid: int,
        regions: Iterable[Region] = KEEP,
        *,
        severity: int | None = KEEP,
        note: str = KEEP,
        origin: str = BLIND,
        assisted: bool = False,
    ) -> int:
        """Say that the frames show the entry: in those regions, or with none as a whole."""
        drawn = regions if regions is KEEP else tuple(regions)
        parts = _given(says=YES, regions=drawn, severity=severity, note=note)
        parts |= {"assisted": True} if assisted else {}
        return self._revise("Tag", dataset, frames, hid, lambda old: replace(old, **parts), origin)

    def add_region(self, dataset: str | None, frames: Frames, hid: int, region: Region) -> int:
        def widen(old: Opinion) -> Opinion:
            return replace(old, says=YES, regions=tuple(dict.fromkeys((*old.regions, region))))

        return self._revise("Outline", dataset, frames, hid, widen)

    def copy_tag(self, dataset: str | None, frames: Iterable[str], tag: Opinion) -> int:
        """Give the frames a copy of a tag. One that has a tag of its entry keeps its own."""
        lacking = [frame for frame in frames if not self.has_tag(dataset, frame, tag.hid)]
        return self.tag(
            dataset,
            lacking,
            tag.hid,
            tag.regions,
            severity=tag.severity,
            note=tag.note,
            origin=tag.origin,
        )

    def reject(self, dataset: str | None, frames: Frames, hid: int, note: str = KEEP) -> int:
        """Say that the frames do not show the entry."""
        parts = _given(says=NO, regions=(), severity=None, note=note)
        return self._revise("Reject", dataset, frames, hid, lambda old: replace(old, **parts))

    def withdraw(self, dataset: str | None, frames: Frames, hid: int) -> int:
        """Take back a tag or a rejection."""
        return self._revise("Remove", dataset, frames, hid, lambda old: None)

    @collector_paused()
    def mark_reviewed(self, dataset: str | None, frames: Frames, reviewed: bool = True) -> int:
        """Pass on every entry that one has not tagged in those frames."""
        with self.store.reading():
            stored = references.dataset(self.store, dataset)
            keys = keys_of(self.store, stored, frames)
            digest, spellings = settings.checklist(self.store).digest, self.spellings
            saw_tags, saw_errors = self.blind.tags_seen(dataset), self.blind.errors_known(dataset)
        review_state = cache(opinions.review_state)
        changed, first = 0, {}
        with self.action(
            f"Mark {_these(frames, keys)} {'' if reviewed else 'un'}reviewed"
        ) as action:
            now = self.pictures(stored, keys) if reviewed else {}
            untouched = opinions.untouched(
                self.store, Key(Kind.REVIEW, stored.key), spellings, keys
            )
            held = {
                frame: opinions.held(action, Key(Kind.REVIEW, stored.key, frame), spellings).value
                for frame in keys
                if frame not in untouched
            }
            given_on = {frame: picture_of(value) for frame, value in held.items()}
            outdated = {frame for frame, _ in pictures.changed(self.store, given_on.items())}
            for frame in keys:
                if reviewed and digest in (held.get(frame) or "") and frame not in outdated:
                    continue  # the first pass stands, with its origin
                origin = PROMPTED if saw_tags.touches(frame) else BLIND
                state = review_state(digest, origin, saw_errors.covers(frame))
                state = with_picture(state, now[frame]) if reviewed else ABSENT
                key = Key(Kind.REVIEW, stored.key, frame, spellings[0])
                if frame not in untouched:
                    changed += opinions.set_own(action, key, spellings, state)
                elif reviewed:
                    first[key] = state
            action.create(first)
        return changed + len(first)

    def mark_searched(self, dataset: str | None, hid: int, searched: bool = True) -> int:
        """Record that one searched the whole dataset for the entry, and found none."""
        entry = settings.checklist(self.store)[hid]
        key = Key(Kind.SEARCH, references.dataset(self.store, dataset).key, hid=entry.hid)
        with self.action(f"Mark {hid} as {'' if searched else 'not '}searched") as action:
            own: dict[str, Any] = {"dataset": key.dataset, "hid": key.hid, "names": self.spellings}
            parts = [] if searched else current.records(self.store, Kind.PART_SEARCH, **own)
            dropped = [action.delete(Key(*part[:5])) for part in parts]
            state = opinions.SAID if searched else ABSENT
            return opinions.set_own(action, key, self.spellings, state) or any(dropped)

    def undo(self) -> UndoResult | None:
        return self._undo_or_redo(redo=False)

    def redo(self) -> UndoResult | None:
        return self._undo_or_redo(redo=True)

    def next_label(self, *, redo: bool = False) -> str | None:
        """What undo, or redo, would turn round."""
        step = next_step(self.store, self.analyst, redo=redo)
        return step.label if step else None

    def is_next_slow(self, *, redo: bool) -> bool:
        step = next_step(self.store, self.analyst, redo=redo)
        return step is not None and is_slow(self.store, step)

    def require_last_author(self) -> None:
        """For someone who has not said who they are, and means the study's last action."""
        if (last := last_author(self.store)) and last not in self.spellings:
            raise UserError(
                f"The last action in {self.store.path} was made as {last}, not as {self.analyst}. "
                "Say whose action to undo with --by."
            )

    def opinions(self, dataset: str | None, frame: str) -> list[Opinion]:
        """One's own opinions on the frame, and the others' as far as the blind is lifted."""
        with self.store.reading():
            stored = references.dataset(self.store, dataset)
            (key,) = keys_of(self.store, stored, frame)
            analyst, seen = self.analyst, self.blind.tags_seen(dataset)
            return [
                opinion
                for opinion in opinions.on_frame(self.store, stored.key, key)
                if opinion.analyst == analyst or seen.covers(key, opinion.hid)
            ]

    def tags(self, dataset: str | None, frame: str) -> list[Opinion]:
        """Those of `opinions` that say yes."""
        return [each for each in self.opinions(dataset, frame) if each.says == YES]

    def has_tag(self, dataset: str | None, frame: str, hid: int) -> bool:
        own = (self.analyst, hid)
        return any((each.analyst, each.hid) == own for each in self.tags(dataset, frame))

    def result(self, dataset: str | None, frame: str, algorithm: str) -> Any:
        """Like `Study.result`, but only where the blind is lifted."""
        if self.blind.hides_errors(dataset, frame):
            raise UserError(f"The errors of {frame} are behind the blind. Lift it to see them.")
        return runs.result(self.store, dataset, frame, algorithm)

    def _undo_or_redo(self, *, redo: bool) -> UndoResult | None:
        with self.store.writing():
            result = undo_or_redo(self.store, self.analyst, redo=redo)
            if result and any(key.kind == Kind.SERIES for key in result.changed):
                follow_recipes(self.store)
        for key in result.changed if result else ():
            if key.kind in (Kind.OPINION, Kind.RULING):  # the frame's files may have changed since
                self.measure_later(key.dataset, key.frame)
        if not self.store.in_transaction:
            self._measure()
        return result

    def _measure(self) -> None:
        frames, self._unmeasured = self._unmeasured, set()
        unseen, self._unseen = self._unseen, set()
        if self._measures and (either := frames | unseen):
            only = either.pop() if len(either) == 1 else None
            if frames:
                measure(self.store, only)
            else:
                pictures.read_new(self.store, only and only[1])

    def _revise(
        self,
        verb: str,
        dataset: str | None,
        frames: Frames,
        hid: int,
        change: Callable[[Opinion], Opinion | None],
        origin: str = BLIND,
    ) -> int:
        with self.store.reading():
            stored = references.dataset(self.store, dataset)
            keys = keys_of(self.store, stored, frames)
            blank = Opinion(self.analyst, settings.checklist(self.store)[hid].hid)
            spellings = self.spellings
            saw_tags, saw_errors = self.blind.tags_seen(dataset), self.blind.errors_known(dataset)
        like, changed = Key(Kind.OPINION, stored.key, 0, spellings[0], blank.hid), 0
        with self.action(f"{verb} {hid} on {_these(frames, keys)}") as action:
            untouched = opinions.untouched(self.store, like, spellings, keys)
            given = change(blank)
            now = self.pictures(stored, keys) if given else {}

            @cache
            def first_state(given: Opinion, is_prompted: bool, assisted: bool) -> State:
                assisted |= given.assisted
                made = replace(given, origin=PROMPTED if is_prompted else origin, assisted=assisted)
                return opinions.to_state(action, made)

            if given:
                states = {
                    like._replace(frame=frame): with_picture(
                        first_state(given, saw_tags.covers(frame, hid), saw_errors.covers(frame)),
                        now[frame],
                    )
                    for frame in keys
                    if frame in untouched
                }
                action.create(states)
                self._unmeasured.update((stored.key, frame) for frame in untouched)
                changed += len(states)
            for frame in (each for each in keys if each not in untouched):
                key = like._replace(frame=frame)
                held = opinions.held(action, key, spellings)
                old = opinions.from_state(self.store, blank.analyst, blank.hid, held)
                new, is_first = change(old), held == ABSENT
                if new and not is_first and self._is_reworded(old):
                    new = replace(new, checklist="")  # it has now been judged by the new wording
                # A new note or severity leaves the opinion, and so its origin, as it was.
                is_news = new is None or is_first or _judgement(new) != _judgement(old)
                prompted = is_news and (origin == PROMPTED or saw_tags.covers(frame, hid))
                if new and is_news:
                    kept = origin if old.origin == BLIND else old.origin
                    assisted = old.assisted or new.assisted or saw_errors.covers(frame)
                    new = replace(new, origin=PROMPTED if prompted else kept, assisted=assisted)
                    new = replace(new, picture=now[frame])
                    self.measure_later(stored.key, frame)
                elif new == old and (len(keys) == 1 or not old.regions):  # it is said again
                    new = self._on_picture(new, frame, now[frame])
                state = ABSENT if new is None else opinions.to_state(action, new)
                changed += opinions.write(action, key, spellings, state, prompted=prompted)
        return changed

    def _on_picture(self, opinion: Opinion, frame: int, picture: str) -> Opinion:
        is_changed = pictures.changed(self.store, [(frame, opinion.picture)])
        return replace(opinion, picture=joined(opinion.picture, picture)) if is_changed else opinion

    def _is_reworded(self, opinion: Opinion) -> bool:
        return opinion.hid in checklist_versions.reworded_since(self.store, opinion.checklist)


def _judgement(opinion: Opinion) -> tuple[str, tuple[Region, ...]]:
    return opinion.says, opinion.regions


def _given(**parts: Any) -> dict[str, Any]:
    return {name: value for name, value in parts.items() if value is not KEEP}


def _these(frames: Frames, keys: list[int]) -> str:
    return frames if isinstance(frames, str) else counted(len(keys), "frame")
