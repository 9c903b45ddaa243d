"""The revisions of one object, in words."""

import json
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from hazop_annotator.errors import counted
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import SEARCHES, Key, Kind, State
from hazop_annotator.store.log.revision_state import revisions_of
from hazop_annotator.store.tagging import outlines
from hazop_annotator.store.team import analysts


class Event(NamedTuple):
    author: str
    made_at: str  # by the author's clock, which may be wrong
    label: str
    state: State
    standing: int


def history(store: Store, key: Key) -> list[Event]:
    """Each revision after those that it replaces, whatever the clocks said."""
    with store.reading():
        revisions = {each.action: each for each in revisions_of(store, key)}
        earlier = {action: revisions[action].replaced_actions for action in sorted(revisions)}
        try:
            order = list(TopologicalSorter(earlier).static_order())
        except CycleError:  # only in a file that was altered by hand
            order = list(earlier)
        events = []
        for revision in (revisions[action] for action in order if action in revisions):
            query = "SELECT author, made_at, label FROM actions WHERE id = ?"
            author, made_at, label = store.rows(query, [revision.action])[0]
            name = analysts.current_name(store, author)
            events.append(Event(name, made_at, label, revision.state, revision.standing))
    return events


def describe(store: Store, kind: str, state: State) -> str:
    if state.value is None:
        return "withdrawn" if kind == Kind.RULING else "removed"
    value = json.loads(state.value)
    regions = outlines.load(store, state.outline)
    drawn = counted(len(regions), "region") if regions else ""
    if kind in (Kind.OPINION, Kind.UNPROMPTED):
        severity = value["severity"] and f"severity {value['severity']}"
        parts = [value["says"], drawn, severity, value["origin"], _quoted(value["note"])]
    elif kind == Kind.RULING:
        target = "" if value["new_hid"] is None else f" as {value['new_hid']}"
        parts = [f"{value['verdict']}{target}", drawn, _quoted(value["reason"])]
    elif kind == Kind.REVIEW:
        parts = ["reviewed", value["origin"], value["assisted"] and "assisted"]
    elif kind == Kind.ALIAS:
        parts = [f"one person with {value}" if isinstance(value, str) else f"named {value[-1]}"]
    elif kind in SEARCHES and isinstance(value, dict):
        parts = [f"none in {counted(len(value['shown']), 'frame')} shown"]
    elif kind == Kind.PART_SEARCH:
        parts = [f"searched {counted(len(value), 'frame')}"]
    elif kind == Kind.SERIES:
        parts = [
            f"{counted(len(value['strengths']) - 1, 'level')} up to {value['strengths'][-1]} %"
        ]
    elif kind == Kind.CHECKLIST:
        parts = [
            _quoted(value["name"]),
            counted(len(value["cues"]), "entry", "entries"),
            value["digest"],
        ]
    else:
        parts = [str(value)]
    return ", ".join(filter(None, parts))


def _quoted(text: str) -> str:
    return text and f"“{text}”"
