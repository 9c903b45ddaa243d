"""Going to a frame by its id or its number."""

from PySide6.QtWidgets import QLineEdit, QWidget

from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.widgets import label
from hazop_annotator.study.tagging.browsing import find_row


def ask_for_frame(window: QWidget, browser: Browser) -> None:
    dialog = Dialog(window, "Go to a frame")
    field, answer = QLineEdit(placeholderText="Part of its id, or its number"), label(role="muted")
    field.setMinimumWidth(320)
    dialog.fill(field, answer)
    go = dialog.add_buttons("Go")
    go.setEnabled(False)

    def look(text: str) -> None:
        row = find_row(browser.index, text)
        answer.setText("No frame matches." if row is None else browser.index.ids[row])
        go.setEnabled(row is not None)

    field.textChanged.connect(look)
    dialog.accepted.connect(lambda: browser.show(browser.dataset, answer.text()))
    dialog.open()
