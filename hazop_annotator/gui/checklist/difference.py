"""What a revised checklist would change, shown before the study takes it."""

from collections.abc import Callable
from difflib import SequenceMatcher
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QTreeWidget, QTreeWidgetItem, QWidget

from hazop_annotator.checklist.difference import EDITED, MERGED, REWORDED, Change, Difference
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import card, label

_COLUMNS = {"Change": 100, "HID": 60, "Tags": 60, "Title": 260, "Now": 200}
_MOST_SHOWN = 600  # characters of a criterion


class DifferenceDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        name: str,
        difference: Difference,
        theme: Theme,
        take: Callable[[], object],
    ) -> None:
        super().__init__(parent, "Take a revised checklist")
        self.resize(880, 620)
        self._changes, self._theme = difference.changes, theme
        self.summary = label("\n".join(difference.lines), wrap=True)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAlternatingRowColors(True)
        self.table.setHeaderLabels(list(_COLUMNS))
        for place, width in enumerate(_COLUMNS.values()):
            self.table.setColumnWidth(place, width)
        height = self.fontMetrics().height() + 10
        for each in self._changes:
            now = f"part of {each.after}" if each.kind == MERGED else each.after
            cells = [each.kind.capitalize(), str(each.hid), f"{each.tags:,}", each.title, now]
            QTreeWidgetItem(self.table, cells).setSizeHint(0, QSize(0, height))
        self.detail = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.detail.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fill(label(f"If the study takes “{name}”", "heading", wrap=True), self.summary)
        self.fill(self.table, card(self.detail, margin=10), growing=self.table)
        self.fill(label("No tag is deleted, and Undo brings the present list back.", "muted"))
        self.add_buttons("Take this checklist")
        self.accepted.connect(take)
        self.table.currentItemChanged.connect(self._show_detail)
        if first := self.table.topLevelItem(0):
            self.table.setCurrentItem(first)

    def _show_detail(self) -> None:
        change = self._changes[self.table.currentIndex().row()]
        title = escape(change.title[:_MOST_SHOWN])
        self.detail.setText(f"<b>{change.hid} {title}</b><br>{self._markup(change)}")

    def _markup(self, change: Change) -> str:
        before, after = change.before[:_MOST_SHOWN], change.after[:_MOST_SHOWN]
        if change.kind == MERGED:
            return f"{escape(before)}<br>Its tags go to <b>{escape(after)}</b>."
        if change.kind not in (REWORDED, EDITED):
            return escape(before or after)
        old, new, parts = before.split(), after.split(), []
        for what, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            gone, come = escape(" ".join(old[start:end])), escape(" ".join(new[new_start:new_end]))
            if what == "equal":
                parts.append(come)
            else:
                parts.append(f'<s style="color: {self._theme.danger}">{gone}</s>')
                parts.append(f'<u style="color: {self._theme.good}">{come}</u>')
        return " ".join(parts)
