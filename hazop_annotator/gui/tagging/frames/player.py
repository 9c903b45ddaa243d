"""Playing a sequence."""

from PySide6.QtCore import QTimer

from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.viewer import FrameView

_FRAME_MS = 100


class Player(QTimer):
    """It skips no frame, and stops at the end of the sequence or when the analyst moves."""

    def __init__(self, browser: Browser, view: FrameView) -> None:
        super().__init__(view, interval=_FRAME_MS)
        self._browser = browser
        self._view = view
        self._expected = 0
        self.timeout.connect(self._advance)
        browser.listed.connect(self.stop)
        browser.moved.connect(self._stop_if_moved_by_hand)

    def toggle(self) -> None:
        if self.isActive():
            self.stop()
            return
        if self._is_at_end():
            self._browser.go(self._browser.group_at(self._browser.place).start)
        self._expected = self._browser.place
        self.start()

    def _is_at_end(self) -> bool:
        group = self._browser.group_at(self._browser.place)
        return self._browser.place == group.start + group.length - 1

    def _stop_if_moved_by_hand(self) -> None:
        if self._browser.place != self._expected:
            self.stop()

    def _advance(self) -> None:
        if self._is_at_end() or not self._view.isVisible():
            self.stop()
        elif not self._view.is_waiting:
            self._expected += 1
            self._browser.step(1)
