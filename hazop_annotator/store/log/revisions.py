"""Human work, as an append-only log of revisions."""

import hashlib
import platform
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from hazop_annotator.errors import UserError
from hazop_annotator.locations import user_folder
from hazop_annotator.store.checklist import checklist_versions, merged_entries
from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import (
    ABSENT,
    EXPOSURES,
    IS_KEY,
    NOT_OF_ANALYST,
    WHOLE_FRAME,
    Key,
    Kind,
    State,
    topics_of,
)
from hazop_annotator.store.log.revision_state import (
    ACTION_BYTES,
    COUNTS,
    EXISTS,
    OUTVOTED,
    REPLACED,
    Lineage,
    Revision,
    settle,
)
from hazop_annotator.store.team import analysts

_HEADS = (
    "SELECT arrival, action, value, outline FROM revisions "
    f"WHERE {IS_KEY} AND standing != {REPLACED}"
)
_NO_WORK_ON_SYNTHETIC = (
    "These frames are synthetic: their hazard is known from their recipe, so they are not tagged "
    "or reviewed. Choose a real dataset."
)


class Action:
    """One thing that a person did. All of its revisions are stored, or none."""

    def __init__(self, store: Store) -> None:
        rules = checklist_versions.in_force(store)
        self.store = store
        self.checklist = rules.digest
        self._has_merged = bool(rules.merged)
        self._synthetic = references.synthetic_keys(store)
        self._stored_names = analysts.naming(store).stored
        self.id = secrets.token_bytes(ACTION_BYTES)
        self.kinds: set[str] = set()

    def put(self, key: Key, value: Any, outline: int = WHOLE_FRAME) -> bool:
        """Give the object that JSON value. False if it had it already."""
        return self.write(key, State(to_json(value), outline))

    def create(self, states: Mapping[Key, State]) -> None:
        """Many objects at once, none of which has ever had a revision."""
        for key in states if self._synthetic else ():
            self._require_real(key)
        kinds = {key.kind for key in states}
        self.kinds |= kinds
        self.store.execute_many(
            f"INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, x'{self.id.hex()}', ?, ?, x'', "
            f"{COUNTS})",
            (self._as_stored(key) + state for key, state in states.items()),
            topics_of(*kinds),
        )

    def delete(self, key: Key) -> bool:
        return self.write(key, ABSENT)

    def read(self, key: Key) -> State:
        """The object's state, with the work on the entries that were merged into its own."""
        joined = self._has_merged and merged_entries.joined(self.store, key)
        return joined.state if joined else state_of(self.store, key)

    def write(self, key: Key, state: State) -> bool:
        """The state also takes the place of the work on entries that were merged into its own."""
        key = self._as_stored(key)
        joined = self._has_merged and merged_entries.joined(self.store, key)
        if not joined:
            return self.write_as_given(key, state)
        if joined.state == state:
            return False
        merged_entries.dissolve(self.store, key)
        for hid in joined.hids - {key.hid}:
            self.write_as_given(key._replace(hid=hid), ABSENT)
        self.write_as_given(key, state)
        return True

    def write_as_given(self, key: Key, state: State) -> bool:
        self._require_real(key)
        store, only = self.store, topics_of(key.kind)
        heads = store.rows(_HEADS, key)
        # In a conflict even the value that counts is news, since it settles the conflict.
        if ({head[2:] for head in heads} or {ABSENT}) == {state}:
            return False
        self.kinds.add(key.kind)
        if heads and heads[0][1] == self.id:
            statement = "UPDATE revisions SET value = ?, outline = ? WHERE arrival = ?"
            store.execute(statement, (*state, heads[0][0]), only)
            return True
        for head in heads:
            statement = f"UPDATE revisions SET standing = {REPLACED} WHERE arrival = ?"
            store.execute(statement, head[:1], only)
        store.execute(
            f"INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, {COUNTS})",
            (*key, self.id, *state, b"".join(sorted(head[1] for head in heads))),
            only,
        )
        return True

    def reverse(
        self, key: Key, head: Revision, state: State, lineage: Lineage, *, is_undo: bool
    ) -> None:
        """Replace that one revision, and leave those that are concurrent with it."""
        self.kinds.add(key.kind)
        ((arrival,),) = self.store.execute(
            f"INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, {COUNTS}) "
            "RETURNING arrival",
            (*key, self.id, *state, head.action),
            topics_of(key.kind),
        )
        made = Revision(arrival, self.id, *state, head.action, COUNTS)
        settle(
            self.store, key.kind, [*lineage.by_action.values(), made], self.id if is_undo else b""
        )

    def stored_name(self, analyst: str) -> str:
        """Work stays under one spelling, whatever its analyst is called later."""
        return self._stored_names.get(analyst, analyst)

    def _as_stored(self, key: Key) -> Key:
        is_renamed = key.name in self._stored_names and key.kind not in NOT_OF_ANALYST
        return key._replace(name=self._stored_names[key.name]) if is_renamed else key

    def _require_real(self, key: Key) -> None:
        if key.dataset in self._synthetic and key.kind not in (Kind.SETTING, *EXPOSURES):
            raise UserError(_NO_WORK_ON_SYNTHETIC)


