"""What a TIFF says of itself. OpenCV turns it by its orientation tag, and cannot be told not to."""

import struct
from contextlib import suppress
from typing import BinaryIO, NamedTuple

MAGIC = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")  # with a plus it is a BigTIFF
BITS, ORIENTATION = 258, 274  # tags

_WHOLE_NUMBERS = {1: "B", 3: "H", 4: "I", 8: "h", 9: "i", 16: "Q"}  # by a field's type
_MOST_FIELDS = 4096


class Field(NamedTuple):
    value: int
    place: int  # in the file
    form: str  # for `struct`


def field(stream: BinaryIO, tag: int) -> Field | None:
    """The first number under a tag of the first image. Damage is left to the decoder."""

    def read(form: str) -> tuple[int, ...]:
        return struct.unpack(order + form, stream.read(struct.calcsize(order + form)))

    stream.seek(0)
    magic = stream.read(4)
    order, is_big = "<" if magic.startswith(b"II") else ">", b"+" in magic
    word, word_bytes = ("Q", 8) if is_big else ("I", 4)
    with suppress(struct.error, OverflowError, OSError, ValueError):
        stream.seek(word_bytes)
        stream.seek(*read(word))
        for _ in range(min(*read("Q" if is_big else "H"), _MOST_FIELDS)):
            found, kind, count, elsewhere = read(f"HH{word}{word}")
            if found == tag and (form := _WHOLE_NUMBERS.get(kind)):
                is_inline = count * struct.calcsize(order + form) <= word_bytes
                place = stream.seek(stream.tell() - word_bytes if is_inline else elsewhere)
                return Field(read(form)[0], place, order + form)
    return None


def turn(stream: BinaryIO) -> Field | None:
    """Its orientation, if viewers would not show the rows as they are stored."""
    found = field(stream, ORIENTATION)
    return found if found and 2 <= found.value <= 8 else None


def unturned(data: bytes, orientation: Field) -> bytes:
    upright = struct.pack(orientation.form, 1)
    return data[: orientation.place] + upright + data[orientation.place + len(upright) :]
