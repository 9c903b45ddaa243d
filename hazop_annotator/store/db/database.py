"""An open study file: its connections, transactions, and what has been worked out from it."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from functools import cached_property, partial, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from hazop_annotator.errors import UserError
from hazop_annotator.store.db import backups, damage, file, formats
from hazop_annotator.store.db.connection import Connection, Parameters
from hazop_annotator.store.db.file import DamagedError
from hazop_annotator.store.db.place import Mishap, Place
from hazop_annotator.store.db.recent_work import RecentWork
from hazop_annotator.store.db.snapshots import Mirror
from hazop_annotator.store.db.topics import Topic
from hazop_annotator.store.db.turns import Turns

_RETRY_S = 0.2
P = ParamSpec("P")
T = TypeVar("T")


class _Known(NamedTuple):
    read: dict[str, int | None]  # the topics that it rests on, and their versions
    result: Any


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.connection: Connection | None = None  # of its open transaction
        self.action: Any = None  # the log's open action, which inner ones join
        self.before_work: int | None = None  # the last arrival before its transaction's actions


class Store:
    """Any thread may use it, and so may other programs at the same time.

    It sees which topics a statement reads or changes. One that keeps to some kinds of revision,
    or to some score sets, can say so by giving their topics as `only`.
    """

    def __init__(self, path: Path, read_only: bool = False) -> None:
        if path.is_dir():
            raise UserError(f"{path} is a folder, not a study. Choose a .hazop file.")
        if not path.exists():
            remedy = (
                file.RECOVER if backups.backups(path) else "Check the path, or `add` a dataset."
            )
            raise UserError(f"There is no study at {path}. {remedy}")
        self.path = self._file = path.resolve()
        is_writable = file.is_writable(self.path)
        self.read_only = read_only or not is_writable
        self.mishap = ""  # what has happened to the file, after which nothing more is written
        self.thread = _ThreadState()
        self._idle: list[Connection] = []
        self.is_closed = False
        self._derived: dict[Hashable, _Known] = {}
        self._turns = Turns()
        self._recent = RecentWork()
        self._leaving = threading.Lock()
        self._retry: threading.Thread | None = None
        self._source: Place | Mirror
        self._refreshed: Path | None = None
        self.copied_at: dict[str, int] | None = None  # the versions, while it reads such a copy
        self._cleanup = ExitStack()
        try:
            with file.explained(path):
                self._source = (is_writable and self._open(path)) or Mirror(self.path)
        except DamagedError as error:
            if damage.is_damaged(self.path):
                raise
            raise UserError(
                f"{path} was replaced while another program has it open. Close it there."
            ) from error
        except Exception as error:
            self.blame_damage(error)
            raise
        try:
            self._read_from = self.source_file()
        except BaseException:
            self._source.close()
            raise

    def _open(self, path: Path) -> Place | None:
        """None if it has an older format, and may not be changed."""
        with closing(file.connect(self.path, read_only=False)) as db:
            file.recognise(db, path)
            if (version := formats.version_of(db)) < formats.FORMAT_VERSION:
                if self.read_only:
                    return None
                backups.back_up_format(self.path, partial(file.copy, db), version)
                formats.migrate(db)
            return Place(self.path)

    def close(self) -> None:
        with suppress(UserError):
            self.look(closely=True)
            if self._retry:  # a last chance, or the file might be passed on without its journal
                self._retry.join(2 * _RETRY_S)
        self.is_closed = True
        self._derived.clear()
        self._close_idle()
        self._source.close()
        self._cleanup.close()

    @cached_property
    def scratch_folder(self) -> str:
        """It goes when the store is closed."""
        return self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))

    def read_from(self, copy: Path | None) -> None:
        """Turn a read-only store to a refreshed copy, or with None back to the study."""
        self._refreshed = copy

    def blame_damage(self, error: BaseException) -> None:
        """Damaged values can raise anything, so look for damage before an error counts as a bug."""
        is_unexpected = isinstance(error, Exception) and not isinstance(error, UserError)
        if is_unexpected and self.path.exists() and damage.is_damaged(self.path):
            raise DamagedError(self.path) from error

    def source_file(self) -> Path:
        """The file that is read: the study itself, or a private copy of it."""
        source = self._source
        if self._refreshed or isinstance(source, Place):
            return self._refreshed or self._file
        with file.explained(self.path):
            return source.current()

    def look(self, *, closely: bool) -> None:
        """Leave the file if it is no longer the one that was opened. Every transaction does."""
        place = self._source
        if isinstance(place, Place) and not self.is_closed:
            with file.explained(self.path):
                mishap = place.mishap(closely=closely)
            if mishap:
                with self._leaving:
                    if place is self._source:
                        self._leave(place, mishap)

    def require_in_place(self, *, closely: bool = True) -> None:
        self.look(closely=closely)
        if self.mishap:
            raise UserError(f"The change was not made. {self.mishap}")

    def back_up(self) -> None:
        try:
            with self._recent.saving():
                backups.back_up(self.path, partial(self.copy_to, path=backups.folder_of(self.path)))
        except DamagedError:
            self._keep_recent_work()
            raise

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
        with self.reading(), file.explained(path):
            file.copy(self._connection.db, draft)

    def versions(self) -> dict[str, int]:
        """Per topic, a number that rises whenever this or any other program changes it."""
        with self.reading():
            return self._connection.versions()

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives. It is kept until a topic that it read has changed.

        A thread waits for another that is computing the same, and takes the result if that holds
        at its own moment. A writer does not, since the other may be waiting to write, and nor does
        the main thread, on which a window runs.
        """
        with self.reading():
            connection = self._connection
            if known := self._recall(key):
                return known.result
            is_main = threading.current_thread() is threading.main_thread()
            with self._turns.turn(key, may_wait=not (is_main or connection.is_writing)):
                known = self._recall(key)
                return known.result if known else self._work_out(key, compute)

    def _recall(self, key: Hashable) -> _Known | None:
        connection = self._connection
        if known := self._derived.get(key):
            versions, read = connection.versions(), known.read
            is_current = all(versions.get(topic) == read[topic] for topic in read)
            if is_current and connection.changed.isdisjoint(read):
                connection.read.update(read)
                return known
        return None

    def _work_out(self, key: Hashable, compute: Callable[[], T]) -> T:
        connection = self._connection
        versions, outer = connection.versions(), connection.read
        inner = connection.read = set()
        try:
            result = compute()
        finally:
            outer.update(inner)
            connection.read = outer
        # What rests on this transaction's own writes may yet be rolled back.
        if connection.changed.isdisjoint(inner) and connection.path == self._read_from:
            self._derived[key] = _Known({topic: versions.get(topic) for topic in inner}, result)
        return result

    @property
    def _connection(self) -> Connection:
        if self.thread.connection is None:
            raise RuntimeError("There is no open transaction")
        return self.thread.connection

    @contextmanager
    def _transaction(self, *, is_writing: bool, trial: bool = False) -> Iterator[None]:
        if self.is_closed:
            raise UserError(f"{self.path} has been closed. Open it again.")
        if is_writing:
            self.require_in_place()
        else:
            self.look(closely=False)
        with file.explained(self.path):
            connection = self._take_connection()
            try:
                connection.begin(is_writing)
                self.thread.connection = connection
                yield
                if is_writing and not trial:
                    self._commit(connection)
            finally:
                self.thread.connection = None
                if is_writing:
                    self.thread.before_work = None
                connection.db.rollback()  # of whatever has not been committed
                self._give_back(connection, has_written=is_writing)
        if is_writing and self.mishap:
            raise UserError(f"The change may not have been made. {self.mishap}")

    def _commit(self, connection: Connection) -> None:
        self.require_in_place(closely=False)
        before = self.thread.before_work
        with nullcontext() if before is None else self._recent.noting(connection, before):
            connection.commit()

    def _take_connection(self) -> Connection:
        path = self.source_file()
        if path != self._read_from:  # a file from elsewhere can have the same versions
            self._read_from = path
            self._derived.clear()
        with suppress(IndexError):
            while (connection := self._idle.pop()).path != path:
                connection.close()
            return connection
        return Connection(path, read_only=self.read_only, is_private=path != self._file)

    def _give_back(self, connection: Connection, *, has_written: bool) -> None:
        try:
            if has_written and not self.mishap:
                connection.empty_journal()
                self.look(closely=True)
            if not self.mishap:  # the look, like any read, may have been in someone's way
                connection.empty_journal()
            if has_written:
                self._retry_journal()
        finally:
            self._idle.append(connection)
            if self.is_closed or (self.mishap and connection.path == self._file):
                self._close_idle()

    def _retry_journal(self) -> None:
        """A reader that may not write cannot empty the journal that it has held back."""

        def is_needed() -> bool:
            return not (self.is_closed or self.mishap) and file.has_news(self._file)

        def retry() -> None:
            with suppress(UserError):
                while is_needed():
                    time.sleep(_RETRY_S)
                    self.versions()  # like any transaction, it ends by emptying the journal

        if is_needed() and not (self._retry and self._retry.is_alive()):
            thread = threading.Thread(target=retry, daemon=True)
            thread.start()
            self._retry = thread

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _leave(self, place: Place, mishap: Mishap) -> None:
        """Save all that was confirmed, and from now on only read, from a private copy."""
        mirror, is_held = Mirror(self._file), False
        if not self.read_only:
            self.mishap = f"{self.path} {mishap} while it was open."
            if mishap != Mishap.OVERWRITTEN:
                with suppress(sqlite3.Error, OSError):  # then there are the backup and the rest
                    mirror.pin(place.db)
                    is_held = True
            self.mishap += " " + self._rescue(mirror.current() if is_held else None, mishap)
        if mishap in (Mishap.GONE, Mishap.REPLACED):
            place.drop_journals()
        self._source = mirror
        self._close_idle()
        place.close()

    def _rescue(self, held: Path | None, mishap: Mishap) -> str:
        """It says what to do next."""
        try:
            if held:
                with suppress(DamagedError):
                    backups.back_up(self.path, partial(shutil.copyfile, held))
            backups.keep_newest_for_merging(self.path)
            if self._recent:
                backups.keep_for_merging(self.path, self._recent.write)
        except UserError as error:
            return f"{error} Export your tags now, before you close the study."
        kept = f"Your work until then is kept in {backups.folder_of(self.path)}."
        if mishap == Mishap.GONE:
            return f"{kept} Open the study in its new place, or `recover` it."
        return f"{kept} Open the study again, and it is merged into the file that is there now."

    def _keep_recent_work(self) -> None:
        if self._recent:
            with suppress(UserError), self._recent.saving():
                backups.keep_for_merging(self.path, self._recent.write)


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
