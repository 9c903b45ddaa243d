"""The value of a search: the frames that its analyst was shown, where those were counted."""

import json
from collections.abc import Iterable

from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.log.objects import State
from hazop_annotator.store.tagging.opinions import SAID

Shown = frozenset[str] | None  # frame ids; None: the analyst's word for the whole dataset


def shown_in(value: str) -> Shown:
    """Of a search of a whole dataset, or of a part."""
    stored = json.loads(value)
    return frozenset(stored["shown"]) if isinstance(stored, dict) else None


def to_state(shown: Iterable[str] | None) -> State:
    return SAID if shown is None else State(to_json({"shown": sorted(set(shown))}))


def widened(held: State, shown: Iterable[str]) -> State:
    """Frames add up from one sitting to the next. One's word for the whole dataset stands."""
    before = frozenset() if held.value is None else shown_in(held.value)
    return held if before is None else to_state(before.union(shown))


def frames_of_part(value: str) -> list[str]:
    """All that the part has, shown or not."""
    stored = json.loads(value)
    return stored["frames"] if isinstance(stored, dict) else stored


def part_value(frames: list[str], shown: Shown) -> str:
    return to_json(frames if shown is None else {"frames": frames, "shown": sorted(shown)})


def is_search(value: object) -> bool:
    return value is True or (isinstance(value, dict) and _is_ids(value["shown"]))


def is_part(value: object) -> bool:
    if isinstance(value, dict):
        return _is_ids(value["frames"]) and _is_ids(value["shown"])
    return _is_ids(value)


def _is_ids(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
