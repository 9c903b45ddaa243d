"""The viewer by itself, as a new workspace would use it."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from hazop_annotator.gui.viewer import FrameView, Loader, Overlay
from hazop_annotator.gui.viewer.tools import BoxTool
from hazop_annotator.regions import Box
from tests.builders import kitti_id
from tests.gui.driving import until


@pytest.fixture
def view(qtbot, show, study):
    made = FrameView(show(study, "tag").context)
    qtbot.addWidget(made)
    made.resize(640, 480)
    made.show()
    made.show_frames([("road", kitti_id(2)), ("road", kitti_id(3))], "sad")
    until(qtbot, lambda: made.loaded is not None)
    yield made
    for loader in made.findChildren(Loader):
        loader.close()


def test_a_drawn_region_is_handed_to_the_owner_and_not_kept(view, study, qtbot):
    canvas, theirs, edits = view.canvases[0], Overlay(Box(1, 1, 5, 5), "#ff0000"), []
    assert np.array_equal(canvas.picture.pixels, study.layers("road", kitti_id(2))["left"])
    view.regions.show([theirs])
    view.regions.edited.connect(edits.append)
    start, end = (canvas.to_screen().map(QPointF(*at)).toPoint() for at in ((10, 10), (50, 40)))
    for tool in (None, BoxTool(view.regions)):
        view.set_tool(tool)
        qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
        qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=end)
    assert edits == [(Box(10, 10, 40, 30),)]
    assert canvas.overlays == [theirs]


def test_a_result_stays_behind_the_blind_though_its_owner_never_asked(view):
    view.set_mode(view.modes[-1])
    assert view.canvases[0].picture is None and "behind the blind" in view.canvases[0].message
