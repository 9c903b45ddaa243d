"""Work follows merged entries. No revision is rewritten: `followed` says how each reads now."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from hazop_annotator.regions import Region, to_data
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import (
    ABSENT,
    IS_KEY,
    OF_ENTRY,
    WHOLE_FRAME,
    Key,
    Kind,
    State,
    topics_of,
)
from hazop_annotator.store.log.revision_state import EXISTS
from hazop_annotator.store.review.rulings import ACCEPT, REJECT, RELABEL
from hazop_annotator.store.tagging import outlines
from hazop_annotator.store.tagging.opinions import LONGEST_NOTE, ORIGINS, YES

_HOLDER = "kind, dataset, frame, name"
_STRONGEST_FIRST = (ACCEPT, RELABEL, REJECT)


class _Part(NamedTuple):
    arrival: int
    hid: int
    value: Any
    outline: int


_Unite = Callable[[Store, list[_Part]], int]  # gives the outline of the parts together


class Joined(NamedTuple):
    state: State
    hids: set[int]  # under which its parts were given


def joined(store: Store, key: Key) -> Joined | None:
    """How an object reads with the work on merged entries. None if there is no such work."""
    query = f"SELECT given_hid, value, outline FROM followed WHERE {IS_KEY} ORDER BY value DESC"
    rows = store.rows(query, key)
    return Joined(State(*rows[0][1:]), {row[0] for row in rows}) if rows else None


def dissolve(store: Store, key: Key) -> None:
    """Before the object gets a state of its own."""
    store.execute(f"DELETE FROM followed WHERE {IS_KEY}", key, topics_of(key.kind))


def catch_up(store: Store, before: int, kinds: Collection[str]) -> None:
    """Take in the revisions of those kinds that arrived after that one, in their transaction."""
    if Kind.CHECKLIST in kinds:
        _follow(store, "1", ())
    elif checklist_versions.in_force(store).merged:
        news = f"({_HOLDER}) IN (SELECT {_HOLDER} FROM revisions WHERE arrival > {before})"
        _follow(store, news, topics_of(*kinds))


def earlier_joined(store: Store, kind: Kind, earlier: dict[Key, State]) -> dict[Key, State]:
    """Join single entries' states from before a look, without what was assisted throughout."""
    if not (merged := checklist_versions.in_force(store).merged):
        return earlier
    hids = {*merged, *merged.values()}
    rows = store.rows(
        f"SELECT {_HOLDER}, hid, value, outline, value ->> 'assisted' FROM revisions "
        f"WHERE {EXISTS} AND kind = ? AND +hid IN ({','.join(map(str, hids))})",
        [kind],
        topics_of(kind),
    )
    states = {Key(*row[:5]): State(*row[5:7]) for row in rows}
    changed = {Key(*row[:5]): ABSENT for row in rows if row[7]} | earlier
    groups: dict[Key, list[_Part]] = {
        key._replace(hid=merged.get(key.hid, key.hid)): [] for key in changed if key.hid in hids
    }
    for key, (value, outline) in (states | changed).items():
        if value and (joint := key._replace(hid=merged.get(key.hid, key.hid))) in groups:
            groups[joint].append(_Part(0, key.hid, json.loads(value), outline))
    found = {key: state for key, state in earlier.items() if key.hid not in hids}
    for key, parts in groups.items():
        found[key] = _joined(store, key, parts, merged, _stored_outline) if parts else ABSENT
    return found


def _follow(store: Store, which: str, only: Collection[str]) -> None:
    store.execute(f"DELETE FROM followed WHERE {which}", only=only)
    merged = checklist_versions.in_force(store).merged
    hids = ",".join(map(str, {*merged, *merged.values()}))
    kinds = ",".join(f"'{kind}'" for kind in OF_ENTRY)
    groups: dict[Key, list[_Part]] = defaultdict(list)
    for *holder, hid, arrival, value, outline in store.rows(
        f"SELECT {_HOLDER}, hid, arrival, value, outline FROM revisions WHERE {EXISTS} AND {which} "
        f"AND +kind IN ({kinds}) AND (+hid IN ({hids}) OR +kind = '{Kind.RULING}')"
    ):
        key = Key._make((*holder, merged.get(hid, hid)))
        groups[key].append(_Part(arrival, hid, json.loads(value), outline))
    rows = []
    for key, parts in groups.items():
        relabels = key.kind == Kind.RULING and parts[0].value["new_hid"] in merged
        if relabels or any(part.hid in merged for part in parts):
            state = _joined(store, key, parts, merged, _outline)
            for part in parts:
                rows.append(
                    (part.arrival, *key, *(state if part is parts[0] else ABSENT), part.hid)
                )
    store.execute_many("INSERT INTO followed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows, only)


def _joined(
    store: Store, key: Key, parts: list[_Part], merged: Mapping[int, int], unite: _Unite
) -> State:
    """It sorts the parts, with that of the remaining entry first."""
    parts.sort(key=lambda part: (part.hid in merged, part.hid))
    if key.kind == Kind.RULING:
        return _ruling(store, key, parts, merged, unite)
    if len(parts) > 1 and key.kind in (Kind.OPINION, Kind.UNPROMPTED):
        return _opinion(store, key, parts, unite)
    return State(to_json(parts[0].value), parts[0].outline)


def _opinion(store: Store, key: Key, parts: list[_Part], unite: _Unite) -> State:
    """A frame that shows either entry shows the merged one, so a yes beats a no."""
    notes = dict.fromkeys(part.value["note"] for part in parts if part.value["note"])
    parts = [part for part in parts if part.value["says"] == YES] or parts
    values = [part.value for part in parts]
    # One part that was given under another wording is reason enough to look again.
    outdated = [
        each
        for each in values
        if key.hid in checklist_versions.reworded_since(store, each.get("checklist"))
    ]
    value = (outdated or values)[0] | {
        "note": "\n".join(notes)[:LONGEST_NOTE],
        "severity": max(each["severity"] or 0 for each in values) or None,
        "origin": min((each["origin"] for each in values), key=ORIGINS.index),
        "assisted": any(each["assisted"] for each in values),
    }
    return State(to_json(value), unite(store, parts))


def _ruling(
    store: Store, key: Key, parts: list[_Part], merged: Mapping[int, int], unite: _Unite
) -> State:
    for part in parts:
        part.value["new_hid"] = merged.get(part.value["new_hid"], part.value["new_hid"])
    parts = [part for part in parts if part.value["new_hid"] != key.hid]  # a relabel to itself
    if not parts:
        return ABSENT
    value = min((part.value for part in parts), key=lambda v: _STRONGEST_FIRST.index(v["verdict"]))
    agreeing = [part for part in parts if part.value["verdict"] == value["verdict"]]
    if len(agreeing) < len(parts):  # having seen nothing, it goes back to a reviewer
        value["seen"] = []
    return State(to_json(value), unite(store, agreeing))


def _outline(store: Store, parts: list[_Part]) -> int:
    return outlines.save(store, _regions(store, parts))


def _stored_outline(store: Store, parts: list[_Part]) -> int:
    """A reader cannot save one. If these parts never stood together, the first drawn one serves."""
    together = outlines.id_of(to_json([to_data(each) for each in _regions(store, parts)]))
    if outlines.load_texts(store, [together]):
        return together
    return next((part.outline for part in parts if part.outline), WHOLE_FRAME)


def _regions(store: Store, parts: list[_Part]) -> tuple[Region, ...]:
    regions = (region for part in parts for region in outlines.load(store, part.outline))
    return tuple(dict.fromkeys(regions))
