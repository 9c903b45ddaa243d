"""One long pass over the study's frames, in the background."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from hazop_annotator.errors import UserError
from hazop_annotator.gui.background import Cancelled
from hazop_annotator.gui.context import Context
from hazop_annotator.progress import Progress


class Scan(QObject):
    ended = Signal(object)  # the job's result, or None if it was stopped
    failed = Signal(object)  # a UserError

    def __init__(self, context: Context, is_on: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._is_on = context, is_on
        self.is_due = True
        self.is_running = False
        self.count = (0, 0)  # done, of how many

    def run(self, job: Callable[[Progress], object]) -> None:
        self.is_due, self.is_running = False, True
        work = partial(self._work, job)
        self._context.do_chore(lambda _: work(), self._finish, key=self, on_error=self._fail)

    def _work(self, job: Callable[[Progress], object]) -> object:
        try:
            return job(self._step)
        except Cancelled:
            return None

    def _step(self, done: int, total: int) -> None:
        self.count = (done, total)
        self._context.give_way()
        if not self._is_on():
            raise Cancelled

    def _finish(self, result: object) -> None:
        self.is_running, self.count = False, (0, 0)
        self.ended.emit(result)

    def _fail(self, error: UserError) -> None:
        self.failed.emit(error)
        self._finish(None)
