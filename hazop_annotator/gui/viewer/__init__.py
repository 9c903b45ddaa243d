"""The frame viewer that every workspace shares. Dialogs show their previews on its `Canvas`."""

from hazop_annotator.gui.viewer.canvas import Canvas, Viewport
from hazop_annotator.gui.viewer.frame_view import FrameView
from hazop_annotator.gui.viewer.loader import Failure, Loader
from hazop_annotator.gui.viewer.overlays import Overlay
from hazop_annotator.gui.viewer.region_layer import RegionLayer

__all__ = ["Canvas", "Failure", "FrameView", "Loader", "Overlay", "RegionLayer", "Viewport"]
