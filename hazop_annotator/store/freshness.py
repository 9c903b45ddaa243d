"""Whether a file, and what was derived from it, is current. Only this module writes stamps.

A *stamp* is cheap, and tells that a file may have changed. A frame's *content* is a hash of its
files, and tells that they have. A score names the content that it was made from, so it needs no
deleting. Extents, cue scores and the scores of added results are deleted when their files change.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol
from zipfile import ZipInfo

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets.model import Frame
from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress, in_threads
from hazop_annotator.store.candidates import cue_scores
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.columns import numbers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.evaluation import algorithms, score_records, search_ranges
from hazop_annotator.store.evaluation.algorithms import RESULTS, StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Keys, Records
from hazop_annotator.store.tagging.extents import Extent

Seen = tuple[str | None, str | None]  # a frame's stamp and content, as far as they are known
MeasuredExtents = tuple[int, str, Mapping[int, Extent]]  # frame key, stamp, extents by outline
MeasuredCues = tuple[int, str, bytes, str]  # frame key, stamp, scores, a problem
_REPORT_EVERY = 200  # frames


class Result(Protocol):
    def stamp(self) -> str | None: ...
    def read(self) -> dict[str, bytes]: ...
    def basis(self, files: dict[str, bytes]) -> int: ...


class FrameStates(NamedTuple):
    """Indexed by frame key. A frame that has gone, or never was, is in dataset 0."""

    datasets: Keys
    contents: NDArray[np.bytes_]


def file_stamp(path: str) -> str | None:
    """None if the file is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116 - pathlib would triple the time
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns}"


def member_stamp(member: ZipInfo) -> str:
    return f"{member.file_size} {member.CRC}"


def stamp(folder: Path, frame: Frame) -> str:
    """The same until a file is touched or is to be read in another way."""
    parts = [to_json(frame.details)]
    for layer, name in sorted(frame.scored_files.items()):
        parts.append(f"{layer} {file_stamp(f'{folder}/{name}') or 'missing'}")
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def content(folder: Path, frame: Frame) -> str:
    """The same on any machine that has the same files. Take the stamp first."""
    digest = hashlib.sha256(to_json(frame.details).encode())
    for layer, name in sorted(frame.scored_files.items()):
        digest.update(layer.encode())
        try:
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(b"missing")
    return digest.hexdigest()[:16]


def last_seen(store: Store, frame: int) -> Seen:
    return store.rows("SELECT stamp, content FROM frames WHERE key = ?", [frame])[0]


def look(folder: Path, frame: Frame, last: Seen = (None, None)) -> tuple[str, str]:
    """A frame's stamp and content now. Its files are read only if they may have changed."""
    now, (was_stamped, held) = stamp(folder, frame), last
    return now, held if held and was_stamped == now else content(folder, frame)


def note_files(store: Store, seen: Mapping[int, Seen]) -> int:
    """Record what frames' files are now, by key. Gives the number that have changed.

    A file that was only copied or touched has a new stamp but its old content, and loses nothing.
    """
    query = "SELECT key, stamp, content FROM frames WHERE key IN (SELECT value FROM json_each(?))"
    changed, new_contents, new_stamps = [], [], []
    with store.writing():
        for key, was_stamped, held in store.rows(query, [to_json(list(seen))]):
            stamped, holds = seen[key]
            if holds != held if held else was_stamped not in (None, stamped):
                changed.append([key])
            if holds != held:
                new_contents.append((stamped, holds, key))
            elif stamped != was_stamped:
                new_stamps.append((stamped, key))
        store.execute_many("DELETE FROM extents WHERE frame = ?", changed)
        store.execute_many("UPDATE frames SET stamp = ?, content = ? WHERE key = ?", new_contents)
        store.execute_many("UPDATE frames SET stamp = ? WHERE key = ?", new_stamps)
    return len(changed)


def check_frames(
    store: Store, dataset: int, folder: Path, found: Iterable[Frame], progress: Progress | None
) -> int:
    """Outdate the scores and extents of frames whose files have changed, and count those frames."""
    by_id = {frame.id: frame for frame in found}
    rows = store.rows(
        "SELECT key, id, stamp, content FROM frames WHERE dataset = ? AND NOT gone "
        "AND (content IS NOT NULL OR key IN (SELECT frame FROM extents))",
        [dataset],
    )
    touched = []
    for number, (key, name, was_stamped, held) in enumerate(rows, 1):
        if name in by_id and (now := stamp(folder, by_id[name])) != was_stamped:
            touched.append((key, by_id[name], now, held))
        if progress and number % _REPORT_EVERY == 0:
            progress(number, len(rows))

    def reread(job: tuple[int, Frame, str, str | None]) -> tuple[int, Seen]:
        key, frame, now, held = job
        return key, (now, held and content(folder, frame))

    seen = dict(in_threads(reread, touched, progress))
    return note_files(store, seen) if seen else 0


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


def adopt_contents(store: Store, contents: Iterable[tuple[str, int]]) -> None:
    """Take another study's word for contents that we lack, each given with its frame key.

    No file has the empty stamp, so the next check reads the files.
    """
    statement = "UPDATE frames SET content = ?, stamp = '' WHERE key = ? AND content IS NULL"
    store.execute_many(statement, contents)


