"""The sheet of all keys that work in the current workspace."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from PySide6.QtWidgets import QDialogButtonBox, QFrame, QWidget

from hazop_annotator.gui.commands import ActionTable, Command
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.keys.rebinding import KeysDialog
from hazop_annotator.gui.layouts import Scroller, panel
from hazop_annotator.gui.widgets import STRETCH, button, card, column, label, row

_COLUMN_WIDTH, _MOST_COLUMNS = 400, 3
Line = tuple[str, str]  # what it does, and its keys


class ShortcutSheet(Dialog):
    def __init__(self, window: QWidget, actions: ActionTable) -> None:
        super().__init__(window, "Keyboard shortcuts")
        self._actions = actions
        self._columns = min(max(window.width() // _COLUMN_WIDTH, 1), _MOST_COLUMNS)
        self.scroller = Scroller()
        self.fill(self.scroller)
        self.add_buttons("Close", "")
        change = button("Change keys…", lambda: KeysDialog(self, actions).open())
        change.setAutoDefault(False)  # Enter closes the sheet
        self.buttons.addButton(change, QDialogButtonBox.ButtonRole.ResetRole)
        self._list_keys()
        actions.keys_changed.connect(self._list_keys)
        width = min(self._columns * _COLUMN_WIDTH + 60, window.width())
        self.resize(width, window.height() - 60)

    def _list_keys(self) -> None:
        menus: dict[str, list[Command]] = defaultdict(list)
        for command in sorted(self._actions.active(), key=lambda command: command.group):
            if command.keys:
                menus[command.menu or "More"].append(command)
        groups = {title: list(_lines(commands)) for title, commands in menus.items()}
        columns: list[list[str]] = [[] for _ in range(self._columns)]
        for title in sorted(groups, key=lambda title: -len(groups[title])):
            min(columns, key=lambda held: sum(len(groups[each]) + 3 for each in held)).append(title)
        sheet = row()
        for held in columns:
            sheet.addLayout(column(*(_card(each, groups[each]) for each in held), STRETCH), 1)
        self.scroller.setWidget(panel(sheet))


def _lines(commands: list[Command]) -> Iterator[Line]:
    """Commands that differ only in their number, as their keys do, share a line."""

    def without_number(command: Command) -> Line:
        number = "".join(re.findall(r"\d", command.title))
        if number and command.key_text.endswith(number):
            return command.title.replace(number, "n"), command.key_text.removesuffix(number)
        return command.title, command.key_text

    for (title, _), alike in groupby(commands, without_number):
        first, *rest = alike
        if rest:
            yield title, f"{first.key_text} to {rest[-1].key_text}"
        else:
            yield first.title.rstrip("…"), first.key_text


def _card(title: str, lines: list[Line]) -> QFrame:
    rows = column(spacing=4)
    for text, keys in lines:
        words = label(text, wrap=True)
        rows.addLayout(row(words, label(keys, "section"), spacing=14, growing=words))
    return card(label(title, "heading"), rows, margin=12)
