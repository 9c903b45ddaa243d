"""Writes PNG with ISA-L, in a quarter of OpenCV's time. Compressing is most of unpacking."""

import struct

import numpy as np
from isal import isal_zlib

from hazop_annotator.datasets.decoding.png import END, MAGIC

_GREY, _RGB = 0, 2
_FILTER_UP = 2


def fast_png(image: np.ndarray) -> bytes:
    """Grey or RGB, uint8 or uint16."""
    height, width = image.shape[:2]
    stored = np.ascontiguousarray(image, image.dtype.newbyteorder(">"))
    rows = stored.view(np.uint8).reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0] = _FILTER_UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    colour = _GREY if image.ndim == 2 else _RGB
    header = struct.pack(">IIBB3x", width, height, 8 * image.itemsize, colour)
    pixels = isal_zlib.compress(filtered.data, 1)
    return b"".join([MAGIC, *_chunk(b"IHDR", header), *_chunk(b"IDAT", pixels), END])


def _chunk(kind: bytes, content: bytes) -> tuple[bytes, ...]:
    checksum = isal_zlib.crc32(content, isal_zlib.crc32(kind))
    return len(content).to_bytes(4), kind, content, checksum.to_bytes(4)
