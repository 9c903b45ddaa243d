"""Setting up the process for a window, and running it."""

import signal
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.gui import parts
from hazop_annotator.gui.shell.ahead import ResultsAhead
from hazop_annotator.gui.shell.crashes import report_crashes
from hazop_annotator.gui.shell.garbage import Collector
from hazop_annotator.gui.shell.window import MainWindow

_AFTER_PAINTING_MS = 100
_BETWEEN_MS = 5


class Application(QApplication):
    """macOS hands a double-clicked file over as an event, not as an argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def application() -> QApplication:
    """The application, tuned so that background threads cannot hold up the window."""
    # With all arguments, so that on macOS Qt does not take them for files to open.
    app = QApplication.instance() or Application(sys.argv)
    assert isinstance(app, QApplication)
    app.setApplicationName("HAZOP Annotator")
    app.setDesktopFileName("hazop-annotator")
    # Each slot and paint event waits this long for the interpreter while a thread computes.
    # The wait starts anew whenever that thread lets go for an instant, so a longer one never ends.
    sys.setswitchinterval(0.00005)
    Collector(app)
    return app


def show_window(path: Path | None, workspace: str | None) -> int:
    app = application()
    window = MainWindow()
    preload(window)
    report_crashes(window)
    _close_when_told(app, window)
    if isinstance(app, Application):
        app.file_opened.connect(window.open_path)
    window.show()
    if path is not None:
        window.open_path(path, workspace)
    return app.exec()


def _close_when_told(app: QApplication, window: MainWindow) -> None:
    """By Ctrl+C, by the end of its terminal, or by logging out."""

    def close(number: int, _: object) -> None:
        if number == signal.SIGINT and window.closing.is_busy:  # Ctrl+C again
            window.closing.give_up()
        QTimer.singleShot(0, window, window.close)  # not in the middle of what was interrupted

    for each in signal.Signals:  # Windows has no SIGHUP, and `nohup` has it ignored
        is_hang_up = each.name == "SIGHUP" and signal.getsignal(each) != signal.SIG_IGN
        if is_hang_up or each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, close)
    app.aboutToQuit.connect(window.close_study)  # Windows ends a session without closing windows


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
    ResultsAhead(window)


def _load_libraries() -> str:
    import_module("hazop_annotator.recordings.discovery")  # and with it OpenCV
    import_module("natsort").natsorted(["compiles its patterns"])
    return builtin_checklist("stereo").digest
