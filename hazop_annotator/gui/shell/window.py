"""The main window: the start page, or one open study."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget

from hazop_annotator import __version__
from hazop_annotator.datasets import Dataset
from hazop_annotator.gui import dialogs, theme
from hazop_annotator.gui.commands import ActionTable, Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.datasets.extension import Datasets
from hazop_annotator.gui.preferences import preferences, remember_study
from hazop_annotator.gui.shell.command_palette import CommandPalette
from hazop_annotator.gui.shell.name_dialog import NameDialog
from hazop_annotator.gui.shell.opener import Opener, is_dataset
from hazop_annotator.gui.shell.safekeeping import Safekeeping
from hazop_annotator.gui.shell.shortcut_sheet import ShortcutSheet
from hazop_annotator.gui.shell.start_page import StartPage
from hazop_annotator.gui.shell.study_view import StudyView
from hazop_annotator.locations import shipped
from hazop_annotator.store.log.installation import system_user
from hazop_annotator.study import Study

_NAME = "HAZOP Annotator"
_MESSAGE_MS = 6000
_QUEUED = Qt.ConnectionType.QueuedConnection
_ABOUT = f"""{_NAME} {__version__}

The method is from Zendel, Honauer, Murschitz, Humenberger and Fernández Domínguez, \
“Analyzing Computer Vision Data: The Good, the Bad and the Ugly”, CVPR 2017."""


class MainWindow(QMainWindow):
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
        self.opener.opened.connect(self.show_study)
        self.action_table = ActionTable(self)
        self.action_table.add("window", [*self._file_commands(), *self._other_commands()])
        self.action_table.activate(["window"])
        self.start_page = StartPage(self.action_table)
        self.start_page.study_chosen.connect(self.open_path)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self.setCentralWidget(self._pages)
        self.statusBar().setSizeGripEnabled(False)
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize() * 0.92)

    def open_path(self, path: Path, workspace: str | None = None) -> None:
        """Open a study, or a dataset in the study that belongs to it."""
        self.opener.open_path(path, workspace)

    def show_study(self, study: Study, workspace: str = "tag", new: Sequence[Dataset] = ()) -> None:
        """Take over an open study. `new` are datasets that have just been added to it."""
        self.close_study()
        remember_study(study.path)
        analyst = str(preferences().value("analyst", ""))
        view = self._build_view(study, analyst or system_user(), workspace)
        view.context.extension(Datasets).catch_up(new)
        if not analyst:
            self._ask_name()

    def close_study(self) -> None:
        if (study := self._drop_view()) is not None:
            study.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences().setValue("geometry", self.saveGeometry())
        for editor in self.findChildren(QMainWindow):
            editor.close()
        self.close_study()
        self.opener.background.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        if self.view is not None and is_dataset(path):
            self.view.context.extension(Datasets).add(path)
        else:
            self.open_path(path)

    def _build_view(self, study: Study, analyst: str, workspace: str) -> StudyView:
        context = Context(self, self.action_table, study, analyst, self.theme)
        context.said.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MS))
        view = self.view = StudyView(context)
        context.extension(Safekeeping).recovery_wanted.connect(self._recover, _QUEUED)
        self._pages.addWidget(view)
        self._pages.setCurrentWidget(view)
        self.setWindowTitle(f"{study.path.stem}{' (read-only)' * study.store.read_only} – {_NAME}")
        view.show_workspace(workspace)
        return view

    def _drop_view(self) -> Study | None:
        view, self.view = self.view, None
        if view is None:
            return None
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.action_table.activate(["window"])
        view.shut_down()
        self.action_table.remove_all_but("window")
        self._pages.removeWidget(view)
        view.deleteLater()
        view.context.deleteLater()
        self.setWindowTitle(_NAME)
        self.statusBar().clearMessage()
        return view.context.study

    def _recover(self, path: Path) -> None:
        self.close_study()
        self.opener.offer_recovery(path)

    def _edit_checklist(self) -> None:
        from hazop_annotator.gui.checklist.editor import show_editor

        show_editor(self)

    def _ask_name(self) -> None:
        name = str(preferences().value("analyst", "")) or system_user()
        # Once the dialog has closed, since rebuilding the view closes all dialogs.
        then = lambda name: QTimer.singleShot(0, self, partial(self._become, name))  # noqa: E731
        NameDialog(self, name, self.view.context.study.analysts if self.view else (), then).open()

    def _become(self, analyst: str) -> None:
        preferences().setValue("analyst", analyst)
        if self.view is not None and self.view.context.desk.analyst != analyst:
            workspace, unchecked = self.view.current_name, self.view.context.extension(Datasets).new
            study = self._drop_view()
            assert study is not None
            self._build_view(study, analyst, workspace).context.extension(Datasets).catch_up(
                unchecked
            )

    def _choose_theme(self, choice: str) -> None:
        preferences().setValue("theme", choice)
        self._restyle()

    def _restyle(self) -> None:
        self.theme = theme.wanted_theme()
        theme.apply(self.theme)
        if self.view is not None:
            self.view.context.theme = self.theme
            self.view.context.theme_changed.emit()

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

    def _other_commands(self) -> list[Command]:
        table = self.action_table
        themes = [
            Command(
                f"theme.{choice}",
                f"{choice.capitalize()} theme",
                partial(self._choose_theme, choice),
                menu="View",
                checked=partial(theme.is_chosen, choice),
                group=99,
            )
            for choice in theme.CHOICES
        ]
        return [
            *themes,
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
            Command("about", "About", lambda: dialogs.inform(self, _ABOUT), menu="Help", group=99),
        ]
