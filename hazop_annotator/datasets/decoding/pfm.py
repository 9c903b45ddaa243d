"""Portable float maps. OpenCV's reader divides by the header's scale, which stereo data ignores."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hazop_annotator.datasets.decoding.files import damaged, require_size

MAGIC = (b"Pf", b"PF")
HEADER_BYTES = 256
_HEADER = re.compile(rb"P([fF])\s+(\d{1,10})\s+(\d{1,10})\s+([-+.\deE]+)(?:[ \t]*\r?\n|[ \r])")


class Header(NamedTuple):
    width: int
    height: int
    channels: int
    dtype: str
    length: int


def read_header(data: bytes, name: object) -> Header:
    match = _HEADER.match(data[:HEADER_BYTES])
    try:
        scale = float(match[4]) if match else 0.0
    except ValueError:
        scale = 0.0
    if not match or scale == 0 or not math.isfinite(scale):
        raise damaged(name, "its PFM header does not give a width, a height and a byte order")
    width, height = int(match[2]), int(match[3])
    require_size(name, width, height)
    channels = 3 if match[1] == b"F" else 1
    return Header(width, height, channels, "<f4" if scale < 0 else ">f4", match.end())


def decode_pfm(data: bytes, name: object) -> np.ndarray:
    width, height, channels, dtype, start = read_header(data, name)
    count = width * height * channels
    end = start + 4 * count
    if len(data) < end or data[end:] not in (b"", b"\n", b"\r\n"):
        raise damaged(
            name,
            f"its header gives {width} x {height} pixels, which take {4 * count:,} bytes, "
            f"but {len(data) - start:,} follow",
        )
    shape = (height, width) if channels == 1 else (height, width, channels)
    bottom_up = np.frombuffer(data, dtype, count, start).reshape(shape)
    return bottom_up[::-1].astype(np.float32, order="C")


def encode_pfm(disparity: np.ndarray) -> bytes:
    height, width = disparity.shape
    stored = np.where(np.isnan(disparity), np.inf, disparity)[::-1].astype("<f4")
    return f"Pf\n{width} {height}\n-1.0\n".encode("ascii") + stored.tobytes()


def write_pfm(path: Path, disparity: np.ndarray) -> None:
    """Write a map as Middlebury's tools do, with infinity where it has NaN."""
    Path(path).write_bytes(encode_pfm(disparity))
