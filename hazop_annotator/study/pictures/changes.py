"""Noticing that pictures have changed, and moving or keeping the work on them."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from hazop_annotator.datasets import Dataset, Frame, FrameLayers, same_data
from hazop_annotator.datasets.fingerprints import SAMPLE_FRAMES, sample
from hazop_annotator.errors import UserError, counted
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.freshness import adopted_pictures, pictures
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.pictures import carrying
from hazop_annotator.store.pictures.origins import KEEP, MOVE
from hazop_annotator.study.tagging.blind import Frames
from hazop_annotator.study.tagging.desk import Desk


class Change(NamedTuple):
    """Work on a frame that no longer shows the picture that it was done on."""

    dataset: str
    frame: str
    now_at: str  # the frame that shows that picture, if any does
    is_gone: bool
    opinions: int
    reviews: int
    rulings: int
    dismissals: int


def stamp_of(layers: FrameLayers) -> str:
    """For `Desk.note_shown`. Take it before the views are read."""
    return pictures.stamp(layers.folder, layers.frame)


def read_all(store: Store, progress: Progress | None = None) -> None:
    """The pictures of work on very many frames, which measuring leaves."""
    pictures.read_all(store, progress)


def unread(store: Store) -> list[str]:
    if (count := pictures.count_unread(store)) <= pictures.MOST_AT_ONCE:
        return []
    return [
        f"The pictures of {count:,} frames are known only by their files' sizes and times so far. "
        "The window reads them in the background, and `pictures` at once."
    ]


def check(store: Store, progress: Progress | None = None) -> None:
    """Compare the pictures that have work on them with the files."""
    for dataset in [] if store.read_only else references.real_datasets(store):
        check_dataset(store, dataset, progress)


def check_dataset(
    store: Store,
    dataset: StoredDataset,
    progress: Progress | None,
    scanned: Mapping[int, Frame] | None = None,
) -> None:
    """`scanned` spares reading its frames from the study."""
    if (folder := dataset.folder) and (keys := pictures.worked_on(store, dataset.key)):
        known = scanned or frames.some(store, keys)
        pictures.check(store, folder, {key: known[key] for key in keys if key in known}, progress)
        adopted_pictures.from_format_1(store, dataset.key, folder, progress)


def changed_frames(store: Store) -> dict[str, int]:
    """By dataset, how many frames have work on another picture. It reads no file."""
    counts = {
        each.name: len({s.key.frame for s in carrying.strays(store, each.key) if not s.is_gone})
        for each in references.real_datasets(store)
    }
    return {name: count for name, count in counts.items() if count}


def is_settled(store: Store, dataset: StoredDataset) -> bool:
    """Whether the dataset has work, and all of it is on its picture."""
    strays = carrying.strays(store, dataset.key)
    return bool(pictures.worked_on(store, dataset.key)) and all(each.is_gone for each in strays)


def has_same_pixels(store: Store, dataset: StoredDataset, found: Dataset) -> bool:
    """Whether most of a sample of the known pictures are in that folder, however saved."""
    ids = {key: name for name, key in frames.keys_by_id(store, dataset.key).items()}
    known = {ids[key]: pixels for key, pixels in pictures.shown_now(store, dataset.key).items()}
    shared = sample([frame for frame in found.frames if frame.id in known], SAMPLE_FRAMES)
    now = {}
    for frame in shared:
        with suppress(UserError):
            now[frame.id] = pictures.pixels(found.folder, frame)
    return bool(same_data(known, now))


def warning(dataset: str, count: int) -> str:
    return (
        f"In “{dataset}”, {counted(count, 'frame shows', 'frames show')} another picture than "
        "was tagged or reviewed. That work does not count until it is moved or kept."
    )


def find(store: Store, dataset: str | None, progress: Progress | None = None) -> list[Change]:
    """In frame order. If there is any, all the dataset's pictures are read, to see where it is."""
    stored = references.real(store, dataset)
    places = _look_for_strays(store, stored, progress)
    with store.reading():
        ids = {key: name for name, key in frames.keys_by_id(store, stored.key).items()}
        groups: dict[tuple[int, int | None, bool], Counter[str]] = {}
        for key, _, _, is_gone in carrying.strays(store, stored.key):
            if key in places or not is_gone:
                group = groups.setdefault((key.frame, places.get(key), is_gone), Counter())
                group[key.kind] += 1
    kinds = (Kind.OPINION, Kind.REVIEW, Kind.RULING, Kind.DISMISSAL)
    return [
        Change(stored.name, ids[frame], ids[to] if to else "", gone, *(held[k] for k in kinds))
        for (frame, to, gone), held in groups.items()
    ]


