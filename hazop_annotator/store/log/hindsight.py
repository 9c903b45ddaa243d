"""How the work stood before anyone changed it with a frame's errors in mind.

A merge keeps the order in which revisions arrived, so that order tells what came after a look.
"""

import json
from collections.abc import Mapping

from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log.objects import ABSENT, Key, Kind, State, topics_of
from hazop_annotator.store.log.revision_state import COLUMNS, COUNTS, Revision, revisions_of, winner
from hazop_annotator.store.team import analysts

Looks = Mapping[tuple[int, int, str], int]  # (dataset, frame or 0, analyst) -> its arrival


@derived
def earlier_states(store: Store, kind: Kind) -> dict[Key, State]:
    """Of the opinions, reviews or rulings that were last changed, or removed, after a look.

    An opinion or review that has been assisted from its start says so itself, and is not listed.
    """
    looks = _looks(store)
    rows = store.rows(
        f"SELECT kind, dataset, frame, name, hid, {COLUMNS} FROM revisions WHERE kind = ? "
        f"AND standing = {COUNTS} AND (length(replaces) OR kind = '{Kind.RULING}') "
        "AND (arrival > ? OR value ->> 'assisted')",
        (kind, min(looks.values(), default=2**62)),
        topics_of(kind),
    )
    found = {}
    for row in rows:
        key, last = Key(*row[:5]), Revision(*row[5:])
        if _is_assisted(store, looks, key, last):
            found[key] = _state_before(store, looks, key, last)
    return found


def _state_before(store: Store, looks: Looks, key: Key, revision: Revision) -> State:
    history = {each.action: each for each in revisions_of(store, key)}
    while replaced := [history.pop(each) for each in revision.replaced_actions if each in history]:
        revision = winner(replaced)
        if not _is_assisted(store, looks, key, revision):
            return revision.state
    return ABSENT


def _is_assisted(store: Store, looks: Looks, key: Key, revision: Revision) -> bool:
    value = json.loads(revision.value or "{}")
    if value.get("assisted"):
        return True
    if not revision.replaces:  # it may be imported, and then is not its importer's doing
        name = value.get("reviewer")
    elif value and key.name:
        name = key.name
    else:
        query = "SELECT author FROM actions WHERE id = ?"
        ((name,),) = store.rows(query, [revision.action], topics_of(key.kind))
    name = analysts.aliases(store).get(name, name)
    seen = (looks.get((key.dataset, frame, name)) for frame in (key.frame, 0))
    return any(arrival is not None and arrival < revision.arrival for arrival in seen)


def _looks(store: Store) -> Looks:
    aliases = analysts.aliases(store)
    rows = store.rows(
        "SELECT dataset, frame, name, arrival FROM revisions WHERE kind = ? ORDER BY arrival DESC",
        [Kind.SAW_ERRORS],
        topics_of(Kind.SAW_ERRORS),
    )
    return {(dataset, frame, aliases.get(name, name)): at for dataset, frame, name, at in rows}
