"""Opening a frame, whether its layers are files or follow from a recipe."""

from pathlib import Path

from hazop_annotator.datasets import Frame, FrameLayers, open_layers
from hazop_annotator.evaluation.injection.layers import RECIPE, InjectedLayers


def open_frame(folder: Path, frame: Frame) -> FrameLayers:
    return (InjectedLayers if RECIPE in frame.details else open_layers)(folder, frame)
