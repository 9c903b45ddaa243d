"""Digests of all that the results rest on. They hold on any machine, and name no path."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from hazop_annotator.datasets.model import IMAGE, INDEX, RANGE, Frame
from hazop_annotator.disk.stamps import stamp_if_there
from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.added_results.result_sources import ResultFile, close_archives
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.locations import user_folder
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.evaluation import algorithms, result_files, scores
from hazop_annotator.tasks import ResultOptions, ScoresNumbers

_VIEWS = ("left", "right", IMAGE)  # every other layer belongs to the truth
_OF_VIEWS = (RANGE, INDEX)  # and every other detail
_BATCH = 32  # files for one thread; fewer would cost more in threads than small files do
_PIECE_BYTES = 2**18
_DECIMALS = 4  # of a score, whose last bits can differ between processors


class Digest(NamedTuple):
    value: str  # empty if there is nothing to take it of
    note: str = ""  # what it lacks


def of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]


def of_dataset(
    store: Store, dataset: StoredDataset, progress: Progress | None = None
) -> tuple[Digest, Digest]:
    """Of its images and of its truth: every byte of their files, and how those are read."""
    if (folder := dataset.folder) is None:
        return Digest("", "the dataset is not plugged in"), Digest("")
    own = sorted(frames.frames(store, dataset.key).values(), key=lambda frame: frame.id)
    hashes = _file_hashes(folder, {name for each in own for name in each.files.values()}, progress)
    return _of_layers(own, hashes, is_view=True), _of_layers(own, hashes, is_view=False)


def of_results(store: Store, algorithm: str, dataset: StoredDataset) -> Digest:
    """Of added results' files or numbers. A matcher keeps no files, so it is of its scores."""
    index, (keys, records) = frames.index(store, dataset.key), scores.current(store, algorithm)
    is_own = np.isin(keys, index.keys)
    keys, records = keys[is_own], records[is_own]
    if algorithms.algorithm(store, algorithm).kind != algorithms.RESULTS:
        figures = np.nan_to_num(records["figures"].round(_DECIMALS), nan=-1) + 0.0
        parts = [row.tobytes().hex() for row in figures.astype("<f8")]
        return Digest(_by_frame(index, zip(keys.tolist(), parts, strict=True)))
    source = result_files.sources(store).get((algorithm, dataset.key))
    path = source.path if source else None
    # A current score holds a hash of its result's bytes, or the number itself.
    is_number = isinstance(study_task(store), ScoresNumbers)
    held = records["figures"][:, -1] if is_number else records["basis"]
    found: dict[int, object] = dict(zip(keys.tolist(), held.tolist(), strict=True))
    if source is None or path is None:
        note = "its files are out of reach, so the digest is of them as they were scored"
        return Digest(_by_frame(index, found.items()), note if found else "")
    unscored = {
        key: ResultFile(path, name, cast(ResultOptions, source.options))
        for key, name, _ in result_files.files(store, algorithm, dataset.key)
        if key not in found and key in index.row_of_key
    }
    try:
        bases = list(in_threads(_basis, list(unscored.values())))
    finally:
        close_archives()
    found.update(zip(unscored, bases, strict=True))
    return Digest(_by_frame(index, found.items()), _unread(bases.count(None), "result"))


def _by_frame(index: frames.FrameIndex, parts: Iterable[tuple[int, object]]) -> str:
    """By frame id, since keys differ between study files."""
    lines = sorted(f"{index.ids[index.row_of_key[key]]} {part}" for key, part in parts)
    return of_text("\n".join(lines)) if lines else ""


def _basis(file: ResultFile) -> int | None:
    try:
        return file.basis(file.read())
    except UserError:
        return None


def _of_layers(own: list[Frame], hashes: Mapping[str, str], *, is_view: bool) -> Digest:
    lines, names = [], set[str]()
    readings = {
        identity: to_json({key: details[key] for key in details if (key in _OF_VIEWS) == is_view})
        for identity, details in {id(frame.details): frame.details for frame in own}.items()
    }
    for frame in own:
        files = {layer: name for layer, name in frame.files.items() if (layer in _VIEWS) == is_view}
        if files or (not is_view and not frame.scored_files):  # a frame label has no file
            names.update(files.values())
            lines.append(f"{frame.id} {readings[id(frame.details)]}")
            lines += [f"{layer} {hashes.get(files[layer])}" for layer in sorted(files)]
    unread = len(names - hashes.keys())
    value = of_text("\n".join(lines)) if lines and not 0 < len(names) == unread else ""
    return Digest(value, _unread(unread, "image file" if is_view else "truth file"))


def _unread(number: int, noun: str) -> str:
    return (
        f"{counted(number, noun)} could not be read, so the digest is incomplete" if number else ""
    )


def _of_file(path: str) -> str:
    """With few system calls: at each one the threads take turns, which small files never repay."""
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as stream:  # noqa: PTH123 - a Path for each file is slow
        while piece := stream.read(_PIECE_BYTES):
            digest.update(piece)
    return digest.hexdigest()


def _file_hashes(folder: Path, names: Iterable[str], progress: Progress | None) -> dict[str, str]:
    """Of those that can be read. The user's cache spares a file until it is touched."""
    cache = user_folder("cache") / "digests" / f"{of_text(os.fspath(folder.resolve()))}.json"
    try:
        known = json.loads(cache.read_bytes())
    except (OSError, ValueError):
        known = {}
    found = ((name, stamp_if_there(f"{folder}/{name}")) for name in names)
    # An empty file is no data, and a pipe, which has no size either, would never end.
    stamps = {name: str(stamp) for name, stamp in found if stamp and stamp[0]}
    touched = sorted(name for name in stamps if known.get(name, [None])[0] != stamps[name])

    def read(batch: list[str]) -> dict[str, list[str]]:
        made = {}
        for name in batch:
            with suppress(OSError):
                made[name] = [stamps[name], _of_file(f"{folder}/{name}")]
        return made

    for name in touched:
        known.pop(name, None)
    batches = [touched[start : start + _BATCH] for start in range(0, len(touched), _BATCH)]
    try:
        for made in in_threads(read, batches, progress):
            known.update(made)
    finally:  # a report that is stopped keeps what it has read
        if touched:
            with suppress(UserError), replacing(cache) as draft:
                draft.write_text(json.dumps(known), encoding="ascii")
    return {name: known[name][1] for name in stamps if name in known}
