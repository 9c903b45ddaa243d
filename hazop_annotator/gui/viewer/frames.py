"""Frames of a study, decoded and drawn in the background."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from PySide6.QtCore import QObject

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.figures.frames.layers import LAYERS, Sources
from hazop_annotator.figures.frames.pictures import AS_STORED, Tone
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.viewer.loader import Loader
from hazop_annotator.gui.viewer.picture import Picture

BUDGET = 400 * 2**20
_DECODED_BYTES_PER_PIXEL = 12  # of all layers, which may be decoded later


class Request(NamedTuple):
    dataset: str
    frame: str
    layers: tuple[str, ...] = ("left",)  # of `figures.frames.layers.LAYERS`
    tone: Tone = AS_STORED
    algorithm: str | None = None


class Loaded(NamedTuple):
    layers: FrameLayers
    pictures: tuple[Picture, ...]  # one for each layer that was asked for

    @property
    def nbytes(self) -> int:
        decoded = _DECODED_BYTES_PER_PIXEL * self.pictures[0].width * self.pictures[0].height
        return decoded + sum(picture.nbytes for picture in self.pictures)


class FrameLoader(Loader[Request, Loaded]):
    """Ask for the frame in view and then its neighbours, and show it on `loaded` or at once."""

    def __init__(self, context: Context, parent: QObject, budget: int = BUDGET) -> None:
        super().__init__(self._load, budget, parent=parent)
        self._study, self._desk = context.study, context.desk
        self._decoded: WeakValueDictionary[tuple[str, str], FrameLayers] = WeakValueDictionary()
        # How wide a picture will be painted, so that it can be reduced ahead too. Any thread.
        self.painted_width: Callable[[Picture], int] = lambda picture: picture.width

    def forget(self) -> None:
        self._decoded.clear()
        super().forget()

    def _load(self, request: Request) -> Loaded:
        dataset, frame, names, tone, algorithm = request
        layers = self._decoded.get((dataset, frame))
        if layers is None:
            layers = self._decoded[dataset, frame] = self._study.layers(dataset, frame)
        sources = Sources(self._study, self._desk, dataset, layers, tone, algorithm)
        table = LAYERS[self._study.task.name]
        pictures = tuple(Picture(*table[name].draw(sources)) for name in names)
        for picture in pictures:
            picture.image(self.painted_width(picture))
        return Loaded(layers, pictures)
