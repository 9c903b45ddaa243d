"""A frame with two algorithms' error maps and their difference, zoomed together."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout
from shiboken6 import isValid

from hazop_annotator.errors import UserError
from hazop_annotator.figures.frames.error_maps import error_maps
from hazop_annotator.gui import widgets
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.viewer.canvas import Canvas, Viewport
from hazop_annotator.gui.viewer.picture import Picture
from hazop_annotator.study.comparison.listings import Comparison

_PLACES = ((0, 0), (1, 0), (1, 1), (0, 1))  # the two errors side by side, under the others


class ErrorMapsDialog(Dialog):
    """Each frame is a dataset's name and an id."""

    def __init__(
        self,
        context: Context,
        comparison: Comparison,
        frames: Sequence[tuple[str, str]],
        first: int,
    ) -> None:
        super().__init__(context.window, "{} against {}".format(*comparison.names))
        self._context, self._comparison, self._frames = context, comparison, frames
        self._place = first
        self._viewport = Viewport(self)
        self.canvases = [Canvas(context.theme, self._viewport) for _ in _PLACES]
        grid = QGridLayout()
        grid.setSpacing(4)
        for canvas, place in zip(self.canvases, _PLACES, strict=True):
            grid.addWidget(canvas, *place)
            canvas.hovered.connect(self._read_out)
        self.heading, self.readout = widgets.label(role="heading"), widgets.label(role="muted")
        self._previous = widgets.button("Previous", lambda: self._step(-1), "chevron-left")
        self._next = widgets.button("Next", lambda: self._step(1), "chevron-right")
        QShortcut(QKeySequence(Qt.Key.Key_Left), self, lambda: self._step(-1))
        QShortcut(QKeySequence(Qt.Key.Key_Right), self, lambda: self._step(1))
        to_tag = widgets.button("Open in Tag", self._open_in_tag, "tag-outline")
        close = widgets.button("Close", self.reject)
        self.fill(
            widgets.row(self.heading, widgets.STRETCH, self._previous, self._next),
            grid,
            widgets.row(self.readout, widgets.STRETCH, to_tag, close),
            growing=grid,
        )
        self.resize(context.window.size() * 0.92)
        self._step(0)

    def _step(self, by: int) -> None:
        if not 0 <= self._place + by < len(self._frames):
            return
        self._place += by
        context, comparison = self._context, self._comparison
        dataset, frame = self._frames[self._place]
        self.heading.setText(f"{dataset}, {frame}  ·  {self._place + 1} of {len(self._frames)}")
        self._previous.setEnabled(self._place > 0)
        self._next.setEnabled(self._place + 1 < len(self._frames))
        self._viewport.fit()
        self._say("Loading…")

        def load() -> list[tuple[str, Picture]]:
            maps = error_maps(context.study, context.desk.result, comparison, dataset, frame)
            return [(caption, Picture(*drawn)) for caption, drawn in maps]

        context.in_background(load, self._show, key="results.error_maps", on_error=self._say)

    def _show(self, pictures: list[tuple[str, Picture]]) -> None:
        if isValid(self):  # it may have been closed meanwhile
            for canvas, (caption, picture) in zip(self.canvases, pictures, strict=True):
                canvas.set_picture(picture, caption)

    def _say(self, message: str | UserError) -> None:
        if isValid(self):
            for canvas in self.canvases:
                canvas.set_message(str(message) if canvas is self.canvases[0] else "")

    def _read_out(self, point: QPointF | None) -> None:
        parts = []
        for canvas in self.canvases[1:3]:
            picture = canvas.picture
            if point is not None and picture and picture.scale and picture.values is not None:
                error = picture.values[int(point.y()), int(point.x())]
                words = {"nan": "not scored", "inf": "no estimate"}
                amount = words.get(str(error), f"{error:.2f} {picture.scale.unit}")
                parts.append(f"{canvas.caption}: {amount}")
        self.readout.setText("     ".join(parts))

    def _open_in_tag(self) -> None:
        dataset, frame = self._frames[self._place]
        self.accept()
        candidate = self._comparison.candidate
        self._context.show_frames(FrameList(dataset, [frame], "Got worse", algorithm=candidate))
