"""Asks what a video or a bag holds, where no two views were found in it."""

from collections.abc import Callable

from PySide6.QtWidgets import QListWidget, QWidget

from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import label
from hazop_annotator.recordings.model import NotStereo, Options


class ViewsDialog(Dialog):
    def __init__(
        self, parent: QWidget, refusal: NotStereo, then: Callable[[Options], object]
    ) -> None:
        super().__init__(parent, "No stereo pair found")
        self.resize(620, 300)
        self.message = label(str(refusal), "muted", wrap=True)
        self.choices = QListWidget()
        self.choices.setSpacing(3)
        self.choices.addItems(list(refusal.choices))
        self.fill(label("What does it hold?", "heading"), self.message, self.choices)
        go_on = self.add_buttons("Continue")
        go_on.setEnabled(False)
        self.choices.itemSelectionChanged.connect(lambda: go_on.setEnabled(True))
        self.choices.itemDoubleClicked.connect(lambda _: self.accept())
        self.accepted.connect(lambda: then(refusal.choices[self.choices.currentItem().text()]))
