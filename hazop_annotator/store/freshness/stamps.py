"""What the file system says of files, and hashes of their bytes."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from zipfile import ZipInfo

from hazop_annotator.datasets.model import Frame
from hazop_annotator.datasets.rereading import reading
from hazop_annotator.disk.stamps import Stamp, stamp_if_there
from hazop_annotator.store.db.canonical_json import to_json

Taken = Mapping[str, Stamp | None]  # files that were just asked, by their path in the dataset
Seen = tuple[str | None, str | None]  # a frame's stamp and content, as far as they are known
OLD_LENGTH = 16  # of a frame's stamp in format 1, by which such a stamp is known


def file_stamp(path: str) -> str | None:
    """Its size and time, then `|` and what a copy cannot forge. None if the file is not there."""
    return _spelled(stamp_if_there(path))


def _spelled(stamp: Stamp | None) -> str | None:
    return stamp and f"{stamp[0]} {stamp[1]}|{stamp[2]}:{stamp[3]}"


def member_stamp(member: ZipInfo) -> str:
    return f"{member.file_size} {member.CRC}"


def stamp(folder: Path, frame: Frame) -> str:
    """The same until a file is touched or replaced, or is to be read in another way."""
    return next(stamps(folder, [frame], {}))


def stamps(folder: Path, frames: Iterable[Frame], taken: Taken) -> Iterator[str]:
    for text in _descriptions(folder, frames, taken):
        yield hashlib.sha256(text.encode()).hexdigest()[:20]


def old_stamp(folder: Path, frame: Frame) -> str:
    """As format 1 took it."""
    text = as_in_format_1(next(_descriptions(folder, [frame], {})))
    return hashlib.sha256(text.encode()).hexdigest()[:OLD_LENGTH]


def as_in_format_1(file_stamps: str) -> str:
    """With only their sizes and times."""
    return re.sub(r"\|-?\d+:\d+", "", file_stamps)


def _descriptions(folder: Path, frames: Iterable[Frame], taken: Taken) -> Iterator[str]:
    details, spelled_details = None, ""
    for frame in frames:
        if frame.details is not details:  # neighbours mostly share one object
            details, spelled_details = frame.details, to_json(frame.details)
        parts = [spelled_details]
        for layer, name in sorted(frame.scored_files.items()):
            now = taken.get(name) or stamp_if_there(f"{folder}/{name}")
            parts.append(f"{layer} {_spelled(now) or 'missing'}")
        yield "\n".join(parts)


def content(folder: Path, frame: Frame) -> str:
    """The same on any machine that has the same files. Take the stamp first."""
    digest = hashlib.sha256(to_json(reading(folder, frame)).encode())
    for layer, name in sorted(frame.scored_files.items()):
        digest.update(layer.encode())
        try:
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(b"missing")
    return digest.hexdigest()[:16]


def look(folder: Path, frame: Frame, last: Seen = (None, None)) -> tuple[str, str]:
    """A frame's stamp and content now. Its files are read only if they may have changed."""
    now, (was_stamped, held) = stamp(folder, frame), last
    return now, held if held and was_stamped == now else content(folder, frame)
