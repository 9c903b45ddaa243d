"""The process in which a network runs, so that neither its memory nor its death is the window's."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any, TypeVar

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.pools import Processes, WorkerDied

T = TypeVar("T")


class Worker:
    """Runs module-level functions, one at a time, for any thread. Call `close`.

    The process starts with the first call, and anew after it has died. A function keeps its
    network from call to call with `functools.cache`.
    """

    def __init__(self, job: str) -> None:
        self._job = job  # as the subject of a sentence
        self._process = Processes(1)
        self._is_closed = False

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        return self.result(self.start(function, *arguments))

    def start(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._explained():
            return self._process.call(call, partial(function, *arguments))

    def result(self, future: Future[T]) -> T:
        with self._explained():
            return future.result()

    def close(self) -> None:
        """At once. Calls that are under way, or come later, raise a UserError."""
        self._is_closed = True
        self._process.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not (self._is_closed or isinstance(error, WorkerDied)):
                raise
            raise UserError(
                f"{self._job} has stopped, because its process ended without an answer. "
                "Nothing is lost. If memory is short, close other programs, and try again."
            ) from error
