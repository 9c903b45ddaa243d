"""Using the window as a person does: by keys and clicks."""

import time
import warnings

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit

from hazop_annotator.gui.exchange.export_dialogs import TableDialog

PATIENCE_MS = 60_000
_DEEPEST_LAYOUT = 12  # each round of requests reaches one more parent


def until(qtbot, condition, patience_ms=PATIENCE_MS):
    """Let the window work until it holds. Most waits are over before `waitUntil` would look."""
    start = time.monotonic()
    while not condition():
        waited_ms = 1000 * (time.monotonic() - start)
        assert waited_ms < patience_ms, f"It has not happened in {patience_ms} ms."
        qtbot.wait(1 + min(int(waited_ms / 20), 20))
    for _ in range(_DEEPEST_LAYOUT):  # or what has just been shown may not be in its place yet
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def press(window, *keys):
    """Press keys such as "Ctrl+Z" on whatever has the focus."""
    for key in keys:
        # Offscreen, a dialog that has been hidden keeps the focus, and its parent seems active.
        is_active = window.isActiveWindow() and QApplication.activeWindow()
        if not QApplication.activeModalWidget() and not is_active:
            window.activateWindow()
            QApplication.processEvents()
            QTest.qWaitForWindowActive(window)
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))


def click(parent, text):
    """Click the visible button with that text."""
    buttons = parent.findChildren(QAbstractButton)
    (button,) = (each for each in buttons if each.isVisible() and each.text() == text)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def turn_wheel(widget, point, notches=2, modifiers=Qt.KeyboardModifier.NoModifier):
    """Through the window, so that a turn which the widget leaves reaches its parents."""
    window = widget.window()
    place = QPointF(widget.mapTo(window, point))
    QTest.wheelEvent(window.windowHandle(), place, QPoint(0, 120 * notches), QPoint(), modifiers)
    QApplication.processEvents()


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    # Older Qt takes only a QPoint here, which newer Qt deprecates.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        entering = QDragEnterEvent(QPoint(300, 300), *how)
    QApplication.sendEvent(window, entering)
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))


def dialog(qtbot, window, kind):
    """Wait for a dialog of that class to show."""

    def shown():
        return [each for each in window.findChildren(kind) if each.isVisible()]

    until(qtbot, shown)
    return shown()[-1]


def choose_path(qtbot, window, path):
    """Type a path into the file chooser that is opening, and accept it."""
    field = dialog(qtbot, window, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)


def export_table(qtbot, window, letters, path):
    """Choose a table by its first letters, and wait until it is written."""
    press(window, "Ctrl+E")
    shown = dialog(qtbot, window, TableDialog)
    QTest.keyClicks(shown.choices, letters)
    click(shown, "Export…")
    choose_path(qtbot, window, path)
    settle(qtbot, window.view.context)


def settle(qtbot, context):
    """Wait until the background has nothing left to do."""
    until(qtbot, lambda: context.background.is_idle)