def move(
    desk: Desk, dataset: str | None, chosen: Frames = None, progress: Progress | None = None
) -> int:
    """Move everyone's work on those frames, or on all, to where its picture now is.

    Reviews, rulings and dismissals go too. It is one action. Returns how many frames' work moved.
    """
    store, stored = desk.store, references.real(desk.store, dataset)
    _look_for_strays(store, stored, progress)
    with desk.action(f"{MOVE} in “{stored.name}”") as action:
        places = carrying.destinations(store, stored.key)
        if chosen is not None:
            places = _with_those_in_the_way(places, frames.keys_of(store, stored, chosen))
        moved = carrying.move(action, stored.key, places)
        for key in moved:
            desk.measure_later(stored.key, places[key])
    return len({key.frame for key in moved})


def keep(
    desk: Desk, dataset: str | None, chosen: Frames = None, progress: Progress | None = None
) -> int:
    """Confirm that everyone's work on those frames holds for the pictures that they now show.

    With None it is all frames, but not those that were only renumbered: they are for `move`.
    It is one action. Returns on how many frames work was kept.
    """
    store, stored = desk.store, references.real(desk.store, dataset)
    stored.require_folder()
    if chosen is None:
        elsewhere, keys = _look_for_strays(store, stored, progress), None
    else:
        check_dataset(store, stored, progress)
        elsewhere, keys = {}, set(frames.keys_of(store, stored, chosen))
    with desk.action(f"{KEEP} in “{stored.name}”") as action:
        taken = _showing_another_frames(store, stored) if keys is None else set()
        kept = [
            stray
            for stray in carrying.strays(store, stored.key)
            if not (stray.is_gone or stray.key in elsewhere or stray.key.frame in taken)
            and (keys is None or stray.key.frame in keys)
        ]
        now = desk.pictures(stored, {stray.key.frame for stray in kept})
        carrying.keep(action, kept, now)
    return len(now)


def _showing_another_frames(store: Store, dataset: StoredDataset) -> set[int]:
    """The frames whose picture was worked on under another id: it is no new version of theirs."""
    firsts = pictures.firsts(store, pictures.worked_on(store, dataset.key))
    owners = {pixels: frame for frame, (_, pixels) in firsts.items()}
    shown = pictures.shown_now(store, dataset.key)
    return {frame for frame, pixels in shown.items() if owners.get(pixels, frame) != frame}


def _look_for_strays(
    store: Store, dataset: StoredDataset, progress: Progress | None
) -> dict[Key, int]:
    if not store.read_only and (folder := dataset.folder):
        check_dataset(store, dataset, progress)
        if carrying.strays(store, dataset.key):
            pictures.check(store, folder, frames.frames(store, dataset.key), progress)
        pictures.read_all(store, progress)
    with store.reading():
        return carrying.destinations(store, dataset.key)


def _with_those_in_the_way(places: dict[Key, int], chosen: Collection[int]) -> dict[Key, int]:
    """Of renumbered frames one cannot move onto the next until that has moved too."""
    wanted, waiting = {}, [key for key in places if key.frame in chosen]
    by_finding: dict[tuple[int, int], list[Key]] = {}
    for key in places:
        by_finding.setdefault((key.frame, key.hid), []).append(key)
    while waiting:
        key = waiting.pop()
        wanted[key] = places[key]
        waiting += by_finding.pop((places[key], key.hid), [])
    return {key: frame for key, frame in places.items() if key in wanted}
