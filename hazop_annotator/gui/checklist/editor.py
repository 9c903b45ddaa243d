"""The checklist editor's window. It needs no study."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.checklist.draft import Draft
from hazop_annotator.checklist.draft_files import read_draft, write_draft
from hazop_annotator.checklist.journal import Journal, drafts
from hazop_annotator.errors import counted
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.checklist.extension import CHECKLIST_FILES, ChecklistChanges
from hazop_annotator.gui.checklist.page import DraftPage
from hazop_annotator.gui.chooser import Chooser, Option
from hazop_annotator.gui.commands import ActionTable, Command, undo_and_redo
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.keys.sheet import ShortcutSheet
from hazop_annotator.gui.widgets import EmptyState, button
from hazop_annotator.study import Study
from hazop_annotator.study.checklist import revise
from hazop_annotator.tasks import TASK_NAMES, get_task

_TITLE = "Checklist editor"
_ADVICE = (
    "Import the generic CV-HAZOP list or a specialised one (CSV, XLSX or YAML). Decide for each "
    "row whether it matters to your task, write its criterion, and remove duplicates. Every "
    "decision is kept at once, in a draft that opens here next time."
)
_SAVED_FILES = "YAML, with all decisions (*.yaml);;CSV (*.csv);;Excel (*.xlsx)"


class Editor(QMainWindow):
    study_made = Signal(object)

    def __init__(
        self, main: QMainWindow, context: Callable[[], Context | None], theme: Callable[[], Theme]
    ) -> None:
        """It outlives both the open study and the theme, so it asks for them each time."""
        super().__init__(main)
        self.setWindowTitle(_TITLE)
        self._context, self._theme = context, theme
        self.page: DraftPage | None = None
        self.background = Background(self)
        self.background.failed.connect(lambda text: dialogs.complain(self, text))
        self.resize(main.size())
        self.action_table = ActionTable(self)
        self.action_table.add("lists", self._list_commands())
        self.action_table.activate(["lists"])
        self.statusBar().setSizeGripEnabled(False)
        importing = button("Import a list…", self._import, primary=True)
        own = button("Start from the list in use", self._begin_with_own)
        self.setCentralWidget(
            EmptyState("format-list-checks", "Specialise a checklist", _ADVICE, importing, own)
        )
        if kept := drafts():
            self._open_draft(kept[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        self._store_typing()

    def _store_typing(self) -> None:
        if self.page:
            self.page.store_typing()

    def _run(self, title: str, job: Callable[[], Any], on_done: Callable[[Any], object]) -> None:
        self._store_typing()
        dialogs.ProgressDialog(self, self.background, title, lambda _: job(), on_done)

    def _show(self, journal: Journal) -> None:
        self._store_typing()
        self.action_table.remove_all_but("lists")
        self.page = DraftPage(journal, self.action_table, self._theme)
        self.action_table.add("draft", [*self._draft_commands(self.page), *self.page.commands()])
        self.page.changed.connect(self._say)
        self.setCentralWidget(self.page)
        self.page.table.setFocus()
        self.action_table.activate(["lists", "draft"])
        self.setWindowTitle(f"{journal.path.stem} – {_TITLE}")
        self._say(self.action_table.spell("Every change is kept at once. {keys} lists the keys."))

    def _say(self, text: str) -> None:
        self.statusBar().showMessage(text)
        self.action_table.update()

    @property
    def _study(self) -> Study | None:
        context = self._context()
        return context.study if context else None

    @property
    def _task(self) -> str:
        return TASK_NAMES[0] if self._study is None else self._study.task.name

    def _read(self, title: str, then: Callable[[Draft], object]) -> None:
        def read(path: Path) -> None:
            job = partial(read_draft, path, self._task, any_task=True)
            self._run(f"Reading {path.name}", job, then)

        dialogs.choose_file(self, title, CHECKLIST_FILES, read)

    def _begin(self, draft: Draft) -> None:
        self._run("Starting a draft", partial(Journal.begin, draft), self._show)

    def _import(self) -> None:
        self._read("Import a list", self._begin)

    def _begin_with_own(self) -> None:
        """The open study's list, or else the built-in one."""
        if self._study is None:
            self._begin(Draft.of(builtin_checklist(self._task)))
        else:
            self._begin(revise.draft_of(self._study))

    def _open_draft(self, path: Path) -> None:
        self._run(f"Opening {path.stem}", partial(Journal, path), self._show)

    def _choose_draft(self) -> None:
        times = {path: datetime.fromtimestamp(path.stat().st_mtime) for path in drafts()}
        kept = [Option(f"{path.stem}  ·  {at:%Y-%m-%d %H:%M}", path) for path, at in times.items()]

        def options(text: str) -> list[Option]:
            return [each for each in kept if text.casefold() in each.text.casefold()]

        Chooser(self, "Open a draft", "Open", options, self._open_draft).open()

    def _save(self, page: DraftPage) -> None:
        def save(path: Path) -> None:
            job = partial(write_draft, page.draft, path)
            self._run(f"Writing {path.name}", job, lambda _: self._say(f"Wrote {path}"))

        name = f"{page.journal.path.stem}.yaml"
        dialogs.choose_new_file(self, "Save the list", _SAVED_FILES, name, save)

    def _new_study(self, page: DraftPage) -> None:
        def create(path: Path) -> Study:
            return Study.create(path, page.draft.checklist(), get_task(page.draft.task).name)

        def show(study: Study) -> None:
            self.close()
            self.study_made.emit(study)

        def choose(path: Path) -> None:
            self._run(f"Making {path.name}", partial(create, path), show)

        dialogs.choose_new_file(self, "New study", dialogs.STUDY_FILES, "study.hazop", choose)

    def _use(self, page: DraftPage) -> None:
        if context := self._context():
            context.extension(ChecklistChanges).offer(page.draft.copy(), self)
        else:
            dialogs.complain(self, "No study is open. Open one in the main window first.")

    def _when_ready(self, then: Callable[[DraftPage], object], page: DraftPage) -> None:
        page.store_typing()
        funnel, gaps = page.draft.funnel, []
        if undecided := funnel.rows - funnel.decided:
            gaps.append(f"{counted(undecided, 'row is', 'rows are')} undecided, and left out.")
        if unwritten := funnel.distinct - funnel.with_criterion:
            gaps.append(f"{counted(unwritten, 'entry has', 'entries have')} no criterion.")
        if gaps and funnel.distinct:
            dialogs.confirm(self, " ".join(gaps), "Go on", lambda: then(page))
        else:
            then(page)

    def _list_commands(self) -> list[Command]:
        file, table = partial(Command, menu="File", group=0), self.action_table
        return [
            file("list.import", "Import a list…", self._import, ["Ctrl+I"], icon="import"),
            file("list.own", "Start from the list in use", self._begin_with_own),
            file("list.drafts", "Open a draft…", self._choose_draft, ["Ctrl+O"]),
            file("close", "Close the editor", self.close, ["Ctrl+W"], group=99),
            Command(
                "keys",
                "Keyboard shortcuts",
                lambda: ShortcutSheet(self, table).open(),
                ["F1"],
                "Help",
            ),
        ]

    def _draft_commands(self, page: DraftPage) -> list[Command]:
        file, edit = (partial(Command, menu=menu) for menu in ("File", "Edit"))
        save = partial(self._save, page)
        new_study = partial(self._when_ready, self._new_study, page)
        use = partial(self._when_ready, self._use, page)
        add_rows = partial(self._read, "Add the rows of another list", page.add_rows)
        return [
            file("list.save", "Save as…", save, ["Ctrl+S"], icon="content-save-outline"),
            file(
                "list.new_study",
                "New study with it…",
                new_study,
                ["Ctrl+N"],
                icon="file-plus-outline",
            ),
            file("list.use", "Use in the open study…", use, ["Ctrl+U"], icon="file-swap-outline"),
            *undo_and_redo(page.turn, page.can_turn),
            edit("list.add", "Add an entry", page.add_entry, ["Ctrl+E"]),
            edit("list.add_rows", "Add the rows of another list…", add_rows),
            edit("list.search", "Search the rows", page.start_search, ["/", "Ctrl+F"]),
        ]