@contextmanager
def action(store: Store, author: str, label: str, *, undoable: bool = True) -> Iterator[Action]:
    """Open an action, or join the one that this thread has open. An empty one leaves no trace."""
    if store.thread.action is not None:
        yield store.thread.action
        return
    with store.writing():
        before = last_arrival(store)
        made = store.thread.action = Action(store)
        try:
            yield made
        finally:
            store.thread.action = None
        if not made.kinds:
            return
        if store.thread.before_work is None:
            store.thread.before_work = before
        merged_entries.catch_up(store, before, made.kinds)
        author = made.stored_name(author)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        store.execute(
            "INSERT INTO actions VALUES (?, ?, ?, ?, ?)",
            (made.id, author, installation_id(), label, now),
        )
        if undoable:
            store.execute("DELETE FROM steps WHERE author = ? AND undone = 1", (author,))
            store.execute(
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
    others = ", ".join(f"'{kind}'" for kind in (*EXPOSURES, Kind.SERIES))
    query = f"SELECT 1 FROM revisions WHERE dataset = ? AND frame != 0 AND kind NOT IN ({others})"
    return bool(store.rows(f"{query} LIMIT 1", [dataset]))


def state_of(store: Store, key: Key) -> State:
    rows = store.rows(f"SELECT value, outline FROM revisions WHERE {EXISTS} AND {IS_KEY}", key)
    return State(*rows[0]) if rows else ABSENT


def last_states(store: Store, *kinds: Kind) -> list[tuple[Any, ...]]:
    """Of each object that has ever existed, the parts of its key and then of its state.

    An object that has taken in the work on merged entries comes again, further down.
    """
    query = "SELECT kind, dataset, frame, name, hid, value, outline FROM {} AND kind IN ({})"
    places = ", ".join("?" * len(kinds))
    sources = (f"revisions WHERE standing = {COUNTS}", "followed WHERE value IS NOT NULL")
    return [row for source in sources for row in store.rows(query.format(source, places), kinds)]


def conflicts(store: Store) -> list[tuple[Key, State, State]]:
    """Each object with concurrent, different revisions: the state that counts, and another."""
    rows = store.rows(
        "SELECT DISTINCT kind, dataset, frame, name, hid, won.value, won.outline, lost.value, "
        "lost.outline FROM revisions AS lost JOIN revisions AS won "
        f"USING (kind, dataset, frame, name, hid) WHERE lost.standing = {OUTVOTED} "
        f"AND won.standing = {COUNTS} "
        "AND (json_remove(won.value, '$.picture') IS NOT json_remove(lost.value, '$.picture') "
        "OR won.outline != lost.outline)"
    )
    return [(Key(*row[:5]), State(*row[5:7]), State(*row[7:])) for row in rows]


def installation_id() -> str:
    """The same for one user on one machine, and it tells neither's name."""
    place = f"{platform.node()}\n{user_folder('config')}"
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()[:16]
