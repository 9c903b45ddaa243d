"""Which picture each frame shows, and whether work was done on that one.

A *picture* is the pixels of a frame's views. Work names it by the views' stamp, which costs no
reading, so that tagging never waits for it. The pixels under that stamp are read afterwards.
"""

import hashlib
import zlib
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from hazop_annotator.datasets import open_layers
from hazop_annotator.datasets.model import IMAGE, INDEX, Frame
from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress, in_batches, in_threads
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.db.topics import PIXELS
from hazop_annotator.store.freshness.stamps import file_stamp
from hazop_annotator.store.log.objects import OF_PICTURE, Kind, topics_of

MOST_AT_ONCE = 1000  # frames; reading more is left to `read_all`
UNLESS_KNOWN = (
    "ON CONFLICT DO UPDATE SET pixels = excluded.pixels "
    "WHERE pixels = stamp AND excluded.pixels != stamp"
)
_VIEWS = ("left", "right", IMAGE)
_TIMES = 12  # so many digits of a stamp cover names, sizes and times, which a copy can keep
_REPORT_EVERY = 200  # frames
_LISTED = "IN (SELECT value FROM json_each(?))"
_UNREAD = "stamp NOT IN (SELECT stamp FROM pictures)"
_Read = tuple[int, str, str | None]  # frame key, stamp, pixels


