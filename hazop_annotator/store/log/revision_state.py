"""Which of an object's revisions counts. It follows from the set of revisions alone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import IS_KEY, Key, State, topics_of

REPLACED, COUNTS, OUTVOTED = 0, 1, 2
ACTION_BYTES = 16
EXISTS = f"standing = {COUNTS} AND value IS NOT NULL"  # it counts, and is no deletion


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


def revisions_of(store: Store, key: Key) -> list[Revision]:
    rows = store.rows(f"SELECT {COLUMNS} FROM revisions WHERE {IS_KEY}", key, topics_of(key.kind))
    return list(map(Revision._make, rows))


def winner(concurrent: Iterable[Revision]) -> Revision:
    """A deletion wins, and else the highest action id. Clocks decide nothing."""
    return max(concurrent, key=lambda revision: (revision.value is None, revision.action))


def settle(store: Store, kind: str, revisions: Sequence[Revision]) -> None:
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
            statement = "UPDATE revisions SET standing = ? WHERE arrival = ?"
            store.execute(statement, (standing, revision.arrival), topics_of(kind))
