"""The field for a tag's note. What is typed is saved before anything else can happen."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QHideEvent
from PySide6.QtWidgets import QLineEdit

from hazop_annotator.errors import UserError
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.store.tagging.opinions import LONGEST_NOTE

_PAUSE_MS = 2000


class NoteField(QLineEdit):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__(placeholderText="Note (N)", maxLength=LONGEST_NOTE)
        self._tagger = tagger
        self._unsaved: tuple[str, int] | None = None  # the frame and HID that the text is for
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Note")
        self.textEdited.connect(self._edited)
        tagger.acting.connect(self.save)
        tagger.browser.leaving.connect(self.save)
        tagger.changed.connect(self._show_note)

    def save(self) -> None:
        unsaved, self._unsaved = self._unsaved, None
        if unsaved is not None:
            self._store(self._tagger.browser.dataset, *unsaved, self.text())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.save()

    def hideEvent(self, event: QHideEvent) -> None:
        self.save()

    def _store(self, dataset: str, frame: str, hid: int, note: str) -> None:
        context = self._tagger.context
        try:
            with context.desk.action(f"Note on {hid} on {frame}"):
                context.desk.tag(dataset, frame, hid, note=note)
        except UserError as error:
            context.notify(
                f"The note “{note}” on {frame} is not saved. {error}",
                "Try again",
                lambda: self._store(dataset, frame, hid, note),
            )
        context.announce_changes()

    def _edited(self) -> None:
        tag, frame = self._tagger.tag, self._tagger.browser.frame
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
        self.setEnabled(tag is not None and not self._tagger.context.study.store.read_only)
