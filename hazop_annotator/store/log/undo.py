"""Undo and redo: new revisions that reverse one of an author's own actions."""

from typing import NamedTuple

from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import ABSENT, EXPOSURES, Key, Kind, State
from hazop_annotator.store.log.revision_state import COLUMNS, Revision, revisions_of, winner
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
        label = f"{'Redo' if redo else 'Undo'}: {step.label}"
        with revisions.action(store, author, label, undoable=False) as action:
            for row in rows:
                key, made = Key(*row[:5]), Revision(*row[5:])
                if key.kind in EXPOSURES:  # what was seen cannot be unseen
                    continue
                before = _state_before(made, revisions_of(store, key) if made.replaces else [])
                expected, wanted = (before, made.state) if redo else (made.state, before)
                if revisions.state_of(store, key) != expected:
                    skipped += 1
                elif action.write_as_given(key, wanted):
                    changed.append(key)
        store.execute("UPDATE steps SET undone = ? WHERE id = ?", (not redo, step.id))
        return UndoResult(step.label, changed, skipped)


def _state_before(made: Revision, history: list[Revision]) -> State:
    replaced = [revision for revision in history if revision.action in made.replaced_actions]
    return winner(replaced).state if replaced else ABSENT
