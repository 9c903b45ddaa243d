"""Giving commands other keys."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QKeySequenceEdit,
    QLineEdit,
    QTreeWidgetItem,
    QWidget,
)

from hazop_annotator.errors import listing
from hazop_annotator.gui.commands import ActionTable, Command, key_text
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import RIGHT, PairList, button, label, row, set_text

_ID = Qt.ItemDataRole.UserRole


class KeysDialog(Dialog):
    """Each change holds at once."""

    def __init__(self, parent: QWidget, actions: ActionTable) -> None:
        super().__init__(parent, "Change keys")
        self.resize(640, 560)
        self._actions = actions
        self.field = QLineEdit(placeholderText="Search the commands of this workspace")
        self.list = PairList(fitted_column=1)
        self.list.setStyleSheet("QTreeView::item { padding: 3px 4px; }")
        self.key = QKeySequenceEdit()
        self.key.setMaximumSequenceLength(1)
        self.key.setAccessibleName("New key")
        self.remark = label(wrap=True)
        self.remark.setMinimumHeight(2 * self.fontMetrics().height())
        self._use = button("Use this key", lambda: self._rebind([self._pressed]), primary=True)
        none = button("No key", lambda: self._rebind([]))
        usual = button("Usual keys", lambda: self._rebind(None))
        line = row(label("New key"), self.key, self._use, none, usual, growing=self.key)
        self.fill(self.field, self.list, line, self.remark, growing=self.list)
        self.add_buttons("Close", "")
        reset = button("Usual keys for all commands", actions.reset_keys)
        self.buttons.addButton(reset, QDialogButtonBox.ButtonRole.ResetRole)
        self.field.textChanged.connect(self._list_commands)
        actions.keys_changed.connect(self._list_commands)
        self.list.itemClicked.connect(lambda: self.key.setFocus())
        self.list.currentItemChanged.connect(self._name_conflicts)
        self.key.keySequenceChanged.connect(self._name_conflicts)
        actions.added.connect(self._name_conflicts)
        self._list_commands()
        actions.all_wanted.emit()

    @property
    def _command_id(self) -> str | None:
        return self.list.currentIndex().siblingAtColumn(0).data(_ID)

    @property
    def _pressed(self) -> str:
        return self.key.keySequence().toString()

    def _list_commands(self) -> None:
        before, words = self._command_id, self.field.text().casefold().split()
        items = {
            command.id: _item(command)
            for command in sorted(self._actions.active(), key=lambda each: each.menu or "~")
            if all(word in f"{_name(command)} {command.key_text}".casefold() for word in words)
        }
        with QSignalBlocker(self.list):
            self.list.clear()
            # Only when finished, since the list measures all its rows again at each change.
            self.list.addTopLevelItems(list(items.values()))
            if items:
                self.list.setCurrentItem(items[before if before in items else next(iter(items))])
        self._name_conflicts()

    def _name_conflicts(self) -> None:
        command_id, key = self._command_id, self._pressed
        self._use.setEnabled(bool(command_id and key) and not self._actions.awaited)
        if not (command_id and key):
            set_text(self.remark, "Click a command, and press its new key.", "muted")
            return
        if self._actions.awaited:
            set_text(self.remark, "Looking up the keys of the other workspaces…", "muted")
            return
        holders, others = self._actions.holders(key, command_id)
        texts = [f"{key_text(key)} would be taken from {_names(holders)}."] if holders else []
        if others:
            texts.append(f"In another workspace {key_text(key)} means {_names(others)}.")
        if self._actions.is_without_study:
            texts.append("Open a study to see whether one of its workspaces has this key.")
        free = f"{key_text(key)} is free."
        set_text(self.remark, " ".join(texts) or free, "warning" if texts else "good")

    def _rebind(self, keys: list[str] | None) -> None:
        if command_id := self._command_id:
            self.key.clear()
            self._actions.rebind(command_id, keys)


def _item(command: Command) -> QTreeWidgetItem:
    item = QTreeWidgetItem([_name(command), command.key_text])
    item.setData(0, _ID, command.id)
    item.setTextAlignment(1, RIGHT)
    return item


def _name(command: Command) -> str:
    title = command.title.rstrip("…")
    return f"{command.menu}: {title}" if command.menu else title


def _names(commands: list[Command]) -> str:
    return listing([f"“{_name(each)}”" for each in commands])
