"""The pictures that SAM has encoded, and those that it is to encode next."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from hazop_annotator.errors import UserError
from hazop_annotator.figures.frames.layers import LAYERS, Sources
from hazop_annotator.figures.frames.pictures import Pixels, Tone
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.download import ask_to_download
from hazop_annotator.gui.viewer import Failure, Loader
from hazop_annotator.gui.widgets import timer
from hazop_annotator.networks.sam import SamInWorkers
from hazop_annotator.networks.weights import SAM, NoWeights
from hazop_annotator.study.outlining.outliner import Encoded, Window

_BUDGET = 110 * 2**20  # bytes: nine pictures
_REST_MS = 250  # so that frames which are only passed are never begun


class Shot(NamedTuple):
    """One view of a frame as it is shown, or a close-up of it."""

    dataset: str
    frame: str
    view: str
    tone: Tone
    window: Window | None = None

    def pixels(self, context: Context) -> Pixels:
        study = context.study
        layers = study.layers(self.dataset, self.frame)
        sources = Sources(study, context.desk, self.dataset, layers, self.tone)
        return LAYERS[study.task.name][self.view].draw(sources).pixels


class Encoder(QObject):
    """After a failure of the network it rests until the analyst asks for another try."""

    changed = Signal()
    _failed = Signal(object)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._sam = SamInWorkers()
        self._loader: Loader[Shot, Encoded] = Loader(self._encode, _BUDGET, 1, self)
        self._wishes: dict[str, Sequence[Shot]] = {}
        self._needed: Sequence[Shot] = []
        self._resting = timer(self, _REST_MS, self._start)
        self._error: UserError | None = None
        self._loader.loaded.connect(lambda: self.changed.emit())
        self._failed.connect(self.fail)

    @property
    def has_failed(self) -> bool:
        return self._error is not None

    def get(self, shot: Shot) -> Encoded | None:
        made = self._loader.get(shot)
        return made if isinstance(made, Encoded) else None

    def is_hopeless(self, shot: Shot) -> bool:
        return self.has_failed or isinstance(self._loader.get(shot), Failure)

    def want(self, who: str, shots: Sequence[Shot]) -> None:
        """In place of what that one wanted before, the most urgent first."""
        if shots != self._wishes.get(who, []):
            self._wishes[who] = shots
            self._restart()

    def need(self, shots: Sequence[Shot]) -> None:
        """Work waits for these, so they go first, and on while frames are being passed."""
        if shots != self._needed:
            self._needed = shots
            self._restart()

    def forget(self) -> None:
        self._loader.forget()
        self._restart()

    def fail(self, error: UserError) -> None:
        if self._error is None:
            self._error = error
            self._loader.want([])
            verb = "Download…" if isinstance(error, NoWeights) else "Try again"
            self._context.notify(str(error), verb, self.get_going)
            self.changed.emit()

    def try_again(self) -> None:
        self._error = None
        self._loader.forget_failures()
        self._restart()
        self.changed.emit()

    def get_going(self, then: Callable[[], object] = lambda: None) -> None:
        """Ask for the weights if they are missing or wrong, and get over a failure."""

        def go_on() -> None:
            if self.has_failed:
                self.try_again()
            then()
            self._context.update_commands()

        if SAM.is_there and not isinstance(self._error, NoWeights):
            go_on()
        else:
            ask_to_download(self._context, SAM, go_on)

    def close(self) -> None:
        """Any thread may call it. Its loader, if closed before, would wait for the network."""
        self._loader.want([])
        self._sam.close()

    def _restart(self) -> None:
        self._loader.want([] if self.has_failed else self._needed)
        self._resting.start()

    def _start(self) -> None:
        if not self.has_failed:
            wished = (shot for who in sorted(self._wishes) for shot in self._wishes[who])
            self._loader.want([*self._needed, *wished])

    def _encode(self, shot: Shot) -> Encoded:
        pixels = shot.pixels(self._context)  # the view says so if they cannot be read
        try:
            return Encoded.of(self._sam, pixels, shot.window)
        except UserError as error:
            self._failed.emit(error)
            raise
