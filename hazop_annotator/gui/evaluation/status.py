"""The evaluation in the status bar: start, progress, time left, and the dataset's bins."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from hazop_annotator.gui.evaluation.bin_bar import BinBar
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.widgets import label, row, tool_button
from hazop_annotator.study.evaluation import progress
from hazop_annotator.study.evaluation.progress import Overview
from hazop_annotator.tasks import HasMatchers

if TYPE_CHECKING:
    from hazop_annotator.gui.evaluation.extension import Evaluator

_WIDEST_NAME = 120
Loaded = tuple[str, Overview | None, str]  # a bar's dataset, its figures, and their rules


class StatusWidget(QWidget):
    def __init__(self, evaluator: "Evaluator") -> None:
        super().__init__()
        self._evaluator, self._context = evaluator, evaluator.context
        self.name, self.text = label(role="muted"), label()
        self.bins = BinBar(16)
        self.bins.setFixedWidth(150)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(90)
        self.start = tool_button(self._context.action("evaluation.start"), with_text=True)
        self.pause = tool_button(self._context.action("evaluation.pause"))
        self.cancel = tool_button(self._context.action("evaluation.cancel"))
        for each in (self.start, self.pause, self.cancel):
            each.setStyleSheet("QToolButton { padding: 1px 4px; }")
        running = (self.progress, self.text, self.pause, self.cancel)
        self.setLayout(row(self.name, self.bins, *running, self.start, spacing=6))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._show_bins(("", None, ""))
        self.reloader = Reloader(self, self._context, self._job, self._show_bins, rest_ms=400)
        self._context.current.dataset_changed.connect(self.reloader.reload_when_rested)
        evaluator.ticked.connect(self._show_progress)
        self._show_progress()

    def _show_progress(self) -> None:
        evaluator = self._evaluator
        self.start.setVisible(
            not evaluator.is_running and isinstance(self._context.study.task, HasMatchers)
        )
        for each in (self.progress, self.text, self.pause, self.cancel):
            each.setVisible(evaluator.is_running)
        if evaluator.is_running:
            done, total = evaluator.progress
            self.progress.setMaximum(total)
            self.progress.setValue(done)
            self.text.setText(evaluator.progress_text)

    def _job(self) -> Callable[[], Loaded]:
        study, wanted = self._context.study, self._context.current.dataset

        def load() -> Loaded:
            dataset = wanted or next((each.name for each in study.datasets), "")
            shown = progress.headline(study, dataset) if dataset else None
            return dataset, shown, progress.caption(study, [dataset]) if shown else ""

        return load

    def _show_bins(self, loaded: Loaded) -> None:
        dataset, shown, rules = loaded
        has_bins = shown is not None and any(shown.bins)  # an empty bar looks like a stalled run
        self.name.setVisible(has_bins)
        self.bins.setVisible(has_bins)
        if shown is not None:
            elide = Qt.TextElideMode.ElideRight
            self.name.setText(self.fontMetrics().elidedText(shown.algorithm, elide, _WIDEST_NAME))
            scored = f"{shown.scored:,} of {shown.scorable:,} frames"
            self.bins.show_counts(shown.bins, f"{shown.algorithm} on {dataset}: {scored}; {rules}")
