"""What a study has seen of each frame's files, and noticing that they have changed."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.datasets.model import Frame
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.columns import as_lists, lists
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.freshness.stamps import Seen, Taken, content, stamps
from hazop_annotator.store.log.objects import WHOLE_FRAME

_REPORT_EVERY = 200  # frames


class Touched(NamedTuple):
    """The frames that have lost their extents."""

    changed: set[int]
    # Without a content, a copy cannot be told from a change. Each has its last width, height and
    # pixels with ground truth, as far as they were measured.
    unscored: dict[int, tuple[int, ...]]


def last_seen(store: Store, frame: int) -> Seen:
    return store.rows("SELECT stamp, content FROM frames WHERE key = ?", [frame])[0]


def note_files(store: Store, seen: Mapping[int, Seen]) -> Touched:
    """Record what frames' files are now, by key.

    A file that was only copied or touched has a new stamp but its old content, and loses nothing.
    """
    query = "SELECT key, stamp, content FROM frames WHERE key IN (SELECT value FROM json_each(?))"
    changed, unscored, new_contents, new_stamps = set(), [], [], []
    with store.writing():
        for key, was_stamped, held in store.rows(query, [to_json(list(seen))]):
            stamped, holds = seen[key]
            if held and holds != held:
                changed.add(key)
            elif not held and was_stamped not in (None, stamped):
                unscored.append(key)
            if holds != held:
                new_contents.append((stamped, holds, key))
            elif stamped != was_stamped:
                new_stamps.append((stamped, key))
        touched = Touched(changed, {key: last_measured(store, key) for key in unscored})
        dropped = [[key] for key in (*changed, *unscored)]
        store.execute_many("DELETE FROM extents WHERE frame = ?", dropped)
        store.execute_many("UPDATE frames SET stamp = ?, content = ? WHERE key = ?", new_contents)
        store.execute_many("UPDATE frames SET stamp = ? WHERE key = ?", new_stamps)
    return touched


def last_measured(store: Store, frame: int) -> tuple[int, ...]:
    query = "SELECT width, height, truth_pixels FROM extents WHERE frame = ? AND outline = ?"
    return next(iter(store.rows(query, (frame, WHOLE_FRAME))), ())


def check_frames(
    store: Store,
    dataset: int,
    folder: Path,
    found: Iterable[Frame],
    progress: Progress | None,
    taken: Taken | None = None,
) -> Touched:
    """Outdate the scores and extents of frames whose files have changed."""
    by_id = {frame.id: frame for frame in found}
    watched = (
        "frames WHERE dataset = ? AND NOT gone "
        "AND (content IS NOT NULL OR EXISTS (SELECT 1 FROM extents WHERE frame = key))"
    )
    columns = lists(store.rows(as_lists(("key", "id", "stamp", "content"), watched), [dataset]))
    rows = [row for row in zip(*columns, strict=True) if row[1] in by_id]
    present = stamps(folder, (by_id[name] for _, name, _, _ in rows), taken or {})
    touched = []
    for number, (key, name, was_stamped, held) in enumerate(rows, 1):
        if (now := next(present)) != was_stamped:
            touched.append((key, by_id[name], now, held))
        if progress and number % _REPORT_EVERY == 0:
            progress(number, len(rows))

    def reread(job: tuple[int, Frame, str, str | None]) -> tuple[int, Seen]:
        key, frame, now, held = job
        return key, (now, held and content(folder, frame))

    seen = dict(in_threads(reread, touched, progress))
    return note_files(store, seen) if seen else Touched(set(), {})


def redefine_frames(store: Store, dataset: int, wanted: Sequence[Frame]) -> None:
    """Like `frames.replace`, but a frame that is now made in another way loses its scores."""
    query = "SELECT key, files, details FROM frames WHERE dataset = ?"
    with store.writing():
        before = set(store.rows(query, [dataset]))
        frames.replace(store, dataset, wanted)
        changed = [row[:1] for row in before - set(store.rows(query, [dataset]))]
        store.execute_many("UPDATE frames SET content = NULL WHERE key = ?", changed)


def forget_stamps(store: Store) -> None:
    """For a copy that goes to another machine."""
    store.execute("UPDATE frames SET stamp = NULL")
    store.execute("DELETE FROM seals")
    pictures.forget_unread(store)


def adopt_contents(store: Store, contents: Iterable[tuple[str, int]]) -> None:
    """Take another study's word for contents that we lack, each given with its frame key.

    No file has the empty stamp, so the next check reads the files.
    """
    statement = "UPDATE frames SET content = ?, stamp = '' WHERE key = ? AND content IS NULL"
    store.execute_many(statement, contents)
