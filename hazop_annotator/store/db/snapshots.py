"""Reading a study that may not be changed, or even locked, while others may be writing it."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from hazop_annotator.disk import os_errors
from hazop_annotator.errors import UserError
from hazop_annotator.store.db import file, formats

T = TypeVar("T")
_ATTEMPTS = 50
_USUAL_TICK_S = 0.05  # two changes within one tick of a file system's clock get the same time
_LONGEST_TICK_S = 2.0  # FAT's


class _Stamps(NamedTuple):
    study: file.Stamp | None
    journal: file.Stamp | None

    @classmethod
    def of(cls, path: Path) -> "_Stamps":
        return cls(file.stamp(path), file.stamp(f"{path}-wal"))

    @property
    def age(self) -> float:
        return abs(time.time() - max(each.changed_ns for each in self if each) / 1e9)


def read_steadily(path: Path, read: Callable[[sqlite3.Connection], T]) -> T:
    """Read the study as it is at one moment, without changing it or leaving a file beside it.

    SQLite's locks lie in the journals, which are there only while someone has the study open.
    Without them the file is read as it is, and read again if it changed meanwhile.
    """
    for attempt in range(_ATTEMPTS):
        before = _Stamps.of(path)
        if before.study is None:
            raise UserError(f"There is no study at {path}. Choose a .hazop file.")
        has_news = bool(before.journal and before.journal.size)
        is_busy = has_news or attempt > 0 or before.age < _USUAL_TICK_S
        is_locked = is_busy and before.journal is not None and Path(f"{path}-shm").exists()
        try:
            if has_news and not is_locked:
                result = _read_with_journal(path, read)
            else:
                connect = partial(file.connect, read_only=True) if is_locked else file.connect_bare
                with closing(connect(path)) as db:
                    result = read(db)
        except (sqlite3.Error, OSError, UserError):
            if _Stamps.of(path) == before:
                raise
        else:
            if is_locked or _Stamps.of(path) == before:
                return result
    raise UserError(f"{path} {file.BUSY}")


def snapshot(path: Path, copy: Path) -> None:
    """Copy a study to a private place."""

    def write(source: sqlite3.Connection) -> None:
        file.recognise(source, path)
        file.copy(source, copy)

    if not path.is_file():
        raise UserError(f"There is no study at {path}. Choose a .hazop file.")
    with os_errors.explained(path, "read"), file.explained(path):
        read_steadily(path.resolve(), write)


class Mirror:
    """A private copy of a study, in the newest format. It is made anew when the study changes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self._lock = threading.Lock()
        self._copies = 0
        self._copy: Path | None = None
        self._stamps: _Stamps | None = None
        self._versions: dict[str, int] = {}
        self._is_settled = False  # so long unchanged that any change shows in the stamps
        self._is_pinned = False

    def close(self) -> None:
        self._scratch.cleanup()

    def pin(self, db: sqlite3.Connection) -> None:
        """Hold what that connection reads from now on, whatever comes to lie at the path."""
        self._renew(partial(file.copy, db))
        self._is_pinned = True

    def current(self) -> Path:
        with self._lock:
            stamps = _Stamps.of(self._path)
            if self._copy and (self._is_pinned or stamps.study is None):
                return self._copy
            is_settled = stamps.study is not None and stamps.age > _LONGEST_TICK_S
            copy = self._copy if stamps == self._stamps and self._is_current() else None
            copy = copy or self._renew(partial(snapshot, self._path))
            self._stamps, self._is_settled = stamps, is_settled
            return copy

    def _is_current(self) -> bool:
        return self._is_settled or read_steadily(self._path, versions_in) == self._versions

    def _renew(self, write: Callable[[Path], None]) -> Path:
        self._copies += 1
        copy = Path(self._scratch.name, f"{self._copies}.hazop")
        write(copy)
        with closing(file.connect(copy, read_only=False)) as db:
            self._versions = versions_in(db)
            formats.migrate(db)
        # The last one stays for now: another thread may be about to open it.
        for older in set(copy.parent.iterdir()) - {copy, self._copy}:
            with suppress(OSError):  # Windows deletes no open file
                older.unlink()
        self._copy = copy
        return copy


def versions_in(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT topic, version FROM versions"))


def _read_with_journal(path: Path, read: Callable[[sqlite3.Connection], T]) -> T:
    """It was copied with its journal. Reading that in place would make an index file."""
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "study.hazop")
        for suffix in ("", "-wal"):
            shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        with closing(file.connect(copy, read_only=False)) as db:
            return read(db)
