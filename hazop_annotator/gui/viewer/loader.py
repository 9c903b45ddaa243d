"""Making things ahead of need on other threads, and keeping the latest of them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, NamedTuple, Protocol, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from hazop_annotator.errors import UserError


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Key = TypeVar("Key", bound=Hashable)
Thing = TypeVar("Thing", bound=Sized)


class Failure(NamedTuple):
    """In place of a thing that could not be made."""

    message: str
    nbytes: int = 1000


class Loader(QObject, Generic[Key, Thing]):
    """Only what was last asked for waits its turn, so work never piles up. Call `close`."""

    loaded = Signal(object)  # the key, on the window's thread
    _made = Signal(object)
    _crashed = Signal(object)

    def __init__(
        self,
        make: Callable[[Key], Thing],
        budget: int,
        threads: int = 2,
        parent: QObject | None = None,
    ) -> None:
        super().__init__(parent)
        self._make = make
        self._budget = budget  # bytes
        self._most_threads = threads
        self._lock = threading.Lock()
        self._kept: OrderedDict[Key, Thing | Failure] = OrderedDict()
        self._wanted: list[Key] = []
        self._started: set[Key] = set()  # since the last `want`, or still running
        self._running: set[Key] = set()
        self._outdated: set[Key] = set()  # running since before the last `forget`
        # The threads last: each new one may get a heap of its own, which then stays at its peak.
        self._pool = ThreadPoolExecutor(threads, "loader")
        self._busy_threads = 0
        self._is_closed = False
        self.nbytes = 0
        self._made.connect(self._announce, Qt.ConnectionType.QueuedConnection)
        self._crashed.connect(self._raise, Qt.ConnectionType.QueuedConnection)

    def get(self, key: Key) -> Thing | Failure | None:
        """None until it has been made."""
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def want(self, keys: Iterable[Key]) -> None:
        """Make these, the most urgent first, in place of all that were asked for before."""
        with self._lock:
            self._wanted = [] if self._is_closed else list(keys)
            self._started = set(self._running)
            waiting = sum(map(self._is_waiting, self._wanted))
            for _ in range(min(waiting, self._most_threads - self._busy_threads)):
                self._busy_threads += 1
                self._pool.submit(self._work)

    def forget(self) -> None:
        """Drop what is made or being made, because its files or settings have changed."""
        with self._lock:
            self._outdated = set(self._running)
            self._kept.clear()
            self.nbytes = 0

    def forget_failures(self) -> None:
        """So that they are tried again when they are next wanted."""
        with self._lock:
            for key in [key for key, made in self._kept.items() if isinstance(made, Failure)]:
                self.nbytes -= self._kept.pop(key).nbytes

    def close(self) -> None:
        with self._lock:
            self._is_closed, self._wanted = True, []
        self._pool.shutdown()
        self.forget()

    def _is_waiting(self, key: Key) -> bool:
        return key not in self._kept and key not in self._started

    def _work(self) -> None:
        while True:
            with self._lock:
                key = next(filter(self._is_waiting, self._wanted), None)
                if key is None:
                    self._busy_threads -= 1
                    return
                self._started.add(key)
                self._running.add(key)
            made: Thing | Failure
            try:
                made = self._make(key)
            except UserError as error:
                made = Failure(str(error))
            except Exception as error:
                made = Failure(f"This could not be shown: {error!r}")
                self._crashed.emit(error)
            with self._lock:
                self._running.discard(key)
                if key in self._outdated:
                    self._outdated.discard(key)
                    self._started.discard(key)  # so it is made again, if it is still wanted
                    continue
                self._keep(key, made)
            self._made.emit(key)

    def _keep(self, key: Key, made: Thing | Failure) -> None:
        self._kept[key] = made
        self.nbytes += made.nbytes
        if self.nbytes <= self._budget:
            return
        # The oldest go first, then the least urgent, and never the most urgent.
        wanted = set(self._wanted)
        spare = [each for each in self._kept if each not in wanted] + self._wanted[:0:-1]
        for each in spare:
            if self.nbytes > self._budget and each in self._kept:
                self.nbytes -= self._kept.pop(each).nbytes

    def _announce(self, key: Key) -> None:
        if not self._is_closed:
            self.loaded.emit(key)

    def _raise(self, error: Exception) -> None:
        raise error  # a bug, for the window's handler
