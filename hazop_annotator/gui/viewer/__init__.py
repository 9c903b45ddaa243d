"""The image view that the workspaces and dialogs share, and the loading of its pictures."""

from hazop_annotator.gui.viewer.canvas import Canvas, Tool
from hazop_annotator.gui.viewer.frames import FrameLoader, Loaded, Request
from hazop_annotator.gui.viewer.loader import Failure, Loader
from hazop_annotator.gui.viewer.overlays import Overlay
from hazop_annotator.gui.viewer.viewport import Viewport

__all__ = [
    "Canvas",
    "Failure",
    "FrameLoader",
    "Loaded",
    "Loader",
    "Overlay",
    "Request",
    "Tool",
    "Viewport",
]
