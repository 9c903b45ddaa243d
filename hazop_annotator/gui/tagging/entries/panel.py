"""Finding and choosing an entry."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import panel, splitter
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.entries.card import EntryCard
from hazop_annotator.gui.tagging.entries.entry_list import EntryList
from hazop_annotator.gui.tagging.entries.key_chips import KeyChips
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.widgets import column, icon, row
from hazop_annotator.study import Topic
from hazop_annotator.study.checklist.search import search_entries


class ChecklistPanel(QWidget):
    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, candidates: QWidget
    ) -> None:
        super().__init__(minimumWidth=280)
        self._context, self._browser, self._tagger = context, browser, tagger
        self.shows_only_missing = False
        self.field = QLineEdit(clearButtonEnabled=True)
        self.field.setAccessibleName("Search the checklist")
        hint = "What do you see? ({entry.search})"
        context.actions.keep_spelled(self, self.field.setPlaceholderText, hint)
        self.field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.field.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.field.textChanged.connect(self._search)
        self.keys = KeyChips(context, tagger)
        self.entries = EntryList(context, browser, tagger)
        self.card = EntryCard(context, browser, tagger, candidates)
        search_row = row(self.field, context.button("entry.missing", "Missing"), spacing=4)
        top = panel(column(search_row, self.entries, self.keys, spacing=6, margin=8))
        self.splitter = splitter(top, self.card, [320, 360])
        self.splitter.setOrientation(Qt.Orientation.Vertical)
        self.setLayout(column(self.splitter))
        self._listed: object = None
        self._place = 0  # where the chosen entry is in the list, or was
        tagger.entry_wanted.connect(self.start_search)
        browser.marked.connect(self.list_entries)
        self.list_entries()
        context.in_a_pause(self._prepare_search)

    def start_search(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def refresh(self, topics: frozenset[str]) -> None:
        if not topics.isdisjoint((Topic.WORK, Topic.EXPOSURE, Topic.ALIAS)):
            self.card.look_again()
        if Topic.SETTING in topics:
            self.card.explain()

    def toggle_missing(self) -> None:
        self.shows_only_missing = not self.shows_only_missing
        self.list_entries()
        if self.shows_only_missing and self._tagger.hid not in self.entries.hids:
            self._tagger.choose(next(iter(self.entries.hids), None))

    def step(self, way: int) -> None:
        """Choose the next or the previous entry of the list."""
        hids, hid = self.entries.hids, self._tagger.hid
        if hid in hids:
            self._place = hids.index(hid) + (way > 0)
        if hids:
            # An entry that was missing leaves the list when it is tagged, and the next moves up.
            place = self._place if way > 0 else self._place - 1
            self._tagger.choose(hids[min(max(place, 0), len(hids) - 1)])

    def mark_absent(self) -> None:
        """Record a search in vain and go on to the next entry, or take that record back."""
        overview, hid, hids = self._browser.overview, self._tagger.hid, self.entries.hids
        if overview is None or hid is None:
            return
        following = hids[hids.index(hid) + 1 :] if hid in hids else []
        self._tagger.mark_searched(hid not in overview.searched)
        if hid in overview.searched and following:
            self._tagger.choose(following[0])
        elif self.shows_only_missing and not any(map(overview.is_missing, hids)):
            self._context.say("Every entry has been found in this dataset, or searched for.")

    def list_entries(self) -> None:
        tagger, text = self._tagger, self.field.text()
        overview = self._browser.overview
        entries = search_entries(self._context.study, text)
        if self.shows_only_missing and overview is not None:
            entries = [each for each in entries if overview.is_missing(each.hid)]
        if (listed := (entries, bool(text.strip()))) != self._listed:
            self._listed, before = listed, self.entries.hids
            self._place = before.index(tagger.hid) if tagger.hid in before else 0
            self.entries.show_entries(entries, by_location=not text.strip())

    def _prepare_search(self) -> None:
        """Its words are read and indexed when they are first needed, which takes a while."""
        study = self._context.study
        self._context.do_chore(lambda _: search_entries(study, "glare"), on_error=lambda _: None)

    def _search(self, text: str) -> None:
        self.list_entries()
        if text.strip():
            self._tagger.choose(next(iter(self.entries.hids), None))
