"""Ten real hazards, outlined in the window by a simulated analyst; the preview's delay; memory.

The hazards' rough polygons are model-labelled, and were drawn before any tool was tried on them.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from workbench_probe import Driver

from hazop_annotator import Polygon, Study
from hazop_annotator.networks import weights
from hazop_annotator.regions import paint
from hazop_annotator.regions.filling import deepest, iou
from tests.gui.driving import press

GOOD, MOST_INPUTS = 0.7, 8
LEFT, Keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier
OUTLINE, FILL = "Shift+P", "Shift+F"
HAZARDS = [
    (6, "windscreen", OUTLINE, "168 279 225 228 290 219 356 219 348 267 260 272"),
    (6, "rear window", OUTLINE, "1045 261 1100 228 1160 210 1241 214 1241 245 1185 272 1120 276"),
    (6, "glossy car", OUTLINE, "842 290 862 225 905 180 980 168 1110 170 1180 200 1100 226 "
     "1040 260 975 278 930 335 880 322"),
    (6, "clipped wall", FILL, "0 0 325 0 328 100 200 85 95 95 95 210 0 213"),
    (20, "rear window", OUTLINE, "950 193 1060 192 1078 215 1080 246 958 246"),
    (20, "fence", OUTLINE, "1083 140 1170 116 1241 118 1241 325 1170 313 1112 285 1090 230"),
    (20, "tree shadow", FILL, "345 374 410 315 500 297 650 295 760 325 830 355 840 374"),
    (7, "tree shadow", FILL, "545 250 560 200 760 200 790 225 900 245 1100 295 1241 310 1241 374 "
     "970 374 720 280 600 268"),
    (1, "building's shadow", FILL, "0 262 55 255 60 292 170 286 240 260 240 230 560 225 590 300 "
     "590 374 0 374"),
    (1, "clipped sky", FILL, "105 0 715 0 700 45 655 65 618 105 612 125 570 112 555 152 505 125 "
     "470 75 415 40 335 22 240 30 140 50"),
]  # fmt: skip


class Analyst(Driver):
    def at(self, x: float, y: float) -> QPoint:
        return self.space.view.canvases[0].to_screen().map(QPointF(x + 0.5, y + 0.5)).toPoint()

    def drawn(self) -> np.ndarray:
        """With what releasing the button would add."""
        layer, picture = self.space.regions, self.space.view.canvases[0].picture
        regions = layer.outcome() if layer.outcome else layer.editable
        return paint(regions, picture.width, picture.height)

    def outline(self, truth: np.ndarray, tool: str) -> int:
        """The inputs until it is good. A click, a drag and a key count one each."""
        canvas, inputs = self.space.view.canvases[0], 0
        while iou(mask := self.drawn(), truth) < GOOD and inputs < MOST_INPUTS:
            missed, extra = truth & ~mask, mask & ~truth
            adds = missed.sum() >= extra.sum()
            point = self.at(*deepest(missed if adds else extra))
            keys = Keys.ShiftModifier if adds else Keys.ControlModifier
            if tool == FILL:
                self.drag_until_best(point, keys, truth)
            elif inputs in (1, 2) and iou(mask, truth) < 0.5:  # the wrong thing altogether
                press(self.window, "Tab")
            else:
                QTest.mouseClick(canvas, LEFT, keys, point)
            self.until(lambda: not self.space.editor.tool.is_busy)
            inputs += 1
        return inputs

    def drag_until_best(self, start: QPoint, keys: Keys, truth: np.ndarray) -> None:
        canvas = self.space.view.canvases[0]

        def look(right: int) -> float:
            QTest.mouseMove(canvas, start + QPoint(right, 0))
            return iou(self.drawn(), truth)

        QTest.mousePress(canvas, LEFT, keys, start)
        best = 0 if look(0) >= GOOD else max(range(-200, 201, 20), key=look)
        QTest.mouseRelease(canvas, LEFT, keys, start + QPoint(best, 0))

    def preview_delays(self) -> list[float]:
        delays, tool = [], self.space.clicker.tool
        for x in range(60, 1200, 60):
            before, began = tool.preview, time.perf_counter()
            QTest.mouseMove(self.space.view.canvases[0], self.at(x, 240))
            self.until(lambda before=before: tool.preview is not before)
            self.until_painted()
            delays.append(1000 * (time.perf_counter() - began))
        return delays


def main(folder: Path) -> None:
    os.environ.update(HAZOP_MODELS=str(weights.folder()), HAZOP_HOME=str(folder))
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with Study.create(folder / "work.hazop") as study:
        study.add(Path(os.environ["HAZOP_TEST_DATA"]) / "stereo" / "kitti2015")
    ada = Analyst()
    ada.open(folder / "work.hazop")
    space, counts, held, memory = ada.space, [], "", 0
    for entry, (number, title, tool, corners) in zip(space.tagger.checklist, HAZARDS, strict=False):
        space.browser.show(space.browser.dataset, f"{number:06d}_10")
        space.tagger.choose(entry.hid)
        ada.until_painted()
        press(ada.window, tool)
        polygon = Polygon(np.array(corners.split(), int).reshape(-1, 2))
        truth = paint([polygon], *ada.drawn().shape[::-1])
        counts.append(ada.outline(truth, tool) + (tool != held))
        key = " with the tool's key" if tool != held else ""
        print(f"{number}, {title}: {counts[-1]} inputs{key}, IoU {iou(ada.drawn(), truth):.2f}")
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        held, memory = tool, max(memory, sum(each.memory_info().rss for each in family))
    print(f"mean: {statistics.mean(counts):.1f} inputs; all processes: {memory / 1e9:.2f} GB")
    press(ada.window, OUTLINE)
    ada.until(lambda: space.clicker.is_ready)
    delays = ada.preview_delays()
    print(f"preview: median {statistics.median(delays):.0f} ms, longest {max(delays):.0f} ms")
    for key in "B", OUTLINE:
        press(ada.window, key, "Home")
        print(f"stepping with {key}:", ada.step(15))
    ada.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
