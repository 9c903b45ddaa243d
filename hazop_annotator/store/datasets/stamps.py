"""Telling whether a frame's files have changed since they were scored or measured."""

import hashlib
import os
from pathlib import Path

from hazop_annotator.datasets.model import Frame
from hazop_annotator.store.db.canonical_json import to_json


def stamp(folder: Path, frame: Frame) -> str:
    """Cheap, and the same until a file is touched or is to be read in another way."""
    parts = [to_json(frame.details)]
    for layer, name in sorted(frame.scored_files.items()):
        try:
            status = os.stat(f"{folder}/{name}")  # noqa: PTH116 - pathlib would triple the time
            parts.append(f"{layer} {status.st_size} {status.st_mtime_ns}")
        except OSError:
            parts.append(f"{layer} missing")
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
