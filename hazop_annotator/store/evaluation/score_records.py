"""A score as bytes, so that a whole score set is read as one array."""

import struct
from collections.abc import Sequence
from enum import IntFlag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.store.db import topics
from hazop_annotator.store.db.columns import Integers, numbers
from hazop_annotator.store.db.database import Store

Records = NDArray[Any]  # with the fields of `Score`
Keys = Integers

_HEAD = struct.Struct("<16sqqdq")
_FIELDS = [
    ("content", "S16"),
    ("basis", "<i8"),
    ("region", "<i8"),
    ("seconds", "<f8"),
    ("remarks", "<i8"),
]


class Remark(IntFlag):
    RESCALED = 1
    TRAINED_ON = 2
    TILED = 4
    SHRUNK = 8
    RESIZED = 16
    WRAPPED = 32
    COARSE_CONFIDENCE = 64


class Score(NamedTuple):
    content: str  # of the frame's files
    basis: int  # a hash of the result's file, or a matcher's search range (see `SearchRange`)
    region: int
    seconds: float
    remarks: int
    figures: Sequence[float]  # the task's; a frame's begin with its difficulty
    grid: bytes = b""  # of a frame's errors; it is kept beside the record

    def head(self) -> bytes:
        return _HEAD.pack(
            self.content.encode(), self.basis, self.region, self.seconds, self.remarks
        )

    def packed(self) -> bytes:
        return self.head() + np.asarray(self.figures, "<f8").tobytes()


def load(store: Store, score_set: int, schema: str = "main") -> tuple[Keys, Records]:
    """The frame keys and records of a score set, stale ones too."""
    ((frames, joined),) = store.rows(
        "SELECT group_concat(frame), CAST(group_concat(record, '') AS BLOB) "
        f"FROM {schema}.scores WHERE series = ?",
        [score_set],
        (topics.of_score_set(score_set), topics.EVERY_SCORE_SET),
    )
    keys = numbers(frames)
    figures = (len(joined) // len(keys) - _HEAD.size) // 8 if len(keys) else 1
    return keys, np.frombuffer(joined or b"", [*_FIELDS, ("figures", "<f8", (figures,))])
