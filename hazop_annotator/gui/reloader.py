"""Keeping a view up to date: its data is loaded in the background, and only while it shows."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from hazop_annotator.errors import UserError
from hazop_annotator.gui.background import Urgency
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.widgets import timer

_REST = 3  # times as long as a load took, which leaves the cores to a running evaluation
_LONGEST_REST_MS = 4000


class Reloader(QObject):
    """Every load that starts is shown, so a slow one is never starved by newer requests."""

    def __init__(
        self,
        view: QWidget,
        context: Context,
        job: Callable[[], Callable[[], Any]],
        show: Callable[[Any], object],
        *,
        on_error: Callable[[UserError], object] = lambda error: None,
        rest_ms: int = 500,
        queue: "list[Reloader] | None" = None,
    ) -> None:
        """`job` reads the view's controls, and returns what to run in the background.

        By default an error is dropped: what was asked for has just gone, and that change asks
        again. Reloaders that are given the same `queue` load one at a time, in turn.
        """
        super().__init__(view)
        self._view, self._context, self._rest_ms = view, context, rest_ms
        self._job, self._show, self._on_error = job, show, on_error
        self._queue = [] if queue is None else queue
        self.is_due = False  # so what is being loaded, or shown, is outdated
        self._is_urgent = False
        self._started_at = 0.0
        self._wait = timer(self, 0, self._start)
        view.installEventFilter(self)

    @property
    def is_up_to_date(self) -> bool:
        return not self.is_due and self not in self._queue

    def reload(self) -> None:
        self.is_due = self._is_urgent = True
        self._wait.stop()
        self._start()

    def reload_after(self, pause_ms: int) -> None:
        """For typing or resizing: each call puts the load off again."""
        self.is_due = self._is_urgent = True
        self._wait.start(pause_ms)

    def reload_when_rested(self) -> None:
        """For changes that keep coming, as scores do."""
        self.is_due = True
        self._start()

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self.is_due:
            self.reload_after(0)  # once it has been laid out
        return False

    def _start(self) -> None:
        is_free = not self._wait.isActive() and self not in self._queue
        if self.is_due and is_free and self._view.isVisible():
            self._queue.append(self)
            if self._queue[0] is self:
                self._load()

    def _load(self) -> None:
        self.is_due = self._is_urgent = False
        self._started_at = time.monotonic()
        background = self._context.background
        if not background.is_stopped:
            background.start(
                self._job(),
                self._show,
                on_error=self._on_error,
                on_end=self._end,
                urgency=Urgency.VIEW,
            )

    def _end(self) -> None:
        if not self._is_urgent:
            took_ms = round(1000 * (time.monotonic() - self._started_at))
            self._wait.start(max(self._rest_ms, min(_REST * took_ms, _LONGEST_REST_MS)))
        self._queue.pop(0)
        while self._queue and not self._queue[0]._view.isVisible():
            self._queue.pop(0)  # it stays due, and loads when it shows again
        if self._queue:
            self._queue[0]._load()
        self._start()
