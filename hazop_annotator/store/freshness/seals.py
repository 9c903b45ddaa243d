"""Telling quickly that nothing about a large dataset has changed.

After a full look has found nothing new, a *seal* records what it rested on: the folders' listings,
the files' stamps, and what the study held. While all of these are the same, so is its outcome.
Only the pictures under later work are left to check.
Folders are listed again, since not every file system gives a changed folder a new time.
"""

import hashlib
import json
import marshal
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hazop_annotator import __version__
from hazop_annotator.datasets.folders import Folder, Listings, absolute
from hazop_annotator.datasets.model import Dataset
from hazop_annotator.disk.stamps import Stamp, stamps_in
from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.db.topics import Topic
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log.objects import OF_PICTURE

FEWEST_FRAMES = 1000  # a full look at fewer is quick enough
_MOST_LATER = 1000  # frames with work since the seal
_AT_ONCE = 2000  # files
_WATCHED = (
    "FROM frames WHERE +dataset = ? AND NOT gone "
    "AND (content IS NOT NULL OR EXISTS (SELECT 1 FROM extents WHERE frame = key))"
)
_Files = dict[str, list[str]]  # their names, by the path of their folder
_Batch = tuple[str, list[str], list[Stamp | None]]  # a folder, some names, and their stamps


class Draft:
    """Make it after the scan and before the files are checked, and `keep` it afterwards."""

    def __init__(
        self,
        store: Store,
        dataset: StoredDataset,
        found: Dataset,
        listings: Listings,
        read: Sequence[str],
        progress: Progress | None,
    ) -> None:
        """`listings` and `read` are what the scan rests on."""
        self._store, self._dataset, folder = store, dataset, found.folder
        with store.reading():
            self._study = _of_study(store, dataset)
            ((self._work,),) = store.rows("SELECT coalesce(max(arrival), 0) FROM revisions")
            watched = {name for (name,) in store.rows(f"SELECT id {_WATCHED}", [dataset.key])}
            query = "SELECT id FROM frames WHERE key IN (SELECT value FROM json_each(?))"
            worked_on = to_json(pictures.worked_on(store, dataset.key))
            watched.update(name for (name,) in store.rows(query, [worked_on]))
        files: _Files = defaultdict(list)
        own = (frame.files.values() for frame in found.frames if frame.id in watched)
        for path in chain(read, *own):
            parent, _, name = path.rpartition("/")
            files[parent].append(name)
        self._frames = len(found.frames)
        asked = [(os.path.relpath(path, folder), question) for path, question in listings]
        self._paths = zlib.compress(json.dumps([asked, files]).encode(), 1)
        batches = list(_stamps(folder, files, progress))
        self._disk = _of_disk(listings.values(), batches)
        self.taken = {  # so that the check need not ask the files again
            f"{parent}/{name}" if parent else name: stamp
            for parent, names, stamps in batches
            for name, stamp in zip(names, stamps, strict=True)
        }

    def keep(self) -> None:
        """Unless the study has changed meanwhile, in more than its ways to the same folder."""
        store, before = self._store, self._dataset
        with suppress(UserError), store.writing():
            now = references.dataset(store, before.name)
            is_same = _of_study(store, replace(now, places=before.places)) == self._study
            if is_same and (now.key, now.folder) == (before.key, before.folder):
                study = _of_study(store, now)
                row = (self._frames, study, self._disk, self._work, self._paths, now.key)
                store.execute(
                    "INSERT OR REPLACE INTO seals SELECT key, ?, ?, ?, ?, ? FROM datasets "
                    "WHERE key = ?",
                    row,
                )


class Unchanged(NamedTuple):
    frames: int
    newly_worked_on: list[int]  # the keys of the frames whose pictures the seal may not cover


def if_unchanged(
    store: Store, dataset: StoredDataset, progress: Progress | None
) -> Unchanged | None:
    """None if a full look might find other frames or changed files, or is due to renew the seal."""
    query = "SELECT study, frames, disk, work, paths FROM seals WHERE dataset = ?"
    with store.reading():
        rows = store.rows(query, [dataset.key])
        if not (rows and (folder := dataset.folder)) or rows[0][0] != _of_study(store, dataset):
            return None
        ((_, frames, disk, work, paths),) = rows
        if len(later := _worked_on_since(store, dataset.key, int(work))) > _MOST_LATER:
            return None
    asked, files = json.loads(zlib.decompress(paths))
    answers = [Folder(absolute(folder / path)).answer(question) for path, question in asked]
    is_same = disk == _of_disk(answers, _stamps(folder, files, progress))
    return Unchanged(frames, later) if is_same else None


def _worked_on_since(store: Store, dataset: int, arrival: int) -> list[int]:
    kinds = ", ".join(f"'{kind}'" for kind in OF_PICTURE)
    query = (
        f"SELECT DISTINCT frame FROM revisions WHERE arrival > ? AND +kind IN ({kinds}) "
        "AND +dataset = ?"
    )
    return [key for (key,) in store.rows(query, (arrival, dataset))]


def _of_study(store: Store, dataset: StoredDataset) -> str:
    query = f"SELECT group_concat(key), group_concat(coalesce(stamp, '-')) {_WATCHED}"
    (stamps,) = store.rows(query, [dataset.key])
    places = [str(place) for place in (dataset.folder, *dataset.places)]
    rest = [dataset.layout, dataset.options, dataset.fingerprint, places, __version__]
    text = to_json([store.versions().get(Topic.FRAMES), stamps, *rest])
    return hashlib.sha256(text.encode()).hexdigest()


def _of_disk(listed: Iterable[list[str]], batches: Iterable[_Batch]) -> str:
    digest = hashlib.sha256()
    for names in listed:
        digest.update(os.fsencode("/".join(names) + "\0"))  # no name holds either sign
    for _, _, stamps in batches:
        digest.update(marshal.dumps(stamps, 2))  # later versions spell equal values variously
    return digest.hexdigest()


def _stamps(folder: Path, files: _Files, progress: Progress | None) -> Iterator[_Batch]:
    done, total = 0, sum(map(len, files.values()))
    for parent, names in files.items():
        for start in range(0, len(names), _AT_ONCE):
            some = names[start : start + _AT_ONCE]
            yield parent, some, stamps_in(folder / parent, some)
            done += len(some)
            if progress:
                progress(done, total)
