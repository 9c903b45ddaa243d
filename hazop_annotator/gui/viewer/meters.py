"""The line under the image: whether the regions would count, and what is under the cursor."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.figures.frames.layers import READ_OUTS
from hazop_annotator.figures.frames.readout import readable
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.viewer.canvas import Canvas
from hazop_annotator.gui.viewer.frame_view import FrameView
from hazop_annotator.gui.viewer.frames import Loaded
from hazop_annotator.gui.viewer.overlays import Guide
from hazop_annotator.gui.viewer.text_line import Line
from hazop_annotator.gui.widgets import row, timer
from hazop_annotator.study.tagging.region_check import Gauge, gauge

_GAUGE_EVERY_MS = 40
_REST_MS = 150  # on a frame, before its other layers are decoded for the read-out
Gauged = tuple[Loaded | None, Gauge | None]


class Meters(QWidget):
    def __init__(self, context: Context, view: FrameView) -> None:
        super().__init__()
        self._context, self._view, self._regions = context, view, view.regions
        self.has_guide = self.shows_guide = len(context.study.task.views) > 1
        self._read_out = READ_OUTS[context.study.task.name]
        self.gauge = Line(context)
        self.readout = Line(context, from_right=True)
        self.setLayout(row(self.gauge, self.readout, margin=(10, 0, 10, 0)))
        self._objection, self._is_of_region = "", False
        self._hover: tuple[Canvas, QPointF] | None = None
        self._decoded: tuple[FrameLayers, dict[str, np.ndarray]] | None = None
        self._gauging = Reloader(self, context, self._gauge_job, self._show_gauge)
        self._resting = timer(self, _REST_MS, self._decode)
        for canvas in view.canvases:
            canvas.hovered.connect(partial(self._hovered, canvas))
        context.actions.keys_changed.connect(self._update_gauge)
        view.shown.connect(self._follow_frame)
        self._regions.changed.connect(self._update_gauge)

    def toggle_guide(self) -> None:
        self.shows_guide = not self.shows_guide
        self._read()

    def set_objection(self, objection: str, *, is_of_region: bool) -> None:
        """Why the chosen tag will not count. What is of its region is measured here as well."""
        if (objection, is_of_region) != (self._objection, self._is_of_region):
            self._objection, self._is_of_region = objection, is_of_region
            self._update_gauge()

    @property
    def _has_regions(self) -> bool:
        return bool(self._regions.outcome or self._regions.editable)

    def _update_gauge(self) -> None:
        if self._view.loaded is None or not self._has_regions:
            self._show_hint()
        elif self._gauging.is_up_to_date:
            self._gauging.reload_after(_GAUGE_EVERY_MS)
        else:
            self._gauging.reload_when_rested()

    def _follow_frame(self) -> None:
        self._resting.start()
        self._read()
        self._update_gauge()

    def _show_hint(self) -> None:
        tool, loaded = self._view.tool, self._view.loaded
        if tool is None:
            self.gauge.say()
        elif loaded and not loaded.layers.frame.has_truth:
            self.gauge.say(
                ("Without ground truth, its tags show as seen but cannot be scored.", "muted")
            )
        elif self._objection:
            self.gauge.say((f"Will not count: {self._objection}", "warning"))
        else:
            self.gauge.say((self._context.actions.spell(tool.hint) if loaded else "", "muted"))

    def _gauge_job(self) -> Callable[[], Gauged]:
        study, loaded = self._context.study, self._view.loaded
        held, outcome = self._regions.editable, self._regions.outcome

        def measure() -> Gauged:
            regions = outcome() if outcome else held
            return loaded, gauge(study, loaded.layers, regions) if loaded and regions else None

        return measure

    def _show_gauge(self, gauged: Gauged) -> None:
        if self._gauging.is_due:  # a pause between measurings leaves time for the drag
            self._gauging.reload_after(_GAUGE_EVERY_MS)
        loaded, found = gauged
        if found is None or loaded is not self._view.loaded or not self._has_regions:
            return
        area, truth = f"Area {found.area:.2%}", f"Ground truth {found.truth_share:.0%}"
        if self._objection and not self._is_of_region:
            self.gauge.say((f"Will not count: {self._objection}", "warning"), (area, "muted"))
        elif not found.is_large_enough:
            self.gauge.say(
                (f"{area}: too small, needs {found.min_area:.2%}", "warning"), (truth, "muted")
            )
        elif not found.has_enough_truth:
            truth = f"Ground truth {found.truth_share:.1%}: too little, needs {found.min_truth:.1%}"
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

        if self._hover and self._view.loaded:
            layers = self._view.loaded.layers
            self._context.in_background(partial(readable, layers), take, key=self)

    def _read(self) -> None:
        loaded = self._view.loaded
        if self._hover is None or loaded is None:
            self.readout.say()
            for canvas in self._view.canvases:
                canvas.set_guide(None)
            return
        over, point = self._hover
        x, y = int(point.x()), int(point.y())
        arrays = self._decoded[1] if self._decoded and self._decoded[0] is loaded.layers else {}
        result = loaded.pictures[0].values if self._view.mode.shows_result else None
        reading = self._read_out(arrays, over.view, x, y, result, self._view.mode.id)
        self.readout.say((reading.text, "muted"))
        match = next((at for view, at in reading.columns.items() if view != over.view), None)
        is_alone = self._view.canvases[1].isHidden()
        for canvas in self._view.canvases:
            ring = match if is_alone or canvas is not over else None
            canvas.set_guide(Guide(y, ring) if self.shows_guide else None)
