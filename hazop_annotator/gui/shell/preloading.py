"""Loading what the first frame needs while the user is still on the start page."""

from importlib import import_module
from pkgutil import resolve_name

from PySide6.QtCore import QTimer

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.gui import parts
from hazop_annotator.gui.shell.window import MainWindow

_AFTER_PAINTING_MS = 100
_BETWEEN_MS = 5


def preload(window: MainWindow) -> None:
    """Qt classes are defined on the window's thread, one part at a time between its events."""
    waiting = [*parts.EXTENSIONS, parts.WORKSPACES["tag"].workspace]

    def load_next() -> None:
        resolve_name(f"hazop_annotator.gui.{waiting.pop()}")
        if waiting:
            QTimer.singleShot(_BETWEEN_MS, window, load_next)
        else:
            window.opener.background.start(_load_libraries)

    QTimer.singleShot(_AFTER_PAINTING_MS, window, load_next)


def _load_libraries() -> str:
    import_module("cv2")
    import_module("natsort").natsorted(["compiles its patterns"])
    return builtin_checklist("stereo").digest
