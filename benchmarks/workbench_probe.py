"""Drives one window offscreen and prints its timings as JSON. `workbench.py` runs it.

Qt and the product are imported inside the functions, because the imports are being timed.
"""

import argparse
import json
import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from event_loop import wait_for

PACE_MS = 100
KEY_REPEAT_S = 1 / 30
now = time.perf_counter


class Driver:
    """The real window, at labelme's size, worked by key and mouse events."""

    def __init__(self) -> None:
        began = now()
        from PySide6.QtCore import QEvent, QObject

        from hazop_annotator.gui.preferences import preferences
        from hazop_annotator.gui.shell.application import application, preload
        from hazop_annotator.gui.shell.window import MainWindow

        class PaintWatch(QObject):
            paints = 0

            def eventFilter(self, watched: QObject, event: QEvent) -> bool:
                self.paints += event.type() == QEvent.Type.Paint
                return False

        self.app = application()
        preferences().setValue("analyst", "Ada")
        self.window = MainWindow()
        preload(self.window)
        self.window.resize(1600, 900)
        self.watch = PaintWatch()
        self.window.installEventFilter(self.watch)
        self.window.show()
        self.until(lambda: self.watch.paints > 0)
        self.start_s = now() - began
        self.window.removeEventFilter(self.watch)

    @property
    def space(self) -> Any:
        return self.window.view.workspaces.get("tag") if self.window.view else None

    def until(self, is_done: Callable[[], object]) -> None:
        deadline = now() + 60
        while True:
            self.app.processEvents()
            if is_done():
                return
            if now() > deadline:
                raise SystemExit("The window did not get there within a minute.")
            time.sleep(0.0003)

    def pause(self, milliseconds: int) -> None:
        from PySide6.QtCore import QEventLoop, QTimer

        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def until_painted(self) -> None:
        """Until the canvas has been painted with the frame that the workspace is at."""

        def is_loaded() -> bool:
            loaded = self.space and self.space.view.loaded
            return bool(loaded) and loaded.layers.frame.id == self.space.browser.frame

        if not is_loaded():
            self.until(is_loaded)
        canvas, before = self.space.view.canvases[0], self.watch.paints
        canvas.installEventFilter(self.watch)
        canvas.update()  # joins the paint that is due, or repeats one that was just missed
        self.until(lambda: self.watch.paints > before)
        canvas.removeEventFilter(self.watch)

    def open(self, path: Path) -> dict[str, float]:
        self.pause(1000)  # to pick the folder
        began = now()
        # In Qt's own loop, since polling would take the interpreter from the scan.
        *_, stall = wait_for(
            lambda: bool(self.space and self.space.view.loaded),
            lambda: self.window.open_path(path),
        )
        self.until_painted()
        figures = {"open_s": now() - began, "open_stall_ms": 1000 * stall}
        self.window.activateWindow()
        self.pause(1000)
        # Background work that is on by default, such as measuring cues, goes on meanwhile.
        self.until(lambda: self.space.browser.overview)
        return figures

    def press(self, letter: str, *, repeated: bool = False) -> None:
        from PySide6.QtCore import QEvent, Qt
        from PySide6.QtGui import QKeyEvent

        plain = Qt.KeyboardModifier.NoModifier
        event = QKeyEvent(QEvent.Type.KeyPress, ord(letter.upper()), plain, letter, repeated)
        self.app.sendEvent(self.space, event)

    def timed(self, letter: str) -> float:
        """Milliseconds from the key to the end of the painting."""
        began = now()
        self.press(letter)
        self.until_painted()
        return 1000 * (now() - began)

    def step(self, steps: int) -> dict[str, float]:
        times = []
        for _ in range(steps):
            self.pause(PACE_MS)
            times.append(self.timed("d"))
        assert self.space.browser.place == steps
        return _summary("step_ms", times)

    def hold(self, seconds: float = 2.0) -> dict[str, float]:
        """The key repeats by the clock, whether the window is ready or not."""
        first, began, lateness = self.space.browser.place, now(), []
        for number in range(round(seconds / KEY_REPEAT_S)):
            due = began + number * KEY_REPEAT_S
            self.until(lambda due=due: now() >= due)
            lateness.append(now() - due)
            self.press("d", repeated=number > 0)
        released, last = now(), self.space.browser.place
        self.until_painted()
        stop_ms = 1000 * (now() - released)
        self.pause(300)
        return {
            "held_late_ms": 1000 * max(lateness),
            "held_stop_ms": stop_ms,
            "held_overrun": self.space.browser.place - last,
            "held_rate": (last - first) / seconds,
        }

    def save(self) -> dict[str, float]:
        """A box is drawn first, and the key names it. It is on disk when the key is handled."""
        from hazop_annotator.regions import Box

        tagger, stored, painted = self.space.tagger, [], []
        tagger.keys.use(444)
        for _ in range(15):
            self.timed("d")
            tagger.choose(None)
            tagger.set_regions([Box(2, 2, 18, 18)])
            self.space.setFocus()
            self.pause(PACE_MS)
            began = now()
            self.press("1")
            stored.append(1000 * (now() - began))
            assert tagger.tag.regions
            self.until_painted()
            painted.append(1000 * (now() - began))
        return _summary("save_ms", stored) | _summary("save_painted_ms", painted)

    def drag(self, corners: int = 500) -> dict[str, float]:
        from PySide6.QtCore import QPoint, QPointF, Qt
        from PySide6.QtTest import QTest

        from hazop_annotator.regions import Polygon

        space, canvas = self.space, self.space.view.canvases[0]
        x, y = canvas.picture.width / 2, canvas.picture.height / 2
        turns = [(2 * math.pi * n / corners, y * (0.6 + 0.1 * (n % 2))) for n in range(corners)]
        points = [(x + reach * math.cos(turn), y + reach * math.sin(turn)) for turn, reach in turns]
        space.tagger.choose(457)
        space.tagger.set_regions([Polygon(points)])
        space.editor.choose_tool("select")
        times = []
        for grip in (lambda: (x, y), lambda: space.tagger.regions[0].points[0]):
            before, at = space.tagger.regions, canvas.to_screen().map(QPointF(*grip())).toPoint()
            QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=at)
            for _ in range(50):
                at, began = at + QPoint(2, 1), now()
                QTest.mouseMove(canvas, at)
                self.until_painted()
                times.append(1000 * (now() - began))
                self.pause(8)
            QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=at)
            assert space.tagger.regions != before
        return _summary("drag_ms", times)

    def memory(self, steps: int) -> dict[str, float]:
        import psutil

        sizes = []
        for _ in range(steps):
            self.timed("d")
            sizes.append(psutil.Process().memory_info().rss / 2**20)
        quarter = len(sizes) // 4
        return {"early_mib": max(sizes[:quarter]), "late_mib": max(sizes[-quarter:])}


def _summary(name: str, times: list[float]) -> dict[str, float]:
    p95 = sorted(times)[math.ceil(0.95 * len(times)) - 1]
    return {f"{name}_median": statistics.median(times), f"{name}_p95": p95}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("browse", "save", "memory"))
    parser.add_argument("path", type=Path)
    parser.add_argument("steps", type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HAZOP_HOME=home, QT_QPA_PLATFORM="offscreen")
        driver = Driver()
        figures = {"start_s": driver.start_s, **driver.open(args.path)}
        if args.job == "browse":
            figures |= driver.step(args.steps) | driver.hold() | driver.drag()
        else:
            figures |= driver.save() if args.job == "save" else driver.memory(args.steps)
        driver.window.close()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
