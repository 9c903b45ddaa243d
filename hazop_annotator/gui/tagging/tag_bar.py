"""The tags of the frame in view, and the chosen one's severity and note."""

from PySide6.QtWidgets import QFrame, QToolButton

from hazop_annotator.errors import counted
from hazop_annotator.gui.tagging.note import NoteField
from hazop_annotator.gui.tagging.painted import Chip, Chips
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.widgets import label, row, tool_button
from hazop_annotator.store.tagging.opinions import SEVERITIES, Opinion


class TagBar(QFrame):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.setObjectName("bar")
        self._tagger = tagger
        context = tagger.context
        self.chips = Chips(context)
        self.chips.clicked.connect(tagger.choose)
        self.note = NoteField(tagger)
        self.note.setMinimumWidth(120)

        def button(command: str, text: str = "") -> QToolButton:
            if text:
                context.action(command).setIconText(text)
            return tool_button(context.action(command), with_text=bool(text))

        severities = [button(f"tag.severity.{each}", str(each)) for each in SEVERITIES]
        line = row(
            self.chips,
            label("Severity", "muted"),
            row(*severities, spacing=0),
            self.note,
            row(button("tag.copy"), button("tag.delete"), button("blind.tags"), spacing=0),
            button("frame.reviewed", "Reviewed"),
        )
        line.setStretch(0, 2)
        line.setStretch(3, 1)
        line.setContentsMargins(10, 5, 6, 5)
        self.setLayout(line)
        tagger.changed.connect(self._show_tags)

    def _show_tags(self) -> None:
        tags = sorted(self._tagger.tags, key=lambda tag: tag.analyst != self._tagger.analyst)
        advice = "No tags yet. Search with /, then press Enter or draw."
        if self._tagger.browser.is_synthetic:
            advice = "Its id names the original frame, the hazard and its strength."
        elif self._tagger.is_fixed:
            advice = "No tags. The study is read-only."
        self.chips.show_chips([self._chip(tag) for tag in tags], advice)

    def _chip(self, tag: Opinion) -> Chip:
        tagger = self._tagger
        title, is_own = tagger.title_of(tag.hid), tag.analyst == tagger.analyst
        facts = [
            tag.analyst,
            counted(len(tag.regions), "region") if tag.regions else "whole frame",
            *[f"severity {tag.severity}"] * bool(tag.severity),
            tag.origin,
            *["assisted"] * tag.assisted,
        ]
        return Chip(
            tag.hid,
            title if is_own else f"{title} · {tag.analyst}",
            tagger.colour_of(tag.hid),
            f"{title}\n{', '.join(facts)}\n{tag.note}".strip(),
            is_chosen=is_own and tag.hid == tagger.hid,
            is_foreign=not is_own,
        )
