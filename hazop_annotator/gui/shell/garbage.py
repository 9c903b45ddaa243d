"""Collecting garbage on the window's thread, in portions too small to stall it."""

import gc
import sys
import time

from PySide6.QtCore import QObject

from hazop_annotator.gui.widgets import timer

_LOOK_EVERY_MS = 50
_MOST_YOUNG = 10_000  # objects, which take a few milliseconds
_YOUNG_EVERY_S, _OLD_EVERY_S = 1, 300
_LIBRARY = 100  # modules


class Collector(QObject):
    """Left alone, Python's runs in any thread, and a widget that is freed there crashes Qt."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._freeze()
        self._young_at = self._old_at = time.monotonic()
        timer(self, _LOOK_EVERY_MS, self._look, repeats=True).start()

    def _look(self) -> None:
        now = time.monotonic()
        if gc.get_count()[0] < _MOST_YOUNG and now < self._young_at + _YOUNG_EVERY_S:
            return
        self._young_at = now
        if now > self._old_at + _OLD_EVERY_S:
            self._old_at = now
            gc.collect()
        else:
            gc.collect(1)
        if len(sys.modules) > self._modules + _LIBRARY:
            self._freeze()

    def _freeze(self) -> None:
        """Libraries stay for good, and going through them would be most of a full collection.

        Whatever else lives now is spared too, which can happen only a few times.
        """
        gc.freeze()
        self._modules = len(sys.modules)
