"""Which of an object's revisions counts. It follows from the set of revisions alone."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import ABSENT, IS_KEY, Key, State, topics_of

REPLACED, COUNTS, OUTVOTED = 0, 1, 2
ACTION_BYTES = 16
UNDO, REDO = "Undo: ", "Redo: "  # how the labels of such actions begin, in every format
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


def winner(concurrent: Iterable[Revision], undos: Collection[bytes] = ()) -> Revision:
    """A deletion wins, then what is no undo, then the highest action id. Clocks decide nothing."""
    return max(
        concurrent, key=lambda each: (each.value is None, each.action not in undos, each.action)
    )


class Lineage:
    """All the revisions of one object. `undoing` is an undo that has not been stored yet."""

    def __init__(self, store: Store, revisions: Iterable[Revision], undoing: bytes = b"") -> None:
        self._store, self._undoing = store, undoing
        self.by_action = {revision.action: revision for revision in revisions}
        replaced = {action for each in self.by_action.values() for action in each.replaced_actions}
        self.heads = [each for each in self.by_action.values() if each.action not in replaced]

    def parents(self, revision: Revision) -> list[Revision]:
        """A team folder may not have brought them all yet."""
        return [
            self.by_action[each] for each in revision.replaced_actions if each in self.by_action
        ]

    def ancestors(self, *revisions: Revision) -> list[Revision]:
        """The nearest first."""
        found: dict[Revision, None] = {}
        queue = deque(revisions)
        while queue:
            for parent in self.parents(queue.popleft()):
                if parent not in found:
                    found[parent] = None
                    queue.append(parent)
        return list(found)

    def author(self, revision: Revision) -> str:
        return self._actions[revision.action][0]

    def is_reversal(self, revision: Revision) -> bool:
        return self._actions[revision.action][1].startswith((UNDO, REDO))

    def origin(self, revision: Revision) -> Revision:
        """The revision itself, or the one that an undo or a redo has brought back."""
        alike = (
            each for each in (revision, *self.ancestors(revision)) if each.state == revision.state
        )
        return next((each for each in alike if not self.is_reversal(each)), revision)

    def ranked(self, concurrent: Sequence[Revision]) -> list[Revision]:
        """The one that counts, and then the outvoted.

        An undo that goes back to where a rival began has no say, or it would take that back too.
        """
        if len(concurrent) < 2:
            return list(concurrent)
        undos = {each.action for each in concurrent if self._is_undo(each)}
        rivals = [
            each
            for each in concurrent
            if each.action not in undos
            or all(each.state != self._fork(each, other) for other in concurrent if other != each)
        ]
        counting = winner(rivals or concurrent, undos)
        return [counting, *(each for each in rivals if each != counting)]

    def state_before(self, revision: Revision) -> State:
        return next((each.state for each in self.ranked(self.parents(revision))), ABSENT)

    def reopened(self, head: Revision) -> list[Revision]:
        """The outvoted side of a conflict, if the head undoes what had settled it."""
        if all(len(each.replaces) <= ACTION_BYTES for each in self.by_action.values()):
            return []
        for parent in self.parents(head) if self._is_undo(head) else ():
            sides = self.ranked(self.parents(self.origin(parent)))
            if sides and sides[0].state == head.state:
                return sides[1:]
        return []

    def _fork(self, one: Revision, other: Revision) -> State:
        """The state from which both went on."""
        shared = set(self.ancestors(one)) & set(self.ancestors(other))
        latest = shared.difference(self.ancestors(*shared))
        return winner(latest).state if latest else ABSENT

    def _is_undo(self, revision: Revision) -> bool:
        return self._actions[revision.action][1].startswith(UNDO)

    @cached_property
    def _actions(self) -> dict[bytes, tuple[str, str]]:
        """The author and the label of each."""
        query = "SELECT author, label FROM actions WHERE id = ?"
        return {
            action: next(iter(self._store.rows(query, [action])), None)
            or ("", UNDO if action == self._undoing else "")
            for action in self.by_action
        }


def settle(store: Store, kind: str, revisions: Sequence[Revision], undoing: bytes = b"") -> None:
    """Store the standing of all the revisions of one object, after a merge or an undo."""
    lineage = Lineage(store, revisions, undoing)
    counting, *outvoted = ranked = lineage.ranked(lineage.heads or revisions)
    outvoted += [each for head in ranked for each in lineage.reopened(head)]
    for revision in revisions:
        if revision == counting:
            standing = COUNTS
        else:
            standing = OUTVOTED if revision in outvoted else REPLACED
        if standing != revision.standing:
            statement = "UPDATE revisions SET standing = ? WHERE arrival = ?"
            store.execute(statement, (standing, revision.arrival), topics_of(kind))
