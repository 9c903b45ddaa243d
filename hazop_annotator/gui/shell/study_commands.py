"""Undo, redo, the study's settings, and the analyst's name in the status bar."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QToolButton, QWidget

from hazop_annotator.errors import counted
from hazop_annotator.gui.commands import Command, undo_and_redo
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.shell.settings_dialog import SettingsDialog
from hazop_annotator.gui.widgets import icon, no_mnemonic
from hazop_annotator.study import Topic
from hazop_annotator.study.tagging import UndoResult


class StudyCommands(Extension):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._labels: dict[bool, str | None] = {}
        self._name = QToolButton()
        self._name.setToolTip("Your name in this study")
        self._name.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        context.changed.connect(self._refresh)

    def commands(self) -> list[Command]:
        return [
            *undo_and_redo(self._turn, self._can_turn),
            Command(
                "study.settings",
                "Study settings…",
                lambda: SettingsDialog(self.context).open(),
                menu="File",
                icon="cog-outline",
                group=80,
            ),
            Command("study.reveal", "Show the study's folder", self._reveal, menu="File", group=80),
        ]

    def status_widget(self) -> QWidget:
        self._name.setIcon(icon("account-outline"))
        self._name.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._name.setText(no_mnemonic(self.context.desk.analyst))
        self._name.clicked.connect(self.context.action("analyst").trigger)
        return self._name

    def _refresh(self, topics: frozenset[str]) -> None:
        self._labels.clear()
        self.context.update_commands()
        if Topic.ALIAS in topics:
            self._name.setText(no_mnemonic(self.context.desk.analyst))

    def _can_turn(self, redo: bool) -> bool:
        if redo not in self._labels:
            label = self._labels[redo] = self.context.desk.next_label(redo=redo)
            verb = "Redo" if redo else "Undo"
            text = f"{verb}: {label}" if label else verb
            self.context.action(verb.lower()).setText(no_mnemonic(text))
        return self._labels[redo] is not None

    def _turn(self, redo: bool) -> None:
        context, desk = self.context, self.context.desk
        turn = desk.redo if redo else desk.undo

        def report(turned: UndoResult | None) -> None:
            self._labels.clear()
            if turned is not None:
                left = f" {counted(turned.skipped, 'item')} changed since, and stayed as it is."
                verb = "Redone" if redo else "Undone"
                context.undone.emit(turned)
                context.say(f"{verb}: {turned.label}.{left if turned.skipped else ''}")

        if desk.is_next_slow(redo=redo):
            title = f"{'Redo' if redo else 'Undo'}: {desk.next_label(redo=redo)}"
            context.with_progress(title, lambda _: turn(), report)
        else:
            report(context.act(turn))

    def _reveal(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.context.study.path.parent))
