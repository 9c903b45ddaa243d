"""Human work, as an append-only log of revisions."""

import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from hazop_annotator.errors import UserError
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.installation import installation_id
from hazop_annotator.store.log.objects import ABSENT, IS_KEY, WHOLE_FRAME, Key, Kind, State
from hazop_annotator.store.log.revision_state import ACTION_BYTES, COUNTS, OUTVOTED, REPLACED

# The revisions that say what exists now. Use it as a table: `SELECT ... FROM {CURRENT}`.
# For work that names an entry use `succession.current`, which heeds changes of the checklist.
CURRENT = f"(SELECT * FROM revisions WHERE standing = {COUNTS} AND value IS NOT NULL)"
_NO_WORK_ON_SYNTHETIC = (
    "These frames are synthetic: their hazard is known from their recipe, so they are not tagged "
    "or reviewed. Choose a real dataset."
)


class Action:
    """One thing that a person did. All of its revisions are stored, or none."""

    def __init__(
        self,
        db: sqlite3.Connection,
        touched: set[str],
        synthetic: set[int],
        rules: checklist_versions.InForce,
    ) -> None:
        self.checklist = rules.digest
        self._has_merged = bool(rules.merged)
        self.db = db
        self._touched = touched
        self._synthetic = synthetic
        self.id = secrets.token_bytes(ACTION_BYTES)
        self.kinds: set[str] = set()

    def put(self, key: Key, value: Any, outline: int = WHOLE_FRAME) -> bool:
        """Give the object that JSON value. False if it had it already."""
        return self.write(key, State(to_json(value), outline))

    def create(self, states: Mapping[Key, State]) -> None:
        """Many objects at once, none of which has ever had a revision."""
        for key in states if self._synthetic else ():
            self._require_real(key)
        for kind in {key.kind for key in states}:
            self.kinds.add(kind)
            self._touched.update(("log", Kind(kind).topic))
        self.db.executemany(
            f"INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, x'{self.id.hex()}', ?, ?, x'', "
            f"{COUNTS})",
            (key + state for key, state in states.items()),
        )

    def delete(self, key: Key) -> bool:
        return self.write(key, ABSENT)

    def read(self, key: Key) -> State:
        """The object's state, with the work on the entries that were merged into its own."""
        parts = self._followed(key)
        return State(*parts[0][1:]) if parts else state_of(self.db, key)

    def write(self, key: Key, state: State) -> bool:
        """The state also takes the place of the work on entries that were merged into its own."""
        if not (parts := self._followed(key)):
            return self.write_as_given(key, state)
        if parts[0][1:] == state:
            return False
        self.db.execute(f"DELETE FROM followed WHERE {IS_KEY}", key)
        for hid in {hid for hid, _, _ in parts} - {key.hid}:
            self.write_as_given(key._replace(hid=hid), ABSENT)
        self.write_as_given(key, state)
        return True

    def _require_real(self, key: Key) -> None:
        if key.dataset in self._synthetic and Kind(key.kind).topic not in ("setting", "exposure"):
            raise UserError(_NO_WORK_ON_SYNTHETIC)

    def _followed(self, key: Key) -> list[Any]:
        query = f"SELECT given_hid, value, outline FROM followed WHERE {IS_KEY} ORDER BY 2 DESC"
        return self.db.execute(query, key).fetchall() if self._has_merged else []

    def write_as_given(self, key: Key, state: State) -> bool:
        self._require_real(key)
        heads = self.db.execute(
            f"SELECT arrival, action, value, outline FROM revisions "
            f"WHERE {IS_KEY} AND standing != {REPLACED}",
            key,
        ).fetchall()
        # In a conflict even the value that counts is news, since it settles the conflict.
        if ({head[2:] for head in heads} or {ABSENT}) == {state}:
            return False
        if key.kind not in self.kinds:
            self.kinds.add(key.kind)
            self._touched.update(("log", Kind(key.kind).topic))
        if heads and heads[0][1] == self.id:
            self.db.execute(
                "UPDATE revisions SET value = ?, outline = ? WHERE arrival = ?",
                (*state, heads[0][0]),
            )
            return True
        for head in heads:
            self.db.execute(
                f"UPDATE revisions SET standing = {REPLACED} WHERE arrival = ?", head[:1]
            )
        self.db.execute(
            f"INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, {COUNTS})",
            (*key, self.id, *state, b"".join(sorted(head[1] for head in heads))),
        )
        return True


