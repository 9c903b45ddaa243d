"""Reading and writing a reviewer's decision on a finding."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from hazop_annotator.regions import Region
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import IS_KEY, Key, Kind, State
from hazop_annotator.store.tagging import outlines

ACCEPT, REJECT, RELABEL = VERDICTS = ("accept", "reject", "relabel")


@dataclass(frozen=True)
class Ruling:
    """A relabel rules its own finding out, and lends its yes opinions to the one of `new_hid`."""

    verdict: str
    reviewer: str
    reason: str = ""
    regions: tuple[Region, ...] = ()  # none: the union of what the analysts drew
    new_hid: int | None = None
    seen: Sequence[Sequence[str | int]] = ()  # analyst, says and outline of each opinion then


def ruling(store: Store, key: Key) -> Ruling | None:
    with store.reading():
        source = checklist_versions.current(store, with_removed=True)
        rows = store.rows(f"SELECT value, outline FROM {source} WHERE {IS_KEY}", key)
        return from_state(store, State(*rows[0])) if rows else None


def from_state(store: Store, state: State) -> Ruling | None:
    if state.value is None:
        return None
    return Ruling(regions=outlines.load(store, state.outline), **json.loads(state.value))


def write(store: Store, action: revisions.Action, key: Key, made: Ruling) -> bool:
    """Store the ruling with the opinions that stand on its finding now."""
    seen = action.db.execute(
        f"SELECT name, json_extract(value, '$.says'), outline "
        f"FROM {checklist_versions.current(store)} "
        "WHERE kind = ? AND dataset = ? AND frame = ? AND hid = ? ORDER BY name",
        (Kind.OPINION, key.dataset, key.frame, key.hid),
    ).fetchall()
    value = {
        "verdict": made.verdict,
        "reviewer": made.reviewer,
        "reason": made.reason,
        "new_hid": made.new_hid,
        "seen": seen,
    }
    return action.put(key, value, outlines.save(action.db, made.regions))
