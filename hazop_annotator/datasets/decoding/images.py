"""Files to arrays, by their content and whatever their suffix says."""

import io
import math
import os
import re
import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np

from hazop_annotator.datasets.decoding import arrays, pfm, png, tiff
from hazop_annotator.datasets.decoding.files import damaged, require_size
from hazop_annotator.disk.reading import opened, read_bytes
from hazop_annotator.errors import UserError

_JPEG_MAGIC, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_JPEG_PADDING = re.compile(r" \d extraneous bytes")  # many cameras write a few, harmlessly
_UNKNOWN_FORMAT = "it is not a whole PNG, PFM, TIFF, JPEG, WebP, PPM, PGM, NumPy or HDF5 file"
_PNM_HEADER = re.compile(rb"P[2356](?:(?:\s|#[^\n]*\n)+(\d{1,9})(?!\d)){3}")  # ends with white
_HEADER_BYTES = 4096


def image_size(path: Path) -> tuple[int, int]:
    """(width, height), from the header alone."""
    with opened(Path(path)) as stream:
        return _stated_size(stream, path)


def ends_properly(path: Path) -> bool:
    """A cheap look for a cut in a file. False is a reason to decode it, not yet a fault."""
    with opened(path) as stream:
        start = stream.read(pfm.HEADER_BYTES)
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(0, size - len(png.END)))
        end = stream.read()
    if start.startswith(pfm.MAGIC):
        header = pfm.read_header(start, path)
        return size == header.length + 4 * header.width * header.height * header.channels
    if start.startswith(png.MAGIC):
        return end == png.END
    if start.startswith(_JPEG_MAGIC):
        return end.endswith(_JPEG_END)
    if start.startswith((b"P5", b"P6")):
        return size > math.prod(image_size(path)) * (3 if start.startswith(b"P6") else 1)
    return True


def _stated_size(stream: BinaryIO, name: object) -> tuple[int, int]:
    start = stream.read(pfm.HEADER_BYTES)
    stream.seek(0)
    if start.startswith(pfm.MAGIC):
        return pfm.read_header(start, name)[:2]
    if start.startswith(arrays.MAGIC):
        height, width = arrays.read_header(stream, name).shape[:2]
        return width, height
    try:
        if start.startswith(png.MAGIC):
            width, height = struct.unpack_from(">II", start, 16)
        else:
            import imagesize

            width, height = imagesize.get(stream, exif_rotation=False)
    except Exception as error:  # the library does not say what a bad header raises
        raise damaged(name, _UNKNOWN_FORMAT) from error
    if width == -1:
        raise damaged(name, _UNKNOWN_FORMAT)
    require_size(name, width, height)
    return width, height


def decode(data: bytes, name: object, *, as_values: bool = False) -> np.ndarray:
    """The values as stored: (height, width), or (height, width, 3) in RGB order.

    `as_values` is for a map of labels, whose palette is only for show.
    """
    if not data:
        raise damaged(name, "it is empty")
    _stated_size(io.BytesIO(data), name)
    if data.startswith(pfm.MAGIC):
        return pfm.decode_pfm(data, name)
    if data.startswith(arrays.MAGIC):
        return arrays.decode_array(data, name)
    if data.startswith(_JPEG_MAGIC):
        return _decode_jpeg(data, name)
    if data.startswith(png.MAGIC):
        data = png.without_metadata(data, name, as_values)
    elif data.startswith(tiff.MAGIC) and (orientation := tiff.turn(io.BytesIO(data))):
        data = tiff.unturned(data, orientation)
    elif header := _stretching_header(data):
        data = data[: header.start(1)] + b"255" + data[header.end(1) :]
    return _decode_with_opencv(data, name)


def _stretching_header(data: bytes) -> re.Match[bytes] | None:
    """OpenCV stretches a text PGM whose highest value is under 255, but not a binary one."""
    header = _PNM_HEADER.match(data[:_HEADER_BYTES]) if data.startswith(b"P2") else None
    return header if header and int(header[1]) < 255 else None


def opencv_alters(path: Path) -> bool:
    """Whether OpenCV, left to itself, would turn or stretch the file's values."""
    with opened(path) as stream:
        start = stream.read(_HEADER_BYTES)
        return bool(
            tiff.turn(stream) if start.startswith(tiff.MAGIC) else _stretching_header(start)
        )


def is_deep(path: Path) -> bool:
    """Whether it holds more than a byte for each value, by its header alone."""
    with opened(path) as stream:
        start = stream.read(_HEADER_BYTES)
        stream.seek(0)
        if start.startswith(arrays.MAGIC):
            return arrays.read_header(stream, path).dtype.itemsize > 1
        if start.startswith(tiff.MAGIC):
            bits = tiff.field(stream, tiff.BITS)
            return bits is not None and bits.value > 8
    if header := _PNM_HEADER.match(start):
        return int(header[1]) > 255
    return start.startswith(pfm.MAGIC) or png.is_deep(start)


def _decode_jpeg(data: bytes, name: object, strict: bool = True) -> np.ndarray:
    """Not with OpenCV, which paints what is damaged grey and says so only on the terminal."""
    import simplejpeg

    try:
        is_grey = simplejpeg.decode_jpeg_header(data, strict=strict)[2] == "Gray"
        image = simplejpeg.decode_jpeg(data, "GRAY" if is_grey else "RGB", strict=strict)
    except ValueError as error:
        if strict and _JPEG_PADDING.search(str(error)) and data.endswith(_JPEG_END):
            return _decode_jpeg(data, name, strict=False)
        raise damaged(name, "it is cut short or damaged") from error
    return image[..., 0] if is_grey else image


def _decode_with_opencv(data: bytes, name: object) -> np.ndarray:
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        # IMREAD_UNCHANGED keeps 16 bits and ignores EXIF rotation.
        array = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    except cv2.error:
        array = None
    if array is None:
        raise damaged(name, "it is cut short or damaged")
    if array.ndim == 2:
        return array
    if array.shape[2] < 3:
        return np.ascontiguousarray(array[..., 0])
    if array.dtype in (np.uint8, np.uint16):
        return cv2.cvtColor(array, cv2.COLOR_BGR2RGB, array if array.shape[2] == 3 else None)
    return np.ascontiguousarray(array[..., 2::-1])


def read_array(path: Path) -> np.ndarray:
    return decode(read_bytes(path), path)


def read_image(path: Path) -> np.ndarray:
    """A camera's image on its own, not scaled by a dataset: grey or RGB, uint8 or uint16."""
    image = read_array(Path(path))
    if image.dtype in (np.uint8, np.uint16):
        return image
    low, high = image.min(), image.max()
    if not 0 <= low <= high <= 65535:
        raise UserError(
            f"{path} holds values from {low:g} to {high:g}, which is no camera image. "
            "Save it with 8 or 16 bits, or as floats from 0 to 1."
        )
    if high <= 1 and image.dtype.kind == "f":
        return np.rint(image.astype(np.float32) * 65535).astype(np.uint16)
    return np.rint(image).astype(np.uint8 if high <= 255 else np.uint16)


def one_channel(array: np.ndarray, name: object) -> np.ndarray:
    """A map's values, also where it was saved with a grey palette or three equal channels."""
    if array.ndim == 2:
        return array
    first = array[..., 0]
    if not all(np.array_equal(first, array[..., c], equal_nan=True) for c in (1, 2)):
        raise UserError(
            f"{name} is a colour picture, not a map of values. "
            "Use the values themselves, as 16-bit grey PNG, PFM, .npy or float TIFF."
        )
    return np.ascontiguousarray(first)
