"""An open study file: its connections, transactions, and what has been worked out from it."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from functools import cached_property, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Concatenate, ParamSpec, TypeVar

from hazop_annotator.errors import UserError
from hazop_annotator.store.db import file, formats
from hazop_annotator.store.db.connection import Connection, Parameters
from hazop_annotator.store.db.topics import Topic

P = ParamSpec("P")
T = TypeVar("T")


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.connection: Connection | None = None  # of its open transaction
        self.action: Any = None  # the log's open action, which inner ones join


class Store:
    """Any thread may use it, and so may other programs at the same time.

    It sees which topics a statement reads or changes. One that keeps to some kinds of revision,
    or to some score sets, can say so by giving their topics as `only`.
    """

    def __init__(self, path: Path, read_only: bool = False) -> None:
        if path.is_dir():
            raise UserError(f"{path} is a folder, not a study. Choose a .hazop file.")
        if not path.exists():
            raise UserError(f"There is no study at {path}. Check the path, or `add` a dataset.")
        self.path = path.resolve()
        self.read_only = read_only or not file.is_writable(self.path)
        self.thread = _ThreadState()
        self._idle: list[Connection] = []
        self._is_closed = False
        self._derived: dict[Hashable, tuple[dict[str, int | None], Any]] = {}
        self._file = self.path
        self._cleanup = ExitStack()
        with file.explained(path), closing(file.connect(self.path, self.read_only)) as db:
            file.recognise(db, path)
            if formats.version_of(db) < formats.FORMAT_VERSION:
                self._migrate(db)
        self._own_file = self._file
        self.copied_at: dict[str, int] | None = None  # the versions, while it reads a private copy

    @cached_property
    def scratch_folder(self) -> str:
        """It goes when the store is closed."""
        return self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))

    def read_from(self, copy: Path | None) -> None:
        """Turn a read-only store to a private copy, or with None back to the study."""
        self._file = copy or self._own_file
        self._derived.clear()

    def _migrate(self, db: sqlite3.Connection) -> None:
        """A study that may not be changed is read from a migrated copy."""
        if not self.read_only:
            formats.migrate(db)
            return
        self._file = Path(self.scratch_folder, self.path.name)
        with closing(sqlite3.connect(self._file, isolation_level=None)) as copy:
            db.backup(copy)
            formats.migrate(copy)

    def close(self) -> None:
        self._is_closed = True
        self._derived.clear()
        with suppress(IndexError):
            while True:
                self._idle.pop().db.close()
        self._cleanup.close()

    @property
    def in_transaction(self) -> bool:
        return self.thread.connection is not None

    def reading(self) -> AbstractContextManager[None]:
        """A block in which every query sees the same moment."""
        return nullcontext() if self.thread.connection else self._transaction(is_writing=False)

    def writing(self, *, trial: bool = False) -> AbstractContextManager[None]:
        """A transaction, which is on disk when the outermost block ends. A trial is rolled back."""
        if self.thread.connection is None:
            return self._transaction(is_writing=True, trial=trial)
        if trial or not self.thread.connection.is_writing:
            raise RuntimeError("A write cannot start inside a read, nor a trial inside a write")
        return nullcontext()

    @contextmanager
    def outside_read(self) -> Iterator[None]:
        """Step out of this thread's open read, if it has one, in order to write."""
        held = self.thread.connection
        if held and not held.is_writing:
            self.thread.connection = None
        try:
            yield
        finally:
            self.thread.connection = held

    def rows(
        self, query: str, parameters: Parameters = (), only: Collection[str] = ()
    ) -> list[Any]:
        if connection := self.thread.connection:  # a large action runs many, so spare the block
            return list(connection.run(query, parameters, only))
        with self.reading():
            return self.rows(query, parameters, only)

    def iterate(self, query: str, parameters: Parameters, only: Collection[str]) -> Iterable[Any]:
        """Like `rows`, but each is read only when it is asked for. Use it inside `reading`."""
        return self._connection.run(query, parameters, only)

    def execute(
        self, statement: str, parameters: Parameters = (), only: Collection[str] = ()
    ) -> list[Any]:
        if (connection := self.thread.connection) and connection.is_writing:
            return list(connection.run(statement, parameters, only))
        with self.writing():
            return self.execute(statement, parameters, only)

    def execute_many(
        self, statement: str, rows: Iterable[Parameters], only: Collection[str] = ()
    ) -> None:
        with self.writing():
            self._connection.run(statement, rows, only, many=True)

    def copy_to(self, draft: Path, path: Path) -> None:
        """Write the whole study, as it is at one moment, into the draft of a new file."""
        with self.reading(), file.explained(path), closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            self._connection.db.backup(copy)

    def versions(self) -> dict[str, int]:
        """Per topic, a number that rises whenever this or any other program changes it."""
        with self.reading():
            return self._connection.versions()

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives. It is kept until a topic that it read has changed."""
        with self.reading():
            connection = self._connection
            versions, outer = connection.versions(), connection.read
            if known := self._derived.get(key):
                read, result = known
                is_current = all(versions.get(topic) == read[topic] for topic in read)
                if is_current and connection.changed.isdisjoint(read):
                    outer.update(read)
                    return result
            inner = connection.read = set()
            try:
                result = compute()
            finally:
                outer.update(inner)
                connection.read = outer
            if connection.changed.isdisjoint(inner):  # else the write may yet be rolled back
                self._derived[key] = ({topic: versions.get(topic) for topic in inner}, result)
            return result

    @property
    def _connection(self) -> Connection:
        if self.thread.connection is None:
            raise RuntimeError("There is no open transaction")
        return self.thread.connection

    @contextmanager
    def _transaction(self, *, is_writing: bool, trial: bool = False) -> Iterator[None]:
        if self._is_closed:
            raise UserError(f"{self.path} has been closed. Open it again.")
        with file.explained(self.path):
            try:
                while (connection := self._idle.pop()).path != self._file:
                    connection.db.close()
            except IndexError:
                connection = Connection(self._file, self.read_only)
            try:
                connection.begin(is_writing)
                self.thread.connection = connection
                yield
                if not trial:
                    connection.commit()
            finally:
                self.thread.connection = None
                connection.db.rollback()  # of whatever has not been committed
                if not self.read_only:
                    connection.empty_journal(self.path)
                self._idle.append(connection)
                if self._is_closed:
                    self.close()


class Watcher:
    """Tells what this or any other program has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._seen = store.versions()

    def changes(self) -> frozenset[Topic]:
        """The topics that have changed since the last call, or since the watcher was made."""
        before, self._seen = self._seen, self._store.versions()
        return frozenset(topic for topic in Topic if self._seen.get(topic) != before.get(topic))


def derived(function: Callable[Concatenate[Store, P], T]) -> Callable[Concatenate[Store, P], T]:
    """Keep a function's result until something that it read changes. Callers must not alter it."""

    @wraps(function)
    def remembering(store: Store, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, args, tuple(kwargs.items()))
        return store.remembered(key, lambda: function(store, *args, **kwargs))

    return remembering
