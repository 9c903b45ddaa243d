"""Reading and writing a reviewer's decision on a finding."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hazop_annotator.regions import Region
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import IS_KEY, Key, Kind, State
from hazop_annotator.store.tagging import outlines

if TYPE_CHECKING:  # an action needs this module, to join the work on merged entries
    from hazop_annotator.store.log.revisions import Action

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
    picture: str = field(default="", compare=False)  # that it was made on
    assisted: bool = field(default=False, compare=False)  # of an imported one: it followed a look


def outcome(verdict: str, new_hid: int | None) -> str:
    """What became of the finding, in words."""
    return {ACCEPT: "accepted", REJECT: "rejected", RELABEL: f"relabelled as {new_hid}"}[verdict]


def ruling(store: Store, key: Key) -> Ruling | None:
    query = f"SELECT value, outline FROM current WHERE {IS_KEY}"
    rows = current.rows(store, [Kind.RULING], query, key, with_removed=True)
    return from_state(store, State(*rows[0])) if rows else None


def ruled_out(store: Store, dataset: int, hid: int) -> set[int]:
    """The keys of the frames on which the entry's finding was rejected or relabelled."""
    query = "SELECT frame FROM current WHERE dataset = ? AND hid = ? AND value ->> 'verdict' != ?"
    return {frame for (frame,) in current.rows(store, [Kind.RULING], query, (dataset, hid, ACCEPT))}


def from_state(store: Store, state: State) -> Ruling | None:
    if state.value is None:
        return None
    return Ruling(regions=outlines.load(store, state.outline), **json.loads(state.value))


def write(store: Store, action: "Action", key: Key, made: Ruling) -> bool:
    """Store the ruling with the opinions that stand on its finding now."""
    given = current.records(store, Kind.OPINION, dataset=key.dataset, frame=key.frame, hid=key.hid)
    seen = sorted((each.name, json.loads(each.value)["says"], each.outline) for each in given)
    value = {
        "verdict": made.verdict,
        "reviewer": made.reviewer,
        "reason": made.reason,
        "new_hid": made.new_hid,
        "seen": seen,
    }
    if made.picture:
        value["picture"] = made.picture
    return action.put(key, value, outlines.save(store, made.regions))