@contextmanager
def action(store: Store, author: str, label: str, *, undoable: bool = True) -> Iterator[Action]:
    """Open an action, or join the one that this thread has open. An empty one leaves no trace."""
    from hazop_annotator.store.checklist import (
        merged_entries,  # it reads the values that are built on this log
    )

    if store.thread.action is not None:
        yield store.thread.action
        return
    with store.writing() as db:
        before = last_arrival(store)
        made = store.thread.action = Action(
            db,
            store.thread.touched,
            references.synthetic_keys(store),
            checklist_versions.in_force(store),
        )
        try:
            yield made
        finally:
            store.thread.action = None
        if not made.kinds:
            return
        merged_entries.catch_up(store, before)
        with store.writing("log", *{Kind(kind).topic for kind in made.kinds}):
            now = datetime.now(UTC).isoformat(timespec="seconds")
            db.execute(
                "INSERT INTO actions VALUES (?, ?, ?, ?, ?)",
                (made.id, author, installation_id(), label, now),
            )
            if undoable:
                db.execute("DELETE FROM steps WHERE author = ? AND undone = 1", (author,))
                db.execute(
                    "INSERT INTO steps (author, label, first, last) VALUES (?, ?, ?, ?)",
                    (author, label, before + 1, last_arrival(store)),
                )


def last_arrival(store: Store) -> int:
    return store.rows("SELECT coalesce(max(arrival), 0) FROM revisions")[0][0]


def arrived_after(store: Store, arrival: int) -> list[tuple[str, int, int]]:
    """Each later revision's kind, dataset key and frame key."""
    return store.rows("SELECT kind, dataset, frame FROM revisions WHERE arrival > ?", [arrival])


def as_lines(store: Store) -> list[str]:
    """Equal for equal logs. A dataset's key and name differ by file; an action's id pins it."""
    rows = store.rows(
        "SELECT json_array(hex(action), kind, frames.id, name, hid, value, outline, hex(replaces)) "
        "FROM revisions LEFT JOIN frames ON frames.key = frame"
    )
    return sorted(line for (line,) in rows)


def is_worked_on(store: Store, dataset: int) -> bool:
    """Whether anyone has ever done more to one of its frames than look at it or inject into it."""
    query = (
        "SELECT 1 FROM revisions WHERE dataset = ? AND frame != 0 AND kind NOT IN (?, ?, ?) LIMIT 1"
    )
    return bool(store.rows(query, (dataset, Kind.SAW_TAGS, Kind.SAW_ERRORS, Kind.SERIES)))


def state_of(db: sqlite3.Connection, key: Key) -> State:
    row = db.execute(f"SELECT value, outline FROM {CURRENT} WHERE {IS_KEY}", key).fetchone()
    return State(*row) if row else ABSENT


def conflicts(store: Store) -> list[tuple[Key, State, State]]:
    """Each object with concurrent, different revisions: the state that counts, and another."""
    rows = store.rows(
        "SELECT DISTINCT kind, dataset, frame, name, hid, won.value, won.outline, lost.value, "
        "lost.outline FROM revisions AS lost JOIN revisions AS won "
        f"USING (kind, dataset, frame, name, hid) WHERE lost.standing = {OUTVOTED} "
        f"AND won.standing = {COUNTS} "
        "AND (won.value IS NOT lost.value OR won.outline != lost.outline)"
    )
    return [(Key(*row[:5]), State(*row[5:7]), State(*row[7:])) for row in rows]
