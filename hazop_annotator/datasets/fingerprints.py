"""Recognises the same data on another machine, by the content of a few frames."""

import hashlib
import heapq
import os
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from hazop_annotator.datasets.model import IMAGE, TRUTH, Dataset, Frame
from hazop_annotator.disk.reading import opened
from hazop_annotator.errors import UserError

SAMPLE_FRAMES = 16
_PIECE_BYTES = 2**15


def sample(frames: Sequence[Frame], count: int) -> list[Frame]:
    """The frames whose ids hash lowest: most stay in the sample when others come and go."""
    # The multiplier spreads the CRCs of ids that differ in one digit.
    return heapq.nsmallest(
        count,
        frames,
        key=lambda frame: zlib.crc32(frame.id.encode("utf-8", "replace")) * 0x9E3779B1 % 2**32,
    )


def fingerprint(dataset: Dataset) -> dict[str, str]:
    """Frame id -> hash of its image, or else its labels, for a sample of readable frames."""
    hashes = {}
    for frame in sample(dataset.frames, SAMPLE_FRAMES):
        try:
            name = frame.files.get("left") or frame.files.get(IMAGE) or frame.files[TRUTH]
            hashes[frame.id] = content_hash(dataset.folder / name)
        except UserError:
            continue
    return hashes


def content_hash(path: Path) -> str:
    with opened(path, most_bytes=2**62) as stream:
        size = stream.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for start in (0, size // 2, max(0, size - _PIECE_BYTES)):
            stream.seek(start)
            digest.update(stream.read(_PIECE_BYTES))
    return digest.hexdigest()[:16]


def same_data(a: Mapping[str, str], b: Mapping[str, str]) -> bool | None:
    """Whether most frames in both fingerprints are equal; None if they share no frame.

    Most, not all, so that a repaired file does not turn a dataset into another one.
    """
    shared = a.keys() & b.keys()
    if not shared:
        return None
    return 2 * sum(a[frame] == b[frame] for frame in shared) > len(shared)
