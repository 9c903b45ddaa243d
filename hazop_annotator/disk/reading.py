"""Reading a user's file within a limit."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from hazop_annotator.disk.encodings import decoded
from hazop_annotator.disk.os_errors import explained
from hazop_annotator.errors import UserError

MOST_BYTES = 512 * 2**20


@contextmanager
def opened(path: Path, most_bytes: int = MOST_BYTES) -> Iterator[BinaryIO]:
    with explained(path, "read"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            what = "is a folder" if stat.S_ISDIR(status.st_mode) else "is not a file"
            raise UserError(f"{path} {what}. Choose a file.")
        _require_length(path, status.st_size, most_bytes)
        with path.open("rb") as stream:
            yield stream


def read_bytes(path: Path, most_bytes: int = MOST_BYTES) -> bytes:
    with opened(path, most_bytes) as stream:
        return stream.read()


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    """It may also come through a pipe, such as /dev/stdin."""
    with explained(path, "read"):
        data = _piped(path, most_bytes) if path.is_fifo() else read_bytes(path, most_bytes)
    return decoded(data, path)


def _piped(path: Path, most_bytes: int) -> bytes:
    with path.open("rb") as stream:
        data = stream.read(most_bytes + 1)
    _require_length(path, len(data), most_bytes)
    return data


def _require_length(path: Path, length: int, most_bytes: int) -> None:
    if length == 0:
        raise UserError(f"{path} is empty. Check that it is the right file, and a whole copy.")
    if length > most_bytes:
        raise UserError(
            f"{path} is too large: the limit for such a file is {most_bytes / 2**20:g} MB. "
            "Check that it is the right file."
        )
