"""Finding and running any command by typing part of its name."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from hazop_annotator.gui.chooser import Chooser, Option
from hazop_annotator.gui.commands import ActionTable, Command

_LEAST_LIKENESS = 75


class CommandPalette(Chooser):
    def __init__(self, window: QWidget, actions: ActionTable) -> None:
        def run(name: str) -> None:
            # Afterwards, since closing a study would delete this dialog while it handles the key.
            action = actions.action(name)
            QTimer.singleShot(0, action, action.trigger)

        matches = partial(_matches, [each for each in actions.active() if each.is_enabled])
        super().__init__(window, "Find a command", "Run", matches, run)
        self.resize(560, 440)
        self.body.setContentsMargins(10, 10, 10, 10)
        self.buttons.hide()
        self.field.setPlaceholderText("Type what you want to do")
        self.field.returnPressed.connect(self.accept)
        self.list.itemClicked.connect(self.accept)


def _matches(commands: list[Command], text: str) -> list[Option]:
    from rapidfuzz import fuzz

    def likeness(command: Command) -> float:
        name, words = f"{command.title} {command.menu}".casefold(), text.casefold().split()
        worst = min((fuzz.partial_ratio(word, name) for word in words), default=100)
        return worst + name.startswith(text.casefold())

    return [
        Option(f"{each.menu}: {each.title}" if each.menu else each.title, each.id, each.key_text)
        for each in sorted(commands, key=likeness, reverse=True)
        if likeness(each) >= _LEAST_LIKENESS
    ]
