"""An open study file: its connections, transactions, and what has been worked out from it."""

import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from hazop_annotator.errors import UserError
from hazop_annotator.store.db import file
from hazop_annotator.store.db.topics import Topic

P = ParamSpec("P")
T = TypeVar("T")


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.db: sqlite3.Connection | None = None
        self.is_writing = False
        self.touched: set[str] = set()  # the topics that the open write may have changed
        self.versions: dict[str, int] | None = None  # they cannot change during a read
        self.action: Any = None  # the log's open action, which inner ones join


class Store:
    """Any thread may use it, and so may other programs at the same time."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        if path.is_dir():
            raise UserError(f"{path} is a folder, not a study. Choose a .hazop file.")
        if not path.exists():
            raise UserError(f"There is no study at {path}. Check the path, or `add` a dataset.")
        self.path = path.resolve()
        self.read_only = read_only or not file.is_writable(self.path)
        self.thread = _ThreadState()
        self._idle: list[sqlite3.Connection] = []
        self._is_closed = False
        self._derived: dict[Hashable, tuple[tuple[int, ...], Any]] = {}
        with file.explained(path), closing(file.connect(self.path, self.read_only)) as db:
            file.recognise(db, path)

    def close(self) -> None:
        self._is_closed = True
        self._derived.clear()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection on which every query sees the same moment."""
        if self.thread.db is not None:
            yield self.thread.db
            return
        with self._transaction("BEGIN") as db:
            yield db

    @contextmanager
    def writing(self, *topics: str) -> Iterator[sqlite3.Connection]:
        """A transaction, on disk when the outermost block ends, that may change those topics."""
        if self.thread.db is None:
            with self._transaction("BEGIN IMMEDIATE"):
                self.thread.is_writing = True
                with self.writing(*topics) as db:
                    yield db
            return
        if not self.thread.is_writing:
            raise RuntimeError("A write cannot start inside a read")
        db = self.thread.db
        self.thread.touched.update(topics)
        changes = db.total_changes
        yield db
        if db.total_changes != changes:
            db.executemany(
                "INSERT INTO versions VALUES (?, 1) "
                "ON CONFLICT DO UPDATE SET version = version + 1",
                [(topic,) for topic in topics],
            )

    @property
    def in_transaction(self) -> bool:
        return self.thread.db is not None

    def rows(self, query: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> list[Any]:
        with self.reading() as db:
            return db.execute(query, parameters).fetchall()

    def versions(self) -> dict[str, int]:
        """Per topic, a number that rises whenever this or any other program changes it."""
        with self.reading():
            if self.thread.versions is None or self.thread.is_writing:
                self.thread.versions = dict(self.rows("SELECT topic, version FROM versions"))
            return self.thread.versions

    def remembered(self, key: Hashable, topics: Sequence[str], compute: Callable[[], T]) -> T:
        if not self.thread.touched.isdisjoint(topics):  # that write may yet be rolled back
            return compute()
        with self.reading():
            versions = self.versions()
            state = tuple(versions.get(topic, 0) for topic in topics)
            known = self._derived.get(key)
            if known is not None and known[0] == state:
                return known[1]
            result = compute()
            self._derived[key] = (state, result)
            return result

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        if self._is_closed:
            raise UserError(f"{self.path} has been closed. Open it again.")
        with file.explained(self.path):
            try:
                db = self._idle.pop()
            except IndexError:
                db = file.connect(self.path, self.read_only)
            try:
                db.execute(begin)
                self.thread.db = db
                with db:
                    yield db
            finally:
                self.thread.db, self.thread.versions, self.thread.is_writing = None, None, False
                self.thread.touched.clear()
                self._empty_journal(db)
                self._idle.append(db)
                if self._is_closed:
                    self.close()

    def _empty_journal(self, db: sqlite3.Connection) -> None:
        """Move the journal into the file, so that a plain copy of an idle study is complete.

        It waits for nobody: whoever is in the way does the same when they finish.
        """
        with suppress(OSError, sqlite3.Error):  # the commit is durable either way
            if not self.read_only and Path(f"{self.path}-wal").stat().st_size:
                db.execute("PRAGMA busy_timeout = 0")
                try:
                    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                finally:
                    db.execute(f"PRAGMA busy_timeout = {file.PATIENCE_MS}")


class Watcher:
    """Tells what this or any other program has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._seen = store.versions()

    def changes(self) -> frozenset[Topic]:
        """The topics that have changed since the last call, or since the watcher was made."""
        before, self._seen = self._seen, self._store.versions()
        return frozenset(topic for topic in Topic if self._seen.get(topic) != before.get(topic))


def derived(
    *topics: str,
) -> Callable[[Callable[Concatenate[Store, P], T]], Callable[Concatenate[Store, P], T]]:
    """Keep a function's result until one of the topics changes. Callers must not alter it."""

    def decorate(
        function: Callable[Concatenate[Store, P], T],
    ) -> Callable[Concatenate[Store, P], T]:
        @wraps(function)
        def remembering(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
            key = (function, args, tuple(kwargs.items()))
            return store.remembered(key, topics, lambda: function(store, *args, **kwargs))

        return remembering

    return decorate
