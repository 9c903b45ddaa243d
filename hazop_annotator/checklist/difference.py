"""How a revised checklist differs from the one in use, and how many tags each change touches."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hazop_annotator.checklist.model import Checklist, Entry
from hazop_annotator.errors import counted

ADDED, REMOVED, MERGED, REWORDED, EDITED = "added", "removed", "merged", "reworded", "edited"
# In the order in which they are shown, each with what becomes of the tags.
EFFECTS = {
    MERGED: "follow",
    REMOVED: "kept, but not counted",
    REWORDED: "flagged for another look",
    ADDED: "counted again",
    EDITED: "left as given",
}


class Change(NamedTuple):
    kind: str
    hid: int
    title: str
    tags: int
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Difference:
    changes: list[Change]
    is_empty: bool  # else the order, the name or the note may differ even without changes

    @property
    def lines(self) -> list[str]:
        if not self.changes:
            same = "The study has this checklist already."
            return [same if self.is_empty else "Only the list's order, name or note differs."]
        entries, lines = Counter(change.kind for change in self.changes), []
        for kind in filter(entries.get, EFFECTS):
            tags = sum(change.tags for change in self.changes if change.kind == kind)
            effect = "follows" if (kind, tags) == (MERGED, 1) else EFFECTS[kind]
            touched = f": {counted(tags, 'tag')} {effect}" if tags else ""
            lines.append(f"{counted(entries[kind], 'entry', 'entries')} {kind}{touched}.")
        return lines


def changes_between(
    old: Checklist, new: Checklist, merged: Mapping[int, int], tags: Mapping[int, int]
) -> list[Change]:
    """`merged` and `tags` may also name entries that had left the old list already."""
    changes = []
    for entry in new:
        count = tags.get(entry.hid, 0)
        if entry.hid not in old:
            changes.append(Change(ADDED, entry.hid, entry.title, count, after=entry.criterion))
        elif (was := old[entry.hid]).wording != entry.wording:
            before, after = (each.criterion or each.title for each in (was, entry))
            changes.append(Change(REWORDED, entry.hid, entry.title, count, before, after))
        elif was != entry:
            changes.append(Change(EDITED, entry.hid, entry.title, count, *_edits(was, entry)))
    for hid in dict.fromkeys([*(entry.hid for entry in old if entry.hid not in new), *merged]):
        was = old[hid] if hid in old else Entry(hid, title="(removed earlier)")
        into = f"{merged[hid]} {new[merged[hid]].title}" if hid in merged else ""
        kind = MERGED if into else REMOVED
        changes.append(Change(kind, hid, was.title, tags.get(hid, 0), was.criterion, into))
    return sorted(changes, key=lambda each: (list(EFFECTS).index(each.kind), -each.tags, each.hid))


def _edits(old: Entry, new: Entry) -> list[str]:
    before, after = old.cells, new.cells
    names = [name for name in before if before[name] != after[name]]
    return ["; ".join(f"{n}: {cells[n] or 'none'}" for n in names) for cells in (before, after)]
