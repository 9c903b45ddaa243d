"""Undo and redo: new revisions that reverse one of an author's own actions."""

from typing import NamedTuple

from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import EXPOSURES, Key, Kind, State
from hazop_annotator.store.log.revision_state import (
    COLUMNS,
    REDO,
    UNDO,
    Lineage,
    Revision,
    revisions_of,
)
from hazop_annotator.store.team import analysts

_QUICK_REVISIONS = 500


class Step(NamedTuple):
    id: int
    label: str
    first: int
    last: int


class UndoResult(NamedTuple):
    """What an undo or a redo did."""

    label: str
    changed: list[Key]
    skipped: int  # objects that had been changed since, and were left as they are


def next_step(store: Store, author: str, *, redo: bool) -> Step | None:
    steps = [
        Step(*row)
        for spelling in analysts.spellings(store, author)
        for row in store.rows(
            "SELECT id, label, first, last FROM steps WHERE author = ? AND undone = ? "
            f"ORDER BY id {'ASC' if redo else 'DESC'} LIMIT 1",
            (spelling, redo),
        )
    ]
    return (min if redo else max)(steps, default=None)


def is_slow(store: Store, step: Step) -> bool:
    """Whether it is large, or changes the checklist, which all work then has to follow."""
    query = "SELECT 1 FROM revisions WHERE arrival BETWEEN ? AND ? AND +kind = ?"
    is_large = step.last - step.first > _QUICK_REVISIONS
    return is_large or bool(store.rows(query, (step.first, step.last, Kind.CHECKLIST)))


def last_author(store: Store) -> str | None:
    """Who made the last action in this file that can be undone."""
    rows = store.rows("SELECT author FROM steps WHERE NOT undone ORDER BY id DESC LIMIT 1")
    return rows[0][0] if rows else None


def undo_or_redo(store: Store, author: str, *, redo: bool) -> UndoResult | None:
    """Undo the author's last action, or redo the last undone. None if there is none."""
    with store.writing():
        step = next_step(store, author, redo=redo)
        if step is None:
            return None
        rows = store.rows(
            f"SELECT kind, dataset, frame, name, hid, {COLUMNS} FROM revisions "
            "WHERE arrival BETWEEN ? AND ?",
            (step.first, step.last),
        )
        changed, skipped = [], 0
        spellings = analysts.spellings(store, author)
        label = f"{REDO if redo else UNDO}{step.label}"
        with revisions.action(store, author, label, undoable=False) as action:
            for row in rows:
                key, made = Key(*row[:5]), Revision(*row[5:])
                if key.kind in EXPOSURES:  # what was seen cannot be unseen
                    continue
                lineage = Lineage(store, revisions_of(store, key))
                if reversal := _reversal(lineage, made, spellings, redo=redo):
                    action.reverse(key, *reversal, lineage, is_undo=not redo)
                    changed.append(key)
                else:
                    skipped += 1
        store.execute("UPDATE steps SET undone = ? WHERE id = ?", (not redo, step.id))
        return UndoResult(step.label, changed, skipped)


def _reversal(
    lineage: Lineage, made: Revision, spellings: list[str], *, redo: bool
) -> tuple[Revision, State] | None:
    """The revision to replace, and the state to give. None if somebody has changed it since."""
    before = lineage.state_before(made)
    expected, wanted = (before, made.state) if redo else (made.state, before)
    for head in lineage.heads:
        rivals = [] if redo else lineage.reopened(head)
        if made in rivals:
            return head, head.state
        is_own = head == made
        if not is_own and head.state == expected and made in lineage.ancestors(head):
            is_undone = redo and lineage.is_reversal(head)
            is_own = is_undone or lineage.author(lineage.origin(head)) in spellings
        if is_own:
            return head, rivals[0].state if rivals else wanted
    return None
