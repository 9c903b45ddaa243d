"""Which two videos or topics are the left and the right camera, by their names."""

import re
from collections.abc import Iterable, Iterator

_CAMERA = r"(?:cam(?:era)?|infra|ir|fisheye)[-_ ]?0?"
# What stands before the word that differs, that word for the left and the right, and what follows.
_FORMS = (
    ("", "left", "right", ""),
    (r"(?<![a-z])(?:cam|video|vid)?", "l", "r", r"(?:cam)?(?![a-z])"),
    (_CAMERA, "0", "1", r"(?!\d)"),
    (_CAMERA, "1", "2", r"(?!\d)"),
    (_CAMERA, "2", "3", r"(?!\d)"),
)
_SIDE = re.compile(
    rf"left|(?<![a-z])(?:cam|video|vid)?l(?:cam)?(?![a-z])|{_CAMERA}\d(?!\d)", re.IGNORECASE
)


def partners(names: Iterable[str]) -> list[tuple[str, str]]:
    """Each name is in one pair at most."""
    free = {name.lower(): name for name in names}
    pairs = []
    for form in _FORMS:
        for left in list(free):
            right = next((each for each in _mirrored(left, *form) if each in free), None)
            if left in free and right:
                pairs.append((free.pop(left), free.pop(right)))
    # Two recorders each put their own time or serial number into a name.
    lefts, rights = ([name for name in free if _says(name, side)] for side in ("left", "right"))
    if len(lefts) == len(rights) == 1 and lefts != rights:
        pairs.append((free[lefts[0]], free[rights[0]]))
    return pairs


def without_side(left_name: str) -> str:
    """What a pair's two names have in common."""
    return re.sub(r"([-_. ])[-_. ]+", r"\1", _SIDE.sub("", left_name)).strip("-_. ")


def _says(name: str, side: str) -> bool:
    return re.search(rf"(?<![a-z]){side}(?![a-z])", name) is not None


def _mirrored(name: str, before: str, left: str, right: str, after: str) -> Iterator[str]:
    """With the word changed everywhere, and then in one place at a time."""
    pattern = re.compile(f"({before}){left}(?={after})")
    if places := list(pattern.finditer(name)):
        yield pattern.sub(lambda place: place[1] + right, name)
    for place in places:
        yield name[: place.end(1)] + right + name[place.end() :]
