"""The frame in view: its layers on one canvas or two, with the regions and the tool."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from hazop_annotator.figures.frames.layers import LAYERS, MODES, Mode
from hazop_annotator.figures.frames.pictures import AS_STORED, Tone
from hazop_annotator.gui.tagging.sheet import Sheet
from hazop_annotator.gui.tagging.tools import SheetTool
from hazop_annotator.gui.viewer import Canvas, Failure, FrameLoader, Loaded, Request, Viewport
from hazop_annotator.gui.viewer.picture import Picture
from hazop_annotator.gui.widgets import row

_NEIGHBOURS = (1, 2, -1, 3)  # to load ahead, counted the way that the analyst is going
_RESULTS_BUDGET = 150 * 2**20
_FLICKER_MS = 350
_PREFETCH_MS = 12  # so that decoding does not compete with painting this frame
_PATIENCE_MS = 250  # the last frame's picture stays so long while the next one loads
_BEHIND_THE_BLIND = "This frame's errors are behind the blind. Choose the layer again to see them."


class Stage(QWidget):
    shown = Signal()  # `loaded` or `is_waiting` has changed

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet = sheet
        self._browser = browser = sheet.tagger.browser
        self._context = context = browser.context
        self._layers = LAYERS[context.study.task.name]
        self.modes = MODES[context.study.task.name]
        self.mode = self.modes[0]
        self.tone = AS_STORED
        self.tool: SheetTool | None = None
        self.loaded: Loaded | None = None  # the frame in view, once it is there
        self.is_waiting = False
        self.viewport = Viewport(self)
        self.canvases = [Canvas(context.theme, self.viewport) for _ in range(2)]
        self.canvases[1].hide()
        self._box = row(*self.canvases, spacing=2)
        self.setLayout(self._box)
        # Results have their own threads, since one may take seconds and cannot be interrupted.
        self._loaders = (
            FrameLoader(context, self),
            FrameLoader(context, self, _RESULTS_BUDGET),
        )
        for loader in self._loaders:
            loader.painted_width = self._painted_width
            loader.loaded.connect(self._take)
        self._room: tuple[int, int, float | None, float] = (1, 1, None, 1.0)
        self._request: Request | None = None
        self._turn = 0  # which of the pictures that flicker is up
        self._flicker = self._timer(_FLICKER_MS, self._flip, once=False)
        self._prefetch = self._timer(_PREFETCH_MS, self._ask_for_neighbours)
        self._patience = self._timer(_PATIENCE_MS, lambda: self._say("Loading…"))
        browser.moved.connect(self.load)
        sheet.changed.connect(self._show_regions)

    @property
    def loader(self) -> FrameLoader:
        return self._loaders[self.mode.shows_result]

    def set_mode(self, mode: Mode) -> None:
        if self.tool:
            self.tool.finish()
        self.loader.want([])
        self.mode, self._turn = mode, 0
        self.canvases[1].setVisible(len(mode.layers) > 1 and not mode.flickers)
        (self._flicker.start if mode.flickers else self._flicker.stop)()
        self._arrange()
        self.load()

    def set_tone(self, tone: Tone) -> None:
        self.tone = tone
        self.load()

    def set_tool(self, tool: SheetTool) -> None:
        if self.tool:
            self.tool.finish()
        self.tool = tool
        self._show_regions()

    def reload(self) -> None:
        for loader in self._loaders:
            loader.forget()
        self.load()

    def load(self) -> None:
        before = self._request
        self._request = request = self._request_for(self._browser.place)
        self._note_room()
        if request is None:
            self.loader.want([])
            self.is_waiting = False
            self._say(_BEHIND_THE_BLIND if self._browser.rows else "")
        elif self.loader.get(request) is not None:
            self._take(request)
        else:
            self.loader.want([request])
            self.is_waiting = True
            if before is None or before[:3] != request[:3] or before.algorithm != request.algorithm:
                self.loaded = None  # so nothing is drawn on, or over, another frame's picture
                self._patience.start()
                self._show_regions()
            self.shown.emit()

    def restyle(self) -> None:
        for canvas in self.canvases:
            canvas.set_theme(self._context.theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        if self.loaded is not None:
            self._prefetch.start()

    def _timer(self, interval: int, action: Callable[[], object], *, once: bool = True) -> QTimer:
        timer = QTimer(self, interval=interval, singleShot=once)
        timer.timeout.connect(action)
        return timer

    def _request_for(self, place: int) -> Request | None:
        browser = self._browser
        if not 0 <= place < len(browser.rows):
            return None
        frame_row = browser.rows[place]
        request = Request(
            browser.dataset, browser.index.ids[frame_row], self.mode.layers, self.tone
        )
        if not self.mode.shows_result:
            return request
        seen = self._context.desk.blind.errors_seen(browser.dataset)
        is_lifted = seen.covers(browser.index.keys[frame_row])
        return request._replace(tone=AS_STORED, algorithm=browser.algorithm) if is_lifted else None

    def _ask_for_neighbours(self) -> None:
        if not self.isVisible():  # so its size, to which they are reduced, is not known yet
            return
        # A result may take seconds to compute, so only the next one is prepared.
        steps = _NEIGHBOURS[:1] if self.mode.shows_result else _NEIGHBOURS
        places = (self._browser.place + step * self._browser.heading for step in (0, *steps))
        self._note_room()
        self.loader.want(filter(None, map(self._request_for, places)))

    def _note_room(self) -> None:
        canvas = self.canvases[0]
        self._room = canvas.width(), canvas.height(), self.viewport.zoom, self.devicePixelRatioF()

    def _painted_width(self, picture: Picture) -> int:
        """Called by the loader's threads, which must not touch a widget."""
        width, height, zoom, ratio = self._room
        return picture.painted_width(zoom or picture.zoom_to_fit(width, height), ratio)

    def _take(self, request: Request) -> None:
        wanted = self._request
        if wanted is None or request._replace(tone=wanted.tone) != wanted:
            return
        # While a slider moves, each tone that arrives is shown on the way to the last.
        if (made := self.loader.get(wanted) or self.loader.get(request)) is None:
            return
        self.is_waiting = self.loader.get(wanted) is None
        self._prefetch.start()
        if isinstance(made, Failure):
            self._say(made.message)
            return
        self._patience.stop()
        self.loaded = made
        self._show_pictures()
        self._arrange()
        self._show_regions()
        self.shown.emit()

    def _say(self, message: str) -> None:
        self._patience.stop()
        self.loaded = None
        for canvas in self.canvases:
            canvas.set_message(message)
        self._show_regions()
        self.shown.emit()

    def _flip(self) -> None:
        if self.isVisible():
            self._turn = 1 - self._turn
            self._show_pictures()

    def _show_pictures(self) -> None:
        if self.loaded is None:
            return
        for number, canvas in enumerate(self.canvases[: len(self.mode.layers)]):
            turn = self._turn if self.mode.flickers else number
            canvas.view = self._layers[self.mode.layers[number]].view
            picture = self.loaded.pictures[turn]
            canvas.set_picture(picture, self._caption(self.mode.layers[turn], picture))

    def _caption(self, layer: str, picture: Picture) -> str:
        parts = [] if self.mode is self.modes[0] else [self._layers[layer].title]
        if self.mode.shows_result:
            parts.append(f"{self._browser.algorithm}")
        elif self.tone != AS_STORED and picture.scale is None:
            parts.append(f"exposure {self.tone.exposure:+.1f}, gamma {self.tone.gamma:.1f}")
        return " · ".join(parts)

    def _show_regions(self) -> None:
        is_ready = self.loaded is not None
        for canvas in self.canvases:
            canvas.set_overlays(self._sheet.overlays(canvas.view) if is_ready else ())
            canvas.set_tool(self.tool if is_ready and not self._sheet.tagger.is_fixed else None)

    def _arrange(self) -> None:
        """Two views go side by side or one above the other, whichever shows them larger."""
        if picture := self.canvases[0].picture:
            beside = picture.zoom_to_fit(self.width() / 2, self.height())
            is_stacked = picture.zoom_to_fit(self.width(), self.height() / 2) > beside
            ways = QBoxLayout.Direction
            self._box.setDirection(ways.TopToBottom if is_stacked else ways.LeftToRight)