def adopt_extents(store: Store, schema: str) -> None:
    """In a merge, take the other study's extents unless its files are known to differ from ours."""
    store.execute(
        "INSERT OR IGNORE INTO extents SELECT ours, outline, width, height, drawn, pixels, "
        f"truth_pixels FROM {schema}.extents CROSS JOIN frame_keys ON theirs = frame "
        f"WHERE theirs NOT IN (SELECT theirs FROM frame_keys JOIN {schema}.frames AS other "
        "ON other.key = theirs JOIN main.frames AS own ON own.key = ours "
        "WHERE other.content != own.content OR other.has_truth != own.has_truth)"
    )


def keep_extents(store: Store, measured: Iterable[MeasuredExtents]) -> None:
    with store.writing():
        for key, now, extents in measured:
            store.execute("UPDATE frames SET stamp = ? WHERE key = ? AND stamp IS NULL", (now, key))
            store.execute_many(
                "INSERT OR REPLACE INTO extents VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(key, outline, *extent) for outline, extent in extents.items()],
            )


def keep_cues(store: Store, edition: str, measured: Iterable[MeasuredCues]) -> None:
    """A frame whose dataset was removed meanwhile is left out."""
    store.execute_many(
        "INSERT OR REPLACE INTO cue_scores SELECT key, ?, ?, ?, ? FROM frames WHERE key = ?",
        [(edition, *values, key) for key, *values in measured],
    )


def check_cues(
    store: Store, edition: str, dataset: int, folder: Path, progress: Progress
) -> dict[int, Frame]:
    """Drop the cue scores of changed files. Gives the frames that are to be measured, by key."""
    known = cue_scores.stamps(store, edition)
    # A file may have been locked or out of reach, which its stamp does not show.
    troubled = {name for name, _ in cue_scores.problems(store, edition, dataset)}
    due, changed = {}, []
    for number, (key, frame) in enumerate(frames.frames(store, dataset).items()):
        if number % _REPORT_EVERY == 0:
            progress(0, 0)
        if key in known and known[key] != stamp(folder, frame):
            changed.append([key])
        elif key in known and frame.id not in troubled:
            continue
        due[key] = frame
    if changed:
        store.execute_many("DELETE FROM cue_scores WHERE frame = ?", changed)
    return due


def compare_results(
    store: Store,
    algorithm: StoredAlgorithm,
    files: Mapping[int, Result],
    was_stamped: Mapping[int, str],
    progress: Progress | None,
) -> tuple[dict[int, str], set[int]]:
    """The new stamps, and the touched frames but for those whose scores are of the same bytes."""
    stamps = {
        key: now
        for key, file in files.items()
        if (now := file.stamp()) and now != was_stamped.get(key)
    }
    bases: dict[int, set[int]] = {}
    for score_set in algorithm.score_set_ids() if stamps else []:
        keys, records = score_records.load(store, score_set)
        for key, basis in zip(keys.tolist(), records["basis"].tolist(), strict=True):
            if key in stamps:
                bases.setdefault(key, set()).add(basis)

    def unchanged(key: int) -> int | None:
        try:
            return key if bases[key] == {files[key].basis(files[key].read())} else None
        except UserError:
            return None

    return stamps, stamps.keys() - set(in_threads(unchanged, list(bases), progress))


def note_results(
    store: Store, algorithm: StoredAlgorithm, stamps: Mapping[int, str], outdated: Iterable[int]
) -> None:
    """Record what `compare_results` found."""
    with store.writing():
        store.execute_many(
            "UPDATE result_files SET stamp = ? WHERE algorithm = ? AND frame = ?",
            [(now, algorithm.name, key) for key, now in stamps.items()],
        )
        algorithms.forget_scores(store, algorithm, outdated)


@derived
def frame_states(store: Store) -> FrameStates:
    ((keys, owners, contents),) = store.rows(
        "SELECT group_concat(key), group_concat(dataset * (has_truth AND NOT gone)), "
        "CAST(group_concat(coalesce(content, '----------------'), '') AS BLOB) FROM frames"
    )
    places = numbers(keys)
    size = places.max(initial=0) + 1
    states = FrameStates(np.zeros(size, np.int64), np.zeros(size, "S16"))
    states.datasets[places] = numbers(owners)
    states.contents[places] = np.frombuffer(contents or b"", "S16")
    return states


def is_current(
    store: Store, algorithm: StoredAlgorithm, keys: Keys, records: Records
) -> NDArray[np.bool_]:
    """Which of an algorithm's scores were made from their frames' files and search range now."""
    states = frame_states(store)
    owners = states.datasets[keys]
    fits = (owners != 0) & (states.contents[keys] == records["content"])
    if algorithm.kind != RESULTS:  # the scores of a changed result are deleted instead
        basis = records["basis"]
        has_range = basis == 0
        for dataset, search_range in search_ranges.search_ranges(store).items():
            has_range |= (owners == dataset) & (basis == search_range)
        fits &= has_range
    return fits
