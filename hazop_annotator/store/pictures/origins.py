"""Where work was before it was moved or kept. Neither is a judgement of its own."""

from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log.objects import Key, Kind, State, topics_of
from hazop_annotator.store.log.revision_state import COLUMNS, Revision
from hazop_annotator.store.pictures.values import picture_of, with_picture, without_picture

# In the labels of the actions that carry work over, and so of those that undo them.
MOVE, KEEP = "Move tags with their pictures", "Keep tags on new pictures"
Placed = tuple[Key, Revision]


@derived
def origins(store: Store, kind: Kind) -> dict[int, Placed | None]:
    """By its arrival, the revision that each carried one continues. None: it only made room."""
    rows = store.rows(
        "WITH carried AS (SELECT * FROM revisions WHERE kind = ?1 AND action IN "
        "(SELECT id FROM actions WHERE instr(label, ?2) OR instr(label, ?3))) "
        f"SELECT kind, dataset, frame, name, hid, {COLUMNS}, NULL FROM carried UNION ALL "
        "SELECT old.kind, old.dataset, old.frame, old.name, old.hid, old.arrival, old.action, "
        "old.value, old.outline, old.replaces, old.standing, carried.action FROM carried "
        "JOIN revisions AS old USING (kind, dataset, frame, name, hid) "
        "WHERE instr(carried.replaces, old.action) AND old.value IS NOT NULL",
        (kind, MOVE, KEEP),
        topics_of(kind),
    )
    placed = [(Key(*row[:5]), Revision(*row[5:-1]), row[-1]) for row in rows]
    were = pictures.made_on(store, (_work(key, each.state) for key, each, _ in placed))

    def marks(action: bytes, key: Key, revision: Revision) -> list[tuple[object, ...]]:
        said = (action, key._replace(frame=0), without_picture(revision.state))
        return [(*said, pixels) for pixels in were[_work(key, revision.state)]]

    replaced = {mark: (key, old) for key, old, by in placed if by for mark in marks(by, key, old)}
    found: dict[int, Placed | None] = {}
    for key, new, by in placed:
        if not by:
            matches = (replaced.get(mark) for mark in marks(new.action, key, new))
            found[new.arrival] = next(filter(None, matches), None)
    return found


def carried_along(store: Store, earlier: Placed, last: Placed) -> State:
    """An earlier state holds for the pictures that the last does, if they have one in common."""
    (first_key, first), (last_key, latest) = earlier, last
    old, new = _work(first_key, first.state), _work(last_key, latest.state)
    were = pictures.made_on(store, [old, new]) if old != new and latest.value else None
    if were and not set(were[old]).isdisjoint(were[new]):
        return with_picture(first.state, new[1])
    return first.state


def _work(key: Key, state: State) -> tuple[int, str]:
    return key.frame, picture_of(state.value)
