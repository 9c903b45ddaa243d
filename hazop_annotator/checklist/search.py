"""Searching entries by HID, title or criterion, despite typing mistakes."""

import re
from collections.abc import Callable
from functools import lru_cache

from hazop_annotator.checklist.model import Checklist, Entry

_LONGEST_QUERY = 12  # words
_SHORTEST_LOOSE_WORD = 4
_LEAST_LIKENESS = 0.75
_TITLE, _CRITERION, _KIND = 3.0, 1.5, 1.0  # what a word is worth in each


def search(checklist: Checklist, text: str) -> list[Entry]:
    """The entries that match every word, best first. No words match all, in their order."""
    words = [word for word in _words(text) if word != "hid"][:_LONGEST_QUERY]
    if not words:
        return list(checklist)
    scored, by_word = [], [_scores(word, checklist) for word in words]
    for entry, *scores in zip(checklist, *by_word, strict=True):
        if all(scores):
            title = _words(entry.title)
            # Of two titles that hold the words, the shorter one is more about them.
            scored.append((-sum(scores) - (title == tuple(words)), len(title), entry))
    return [entry for *_, entry in sorted(scored, key=lambda row: row[:2])]


def _scores(word: str, checklist: Checklist) -> list[float]:
    """A word is taken for a slip only if no entry has it as it was typed."""
    as_typed = [_score(word, entry, _overlap) for entry in checklist]
    return as_typed if any(as_typed) else [_score(word, entry, _likeness) for entry in checklist]


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


def _score(word: str, entry: Entry, compare: Callable[[str, str], float]) -> float:
    if word.isdecimal() and str(entry.hid).startswith(word):
        return 20.0 if word == str(entry.hid) else 10.0
    kind = f"{entry.location} {entry.parameter} {entry.guide_word}"
    fields = ((entry.title, _TITLE), (entry.criterion, _CRITERION), (kind, _KIND))
    return max(
        (worth * compare(word, other) for text, worth in fields for other in _words(text)),
        default=0,
    )


def _overlap(typed: str, word: str) -> float:
    if word.startswith(typed):
        return 1.0 if word == typed else 0.9
    return 0.7 if len(typed) >= _SHORTEST_LOOSE_WORD and typed in word else 0.0


def _likeness(typed: str, word: str) -> float:
    from rapidfuzz.distance import OSA

    likeness = max(OSA.normalized_similarity(typed, each) for each in (word, word[: len(typed)]))
    return likeness if len(typed) >= _SHORTEST_LOOSE_WORD and likeness >= _LEAST_LIKENESS else 0.0
