"""The table of frames by algorithms, behind the blind."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QStackedWidget

from hazop_annotator.figures.palette import BIN_COLOURS
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.table_view import TableView
from hazop_annotator.gui.widgets import EmptyState, button, column, label
from hazop_annotator.study.evaluation import progress
from hazop_annotator.study.evaluation.progress import Grid
from hazop_annotator.tasks import bin_of

_REST_MS = 2000  # rows that move all the time cannot be read or clicked
_ASK = "Knowing which frames are hard would bias what you tag, so they stay hidden until you ask."
_FORBIDDEN = "This study's settings keep analysts blind to single frames' errors."


class FramesPanel(QStackedWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._dataset = ""
        self._shown: Grid | None = None
        self._reloader = Reloader(self, context, self._job, self._show_grid, rest_ms=_REST_MS)
        self.lift = button("Show each frame's difficulty", self._ask, "eye-outline")
        self._blind = EmptyState("eye-off-outline", "Behind the blind", _ASK, self.lift)
        self.table = TableView()
        self.table.opened.connect(self._open)
        hint = "Click a title to sort. Double-click a cell, or press Enter, to see that frame."
        page = column(self.table, label(hint, "muted"), spacing=4, margin=(0, 8, 0, 0))
        self._open_page = panel(page)
        self.addWidget(self._blind)
        self.addWidget(self._open_page)

    def show_dataset(self, dataset: str, *, at_once: bool = True) -> None:
        if not self._context.has_dataset(dataset):
            return
        self._dataset = dataset
        blind = self._context.desk.blind
        if not blind.errors_seen(dataset).everywhere:
            self._blind.advice.setText(_ASK if blind.may_lift else _FORBIDDEN)
            self.lift.setVisible(blind.may_lift)
            self.setCurrentWidget(self._blind)
            return
        self.setCurrentWidget(self._open_page)
        if at_once:
            self._reloader.reload()
        else:
            self._reloader.reload_when_rested()

    def _ask(self) -> None:
        self._context.ask_to_see_errors(
            self._dataset, None, lambda: self.show_dataset(self._dataset)
        )

    def _job(self) -> Callable[[], Grid]:
        return partial(progress.grid, self._context.desk, self._dataset)

    def _show_grid(self, loaded: Grid) -> None:
        dataset, grid, names = loaded
        if dataset != self._dataset or self.currentWidget() is self._blind:
            return
        self._shown = loaded
        titles = {"frame": "Frame", **names, **({"mean": "Mean"} if len(names) > 1 else {})}
        place = self.table.currentIndex()
        self.table.show_table(
            grid,
            {**titles, "note": "Note" if grid["note"].any() else ""},
            formats=dict.fromkeys([*names, "mean"], ".1f"),
            tint=lambda column, value: _tint(value) if column in names else None,
        )
        scrolled = self.table.verticalScrollBar().value()
        self.table.setCurrentIndex(self.table.model().index(place.row(), place.column()))
        self.table.verticalScrollBar().setValue(scrolled)

    def _open(self, record: pd.Series, column: str) -> None:
        """The frames in the table's order, from the chosen one on."""
        assert self._shown is not None
        dataset, grid, names = self._shown
        scored = [each for each in (column, *names) if each in names and pd.notna(record[each])]
        model: Any = self.table.model()
        order = np.roll(model.order, -self.table.currentIndex().row())
        frames = grid["frame"].to_numpy()[order].tolist()
        algorithm = names[scored[0]] if scored else None
        self._context.show_frames(FrameList(dataset, frames, "Evaluated frames", None, algorithm))


def _tint(difficulty: float) -> str | None:
    return BIN_COLOURS.get(bin_of(difficulty))
