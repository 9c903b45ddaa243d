"""Which of an object's revisions counts. It follows from the set of revisions alone."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hazop_annotator.store.log.objects import IS_KEY, Key, State

REPLACED, COUNTS, OUTVOTED = 0, 1, 2
ACTION_BYTES = 16


class Revision(NamedTuple):
    arrival: int
    action: bytes
    value: str | None
    outline: int
    replaces: bytes
    standing: int

    @property
    def state(self) -> State:
        return State(self.value, self.outline)

    @property
    def replaced_actions(self) -> list[bytes]:
        starts = range(0, len(self.replaces), ACTION_BYTES)
        return [self.replaces[start : start + ACTION_BYTES] for start in starts]


COLUMNS = ", ".join(Revision._fields)


def revisions_of(db: sqlite3.Connection, key: Key) -> list[Revision]:
    return [
        Revision(*row) for row in db.execute(f"SELECT {COLUMNS} FROM revisions WHERE {IS_KEY}", key)
    ]


def winner(concurrent: Iterable[Revision]) -> Revision:
    """A deletion wins, and else the highest action id. Clocks decide nothing."""
    return max(concurrent, key=lambda revision: (revision.value is None, revision.action))


def settle(db: sqlite3.Connection, revisions: Sequence[Revision]) -> None:
    """Store the standing of all the revisions of one object, after some arrived from elsewhere."""
    replaced = {action for revision in revisions for action in revision.replaced_actions}
    heads = [revision for revision in revisions if revision.action not in replaced]
    counting = winner(heads or revisions)
    for revision in revisions:
        if revision is counting:
            standing = COUNTS
        else:
            standing = REPLACED if revision.action in replaced else OUTVOTED
        if standing != revision.standing:
            db.execute(
                "UPDATE revisions SET standing = ? WHERE arrival = ?", (standing, revision.arrival)
            )
