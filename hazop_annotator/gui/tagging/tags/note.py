"""The field for a tag's note. What is typed is saved before anything else can happen."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QHideEvent
from PySide6.QtWidgets import QLineEdit

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.widgets import timer
from hazop_annotator.study.tagging import LONGEST_NOTE

_PAUSE_MS = 2000


class NoteField(QLineEdit):
    def __init__(self, context: Context, browser: Browser, tagger: Tagger) -> None:
        super().__init__(maxLength=LONGEST_NOTE)
        context.actions.keep_spelled(self, self.setPlaceholderText, "Note ({tag.note})")
        self.setAccessibleName("Note")
        self._browser, self._tagger = browser, tagger
        self._is_read_only = context.desk.is_read_only
        self._unsaved: tuple[str, int] | None = None  # the frame and HID that the text is for
        self._pause = timer(self, _PAUSE_MS, self.save)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.textEdited.connect(self._edited)
        tagger.acting.connect(self.save)
        browser.leaving.connect(self.save)
        tagger.changed.connect(self._show_note)

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, None
        if unsaved is not None:
            self._tagger.set_note(self._browser.dataset, *unsaved, self.text())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.save()

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()

    def _edited(self) -> None:
        tag, frame = self._tagger.tag, self._browser.frame
        if tag is not None and frame is not None:
            self._unsaved = frame, tag.hid
            self._pause.start()

    def _show_note(self) -> None:
        if self._unsaved is not None:
            return
        tag = self._tagger.tag
        if (note := tag.note if tag else "") != self.text():
            self.setText(note)
            self.setCursorPosition(0)
        self.setEnabled(tag is not None and not self._is_read_only)
