"""The one table of actions, which feeds menus, shortcuts, the palette and the shortcut sheet."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from hazop_annotator.gui.widgets import icon, no_mnemonic, timer, tooltip

_AFTER_PAINTING_MS = 8
_FIRST_MENUS = ("File", "Edit", "View")


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Callable[[], object]
    keys: Sequence[str] = ()  # in Qt's portable spelling; Ctrl is Command on a Mac
    menu: str = ""  # none: only in the palette and on the shortcut sheet
    icon: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    group: int = 50  # its place in the menu; a line is drawn between groups
    repeats: bool = True  # while its key is held

    @property
    def key_text(self) -> str:
        native = QKeySequence.SequenceFormat.NativeText
        return ", ".join(QKeySequence(key).toString(native) for key in self.keys)

    @property
    def is_enabled(self) -> bool:
        return self.enabled is None or bool(self.enabled())


def undo_and_redo(turn: Callable[[bool], object], can: Callable[[bool], bool]) -> list[Command]:
    """Both functions are told whether it is a redo."""

    def command(name: str, redo: bool, *keys: str) -> Command:
        run, enabled = partial(turn, redo), partial(can, redo)
        return Command(name, name.capitalize(), run, keys, "Edit", name, enabled, group=0)

    return [command("undo", False, "Ctrl+Z"), command("redo", True, "Ctrl+Shift+Z", "Ctrl+Y")]


class ActionTable(QObject):
    """Commands come in sets, each under its owner's name, and a set is active or not."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._sets: dict[str, list[Command]] = {}
        self._actions: dict[str, QAction] = {}
        self._active: list[str] = []
        self._is_running = self._is_update_wanted = False
        self._last_run = -math.inf
        self._soon = timer(self, _AFTER_PAINTING_MS, self.update)
        # Around each update, so that all commands can ask their study in one transaction.
        self.at_once: Callable[[], AbstractContextManager[object]] = nullcontext

    def add(self, owner: str, commands: Iterable[Command]) -> None:
        for command in commands:
            self._sets.setdefault(owner, []).append(command)
            action = self.action(command.id)
            action.setText(no_mnemonic(command.title))
            action.setShortcuts([QKeySequence(key) for key in command.keys])
            action.setCheckable(command.checked is not None)
            action.setAutoRepeat(command.repeats)
            keys = f" ({command.key_text})" if command.keys else ""
            action.setToolTip(tooltip(command.title.rstrip("…") + keys))
            if command.icon:
                action.setIcon(icon(command.icon))
                action.setIconVisibleInMenu(command.checked is None)
            action.triggered.connect(lambda _=False, command=command: self._run(command))

    def remove_all_but(self, owner: str) -> None:
        self.at_once = nullcontext
        self.activate([owner])
        self._sets = {owner: self._sets[owner]}
        for name in self._actions.keys() - {command.id for command in self._sets[owner]}:
            self._actions.pop(name).deleteLater()

    def action(self, command_id: str) -> QAction:
        """It may be asked for, to make a button, before its command has been added."""
        if command_id not in self._actions:
            self._actions[command_id] = QAction(self)
            self._actions[command_id].setObjectName(command_id)
            # Else macOS moves commands to the application's menu, by guessing from their titles.
            self._actions[command_id].setMenuRole(QAction.MenuRole.NoRole)
        return self._actions[command_id]

    def activate(self, owners: Sequence[str]) -> None:
        for command in self.active():
            self._window.removeAction(self._actions[command.id])
        self._active = list(owners)
        self._window.addActions([self._actions[command.id] for command in self.active()])
        self._build_menus()
        self.update()

    def active(self) -> list[Command]:
        return [command for owner in self._active for command in self._sets.get(owner, ())]

    @property
    def idle_seconds(self) -> float:
        """Since the last command. Any thread may ask."""
        return time.monotonic() - self._last_run

    def update(self) -> None:
        if self._is_running:  # one update follows the command
            self._is_update_wanted = True
            return
        self._soon.stop()
        with self.at_once():
            for command in self.active():
                action = self._actions[command.id]
                if command.enabled is not None:
                    action.setEnabled(command.is_enabled)
                if command.checked is not None:
                    action.setChecked(bool(command.checked()))

    def _run(self, command: Command) -> None:
        self._is_running, self._is_update_wanted = True, command.checked is not None
        try:
            if command.is_enabled:
                command.run()
        finally:
            self._is_running, self._last_run = False, time.monotonic()
            if self._is_update_wanted:
                self.update()
            else:  # most commands change no other, and their effect should be painted first
                self._soon.start()

    def _build_menus(self) -> None:
        bar = self._window.menuBar()
        for old in bar.findChildren(QMenu):
            if old.menuAction() in bar.actions():
                old.deleteLater()
        bar.clear()
        commands = sorted(self.active(), key=lambda command: command.group)
        titles = dict.fromkeys([*_FIRST_MENUS, *(command.menu for command in self.active())])
        for title in sorted(filter(None, titles), key=lambda title: title == "Help"):
            if own := [command for command in commands if command.menu == title]:
                menu = bar.addMenu(title)
                menu.aboutToShow.connect(self.update)
                for _, group in groupby(own, lambda command: command.group):
                    menu.addSeparator()
                    menu.addActions([self._actions[command.id] for command in group])
