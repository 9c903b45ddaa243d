"""Noticing that the file under an open study is no longer the one that was opened."""

import os
import sqlite3
import threading
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.store.db import damage, file

_CONTENT = """SELECT
    (SELECT data_version FROM pragma_data_version),
    (SELECT total(version) FROM versions),
    (SELECT action FROM revisions ORDER BY arrival DESC LIMIT 1),
    :known IS NULL OR :known IN (SELECT id FROM actions)"""


class Mishap(StrEnum):
    GONE = "was moved or deleted"
    REPLACED = "was replaced by another file"
    OVERWRITTEN = "was overwritten or damaged"
    JOURNAL_GONE = "lost its journal"


class _Content(NamedTuple):
    commits: int  # changes whenever anyone commits through SQLite
    version: float
    last_action: bytes | None


class Place:
    """It holds the file open, so `db` can still read one that has been moved or replaced."""

    def __init__(self, path: Path) -> None:
        self._path, self._journal = os.fspath(path), f"{path}-wal"
        self._lock = threading.Lock()
        self._is_closed = False
        self.db = file.connect(path, read_only=False)
        try:
            self._content = self._read(None)[0]
        except BaseException:
            self.db.close()
            raise
        self._stamp = file.stamp(self._path)
        self._identity, self._journal_identity = _identity(self._path), _identity(self._journal)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self.db.close()

    def mishap(self, *, closely: bool) -> Mishap | None:
        """A close look also finds a change that left the file's size and time as they were."""
        stamp = file.stamp(self._path)
        if stamp is None:
            return Mishap.GONE
        if stamp.identity != self._identity:
            return Mishap.REPLACED
        if stamp == self._stamp and not closely:
            return None
        if _identity(self._journal) != self._journal_identity:
            return Mishap.JOURNAL_GONE
        with self._lock:
            if not self._is_closed and self._is_overwritten():
                return Mishap.OVERWRITTEN
            self._stamp = stamp
        return None

    def drop_journals(self) -> None:
        """They belong to the file that was here, and would be played into the one that is."""
        if _identity(self._journal) == self._journal_identity:
            with suppress(OSError):
                file.drop_journals(Path(self._path))

    def _is_overwritten(self) -> bool:
        before = self._content
        try:
            now, has_known = self._read(before.last_action)
        except sqlite3.Error as error:
            if damage.is_sign(error):
                return True
            raise
        has_gone_back = not has_known or now.version < before.version
        if has_gone_back or (now != before and now.commits == before.commits):
            return True
        self._content = now
        return False

    def _read(self, known: bytes | None) -> tuple[_Content, bool]:
        """Also whether the file has that action."""
        self.db.execute("PRAGMA shrink_memory")  # or SQLite would answer from its cache
        ((*content, has_known),) = self.db.execute(_CONTENT, {"known": known})
        return _Content(*content), has_known


def _identity(path: str) -> tuple[int, int] | None:
    stamp = file.stamp(path)
    return stamp and stamp.identity
