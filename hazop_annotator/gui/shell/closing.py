"""The page that shows while a study closes, and says what it waits for."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait

from PySide6.QtCore import QCoreApplication, QTimer

from hazop_annotator.errors import UserError
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Cancelled
from hazop_annotator.gui.parts import LastJob
from hazop_annotator.gui.widgets import EmptyState, button
from hazop_annotator.study.backups import warn

_BETWEEN_EVENTS_S = 0.01


class ClosingPage(EmptyState):
    def __init__(self) -> None:
        self._way_out = button("", lambda: self.give_up())
        super().__init__("content-save-outline", "Closing the study", "", self._way_out)
        self._way_out.hide()  # and so it never starts with the focus, where Space would press it
        self.is_busy = False
        self._is_given_up = False
        self._put_off: list[Callable[[], object]] = []

    def run(self, jobs: Iterable[LastJob]) -> None:
        """Return when they have ended, each in its turn. Meanwhile the window gets its events.

        A window that refused to close, in order to close later, would stop the user's logging out.
        """
        self.is_busy, self._is_given_up = True, False
        try:
            with ThreadPoolExecutor(1, "closing") as thread:
                for job in jobs:
                    self._run(job, thread)
        finally:
            self.is_busy = False
            self._way_out.hide()
            while self._put_off:
                QTimer.singleShot(0, self, self._put_off.pop(0))

    def put_off(self, function: Callable[[], object]) -> None:
        """Until the study has closed."""
        self._put_off.append(function)

    def give_up(self) -> None:
        """On the jobs that have a way out."""
        self._is_given_up = True

    def _run(self, job: LastJob, thread: ThreadPoolExecutor) -> None:
        def check(done: int, total: int) -> None:
            if job.way_out and self._is_given_up:
                raise Cancelled

        self.advice.setText(job.text)
        self._way_out.setText(job.way_out)
        self._way_out.setVisible(bool(job.way_out))
        future, has_ended = thread.submit(job.function, check), False
        while not has_ended:
            has_ended = bool(wait([future], _BETWEEN_EVENTS_S).done)
            QCoreApplication.processEvents()
        try:
            future.result()
        except Cancelled:
            pass
        except UserError as error:
            warn(error)  # since the message goes with the window, if that is closing too
            dialogs.complain(self.window(), error)
