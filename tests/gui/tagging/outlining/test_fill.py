import cv2
import numpy as np
from PySide6.QtCore import Qt

from hazop_annotator import Box
from hazop_annotator.regions import bounds, paint


def test_a_click_fills_a_shadow_a_drag_its_fringe_and_ctrl_takes_away(sit_down, study, tmp_path):
    road = np.full((64, 96), 200, np.uint8)
    road[10:50, 10:70] = 70
    road[10:50, 10:40] = 50
    cv2.imwrite(str(tmp_path / "road/training/image_2/000000_10.png"), road)
    study.refresh()
    ann = sit_down(study)
    ann.space.tagger.choose(444)
    ann.press("Shift+F")
    ann.click(ann.canvas, ann.at(20, 30))
    assert bounds(ann.tags()[0, 444].regions) == (10, 10, 40, 50)
    ann.press("Ctrl+Z")
    ann.drag((20, 30), (30, 30), (42, 30))
    assert bounds(ann.tags()[0, 444].regions) == (10, 10, 70, 50)
    ann.space.tagger.outline([Box(0, 0, 96, 64)])
    ann.click(ann.canvas, ann.at(20, 30), Qt.KeyboardModifier.ControlModifier)
    assert list(paint(ann.tags()[0, 444].regions, 96, 64)[30, [5, 20, 50]]) == [True, False, True]
