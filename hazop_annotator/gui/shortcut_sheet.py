"""The sheet of all keys that work in the current workspace."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from hazop_annotator.gui.commands import ActionTable, Command
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.layouts import Scroller, panel
from hazop_annotator.gui.widgets import STRETCH, card, column, label, row

_COLUMNS = 3


class ShortcutSheet(Dialog):
    def __init__(self, window: QWidget, actions: ActionTable) -> None:
        super().__init__(window, "Keyboard shortcuts")
        groups: dict[str, list[Command]] = defaultdict(list)
        for command in sorted(actions.active(), key=lambda command: command.group):
            if command.keys:
                groups[command.menu or "More"].append(command)
        columns: list[list[str]] = [[] for _ in range(_COLUMNS)]
        for title in sorted(groups, key=lambda title: -len(groups[title])):
            min(columns, key=lambda held: sum(len(groups[each]) + 3 for each in held)).append(title)
        cards = (column(*(_card(each, groups[each]) for each in held), STRETCH) for held in columns)
        sheet = panel(row(*cards))
        scroller = Scroller(sheet)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.fill(scroller)
        self.add_buttons("Close", "")
        wanted = sheet.sizeHint()
        self.resize(
            min(wanted.width() + 60, window.width()), min(wanted.height() + 100, window.height())
        )


def _card(title: str, commands: list[Command]) -> QFrame:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(4)
    for line, command in enumerate(commands):
        grid.addWidget(label(command.title.rstrip("…")), line, 0)
        grid.addWidget(label(command.key_text, "section"), line, 1, Qt.AlignmentFlag.AlignRight)
    return card(label(title, "heading"), grid, margin=12)
