"""Frames of a study, decoded and drawn in the background."""

from typing import NamedTuple
from weakref import WeakValueDictionary

from PySide6.QtCore import QObject

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.figures.frames.layers import LAYERS, Sources
from hazop_annotator.figures.frames.pictures import AS_STORED, Tone
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.viewer.loader import Loader
from hazop_annotator.gui.viewer.picture import Picture
from hazop_annotator.study.pictures.changes import stamp_of

_DECODED_BYTES_PER_PIXEL = 12  # of all layers, which may be decoded later


class Request(NamedTuple):
    dataset: str
    frame: str
    layers: tuple[str, ...] = ("left",)  # of `figures.frames.layers.LAYERS`
    tone: Tone = AS_STORED
    algorithm: str | None = None


class Room(NamedTuple):
    """The canvas that pictures are made for, since threads must not ask the widget."""

    width: int
    height: int
    zoom: float | None
    pixel_ratio: float


class Loaded(NamedTuple):
    layers: FrameLayers
    pictures: tuple[Picture, ...]  # one for each layer that was asked for
    stamp: str = ""  # of the files that its views were read from

    @property
    def nbytes(self) -> int:
        decoded = _DECODED_BYTES_PER_PIXEL * self.pictures[0].width * self.pictures[0].height
        return decoded + sum(picture.nbytes for picture in self.pictures)


class FrameLoader(Loader[Request, Loaded]):
    """Ask for the frame in view and then its neighbours, and show it on `loaded` or at once."""

    def __init__(self, context: Context, parent: QObject, budget: int) -> None:
        super().__init__(self._load, budget, parent=parent)
        self._study, self._desk = context.study, context.desk
        self._decoded: WeakValueDictionary[tuple[str, str], FrameLayers] = WeakValueDictionary()
        self._stamps: dict[tuple[str, str], str] = {}  # of those, taken before they were read
        self.room = Room(1, 1, None, 1.0)  # so that pictures can be reduced ahead too

    def forget(self) -> None:
        self._decoded.clear()
        super().forget()

    def _load(self, request: Request) -> Loaded:
        dataset, frame, names, tone, algorithm = request
        layers = self._decoded.get((dataset, frame))
        if layers is None:
            layers = self._study.layers(dataset, frame)
            self._stamps[dataset, frame] = stamp_of(layers)
            self._decoded[dataset, frame] = layers
        stamp = self._stamps[dataset, frame]
        sources = Sources(self._study, self._desk, dataset, layers, tone, algorithm)
        table = LAYERS[self._study.task.name]
        pictures = tuple(Picture(*table[name].draw(sources)) for name in names)
        width, height, zoom, ratio = self.room
        for picture in pictures:
            picture.image(picture.painted_width(zoom or picture.zoom_to_fit(width, height), ratio))
        return Loaded(layers, pictures, stamp)
