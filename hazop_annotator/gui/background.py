"""Running slow work in threads, and handing its result to the window's thread."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from hazop_annotator.errors import UserError
from hazop_annotator.figures.window_thread import WindowThread


class Urgency(Enum):
    """Each has its own threads, since chores wait for the others in theirs."""

    VIEW = auto()  # a view waits for it
    JOB = auto()
    CHORE = auto()  # nobody waits for it


_THREADS = {Urgency.VIEW: 6, Urgency.JOB: 6, Urgency.CHORE: 10}


class Cancelled(Exception):
    """Raised into a job by its progress callback."""


class _Job(NamedTuple):
    function: Callable[[], Any]
    on_done: Callable[[Any], object] | None
    on_error: Callable[[UserError], object] | None
    on_end: Callable[[], object] | None
    key: Hashable
    urgency: Urgency


class Background(QObject):
    failed = Signal(str)  # a job that has no `on_error` raised a UserError
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        serve = WindowThread(self, self.check).serve_this_thread
        self._pools = {
            each: ThreadPoolExecutor(count, each.name, serve) for each, count in _THREADS.items()
        }
        self._running: set[Hashable] = set()
        self._next: dict[Hashable, _Job] = {}
        self._awaited: set[Hashable] = set()
        self.is_stopped = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._running

    @property
    def is_awaited(self) -> bool:
        """Whether a view waits for some job. Any thread may ask."""
        return bool(self._awaited)

    def start(
        self,
        function: Callable[[], Any],
        on_done: Callable[[Any], object] | None = None,
        *,
        key: Hashable = None,
        on_error: Callable[[UserError], object] | None = None,
        on_end: Callable[[], object] | None = None,
        urgency: Urgency = Urgency.JOB,
    ) -> None:
        """Of the jobs under one key, one runs at a time and only the newest reports.

        `on_end` follows `on_done` or `on_error`, and is called even if the job met a bug.
        """
        key = object() if key is None else key
        if urgency is Urgency.VIEW:
            self._awaited.add(key)
        self._submit(_Job(function, on_done, on_error, on_end, key, urgency))

    def set_awaited(self, key: Hashable, is_awaited: bool) -> None:
        """For work that a view does in steps on the window's thread."""
        (self._awaited.add if is_awaited else self._awaited.discard)(key)

    def _submit(self, job: _Job) -> None:
        if job.key in self._running:
            self._next[job.key] = job
        elif not self.is_stopped:
            self._running.add(job.key)
            future = self._pools[job.urgency].submit(job.function)
            future.add_done_callback(partial(self._finished.emit, job))

    def check(self, done: int = 0, total: int = 0) -> None:
        """A progress callback that only ends the job when the window is closing."""
        if self.is_stopped:
            raise Cancelled

    def stop(self) -> None:
        """No more jobs start or report. Those that run end at their next progress call."""
        self.is_stopped = True
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)

    def join(self) -> None:
        """After `stop`, wait for the jobs that still run."""
        for pool in self._pools.values():
            pool.shutdown()

    def _deliver(self, job: _Job, future: Future[Any]) -> None:
        self._running.discard(job.key)
        if self.is_stopped:
            return
        if newer := self._next.pop(job.key, None):
            self._submit(newer)
            return
        self._awaited.discard(job.key)
        try:
            result = future.result()
        except Cancelled:
            return
        except UserError as error:
            if job.on_error is None:
                self.failed.emit(str(error))
            _call(job.on_error, error)
        else:
            _call(job.on_done, result)
        finally:
            _call(job.on_end)


def _call(callback: Callable[..., object] | None, *arguments: object) -> None:
    """Its widget may have been closed while the job ran."""
    if callback is not None and isValid(getattr(callback, "__self__", None)):
        callback(*arguments)
