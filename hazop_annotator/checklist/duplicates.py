"""Rows that probably say the same as a given one."""

import math
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from hazop_annotator.checklist.draft import DUPLICATE, NOT_RELEVANT, Draft, DraftRow
from hazop_annotator.tabular import plain

# The generic list often only points at a neighbour: See "spatial periodic", Also as "More".
_POINTER = re.compile(r"""\b(?:see|as)\b[^"“”]{0,12}["“]([^"“”]{2,40})["”]""", re.IGNORECASE)
_STEM = 6  # letters, so that "reflects" meets "reflection"
_LEAST_LIKENESS = 0.25


class Suggestion(NamedTuple):
    row: DraftRow
    likeness: float  # the cosine of their words, weighted by rarity
    is_pointed_at: bool


def likely_duplicates(draft: Draft, hid: int, most: int = 5) -> list[Suggestion]:
    """Best first. A row that is itself a duplicate is offered as its original."""
    own = draft.rows[hid]
    words = {row.hid: _words(row.text) for row in draft.rows.values()}
    rows_with = Counter(word for each in words.values() for word in each)
    weight = {word: math.log(1 + len(words) / count) ** 2 for word, count in rows_with.items()}

    def mass(some: frozenset[str]) -> float:
        return sum(map(weight.__getitem__, some))

    own_mass = mass(words[hid])
    pointers = tuple(filter(None, map(plain, _POINTER.findall(own.text))))
    found = []
    for row in draft.rows.values():
        shared = words[hid] & words[row.hid]
        likeness = mass(shared) / math.sqrt(own_mass * mass(words[row.hid])) if shared else 0.0
        is_pointed_at = bool(pointers) and _is_pointed_at(row, own, pointers)
        if is_pointed_at or (likeness >= _LEAST_LIKENESS and not _only_points(row)):
            found.append(Suggestion(draft.original(row.hid), likeness, is_pointed_at))
    best: dict[int, Suggestion] = {}
    for each in sorted(found, key=lambda each: (not each.is_pointed_at, -each.likeness)):
        if each.row.hid != hid and each.row.decision not in (NOT_RELEVANT, DUPLICATE):
            best.setdefault(each.row.hid, each)
    return list(best.values())[:most]


@lru_cache(maxsize=16384)
def _words(text: str) -> frozenset[str]:
    found = re.findall(r"\w{3,}", _POINTER.sub(" ", text).casefold())
    return frozenset(word.removesuffix("s")[:_STEM] for word in found)


def _only_points(row: DraftRow) -> bool:
    return not _words(row.text) - {"also", "same"}


def _is_pointed_at(row: DraftRow, by: DraftRow, pointers: tuple[str, ...]) -> bool:
    one, other = row.entry, by.entry
    is_neighbour = plain(one.location + one.parameter) == plain(other.location + other.parameter)
    return is_neighbour and plain(one.guide_word).startswith(pointers)
