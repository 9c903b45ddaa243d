"""From the words that someone types to the stems that a checklist has."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import Stemmer

from hazop_annotator.checklist.everyday import word_file

# How far a stem counts that is not the typed word's own.
_ALIKE, _BEGUN, _SLIP, _PART, _LONGER = 0.85, 0.85, 0.75, 0.6, 0.3
_SHORTEST_PART, _SHORTEST_LOOSE_WORD, _LONG_WORD = 3, 4, 8  # letters


def words_of(text: str) -> list[str]:
    """Without case and accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"\w+", bare)


def stems_of(words: Iterable[str]) -> list[str]:
    return Stemmer.Stemmer("english", 0).stemWords(list(words))  # threads cannot share one


@cache
def fillers() -> frozenset[str]:
    return frozenset(word_file("english")["fillers"].split())


@cache
def vague_stems() -> frozenset[str]:
    return frozenset(stems_of(word_file("english")["vague"].split()))


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        groups = [line.split() for line in word_file("english")["alike"]]
        known = sorted({*words, *(word for group in groups for word in group)})
        self.stem_of = dict(zip(known, stems_of(known), strict=True))
        self._stems = set(self.stem_of.values())
        self._alike: dict[str, set[str]] = defaultdict(set)
        for group in groups:
            for word in group:
                self._alike[self.stem_of[word]].update(self.stem_of[each] for each in group)

    def knows(self, word: str) -> bool:
        return stems_of([word])[0] in self._stems

    def meanings(self, word: str, *, is_last: bool) -> dict[str, float]:
        """The stems that the word may stand for, each with how far it counts.

        The last word may be unfinished. Only an unknown word is taken for a slip.
        """
        begun = [stem for each, stem in self.stem_of.items() if each.startswith(word)]
        if self.knows(word):
            longer = dict.fromkeys(begun if is_last else (), _LONGER)
            return longer | self._with_alike(stems_of([word]), 1.0)
        if begun:
            return self._with_alike(begun, _BEGUN if is_last else _PART)
        if len(word) < _SHORTEST_LOOSE_WORD or word.isdecimal():
            return {}
        holding = [stem for each, stem in self.stem_of.items() if word in each]
        meant = self._slips(word) or self._slips(stems_of([word])[0])
        return dict.fromkeys(holding, _LONGER) | self._with_alike(meant, _SLIP)

    def parts(self, word: str) -> list[str]:
        """An unknown compound such as "sunglare" as its two words; any other word as it is."""
        if not self.knows(word) and not any(each.startswith(word) for each in self.stem_of):
            for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
                if word[:cut] in self.stem_of and self.knows(word[cut:]) and not self._slips(word):
                    return [word[:cut], word[cut:]]
        return [word]

    def _with_alike(self, stems: list[str], worth: float) -> dict[str, float]:
        alike = {other: worth * _ALIKE for stem in stems for other in self._alike.get(stem, ())}
        return alike | dict.fromkeys(stems, worth)

    def _slips(self, word: str) -> list[str]:
        """The stems of the nearest words; failing those, of words that begin nearly like it."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        most = 2 if len(word) >= _LONG_WORD else 1
        # People seldom slip on the first letter, and "boat" is no slip for "coat".
        whole = [each for each in self.stem_of if each[0] == word[0] or len(word) >= _LONG_WORD]
        for spellings in (whole, [each[: len(word)] for each in whole]):
            near = process.extract(
                word, spellings, scorer=OSA.distance, score_cutoff=most, limit=None
            )
            if near:
                return [self.stem_of[whole[place]] for _, far, place in near if far == near[0][1]]
        return []
