"""The entries that a file's rows name, when checklists have changed since they were given."""

import re
from dataclasses import replace
from functools import cache

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.errors import UserError
from hazop_annotator.exchange.labels import EntryFinder
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions

_HID_FIRST = re.compile(r"\d{1,9}\b")  # a label has its title after it
_MOST_EARLIER_LISTS = 100


class EntryHistory:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._now = checklist_versions.in_force(store)
        self._known = checklist_versions.every_entry(store)
        ever = [entry for each in checklist_versions.checklists(store).values() for entry in each]
        self._listed = EntryFinder(self._now.checklist, ever)
        self._earlier = EntryFinder(self._known, ever)
        self._unknown: set[int] = set()
        self._lists: dict[str, Checklist] = {}
        self._empty = replace(self._now.checklist, entries=())
        self.list_of_review = cache(self._list_of_review)

    def find(self, text: str, is_removed: bool) -> list[int]:
        """A row that says its entry was removed is kept even if the study never had the entry."""
        try:
            hids = self._find_known(text)
        except UserError:
            if not (is_removed and (number := _HID_FIRST.match(text))):
                raise
            hids = [int(number[0])]
            self._unknown.update(hid for hid in hids if hid not in self._known)
        return list(dict.fromkeys(self._now.merged.get(hid, hid) for hid in hids))

    def list_of_opinion(self, change: str) -> str:
        """A flagged tag's wording is not in its file, so it names a list that has no entries."""
        if change != checklist_versions.REWORDED:
            return ""
        self._lists[self._empty.digest] = self._empty
        return self._empty.digest

    def keep_lists(self) -> None:
        """Store what the rows have told of earlier checklists."""
        if self._unknown:
            entries = tuple(Entry(hid, title="Removed entry") for hid in sorted(self._unknown))
            checklist_versions.keep(self._store, replace(self._empty, entries=entries))
        for each in self._lists.values():
            checklist_versions.keep(self._store, each)

    def _find_known(self, text: str) -> list[int]:
        try:
            return self._listed.find(text)
        except UserError:
            return self._earlier.find(text)

    def _list_of_review(self, change: str) -> str:
        """The digest of a list without the entries that came after the review; else nothing."""
        words, listed = change.split(), self._now.checklist
        if words[:1] != [checklist_versions.BEFORE]:
            return ""
        if len(self._lists) >= _MOST_EARLIER_LISTS:
            raise UserError("The column entry_change names too many checklists. Empty it.")
        later = set(words[1:])
        entries = tuple(entry for entry in listed if str(entry.hid) not in later)
        earlier = replace(listed, entries=entries)
        self._lists[earlier.digest] = earlier
        return earlier.digest
