"""The main window: the start page, or one open study."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow

from hazop_annotator import __version__
from hazop_annotator.datasets import Dataset
from hazop_annotator.gui import dialogs, theme
from hazop_annotator.gui.commands import ActionTable, Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.datasets.discovery import Chosen, dropped, is_data
from hazop_annotator.gui.datasets.extension import Datasets
from hazop_annotator.gui.keys.rebinding import KeysDialog
from hazop_annotator.gui.keys.sheet import ShortcutSheet
from hazop_annotator.gui.layouts import stack
from hazop_annotator.gui.parts import LastJob
from hazop_annotator.gui.preferences import (
    last_analyst,
    preferences,
    remember_analyst,
    remember_study,
)
from hazop_annotator.gui.shell.backups import Backups
from hazop_annotator.gui.shell.closing import ClosingPage
from hazop_annotator.gui.shell.command_palette import CommandPalette
from hazop_annotator.gui.shell.name_dialog import NameDialog
from hazop_annotator.gui.shell.opener import Opener
from hazop_annotator.gui.shell.start_page import StartPage
from hazop_annotator.gui.shell.study_view import StudyView
from hazop_annotator.locations import shipped
from hazop_annotator.study import Study
from hazop_annotator.study.team.analyst_names import system_user

_NAME = "HAZOP Annotator"
_MESSAGE_MS = 6000
_QUEUED = Qt.ConnectionType.QueuedConnection
_ABOUT = f"""{_NAME} {__version__}

