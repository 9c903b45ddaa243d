"""The `picture` in a value: the stamps of the pictures that it holds for, with spaces between."""

import json
from functools import lru_cache

from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.log.objects import State

_MOST = 8  # a team's copies of a dataset may be encoded in several ways


def picture_of(value: str | None) -> str:
    parsed = json.loads(value or "{}")
    return parsed.get("picture", "") if isinstance(parsed, dict) else ""


def with_picture(state: State, picture: str) -> State:
    """It is quick for one state on many frames."""
    if not picture or state.value is None:
        return state
    start, end = _around_picture(state.value)
    return State(f'{start}"picture":"{picture}"{end}', state.outline)


def without_picture(state: State) -> tuple[tuple[str, str] | None, int]:
    """Equal for states that differ only in their picture."""
    return None if state.value is None else _around_picture(state.value), state.outline


def joined(*pictures: str) -> str:
    return " ".join(list(dict.fromkeys(" ".join(pictures).split()))[-_MOST:])


@lru_cache(maxsize=256)
def _around_picture(value: str) -> tuple[str, str]:
    parsed = json.loads(value)
    fields = parsed if isinstance(parsed, dict) else {}
    start, _, end = to_json(fields | {"picture": ""}).partition('"picture":""')
    return start, end
