"""Keeping up with the team folder in the background."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QToolButton

from hazop_annotator.errors import UserError
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.parts import Extension, LastJob
from hazop_annotator.gui.widgets import icon, label, timer, tooltip

if TYPE_CHECKING:
    from hazop_annotator.study.team.team_folder import Synced, TeamFolder

_EVERY_MS = 20_000
_FIRST_AFTER_MS = 1_000  # so that the first frame shows first
_LAST_SYNC_SECONDS = 5  # a folder that does not answer must not keep the window open
_ADVICE = (
    "Point everyone's copy of this study at one shared or synced folder. Your work is published "
    "there and your colleagues' is taken in, while the study itself stays on this disk."
)


def _sync_briefly(folder: "TeamFolder") -> None:
    def publish() -> None:
        with suppress(UserError):  # the work stays in the study, for the next sync
            folder.sync()

    last = threading.Thread(target=publish, daemon=True)
    last.start()
    last.join(_LAST_SYNC_SECONDS)


class FolderSync(Extension):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.folder: TeamFolder | None = None
        self._is_syncing = False
        self._state = ""
        self.status = QToolButton(autoRaise=True)
        self.status.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.status.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.status.clicked.connect(self.show_dialog)
        self.status.hide()
        self.timer = timer(
            self, _FIRST_AFTER_MS, partial(context.in_a_pause, self.sync), repeats=True
        )
        self.timer.start()

    def commands(self) -> list[Command]:
        sharing = partial(Command, menu="Team", group=10)
        sync = partial(sharing, enabled=lambda: self.folder is not None)
        return [
            sharing("team.folder", "Team folder…", self.show_dialog, icon="folder-sync-outline"),
            sync("team.sync", "Sync with the team now", self.sync),
        ]

    def status_widget(self) -> QToolButton:
        return self.status

    def sync(self) -> None:
        self.timer.start(_EVERY_MS)
        study, known = self.context.study, self.folder

        def job() -> "tuple[TeamFolder | None, Synced]":
            from hazop_annotator.study.team.team_folder import sync_if_joined

            return sync_if_joined(study, known)

        if not self._is_syncing and not self.context.desk.is_read_only:
            self._is_syncing = True
            self.context.background.start(job, lambda done: self._show(*done), on_end=self._end)

    def _end(self) -> None:
        self._is_syncing = False

    def show_dialog(self) -> None:
        dialog = dialogs.Dialog(self.context.window, "Team folder", least_width=500)
        place = str(self.folder.path) if self.folder else "This study has no team folder."
        dialog.fill(label(place, "heading", wrap=True))
        if self.folder:
            dialog.fill(label(self._state, wrap=True))
        dialog.fill(label(_ADVICE, "muted", wrap=True))
        dialog.add_buttons("Sync now" if self.folder else "Choose a folder…", "Close")
        dialog.accepted.connect(self.sync if self.folder else self._choose)
        if self.folder:
            leave = dialog.buttons.addButton("Stop using it", QDialogButtonBox.ButtonRole.ResetRole)
            leave.clicked.connect(self._leave)
            leave.clicked.connect(dialog.reject)
        dialog.open()

    def last_jobs(self) -> Iterator[LastJob]:
        if folder := self.folder:
            yield LastJob("Syncing with the team folder…", lambda _: _sync_briefly(folder))

    def _choose(self) -> None:
        dialogs.choose_folder(self.context.window, "Choose the team folder", self._join)

    def _join(self, path: Path, combine: bool = False) -> None:
        from hazop_annotator.study.team.team_folder import OtherStudyError, TeamFolder

        folder = TeamFolder(self.context.study, path)

        def join(progress: object) -> "Synced | None":
            try:
                return folder.join(combine=combine)
            except OtherStudyError:
                return None

        def joined(synced: "Synced | None") -> None:
            if synced:
                self._show(folder, synced)
                return
            text = (
                f"{path} is the team folder of a study that this one is no copy of.\n\nCombine the "
                "two? Each gets all of the other's datasets and work. This cannot be undone."
            )
            dialogs.confirm(self.context.window, text, "Combine", lambda: self._join(path, True))

        self.context.with_progress("Syncing with the team folder…", join, joined)

    def _leave(self) -> None:
        if self.folder:
            self.folder.leave()
            self._show(None, None)

    def _show(self, folder: "TeamFolder | None", synced: "Synced | None") -> None:
        self.folder = folder
        self.status.setVisible(folder is not None)
        if folder is None or synced is None:
            return
        if synced.problems:
            self._state = "\n".join(synced.problems[:5])
            self.status.setText("Team folder: not all synced")
            self.status.setIcon(icon("folder-alert-outline", self.context.theme.warning))
        else:
            self._state = f"Synced at {time.strftime('%H:%M')}"
            self.status.setText(self._state)
            self.status.setIcon(icon("folder-sync-outline"))
        self.status.setToolTip(tooltip(self._state))
        if news := synced.merged.news:
            self.context.announce_changes()
            self.context.say(" ".join(news))
