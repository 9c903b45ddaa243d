"""Writing a PNG, and what OpenCV is shown of one.

Its libpng complains on the terminal of damage and of faulty metadata, and cannot be told not to.
"""

import zlib
from collections.abc import Iterator

import numpy as np

from hazop_annotator.datasets.decoding.files import damaged

MAGIC = b"\x89PNG\r\n\x1a\n"
END = b"\0\0\0\0IEND\xaeB`\x82"

_DEPTH, _COLOUR_TYPE = 24, 25  # places in the file
_WITH_PALETTE = 3


def encode_png(pixels: np.ndarray) -> bytes:
    """Grey, RGB, or a mask, which is 255 where it is true."""
    import cv2

    levels = pixels * np.uint8(255) if pixels.dtype == bool else pixels
    return cv2.imencode(".png", np.atleast_3d(levels)[..., ::-1])[1].tobytes()


def is_deep(start: bytes) -> bool:
    return start.startswith(MAGIC) and start[_DEPTH : _DEPTH + 1] == b"\x10"


def without_metadata(data: bytes, name: object, as_values: bool) -> bytes:
    """With `as_values` a palette turns into greys that are its indexes, which OpenCV withholds."""
    kept: list[bytes | memoryview] = [MAGIC]
    for kind, chunk in _chunks(data, name):
        if kind == b"PLTE" and data[_COLOUR_TYPE] == _WITH_PALETTE:
            kept.append(_grey_palette(data[_DEPTH]) if as_values else chunk)
        elif kind in (b"IHDR", b"IDAT"):
            kept.append(chunk)
    return b"".join([*kept, END])


def _chunks(data: bytes, name: object) -> Iterator[tuple[bytes, memoryview]]:
    """Each is a length, a kind, its content and a checksum."""
    start, kind = len(MAGIC), b""
    while kind != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        kind, chunk = data[start + 4 : start + 8], memoryview(data)[start:end]
        if end > len(data) or not kind.isalpha():
            raise damaged(name, "it is cut short")
        is_needed = kind in (b"IHDR", b"PLTE", b"IDAT")
        if is_needed and zlib.crc32(chunk[4:-4]) != int.from_bytes(chunk[-4:]):
            raise damaged(name, "its checksum is wrong")
        yield kind, chunk
        start = end


def _grey_palette(depth: int) -> bytes:
    greys = bytes(level for level in range(min(2**depth, 256)) for _ in range(3))
    return len(greys).to_bytes(4) + b"PLTE" + greys + zlib.crc32(b"PLTE" + greys).to_bytes(4)
