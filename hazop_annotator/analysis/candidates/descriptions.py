"""A picture's patches, as a network describes them, in a record of 51 KB."""

import numpy as np

CHANNELS, MOST_PATCHES = 384, 600
PART_COUNT = 24
_RANK = 40


def _rows_of(length: int) -> np.dtype:
    return np.dtype([("scale", "<f4"), ("values", "i1", length)])


# Patches that look alike make a part. Parts rank the frames, and are small enough for memory.
PARTS = np.dtype([("looks", _rows_of(CHANNELS), PART_COUNT), ("areas", "<f4", PART_COUNT)])
# Patches are learned from and outlined. Each is a mix of the picture's principal components.
DESCRIPTION = np.dtype(
    [
        ("parts", PARTS),
        ("size", "<i4", 2),  # the picture's height and width
        ("grid", "<i4", 2),  # rows and columns of patches
        ("components", _rows_of(CHANNELS), _RANK),
        ("mixes", _rows_of(_RANK), MOST_PATCHES),
    ]
)


def condensed(grid: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    """The record of (rows, columns, CHANNELS), from a picture of that height and width."""
    import cv2

    patches = grid.reshape(-1, CHANNELS)
    patches = patches / np.linalg.norm(patches, axis=1, keepdims=True)
    record = np.zeros((), DESCRIPTION)
    record["size"], record["grid"] = size, grid.shape[:2]
    cv2.setRNGSeed(0)
    rounds = (cv2.TERM_CRITERIA_MAX_ITER, 10, 0)
    unused = np.zeros((len(patches), 1), np.int32)
    _, labels, looks = cv2.kmeans(patches, PART_COUNT, unused, rounds, 1, cv2.KMEANS_PP_CENTERS)
    record["parts"]["areas"] = np.bincount(labels.ravel(), minlength=PART_COUNT) / len(patches)
    components = np.linalg.eigh(patches.T @ patches)[1][:, -_RANK:]
    _pack(looks, record["parts"]["looks"])
    _pack(components.T, record["components"])
    _pack(patches @ components, record["mixes"][: len(patches)])
    return record


def patches_of(record: np.ndarray) -> np.ndarray:
    """As (patches, CHANNELS), row by row."""
    return unpacked(record["mixes"][: record["grid"].prod()]) @ unpacked(record["components"])


def unpacked(rows: np.ndarray) -> np.ndarray:
    return rows["values"] * rows["scale"][..., None]


def _pack(values: np.ndarray, into: np.ndarray) -> None:
    into["scale"] = np.abs(values).max(axis=1) / 127 + 1e-12
    into["values"] = np.rint(values / into["scale"][:, None])
