"""Graphics items belong to the window's thread, also when a background job writes a figure."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")
_here = threading.local()


def on_window_thread(function: Callable[[], T]) -> T:
    """Wait for its result. Outside the window's jobs it is simply called."""
    return _here.window.call(function) if hasattr(_here, "window") else function()


class WindowThread(QObject):
    _called = Signal(object, object)

    def __init__(self, parent: QObject, check: Callable[[], object]) -> None:
        """`check` raises once the window is closing, and so waits for its jobs in its turn."""
        super().__init__(parent)
        self._check = check
        self._called.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def serve_this_thread(self) -> None:
        _here.window = self

    def call(self, function: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._called.emit(function, future)
        while not wait([future], timeout=0.05).done:
            self._check()
        return future.result()

    def _run(self, function: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)