def stamp(folder: Path | str, frame: Frame) -> str:
    """Empty if the frame has no view, or the file of one is not there."""
    times, rest = f"{frame.details.get(INDEX)}", ""
    for view in _VIEWS:
        if view in frame.files:
            name = frame.files[view]
            if not (now := file_stamp(f"{folder}/{name}")):
                return ""
            kept, _, own = now.partition("|")
            times, rest = f"{times}\n{name}\n{kept}", rest + own
    digest = hashlib.blake2s(times.encode(errors="replace"), digest_size=_TIMES // 2)
    return rest and f"{digest.hexdigest()}{zlib.crc32(rest.encode()):08x}"


def pixels(folder: Path, frame: Frame) -> str:
    """A hash that is the same however the views are saved, so long as nothing is lost."""
    layers, digest = open_layers(folder, frame), hashlib.sha256()
    for view in filter(layers.__contains__, _VIEWS):
        image = _plainest(layers.as_stored(view))  # its dataset's range may move
        digest.update(f"{image.shape} {image.itemsize}".encode())
        digest.update(np.ascontiguousarray(image).data)
    return digest.hexdigest()[:16]


def _plainest(image: np.ndarray) -> np.ndarray:
    """Grey that was saved as colour is grey, and 8 bits that were saved as 16 are 8."""
    parts = (image[len(image) // 2], image)  # one row mostly tells
    if image.ndim == 3 and all((part == part[..., :1]).all() for part in parts):
        image = image[..., 0]
    if image.dtype == np.uint16 and not any((part % 257).any() for part in parts):
        image = (image // 257).astype(np.uint8)
    return image


def note(
    store: Store, dataset: StoredDataset, keys: Collection[int], shown: Mapping[str, str] = {}
) -> dict[int, str]:
    """The picture that work on each of those frames has now, in that work's transaction.

    `shown` has, by frame id, the stamps of what the analyst is looking at. Where the files are
    away it is the picture that was last seen, if any was.
    """
    held = _stamps(store, keys)
    found, now = {key: held.get(key, "") for key in keys}, {}
    folder = None if dataset.is_synthetic else dataset.folder
    if folder is None:
        return found
    for key, frame in frames.some(store, keys).items():
        if stamped := stamp(folder, frame):
            found[key] = now[key] = stamped
        if (seen := shown.get(frame.id)) and seen != stamped:
            found[key] = seen
            _keep(store, [(key, seen, None)], _stamps(store, [key]))
            held[key] = seen
    _keep(store, [(key, each, None) for key, each in now.items()], held)
    return found


def made_on(store: Store, work: Iterable[tuple[int, str]]) -> dict[tuple[int, str], list[str]]:
    """For each frame key and `picture` of some work, the pixels that it holds for, if any tell."""
    if not (work := set(work)):  # so that the caller's result does not rest on any pixels
        return {}
    first = firsts(store, {frame for frame, _ in work})
    known = _pixels(store, {each for _, picture in work for each in picture.split()})

    def of(frame: int, picture: str) -> list[str]:
        told = [known[each] for each in picture.split() if each in known]
        return told or ([first[frame][1]] if frame in first else [])

    return {pair: of(*pair) for pair in work}


def firsts(store: Store, keys: Collection[int]) -> dict[int, tuple[str, str]]:
    """By frame key, the stamp and the pixels of its first picture."""
    rows = store.rows(
        "SELECT frame, first, coalesce(pixels, first) FROM frame_pictures LEFT JOIN pictures "
        f"ON pictures.stamp = first WHERE frame {_LISTED} AND first IS NOT NULL",
        [to_json(list(keys))],
    )
    return {key: (first, pixels) for key, first, pixels in rows}


def is_known(store: Store, picture: str) -> bool:
    return bool(picture and _pixels(store, picture.split()))


def changed(store: Store, work: Iterable[tuple[int, str]]) -> set[tuple[int, str]]:
    """Those of the frame keys and `picture`s whose frame now shows another picture."""
    work = set(work)
    now = _stamps(store, {frame for frame, _ in work})
    doubtful = [(frame, each) for frame, each in work if frame in now and now[frame] not in each]
    if not doubtful:
        return set()
    known = _pixels(store, {now[frame] for frame, _ in doubtful})
    return {
        (frame, picture)
        for (frame, picture), were in made_on(store, doubtful).items()
        if were and known.get(now[frame], now[frame]) not in were
    }


@derived
def any_in_doubt(store: Store) -> bool:
    """False is the quick answer where no file has been touched and no work has come from afar."""
    return bool(store.rows(f"{_under_other_stamps()} LIMIT 1", only=topics_of(*OF_PICTURE)))


def _under_other_stamps(condition: str = "1") -> str:
    """A query for the frames of such work. Neither of its parts goes through all revisions."""
    listed = ", ".join(f"'{kind}'" for kind in OF_PICTURE)
    wanted = f"NOT instr(value, shown.stamp) AND {condition}"
    return (
        "SELECT shown.frame FROM frame_pictures AS shown CROSS JOIN frames ON key = shown.frame "
        f"CROSS JOIN revisions ON kind IN ({listed}) AND revisions.dataset = frames.dataset "
        f"AND revisions.frame = key WHERE first IS NOT shown.stamp AND {wanted} "
        "UNION ALL SELECT shown.frame FROM revisions CROSS JOIN frame_pictures AS shown "
        "ON shown.frame = revisions.frame "
        f"WHERE instr(value, '\"picture\":') AND +kind IN ({listed}) AND {wanted}"
    )


def shown_now(store: Store, dataset: int) -> dict[int, str]:
    """The pixels of the dataset's frames, by key and in order, as far as they have been read."""
    query = (
        "SELECT key, pixels FROM frames JOIN frame_pictures ON frame = key JOIN pictures "
        "ON pictures.stamp = frame_pictures.stamp WHERE dataset = ? AND NOT gone ORDER BY position"
    )
    return dict(store.rows(query, [dataset]))


def name_pixels(store: Store, hashes: Iterable[str]) -> None:
    """Let work name pictures by their pixels, as a file of tags does."""
    store.execute_many("INSERT OR IGNORE INTO pictures VALUES (?, ?)", [(h, h) for h in hashes])


def set_aside(store: Store, frame: int, was: str) -> None:
    """Give a frame that holds only work the pixels of that work."""
    name_pixels(store, [was])
    store.execute("INSERT OR IGNORE INTO frame_pictures VALUES (?, ?, ?)", (frame, was, was))


def worked_on(store: Store, dataset: int, kinds: Iterable[Kind] = OF_PICTURE) -> list[int]:
    """The keys of the frames that have ever had such work."""
    listed = ", ".join(f"'{kind}'" for kind in kinds)
    query = f"SELECT DISTINCT frame FROM revisions WHERE kind IN ({listed}) AND dataset = ?"
    return [key for (key,) in store.rows(query, [dataset], topics_of(*kinds))]


def check(
    store: Store, folder: Path, found: Mapping[int, Frame], progress: Progress | None
) -> None:
    """Look at those frames' files, and read the ones that have been touched."""
    held, new, touched = _stamps(store, found), [], []
    where = str(folder)  # once, since it would take a tenth of the time
    for number, (key, frame) in enumerate(found.items(), 1):
        if (now := stamp(where, frame)) and key not in held:
            new.append((key, now, None))
        elif now and now != held[key]:
            touched.append((folder, key, frame))
        if progress and number % _REPORT_EVERY == 0:
            progress(number, len(found))
    if new:
        _keep_now(store, new)
    _read(store, touched, progress)


def read_new(store: Store, only: int | None = None, progress: Progress | None = None) -> None:
    """Read the pictures of new work, on one frame or on all, unless there are very many."""
    with store.reading():
        due = _unread(store, only)
        if len(due) > MOST_AT_ONCE:
            tagged = {
                key
                for dataset in references.datasets(store)
                for key in worked_on(store, dataset.key, [Kind.OPINION])
            }
            due = due & tagged if len(due & tagged) <= MOST_AT_ONCE else set()
            due |= _in_doubt(store)
        jobs = _jobs(store, due)
    _read(store, jobs, progress)


def read_all(store: Store, progress: Progress | None = None) -> None:
    if not store.read_only:
        _read(store, _jobs(store, _unread(store, None)), progress)


def count_unread(store: Store) -> int:
    return len(_unread(store, None))


def forget_unread(store: Store) -> None:
    """For a copy that goes to another machine, where their stamps would tell nothing."""
    store.execute(f"DELETE FROM frame_pictures WHERE {_UNREAD} AND first = stamp")


def _unread(store: Store, only: int | None) -> set[int]:
    query = f"SELECT frame FROM frame_pictures WHERE {_UNREAD}"
    rows = store.rows(f"{query} AND frame = ?", [only]) if only else store.rows(query)
    return {key for (key,) in rows}


def _in_doubt(store: Store) -> set[int]:
    """The unread frames with work under another stamp. They read as changed until they are."""
    query = _under_other_stamps(
        "shown.stamp NOT IN (SELECT stamp FROM pictures) "
        "AND (first != shown.stamp OR value ->> 'picture' IN (SELECT stamp FROM pictures))"
    )
    return {key for (key,) in store.rows(query)}


def _jobs(store: Store, keys: set[int]) -> list[tuple[Path, int, Frame]]:
    return [
        (folder, key, frame)
        for dataset in (references.datasets(store) if keys else ())
        if (folder := dataset.folder)
        for key, frame in frames.some(store, keys, dataset.key).items()
    ]


def _read(store: Store, jobs: list[tuple[Path, int, Frame]], progress: Progress | None) -> None:
    def read(job: tuple[Path, int, Frame]) -> _Read:
        folder, key, frame = job
        before = stamp(folder, frame)
        try:
            found = pixels(folder, frame)
        except UserError:  # it is tried again each time, since it may only be locked
            return key, before, None
        after = stamp(folder, frame)
        return key, after, found if after == before else None

    with in_batches(partial(_keep_now, store)) as keep:
        for each in map(read, jobs) if len(jobs) < 2 else in_threads(read, jobs, progress):
            if each[1]:
                keep(each)


def _keep_now(store: Store, seen: Collection[_Read]) -> None:
    with store.writing():
        _keep(store, seen, _stamps(store, [key for key, _, _ in seen]))


def _keep(store: Store, seen: Collection[_Read], held: Mapping[int, str]) -> None:
    """Record what frames show now. `held` has the stamps that they had until now."""
    new = [(key, now) for key, now, _ in seen if key not in held]
    moved_on = [(key, now, found) for key, now, found in seen if held.get(key, now) != now]
    known = [(now, found) for _, now, found in seen if found]
    for key, now, found in moved_on:
        is_copy = held[key][:_TIMES] == now[:_TIMES]
        known.append((held[key], found if found and is_copy else held[key]))
    if new:
        store.execute_many(
            "INSERT INTO frame_pictures SELECT ?1, ?2, CASE WHEN NOT EXISTS "
            "(SELECT 1 FROM old_files WHERE frame = ?1) THEN ?2 END "
            "FROM frames WHERE key = ?1",  # its dataset may have been removed meanwhile
            new,
        )
    if moved_on:
        rows = [(now, key) for key, now, _ in moved_on]
        store.execute_many("UPDATE frame_pictures SET stamp = ? WHERE frame = ?", rows)
    if known:
        # While no work is in doubt pixels decide nothing, so no page need load again for them.
        only = () if moved_on or any_in_doubt(store) else (PIXELS,)
        store.execute_many(f"INSERT INTO pictures VALUES (?, ?) {UNLESS_KNOWN}", known, only)


def _stamps(store: Store, keys: Collection[int]) -> dict[int, str]:
    query = f"SELECT frame, stamp FROM frame_pictures WHERE frame {_LISTED}"
    return dict(store.rows(query, [to_json(list(keys))]))


def _pixels(store: Store, stamps: Collection[str]) -> dict[str, str]:
    query = f"SELECT stamp, pixels FROM pictures WHERE stamp {_LISTED}"
    return dict(store.rows(query, [to_json(list(stamps))]))