The method is from Zendel, Honauer, Murschitz, Humenberger and Fernández Domínguez, \
“Analyzing Computer Vision Data: The Good, the Bad and the Ugly”, CVPR 2017."""


def _usual_name() -> str:
    return str(preferences().value("analyst", "")) or system_user()


class MainWindow(QMainWindow):
    study_shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(_NAME)
        self.setAcceptDrops(True)
        self.view: StudyView | None = None
        self.theme = theme.wanted_theme()
        theme.apply(self.theme)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self.setWindowIcon(QIcon(str(shipped("resources", "icon.svg"))))
        self.opener = Opener(self)
        # Closing a study handles events, which deletes any dialog that is still being answered.
        self.opener.opened.connect(self.show_study, _QUEUED)
        self.action_table = ActionTable(self)
        self.action_table.add("window", [*self._file_commands(), *self._other_commands()])
        self.action_table.activate(["window"])
        self.start_page = StartPage(self.action_table)
        self.start_page.study_chosen.connect(self.open_path)
        self.closing = ClosingPage()
        self._pages = stack(self.start_page, self.closing)
        self.setCentralWidget(self._pages)
        self.statusBar().setSizeGripEnabled(False)
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize() * 0.92)

    @property
    def context(self) -> Context | None:
        return self.view.context if self.view else None

    def open_path(self, path: Path, workspace: str | None = None) -> None:
        """Open a study, or a dataset in the study that belongs to it."""
        self.opener.open_path(path, workspace)

    def show_study(self, study: Study, workspace: str = "tag", new: Sequence[Dataset] = ()) -> None:
        """Take over an open study. `new` are datasets that have just been added to it."""
        if self.closing.is_busy:
            self.closing.put_off(partial(self.show_study, study, workspace, new))
            return
        self.close_study()
        remember_study(study.path)
        analyst, last = _usual_name(), last_analyst(study.path)
        if last is not None and last != analyst:
            self._ask_before_showing(study, last, workspace, new)
            return
        self._build_view(study, analyst, workspace, new)
        if not preferences().value("analyst"):
            self._ask_name()

    def close_study(self) -> None:
        if context := self.context:
            self._drop_view(
                LastJob("Making a backup…", lambda _: context.study.back_up()),
                LastJob("Closing its file…", lambda _: context.study.close()),
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.closing.is_busy:
            self.closing.put_off(self.close)
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        for editor in self.findChildren(QMainWindow):
            editor.close()
        opening = self.opener.background
        opening.stop()
        self.close_study()
        if not opening.is_idle:
            self._wait_for([LastJob("Stopping…", lambda _: opening.join())])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not self.closing.is_busy and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        path, options = dropped([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])
        if not is_data(path):
            self.open_path(path)
        elif self.context:
            self.context.extension(Datasets).add(path, options)
        else:
            self.opener.open_data(path, options)

    def _build_view(
        self, study: Study, analyst: str, workspace: str, new: Sequence[Dataset]
    ) -> None:
        remember_analyst(study.path, analyst)
        context = Context(self, self.action_table, study, analyst, self.theme)
        context.said.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MS))
        view = self.view = StudyView(context)
        context.extension(Backups).recovery_wanted.connect(self._recover, _QUEUED)
        context.extension(Backups).file_changed.connect(self._open_again, _QUEUED)
        context.extension(Datasets).task_adopted.connect(self._reopen_and_add, _QUEUED)
        self._pages.addWidget(view)
        self._pages.setCurrentWidget(view)
        remark = " (read-only)" if context.desk.is_read_only else ""
        self.setWindowTitle(f"{study.path.stem}{remark} – {_NAME}")
        view.show_workspace(workspace)
        context.extension(Datasets).catch_up(new)
        self.study_shown.emit()

    def _drop_view(self, *last: LastJob) -> None:
        view, self.view = self.view, None
        assert view is not None
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.action_table.activate([])
        view.shut_down()
        self.statusBar().clearMessage()
        self.action_table.at_once = nullcontext  # the study will close at any moment
        try:
            self._wait_for(chain(view.last_jobs(), last))
        finally:
            self.action_table.remove_all_but("window")
            self._pages.removeWidget(view)
            view.discard()
            self.setWindowTitle(_NAME)

    def _wait_for(self, jobs: Iterable[LastJob]) -> None:
        self._pages.setCurrentWidget(self.closing)
        try:
            self.closing.run(jobs)
        finally:
            self._pages.setCurrentWidget(self.start_page)

    def _reopen_and_add(self, path: Path, found: Chosen) -> None:
        assert self.context is not None
        study, analyst = Study.open(path, refresh=False), self.context.desk.analyst
        self.close_study()
        remember_study(study.path)
        self._build_view(study, analyst, "tag", ())
        self.context.extension(Datasets).take(found)

    def _recover(self, path: Path) -> None:
        self.close_study()
        self.opener.offer_recovery(path)

    def _open_again(self, path: Path, mishap: str) -> None:
        """Until then the study can be read, and refuses every change."""

        def reopen() -> None:
            self.close_study()
            self.open_path(path, workspace)

        workspace = self.view.current_name if self.view else None
        dialogs.confirm(self, mishap, "Open it again", lambda: QTimer.singleShot(0, self, reopen))

    def _edit_checklist(self) -> None:
        from hazop_annotator.gui.checklist.editor import Editor

        editor = self.findChild(Editor)
        if editor is None:
            editor = Editor(self, lambda: self.context, lambda: self.theme)
            editor.study_made.connect(self.show_study, _QUEUED)
        editor.show()
        editor.raise_()
        editor.activateWindow()

    def _ask_before_showing(
        self, study: Study, name: str, workspace: str, new: Sequence[Dataset]
    ) -> None:
        """On a shared computer, the last user's name would show their tags and sign new ones."""

        def show(analyst: str) -> None:
            preferences().setValue("analyst", analyst)
            remember_analyst(study.path, analyst)
            self.show_study(study, workspace, new)

        dialog = NameDialog(self, name, study.analysts)
        dialog.named.connect(show)
        dialog.rejected.connect(lambda: study.close())
        dialog.open()

    def _ask_name(self) -> None:
        known = self.context.study.analysts if self.context else ()
        dialog = NameDialog(self, _usual_name(), known)
        dialog.named.connect(self._become, _QUEUED)  # since rebuilding the view closes all dialogs
        dialog.open()

    def _become(self, analyst: str) -> None:
        preferences().setValue("analyst", analyst)
        view, context = self.view, self.context
        if view and context and context.desk.analyst != analyst:
            unchecked = context.extension(Datasets).new
            self._drop_view()
            self._build_view(context.study, analyst, view.current_name, unchecked)

    def _choose_theme(self, choice: str) -> None:
        preferences().setValue("theme", choice)
        self._restyle()

    def _restyle(self) -> None:
        self.theme = theme.wanted_theme()
        theme.apply(self.theme)
        if context := self.context:
            context.theme = self.theme
            context.theme_changed.emit()

    def _file_commands(self) -> list[Command]:
        opener, opening = self.opener, partial(Command, menu="File", group=0)
        return [
            opening(
                "open.dataset",
                "Open a dataset…",
                opener.choose_dataset,
                ["Ctrl+O"],
                icon="folder-image",
            ),
            opening(
                "open.study",
                "Open a study…",
                opener.choose_study,
                ["Ctrl+Shift+O"],
                icon="file-chart-outline",
            ),
            opening("open.new", "New study…", opener.new_study, ["Ctrl+N"]),
            opening("open.demo", "Open the demo", opener.open_demo, icon="flask-outline"),
            opening(
                "checklist.edit",
                "Checklist editor…",
                self._edit_checklist,
                icon="format-list-checks",
                group=5,
            ),
            Command(
                "close",
                "Close the study",
                self.close_study,
                ["Ctrl+W"],
                "File",
                enabled=lambda: self.view is not None,
                group=99,
            ),
            Command("quit", "Quit", self.close, ["Ctrl+Q"], "File", group=99),
        ]

    def _theme_command(self, choice: str) -> Command:
        return Command(
            f"theme.{choice}",
            f"{choice.capitalize()} theme",
            partial(self._choose_theme, choice),
            menu="View",
            checked=lambda: theme.chosen() == choice,
            group=99,
        )

    def _other_commands(self) -> list[Command]:
        table = self.action_table
        return [
            *map(self._theme_command, theme.CHOICES),
            Command("analyst", "Work under another name…", self._ask_name, menu="Edit", group=99),
            Command(
                "palette",
                "Find a command…",
                lambda: CommandPalette(self, table).open(),
                ["Ctrl+K"],
                "Help",
                "magnify",
            ),
            Command(
                "shortcuts",
                "Keyboard shortcuts",
                lambda: ShortcutSheet(self, table).open(),
                ["F1"],
                "Help",
                "keyboard-outline",
            ),
            Command("keys", "Change keys…", lambda: KeysDialog(self, table).open(), menu="Help"),
            Command("about", "About", lambda: dialogs.inform(self, _ABOUT), menu="Help", group=99),
        ]
