"""The line under the image: whether the regions would count, and what is under the cursor."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QWidget

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.figures.frames.layers import READ_OUTS
from hazop_annotator.figures.frames.readout import readable
from hazop_annotator.gui.tagging.painted import Line
from hazop_annotator.gui.tagging.sheet import Sheet
from hazop_annotator.gui.tagging.stage import Stage
from hazop_annotator.gui.viewer import Canvas
from hazop_annotator.gui.viewer.overlays import Guide
from hazop_annotator.gui.widgets import row
from hazop_annotator.study.tagging.region_check import Gauge, gauge

_GAUGE_EVERY_MS = 40
_REST_MS = 150  # on a frame, before its other layers are decoded for the read-out


class Meters(QWidget):
    def __init__(self, stage: Stage, sheet: Sheet) -> None:
        super().__init__()
        self._stage = stage
        self._sheet = sheet
        self._context = sheet.tagger.context
        self.has_guide = self.shows_guide = len(self._context.study.task.views) > 1
        self._read_out = READ_OUTS[self._context.study.task.name]
        self.gauge = Line(self._context)
        self.readout = Line(self._context, from_right=True)
        line = row(self.gauge, self.readout)
        line.setContentsMargins(10, 0, 10, 0)
        self.setLayout(line)
        self._hover: tuple[Canvas, QPointF] | None = None
        self._decoded: tuple[FrameLayers, dict[str, np.ndarray]] | None = None
        self._is_gauging = self._is_gauge_due = False
        self._gauging = QTimer(self, singleShot=True, interval=_GAUGE_EVERY_MS)
        self._gauging.timeout.connect(self._measure)
        self._resting = QTimer(self, singleShot=True, interval=_REST_MS)
        self._resting.timeout.connect(self._decode)
        for canvas in stage.canvases:
            canvas.hovered.connect(partial(self._hovered, canvas))
        stage.shown.connect(self._follow_frame)
        sheet.changed.connect(self.update_gauge)

    def toggle_guide(self) -> None:
        self.shows_guide = not self.shows_guide
        self._read()

    def update_gauge(self) -> None:
        if self._stage.loaded is None or not (self._sheet.outcome or self._sheet.tagger.regions):
            self._show_hint()
        elif self._is_gauging:
            self._is_gauge_due = True
        elif not self._gauging.isActive():
            self._gauging.start()

    def _follow_frame(self) -> None:
        self._resting.start()
        self._read()
        self.update_gauge()

    def _show_hint(self) -> None:
        tool, loaded = self._stage.tool, self._stage.loaded
        if self._sheet.tagger.is_fixed:
            self.gauge.say()
        elif loaded and not loaded.layers.frame.has_truth:
            self.gauge.say(
                ("This frame has no ground truth, so its tags will not count.", "warning")
            )
        else:
            self.gauge.say((tool.hint if tool and loaded else "", "muted"))

    def _measure(self) -> None:
        if (loaded := self._stage.loaded) is None:
            return
        held, outcome = self._sheet.tagger.regions, self._sheet.outcome

        def measure() -> Gauge | None:
            regions = outcome() if outcome else held
            return gauge(self._context.study, loaded.layers, regions) if regions else None

        def take(found: object) -> None:
            is_due, self._is_gauging, self._is_gauge_due = self._is_gauge_due, False, False
            is_wanted = self._sheet.outcome or self._sheet.tagger.regions
            if isinstance(found, Gauge) and is_wanted and self._stage.loaded is loaded:
                self._show_gauge(found)
            if is_due:
                self.update_gauge()

        self._is_gauging = True
        self._context.in_background(measure, take, on_error=take)

    def _show_gauge(self, found: Gauge) -> None:
        area, truth = f"Area {found.area:.2%}", f"Ground truth {found.truth_share:.0%}"
        if not found.is_large_enough:
            self.gauge.say(
                (f"{area}: too small, needs {found.min_area:.2%}", "warning"), (truth, "muted")
            )
        elif not found.has_enough_truth:
            truth = f"Ground truth {found.truth_share:.1%}: too little, needs {found.min_truth:.0%}"
            self.gauge.say((area, "muted"), (truth, "warning"))
        else:
            self.gauge.say(("Will count", "good"), (area, "muted"), (truth, "muted"))

    def _hovered(self, canvas: Canvas, point: QPointF | None) -> None:
        if self._hover is None:
            self._resting.start()
        self._hover = None if point is None else (canvas, point)
        self._read()

    def _decode(self) -> None:
        def take(arrays: dict[str, np.ndarray]) -> None:
            self._decoded = layers, arrays
            self._read()

        if self._hover and self._stage.loaded:
            layers = self._stage.loaded.layers
            self._context.in_background(partial(readable, layers), take, key=self)

    def _read(self) -> None:
        loaded = self._stage.loaded
        if self._hover is None or loaded is None:
            self.readout.say()
            for canvas in self._stage.canvases:
                canvas.set_guide(None)
            return
        over, point = self._hover
        x, y = int(point.x()), int(point.y())
        arrays = self._decoded[1] if self._decoded and self._decoded[0] is loaded.layers else {}
        result = loaded.pictures[0].values if self._stage.mode.shows_result else None
        reading = self._read_out(arrays, over.view, x, y, result, self._stage.mode.id)
        self.readout.say((reading.text, "muted"))
        match = next((at for view, at in reading.columns.items() if view != over.view), None)
        is_alone = self._stage.canvases[1].isHidden()
        for canvas in self._stage.canvases:
            ring = match if is_alone or canvas is not over else None
            canvas.set_guide(Guide(y, ring) if self.shows_guide else None)
