"""A connection that knows which topics its statements have read and changed."""

import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from hazop_annotator.store.db import file, topics

Parameters = Sequence[Any] | Mapping[str, Any]
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)


class _Access:
    """The topics of one statement. Those `of_rows` apply unless it is run with narrower ones."""

    def __init__(self, statement: str) -> None:
        self.reads: set[str] = set()
        self.reads_of_rows: set[str] = set()
        self.writes: set[str] = set()
        self.writes_of_rows: set[str] = set()
        # SQLite does not report a table whose columns appear only in a USING clause.
        for table in re.findall(r"(?:FROM|JOIN) (\w+)", statement) if "USING" in statement else ():
            self.add(sqlite3.SQLITE_READ, table, "")

    def add(self, action: int, table: str, column: str | None) -> None:
        topic = topics.OF_TABLE.get(f"{table}.{column}") or topics.OF_TABLE.get(table)
        if topic and action == sqlite3.SQLITE_READ:
            (self.reads_of_rows if table in topics.OF_ROWS else self.reads).add(topic)
        elif topic and action in _WRITES:
            self.writes.add(topic)
            self.writes_of_rows.update(topics.OF_ROWS.get(table, ()))


@contextmanager
def _holding(db: sqlite3.Connection, begin: str) -> Iterator[None]:
    db.execute(begin)
    try:
        db.execute("PRAGMA data_version").fetchall()  # a read takes its lock only now
        yield
    finally:
        db.rollback()


class Connection:
    """One thread uses it at a time, for one transaction."""

    def __init__(self, path: Path, *, read_only: bool, is_private: bool) -> None:
        self.path = path
        self.db = file.connect_bare(path) if is_private else file.connect(path, read_only=False)
        self._read_only = read_only
        self._guard = None if is_private else file.connect(path, read_only=False)
        if self._guard:
            self._guard.execute("PRAGMA busy_timeout = 0")
        self.db.execute(f"PRAGMA query_only = {read_only}")
        self.is_writing = False
        self.read: set[str] = set()
        self.changed: set[str] = set()
        self._versions: dict[str, int] | None = None
        # The authorizer is called only when a statement is prepared, so what it says has to be
        # kept for longer than the prepared statement is.
        self._access_of = lru_cache(2 * file.CACHED_STATEMENTS)(_Access)
        self._running = _Access("")
        self.db.set_authorizer(self._note)

    def close(self) -> None:
        if self._guard:
            self._guard.close()
        self.db.close()

    def run(
        self, statement: str, parameters: Any, only: Collection[str], many: bool = False
    ) -> Iterable[Any]:
        access = self._running = self._access_of(statement)
        changes = self.db.total_changes
        try:
            cursor = (self.db.executemany if many else self.db.execute)(statement, parameters)
            # Changes are counted only once all the rows of a RETURNING have been taken.
            return cursor.fetchall() if access.writes else cursor
        finally:
            self.read.update(access.reads, only or access.reads_of_rows)
            if access.writes and self.db.total_changes != changes:
                self.changed.update(access.writes, only or access.writes_of_rows)

    def versions(self) -> dict[str, int]:
        """As they were when the transaction began."""
        if self._versions is None:
            self._versions = dict(self.db.execute("SELECT topic, version FROM versions"))
        return self._versions

    def begin(self, is_writing: bool) -> None:
        self.is_writing, self._versions = is_writing, None
        self.read, self.changed = set(), set()
        self.db.execute("BEGIN IMMEDIATE" if is_writing and not self._read_only else "BEGIN")

    def commit(self) -> None:
        implied = (topics.IMPLIED.get(topic, ()) for topic in self.changed)
        for topic in self.changed.union(*implied):
            self.db.execute(
                "INSERT INTO versions VALUES (?, 1) "
                "ON CONFLICT DO UPDATE SET version = version + 1",
                [topic],
            )
        self.db.commit()

    def empty_journal(self) -> None:
        """Move the journal into the file, so that a plain copy of an idle study is complete.

        It waits for nobody: whoever is in the way does the same when they finish.

        Before 3.51.3, SQLite can lose pages if a commit starts the journal afresh just as a
        checkpoint begins (sqlite.org/wal.html, "The WAL-Reset Bug"). A truncating checkpoint is no
        cure, since it goes on without the write lock when that is taken. So the guard holds the
        write lock while pages are moved. Its read lock then makes the truncation safe: a reader
        of the file alone keeps pages from being moved, and any other keeps the journal from
        being started afresh.
        """
        guard, before = self._guard, None
        with suppress(sqlite3.Error):  # the commit is durable either way
            while guard and file.has_news(self.path):
                with _holding(guard, "BEGIN IMMEDIATE"):
                    pages, moved = self._checkpoint("PASSIVE")
                if moved < pages or pages == before:  # a reader is in the way
                    return
                before = pages
                with _holding(guard, "BEGIN"):
                    self._checkpoint("TRUNCATE")

    def _checkpoint(self, mode: str) -> tuple[int, int]:
        """The pages in the journal, and how many of them are in the file now."""
        self.db.execute("PRAGMA busy_timeout = 0")
        try:
            return self.db.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()[0][1:]
        finally:
            self.db.execute(f"PRAGMA busy_timeout = {file.PATIENCE_MS}")

    def _note(self, action: int, table: Any, column: Any, schema: Any, _: Any) -> int:
        if schema in ("main", None):
            self._running.add(action, table, column)
        return sqlite3.SQLITE_OK
