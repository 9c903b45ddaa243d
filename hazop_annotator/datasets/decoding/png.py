"""Inflates and checks a PNG before OpenCV sees it.

ISA-L inflates more than twice as fast as OpenCV's zlib, which is most of the time to decode. And
libpng reports a damaged file on the terminal, so it is given only sound ones.
"""

import struct

from isal import igzip_lib, isal_zlib

from hazop_annotator.datasets.decoding.files import damaged

MAGIC = b"\x89PNG\r\n\x1a\n"
END = b"\0\0\0\0IEND\xaeB`\x82"

_PALETTE = 3
# Colour type -> (channels, bit depths).
_COLOUR_TYPES = {
    0: (1, (1, 2, 4, 8, 16)),
    2: (3, (8, 16)),
    _PALETTE: (1, (1, 2, 4, 8)),
    4: (2, (8, 16)),
    6: (4, (8, 16)),
}
# Interlace method -> (first x, first y, x step, y step) of each pass.
_PASSES = {
    0: ((0, 0, 1, 1),),
    1: (
        (0, 0, 8, 8),
        (4, 0, 8, 8),
        (0, 4, 4, 8),
        (2, 0, 4, 4),
        (0, 2, 2, 4),
        (1, 0, 2, 2),
        (0, 1, 1, 2),
    ),
}
_LAST_FILTER = 4
_BLOCK_BYTES = 0xFFFF

_Bytes = bytes | memoryview


def uncompressed_png(data: bytes, name: object) -> bytes:
    """The same pixels as a PNG without compression and without metadata."""
    chunks = _pixel_chunks(data, name)
    header, palette = (b"".join(chunks[kind]) for kind in (b"IHDR", b"PLTE"))
    if len(header) != 13 or data[12:16] != b"IHDR":
        raise damaged(name, "its header is wrong")
    width, height, depth, colour, *methods, interlace = struct.unpack(">IIBBBBB", header)
    channels, depths = _COLOUR_TYPES.get(colour, (0, ()))
    if depth not in depths or any(methods) or interlace not in _PASSES:
        raise damaged(name, "its header is wrong")

    passes = []  # (rows, bytes in a row)
    for x, y, x_step, y_step in _PASSES[interlace]:
        if columns := len(range(x, width, x_step)):
            row_bytes = 1 + (columns * channels * depth + 7) // 8
            passes.append((len(range(y, height, y_step)), row_bytes))
    rows = _inflate(b"".join(chunks[b"IDAT"]), passes, name)

    pieces = [MAGIC, *_chunk(b"IHDR", header)]
    if colour == _PALETTE:
        if not palette:
            raise damaged(name, "its palette is missing")
        pieces += _chunk(b"PLTE", palette.ljust(3 << depth, b"\0")[: 3 << depth])
    pieces += _chunk(b"IDAT", b"\x78\x01")
    for start in range(0, len(rows), _BLOCK_BYTES):
        block = memoryview(rows)[start : start + _BLOCK_BYTES]
        is_last = start + _BLOCK_BYTES >= len(rows)
        opening = struct.pack("<BHH", is_last, len(block), len(block) ^ 0xFFFF)
        pieces += _chunk(b"IDAT", opening, block)
    pieces += _chunk(b"IDAT", isal_zlib.adler32(rows).to_bytes(4))
    return b"".join([*pieces, END])


def png_of_values(data: bytes, name: object) -> bytes:
    """A checked PNG that decodes to the stored values, which with a palette are its places.

    It stays compressed: a map of labels inflates faster than it could be packed again.
    """
    chunks = _pixel_chunks(data, name)
    if data[25] != _PALETTE:
        return data
    greys = bytes(level for level in range(min(1 << data[24], 256)) for _ in range(3))
    pieces = [*_chunk(b"IHDR", *chunks[b"IHDR"]), *_chunk(b"PLTE", greys)]
    return b"".join([MAGIC, *pieces, *_chunk(b"IDAT", *chunks[b"IDAT"]), END])


def _pixel_chunks(data: bytes, name: object) -> dict[bytes, list[memoryview]]:
    view = memoryview(data)
    chunks: dict[bytes, list[memoryview]] = {b"IHDR": [], b"PLTE": [], b"IDAT": []}
    start, kind = len(MAGIC), b""
    while kind != b"IEND":
        end = start + 12 + int.from_bytes(view[start : start + 4])
        kind = data[start + 4 : start + 8]
        if end > len(data) or not kind.isalpha():
            raise damaged(name, "it is cut short")
        if kind in chunks:
            if isal_zlib.crc32(view[start + 4 : end - 4]) != int.from_bytes(view[end - 4 : end]):
                raise damaged(name, "its checksum is wrong")
            chunks[kind].append(view[start + 8 : end - 4])
        start = end
    return chunks


def _inflate(compressed: bytes, passes: list[tuple[int, int]], name: object) -> bytes:
    expected = sum(count * row_bytes for count, row_bytes in passes)
    inflater = igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_ZLIB)
    try:
        rows = inflater.decompress(compressed, expected + 1)
    except igzip_lib.IsalError as error:  # type: ignore[misc]  # its stub is wrong
        raise damaged(name, "its pixels are damaged") from error
    if len(rows) != expected:
        raise damaged(name, "it does not hold the number of pixels that its header gives")
    start = 0
    for count, row_bytes in passes:
        end = start + count * row_bytes
        if max(rows[start:end:row_bytes], default=0) > _LAST_FILTER:
            raise damaged(name, "its pixels are damaged")
        start = end
    return rows


def _chunk(kind: bytes, *parts: _Bytes) -> list[_Bytes]:
    checksum = isal_zlib.crc32(kind)
    for part in parts:
        checksum = isal_zlib.crc32(part, checksum)
    return [sum(map(len, parts)).to_bytes(4), kind, *parts, checksum.to_bytes(4)]
