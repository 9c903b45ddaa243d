"""Going through a draft: each method is one of the editor's keys."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QWidget

from hazop_annotator.checklist.draft import NOT_RELEVANT, RELEVANT, UNDECIDED, Draft, DraftRow
from hazop_annotator.checklist.journal import Journal
from hazop_annotator.errors import UserError, listing
from hazop_annotator.figures.palette import Theme
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.checklist.row_card import DECISION_KEYS, MOST_SUGGESTIONS, RowCard
from hazop_annotator.gui.checklist.rows import FILTERS, FunnelBar, RowTable, decision_text
from hazop_annotator.gui.chooser import Chooser, Option
from hazop_annotator.gui.commands import ActionTable, Command
from hazop_annotator.gui.layouts import panel, splitter
from hazop_annotator.gui.widgets import STRETCH, column, combo, label, row, tool_button
from hazop_annotator.tasks import TASK_NAMES

_LONGEST_NAME = 200


class DraftPage(QWidget):
    changed = Signal(str)  # what was done

    def __init__(self, journal: Journal, actions: ActionTable, theme: Callable[[], Theme]) -> None:
        super().__init__()
        self.journal = journal
        self.name = QLineEdit(maxLength=_LONGEST_NAME)
        self.name.setAccessibleName("The list's name")
        self.name.setMinimumWidth(260)
        self.task = combo(list(dict.fromkeys([*TASK_NAMES, self.draft.task])))
        self.filter = combo(list(FILTERS))
        self.search = QLineEdit(clearButtonEnabled=True)
        hint = "Search the rows ({list.search})"
        actions.keep_spelled(self, self.search.setPlaceholderText, hint)
        self.funnel, self.table, self.card = FunnelBar(), RowTable(theme), RowCard(actions)
        self._lay_out(actions.action)
        self.name.editingFinished.connect(self._store_about)
        self.task.activated.connect(self._store_about)
        self.search.textChanged.connect(lambda: self.list_rows(self.table.hid))
        self.filter.currentIndexChanged.connect(self._follow_filter)
        self.table.moved.connect(self._show_row)
        self.card.worded.connect(self._word)
        self.card.duplicate_chosen.connect(self.take_suggestion)
        self.card.finished.connect(self._finish_row)
        self._show_about()
        self.list_rows(self.draft.next_undecided(journal.last_hid))

    @property
    def draft(self) -> Draft:
        return self.journal.draft

    def commands(self) -> list[Command]:
        on_row = partial(Command, menu="Row")
        deciding = partial(on_row, group=0, repeats=False)

        def decision(name: str) -> Command:
            title, run = name.replace("-", " ").capitalize(), partial(self.decide, name)
            return deciding(f"row.{name}", title, run, [DECISION_KEYS[name]])

        def suggestion(key: int) -> Command:
            run = partial(self.take_suggestion, key - 1)
            return deciding(f"row.like{key}", f"Duplicate of suggestion {key}", run, [str(key)])

        return [
            *map(decision, (RELEVANT, NOT_RELEVANT, UNDECIDED)),
            deciding("row.duplicate", "Duplicate of…", self.choose_original, ["D"]),
            *map(suggestion, range(1, MOST_SUGGESTIONS + 1)),
            on_row("row.title", "Write the title", self.card.write_title, ["T"]),
            on_row("row.criterion", "Write the criterion", self.enter, ["Return", "Enter"]),
            on_row("row.list", "Back to the rows", self.back_to_list, ["Esc"]),
            on_row("row.next", "Next undecided row", self.go_to_undecided, ["Space"]),
        ]

    def list_rows(self, at: int | None) -> None:
        self.card.store_typing()
        rows = filter(FILTERS[self.filter.currentText()], self.draft.matching(self.search.text()))
        self.table.show_rows(self.draft, [each.hid for each in rows], at)

    def go_to(self, hid: int) -> None:
        """Drop the search and the filter if they hide the row."""
        if hid not in self.table.hids:
            self.search.clear()
            self.filter.setCurrentIndex(0)
            self.list_rows(hid)
        self.table.go_to(hid)

    def decide(self, decision: str) -> None:
        self.store_typing()
        if hids := self.table.chosen:
            words = f"Mark {listing(hids, 3)} {decision.replace('-', ' ')}"
            self._decide(words, lambda: self.draft.decided(hids, decision), hids[-1])

    def mark_duplicate(self, of: int) -> None:
        self.store_typing()
        if hids := self.table.chosen:
            words = f"Mark {listing(hids, 3)} a duplicate of {of}"
            self._decide(words, lambda: self.draft.as_duplicates(hids, of), hids[-1])

    def take_suggestion(self, place: int) -> None:
        if place < len(self.card.suggestions):
            self.mark_duplicate(self.card.suggestions[place].row.hid)

    def choose_original(self) -> None:
        def options(text: str) -> list[Option]:
            likely = [] if text.strip() else [each.row for each in self.card.suggestions]
            rows = dict.fromkeys([*likely, *self.draft.matching(text)])
            return [
                Option(f"{each.hid}  {each.entry.title}  ·  {decision_text(each)}", each.hid)
                for each in rows
                if each.hid != self.table.hid
            ]

        self.card.show_decision(self.draft)
        if self.table.hid is not None:
            title = f"{listing(self.table.chosen, 3)}: a duplicate of which row?"
            Chooser(self, title, "Mark as its duplicate", options, self.mark_duplicate).open()

    def go_to_undecided(self) -> None:
        hid = self.draft.next_undecided(self.table.hid)
        if hid is None:
            self.changed.emit("Every row is decided.")
        else:
            self.go_to(hid)

    def add_entry(self) -> None:
        self.store_typing()
        made = self.draft.new_row(self.table.hid)
        if self._change(f"Add {made.hid}", lambda: [made]):
            self.go_to(made.hid)
            self.card.write_title()

    def add_rows(self, other: Draft) -> None:
        """Those that the draft lacks, undecided."""
        self.store_typing()
        rows = other.decided((hid for hid in other.rows if hid not in self.draft.rows), UNDECIDED)
        if not rows:
            self.changed.emit(f"The list has every row of “{other.name}” already.")
        elif self._change(f"Add {len(rows):,} of the rows of “{other.name}”", lambda: rows):
            self.list_rows(rows[0].hid)

    def enter(self) -> None:
        """From the list or the title to the criterion, and from other fields to the list."""
        if self.table.hasFocus() or self.card.is_at_title:
            self.card.write_criterion()
        else:
            self.back_to_list()

    def back_to_list(self) -> None:
        self.store_typing()
        self.table.setFocus()

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def can_turn(self, redo: bool) -> bool:
        return bool(self.journal.next_label(redo=redo))

    def turn(self, redo: bool) -> None:
        self.store_typing()
        try:
            step = self.journal.turn(redo=redo)
        except UserError as error:
            dialogs.complain(self, str(error))
            return
        if step is None:
            return
        self.card.show_row(self.draft, None)  # its fields hold what has just been undone
        if step.dropped:
            self.list_rows(self.table.hid)
        if step.rows:
            self.go_to(step.rows[0].hid)
        self._show_row()
        self._show_about()
        self.table.setFocus()
        self.changed.emit(f"{'Redid' if redo else 'Undid'}: {step.label}")

    def store_typing(self) -> None:
        self.card.store_typing()
        self._store_about()

    def _decide(self, words: str, rows: Callable[[], Iterable[DraftRow]], last: int) -> None:
        if self._change(words, rows):
            self.table.step_past(last)
            self.table.setFocus()

    def _change(self, words: str, rows: Callable[[], Iterable[DraftRow]], **about: str) -> bool:
        """False if it was refused, which is shown."""
        try:
            if self.journal.change(words, rows(), **about):
                self.changed.emit(words)
        except UserError as error:
            dialogs.complain(self, str(error))
            return False
        finally:
            self.card.show_decision(self.draft)
        self.funnel.show_funnel(self.draft.funnel)
        self.table.viewport().update()
        return True

    def _word(self, hid: int, fields: dict[str, str]) -> None:
        self._change(f"Word {hid}", lambda: self.draft.worded(hid, **fields))

    def _finish_row(self) -> None:
        self.back_to_list()
        if self.table.hid is not None:
            self.table.step_past(self.table.hid)

    def _follow_filter(self) -> None:
        self.list_rows(self.table.hid)
        self.table.setFocus()

    def _store_about(self) -> None:
        name, task = " ".join(self.name.text().split()) or self.draft.name, self.task.currentText()
        if (name, task) != (self.draft.name, self.draft.task):
            self._change("Change the name or task", tuple, name=name, task=task)

    def _show_about(self) -> None:
        self.name.setText(self.draft.name)
        self.task.setCurrentText(self.draft.task)
        self.funnel.show_funnel(self.draft.funnel)
        self.table.viewport().update()

    def _show_row(self) -> None:
        self.card.store_typing()
        self.card.show_row(self.draft, self.table.hid)

    def _lay_out(self, action: Callable[[str], QAction]) -> None:
        left = panel(column(row(self.search, self.filter), self.table, margin=(0, 0, 12, 0)))
        halves = splitter(left, self.card, [6200, 3800])
        turns = (tool_button(action(name)) for name in ("undo", "redo"))
        uses = ("list.import", "list.save", "list.new_study", "list.use")
        about = (label("Name", "muted"), self.name, label("Task", "muted"), self.task)
        top = row(*about, *turns, STRETCH, *(tool_button(action(n), with_text=True) for n in uses))
        self.setLayout(column(top, self.funnel, halves, spacing=10, margin=12, growing=halves))
