"""Reading and writing what one analyst says of one frame and entry."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hazop_annotator.errors import UserError
from hazop_annotator.regions import Region
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import ABSENT, Key, Kind, State
from hazop_annotator.store.tagging import outlines
from hazop_annotator.store.team import analysts

if TYPE_CHECKING:  # an action needs this module, to join the work on merged entries
    from hazop_annotator.store.log.revisions import Action

YES, NO = "yes", "no"
BLIND, PROMPTED, SUGGESTED = ORIGINS = ("blind", "prompted", "suggested")
SEVERITIES = (1, 2, 3)
LONGEST_NOTE = 20_000
SAID = State("true")  # of an object that only exists or does not, such as a search


@dataclass(frozen=True)
class Opinion:
    """A tag if it says yes, a rejection if it says no. No regions means the whole frame."""

    analyst: str
    hid: int
    says: str = YES
    regions: tuple[Region, ...] = ()
    severity: int | None = None
    note: str = ""
    origin: str = BLIND
    assisted: bool = False
    # The digest of the list whose criterion it was judged by. None yet: the one in force.
    checklist: str = field(default="", compare=False)
    picture: str = field(default="", compare=False)  # that it was given on

    def __post_init__(self) -> None:
        if self.says not in (YES, NO):
            raise UserError(f"An opinion is yes or no, not {self.says!r}.")
        if self.origin not in ORIGINS:
            raise UserError(f"An origin is blind, prompted or suggested, not {self.origin!r}.")
        if self.severity is not None and self.severity not in SEVERITIES:
            raise UserError(f"A severity is 1, 2 or 3, not {self.severity!r}.")
        if len(self.note) > LONGEST_NOTE:
            raise UserError(f"A note can have {LONGEST_NOTE:,} characters. Shorten this one.")


def on_frame(store: Store, dataset: int, frame: int) -> list[Opinion]:
    """Everyone's opinions, by HID and analyst. It knows nothing of the blind."""
    with store.reading():
        aliases = analysts.aliases(store)
        given = current.records(store, Kind.OPINION, dataset=dataset, frame=frame)
        found: dict[tuple[int, str], Opinion] = {}
        for each in sorted(given, key=lambda each: (each.name in aliases, each.name)):
            analyst = aliases.get(each.name, each.name)
            found.setdefault((each.hid, analyst), from_state(store, analyst, each.hid, each.state))
    return [found[key] for key in sorted(found)]


def from_state(store: Store, analyst: str, hid: int, state: State) -> Opinion:
    regions = outlines.load(store, state.outline)
    return Opinion(analyst, hid, regions=regions, **json.loads(state.value or "{}"))


def to_state(action: "Action", opinion: Opinion) -> State:
    value = {
        "says": opinion.says,
        "severity": opinion.severity and int(opinion.severity),
        "note": opinion.note,
        "origin": opinion.origin,
        "assisted": bool(opinion.assisted),
        "checklist": opinion.checklist or action.checklist,
    }
    if opinion.picture:
        value["picture"] = opinion.picture
    return State(to_json(value), outlines.save(action.store, opinion.regions))


def untouched(store: Store, like: Key, spellings: Sequence[str], frames: Sequence[int]) -> set[int]:
    """The frames on which the analyst has never had such an object, for `Action.create`."""
    listed = "IN (SELECT value FROM json_each(?))"
    query = (
        f"SELECT frame FROM {{}} WHERE kind = ? AND dataset = ? AND frame {listed} "
        f"AND +name {listed} AND +hid = ?"
    )
    parameters = (like.kind, like.dataset, to_json(frames), to_json(spellings), like.hid)
    return set(frames).difference(
        frame
        for table in ("revisions", "followed")
        for (frame,) in store.rows(query.format(table), parameters)
    )


def held(action: "Action", key: Key, spellings: Sequence[str]) -> State:
    """The object's state under the first of an analyst's spellings that has one."""
    states = (action.read(key._replace(name=spelling)) for spelling in spellings)
    return next((state for state in states if state != ABSENT), ABSENT)


def set_own(action: "Action", key: Key, spellings: Sequence[str], state: State) -> bool:
    """Set an analyst's object under one spelling of their name, and drop it under the others."""
    own, *others = dict.fromkeys(map(action.stored_name, spellings))
    dropped = [action.delete(key._replace(name=spelling)) for spelling in others]
    return action.write(key._replace(name=own), state) or any(dropped)


def write(
    action: "Action", key: Key, spellings: Sequence[str], state: State, *, prompted: bool
) -> bool:
    """Set or remove an opinion. One that a prompt changes is kept for the blind agreement."""
    if prompted:
        before = held(action, key, spellings)
        if before.value is not None and json.loads(before.value)["origin"] != PROMPTED:
            set_own(action, key._replace(kind=Kind.UNPROMPTED), spellings, before)
    return set_own(action, key, spellings, state)


def review_state(checklist: str, origin: str = BLIND, assisted: bool = False) -> State:
    """A frame marked reviewed under the checklist with that digest."""
    return State(to_json({"checklist": checklist, "origin": origin, "assisted": bool(assisted)}))
