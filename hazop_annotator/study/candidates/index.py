"""The user's cache of pictures' descriptions. Each is named by its pixels, so none goes stale."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from hazop_annotator.analysis.candidates.descriptions import DESCRIPTION, PARTS, condensed
from hazop_annotator.bit_depth import eight_bits
from hazop_annotator.datasets import FrameLayers
from hazop_annotator.disk.writing import appearing, make_folder_for
from hazop_annotator.evaluation.cache import Cache, user_cache
from hazop_annotator.networks import dino

EDITION = "1"  # raise it when descriptions change
_FRAMES_AT_ONCE = 64  # so many frames' parts stay in the processor's cache


class Index:
    """Any file of it may be deleted at any time. Threads may share it."""

    def __init__(self, files: Cache) -> None:
        self.files = files
        self.room = files.most_bytes // DESCRIPTION.itemsize  # pictures
        self._parts: dict[int, bytes] = {}

    def add(self, pixels: np.ndarray, threads: int) -> int:
        """Describe a picture, unless that has been done. Gives its digest."""
        digest = digest_of(pixels)
        if not self.touch(digest):
            grid = dino.describe(dino.fitted(pixels), threads)
            self.put(digest, condensed(grid, pixels.shape[:2]))
        return digest

    def put(self, digest: int, description: np.ndarray) -> None:
        make_folder_for(self.path(digest))
        with appearing(self.path(digest)) as draft:
            draft.write_bytes(description.tobytes())

    def touch(self, digest: int) -> bool:
        """Whether it is there, whole. It is then among the last to be trimmed."""
        path = self.path(digest)
        try:
            os.utime(path)
            return path.stat().st_size == DESCRIPTION.itemsize
        except OSError:
            return False

    def description(self, digest: int) -> np.ndarray | None:
        data = self._read(digest, DESCRIPTION.itemsize)
        return np.frombuffer(data, DESCRIPTION).reshape(()) if data else None

    def load(self, digest: int) -> bool:
        """Have its parts in memory, if it is there."""
        if digest not in self._parts and (data := self._read(digest, PARTS.itemsize)):
            self._parts[digest] = data
        return digest in self._parts

    def parts(self, loaded: Sequence[int]) -> np.ndarray:
        return np.frombuffer(b"".join([self._parts[each] for each in loaded]), PARTS)

    def parts_in_batches(self, loaded: Sequence[int]) -> Iterator[np.ndarray]:
        for start in range(0, len(loaded), _FRAMES_AT_ONCE):
            yield self.parts(loaded[start : start + _FRAMES_AT_ONCE])

    def _read(self, digest: int, count: int) -> bytes | None:
        with suppress(OSError), self.path(digest).open("rb", buffering=0) as file:
            if len(data := file.read(count)) == count:
                return data
        return None

    def path(self, digest: int) -> Path:
        return self.files.folder / f"{digest:016x}"


def user_index() -> Index:
    results = user_cache()
    return _index(Cache(results.folder.with_name("index"), results.most_bytes))


def pixels_of(layers: FrameLayers, side: str = "left") -> np.ndarray:
    return eight_bits(layers[side if side == "right" else layers.require_image()])


def digest_of(pixels: np.ndarray) -> int:
    digest = hashlib.sha256(f"{EDITION} {pixels.shape}".encode())
    digest.update(np.ascontiguousarray(pixels).data)
    return int.from_bytes(digest.digest()[:8]) >> 1


@lru_cache(maxsize=1)
def _index(files: Cache) -> Index:
    return Index(files)
