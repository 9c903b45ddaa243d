"""One row in full: what the generic list says, its title and criterion, and likely duplicates."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit

from hazop_annotator.checklist import Entry
from hazop_annotator.checklist.draft import Draft, DraftRow
from hazop_annotator.checklist.duplicates import Suggestion, likely_duplicates
from hazop_annotator.checklist.everyday import everyday
from hazop_annotator.checklist.files import GENERIC, LONGEST_TEXT
from hazop_annotator.checklist.glossary import CASES, GUIDE_WORD, origin
from hazop_annotator.gui.checklist.rows import decision_text, summary
from hazop_annotator.gui.commands import ActionTable
from hazop_annotator.gui.layouts import Scroller, panel
from hazop_annotator.gui.widgets import STRETCH, button, column, combo, label, row, timer, tooltip

MOST_SUGGESTIONS = 5
DECISION_KEYS = {"relevant": "R", "not-relevant": "N", "duplicate": "D", "undecided": "U"}
_CHOICES = {
    "scope": {"Any scope": "", "Needs a region": "region", "Whole frame": "frame"},
    "test_case": {"Any test case": ""} | {name: case for case, (name, _) in CASES.items()},
}
_PAUSE_MS = 700  # in the typing, after which it is stored


class _Criterion(QPlainTextEdit):
    finished = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()
        else:
            super().keyPressEvent(event)


class RowCard(Scroller):
    worded = Signal(int, object)  # a HID, and the fields that were typed
    duplicate_chosen = Signal(int)  # its place among the suggestions
    finished = Signal()  # by Enter in the criterion

    def __init__(self, actions: ActionTable) -> None:
        super().__init__()
        self.suggestions: list[Suggestion] = []
        self._shown: DraftRow | None = None
        self._typing = timer(self, _PAUSE_MS, self.store_typing)
        self._heading, self._decision = label("", "heading"), label("", "muted")
        self._kind = label("", "muted", wrap=True)
        self._kind.setToolTip(tooltip(f"Location · parameter · guide word. {GUIDE_WORD}"))
        self._generic = QFormLayout(verticalSpacing=4)
        self._texts = {name: label(wrap=True) for name in GENERIC}
        for name, text in self._texts.items():
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._generic.addRow(label(name.capitalize(), "muted"), text)
        self._buttons = {}
        for decision in DECISION_KEYS:
            caption = f"{decision.replace('-', ' ').capitalize()} ({{row.{decision}}})"
            made = self._buttons[decision] = button("", actions.action(f"row.{decision}").trigger)
            actions.keep_spelled(made, made.setText, caption)
            made.setCheckable(True)
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._make_fields()
        self._make_list()
        wording = label("", "section")
        keys = "Title ({row.title}) and criterion ({row.criterion})"
        actions.keep_spelled(wording, wording.setText, keys)
        layout = column(
            row(*self._buttons.values(), spacing=4),
            row(self._heading, STRETCH, self._decision),
            self._kind,
            self._generic,
            wording,
            self.title,
            self.criterion,
            row(*self._choices.values()),
            self.words,
            self.example,
            self._list_heading,
            self._list,
            spacing=6,
            margin=(12, 0, 0, 0),
        )
        page = panel(layout)
        self.setWidget(page)
        self.setMinimumWidth(page.minimumSizeHint().width() + 16)

    @property
    def is_at_title(self) -> bool:
        return self.title.hasFocus()

    def write_title(self) -> None:
        self.title.setFocus()
        self.title.selectAll()

    def write_criterion(self) -> None:
        self.criterion.setFocus()
        self.criterion.moveCursor(QTextCursor.MoveOperation.End)

    def show_row(self, draft: Draft, hid: int | None) -> None:
        """Call `store_typing` first."""
        self.setEnabled(hid is not None)
        shown = self._shown = None if hid is None else draft.rows[hid]
        self._heading.setText("No row matches" if shown is None else f"HID {hid}")
        self._show_suggestions(draft, hid)
        if shown is None:
            return
        entry = shown.entry
        self._kind.setText(origin(entry))
        for name, text in self._texts.items():
            text.setText(getattr(shown, name))
            self._generic.setRowVisible(text, bool(text.text()))
        self.title.setText(entry.title)
        self.criterion.setPlainText(entry.criterion)
        self._show_everyday(draft.task, entry)
        for name, box in self._choices.items():
            box.setCurrentIndex(max(box.findData(getattr(entry, name)), 0))
        self._typing.stop()
        self.show_decision(draft)

    def show_decision(self, draft: Draft) -> None:
        """It leaves the fields alone, so that it can follow each pause in the typing."""
        if self._shown is not None:
            shown = self._shown = draft.rows[self._shown.hid]
            self._decision.setText(decision_text(shown))
            for decision, made in self._buttons.items():
                made.setChecked(decision == shown.decision)

    def store_typing(self) -> None:
        self._typing.stop()
        if self._shown is None:
            return
        fields = {name: box.currentData() for name, box in self._choices.items()}
        fields |= {"title": self.title.text(), "criterion": self.criterion.toPlainText()}
        fields |= {"words": self.words.text(), "example": self.example.text()}
        if typed := {
            name: text[:LONGEST_TEXT]
            for name, text in fields.items()
            if text.split() != getattr(self._shown.entry, name).split()
        }:
            self.worded.emit(self._shown.hid, typed)

    def _make_fields(self) -> None:
        self.title = QLineEdit(placeholderText="Title", maxLength=LONGEST_TEXT)
        self.criterion = _Criterion(placeholderText="Exactly what a test image must show")
        self.criterion.setTabChangesFocus(True)
        self.criterion.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        self.words = QLineEdit(maxLength=LONGEST_TEXT)
        self.words.setPlaceholderText("Your own words for the search, with commas between")
        self.example = QLineEdit(maxLength=LONGEST_TEXT)
        self.words.setAccessibleName("Everyday words")
        self.example.setAccessibleName("Example")
        for field in (self.title, self.words, self.example):
            field.textEdited.connect(lambda: self._typing.start())
        self.criterion.textChanged.connect(self._typing.start)
        self.criterion.finished.connect(self.finished)
        self._choices = {name: combo(choices) for name, choices in _CHOICES.items()}
        for box in self._choices.values():
            box.activated.connect(self.store_typing)
        self._choices["test_case"].setToolTip(tooltip("\n".join(map(": ".join, CASES.values()))))

    def _show_everyday(self, task: str, entry: Entry) -> None:
        built_in = everyday(task, replace(entry, words="", example=""))
        words = ", ".join([*built_in.called, *built_in.shown_by])
        self.words.setText(entry.words)
        self.words.setToolTip(tooltip(words and f"The search knows these already: {words}"))
        self.example.setText(entry.example)
        self.example.setPlaceholderText(built_in.example or "An everyday example, in one sentence")

    def _make_list(self) -> None:
        self._list_heading = label("", "section")
        self._list = QListWidget()
        self._list.setWordWrap(True)
        self._list.setSpacing(5)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.doubleClicked.connect(lambda index: self.duplicate_chosen.emit(index.row()))

    def _show_suggestions(self, draft: Draft, hid: int | None) -> None:
        self.suggestions = [] if hid is None else likely_duplicates(draft, hid, MOST_SUGGESTIONS)
        found = "Likely duplicates: press a number to merge into that row"
        self._list_heading.setText(found if self.suggestions else "No likely duplicates")
        self._list.clear()
        for key, (other, likeness, is_pointed_at) in enumerate(self.suggestions, 1):
            why = "this row points to it" if is_pointed_at else f"{likeness:.0%} alike"
            head = f"({key})  HID {other.hid} · {decision_text(other)} · {why}"
            item = QListWidgetItem(f"{head}\n{summary(other)}", self._list)
            item.setToolTip(tooltip(origin(other.entry)))
