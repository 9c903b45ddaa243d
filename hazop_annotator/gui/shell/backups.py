"""Backing the open study up while the work goes on, and noticing damage early."""

from functools import partial

from PySide6.QtCore import Signal

from hazop_annotator.errors import UserError
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.widgets import timer
from hazop_annotator.study import backups

_LOOK_EVERY_MS = 300
_FIRST_CHECK_MS = 20 * 1000
_EVERY_MS = 5 * 60 * 1000


class Backups(Extension):
    recovery_wanted = Signal(object)  # the study's path
    file_changed = Signal(object, str)  # its path, and what has happened to it

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.timer = timer(
            self, _FIRST_CHECK_MS, partial(context.in_a_pause, self._keep_safe), repeats=True
        )
        self.timer.start()
        self._watch = timer(self, _LOOK_EVERY_MS, self._look, repeats=True)
        self._watch.start()

    def _look(self) -> None:
        context = self.context
        if mishap := backups.mishap(context.study):
            self._watch.stop()
            self.file_changed.emit(context.study.path, mishap)
        elif context.desk.is_read_only and context.background.is_idle:
            context.in_background(partial(backups.keep_up, context.study), on_error=self._warn)

    def _keep_safe(self) -> None:
        self.timer.setInterval(_EVERY_MS)
        job = partial(backups.back_up_if_whole, self.context.study)
        self.context.do_chore(job, self._tell, key="backup", on_error=self._warn)

    def _tell(self, is_whole: bool) -> None:
        path = self.context.study.path
        if not is_whole and not backups.mishap(self.context.study):
            restore = partial(self.recovery_wanted.emit, path) if backups.last_made(path) else None
            text = f"{path} is damaged. Export your tags now, while it is open, and `recover` it."
            self.context.notify(text, "Restore a backup…", restore)

    def _warn(self, error: UserError) -> None:
        self.context.notify(str(error))
