"""Gets the results ready while the user pauses, so that their first page need not wait."""

from functools import partial
from importlib import import_module
from weakref import WeakSet

from PySide6.QtCore import QObject

from hazop_annotator.gui import parts
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.shell.window import MainWindow
from hazop_annotator.gui.widgets import timer
from hazop_annotator.progress import Progress
from hazop_annotator.study import Study, tables

_PAUSE_S = 2


class ResultsAhead(QObject):
    """It loads their libraries once, and works out the answers once for each study."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._libraries = list(parts.WORKSPACES["results"].libraries)
        self._prepared = WeakSet[Context]()
        looking = timer(self, 1000 * _PAUSE_S, self._look, repeats=True)
        looking.start()
        window.study_shown.connect(looking.start)  # whoever opens a study is about to work in it

    def _look(self) -> None:
        window = self._window
        if window.action_table.idle_seconds < _PAUSE_S or not window.opener.background.is_idle:
            return
        if self._libraries:  # one at a time, since an import cannot give way to the user
            load = partial(import_module, self._libraries.pop(0))
            window.opener.background.start(load, on_end=self._look)
        elif window.view and (context := window.view.context) not in self._prepared:
            if context.background.is_awaited:
                return
            self._prepared.add(context)
            if window.view.current_name != "results":  # which would be doing the same
                context.do_chore(partial(_work_out, context.study), on_error=lambda error: None)


def _work_out(study: Study, give_way: Progress) -> None:
    """The study remembers them. A page that fails to get them says why."""
    from hazop_annotator.study.results import summaries

    give_way(0, 2)
    summaries.three_answers(study)
    give_way(1, 2)
    tables.table(study.store, "hazards")  # the slowest of the other pages
