"""Backing the open study up while the work goes on, and noticing damage early."""

from functools import partial

from PySide6.QtCore import Signal

from hazop_annotator.errors import UserError
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.widgets import timer
from hazop_annotator.study import backups

_FIRST_CHECK_MS = 20 * 1000
_EVERY_MS = 5 * 60 * 1000


class Backups(Extension):
    recovery_wanted = Signal(object)  # the study's path

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.timer = timer(self, _FIRST_CHECK_MS, self._keep_safe, repeats=True)
        self.timer.start()

    def shut_down(self) -> None:
        self.timer.stop()

    def _keep_safe(self) -> None:
        self.timer.setInterval(_EVERY_MS)
        job = partial(backups.back_up_if_whole, self.context.study)
        self.context.in_background(job, self._tell, key="backup", on_error=self._warn)

    def _tell(self, is_whole: bool) -> None:
        path = self.context.study.path
        if not is_whole:
            restore = partial(self.recovery_wanted.emit, path) if backups.last_made(path) else None
            text = f"{path} is damaged or has gone. Export your tags now, while it is open."
            self.context.notify(text, "Restore a backup…", restore)

    def _warn(self, error: UserError) -> None:
        self.context.notify(str(error))
