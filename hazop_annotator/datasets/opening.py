"""Which kind of layers a frame's files hold."""

from pathlib import Path

from hazop_annotator.datasets.decoding.labels import LabelLayers
from hazop_annotator.datasets.decoding.video import VideoLayers
from hazop_annotator.datasets.layers import FrameLayers
from hazop_annotator.datasets.model import KIND, Frame

_KINDS: dict[object, type[FrameLayers]] = {"labels": LabelLayers, "video": VideoLayers}


def open_layers(folder: Path, frame: Frame) -> FrameLayers:
    return _KINDS.get(frame.details.get(KIND), FrameLayers)(folder, frame)
