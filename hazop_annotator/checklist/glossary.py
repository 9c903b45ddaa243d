"""The checklists' terms of art, in plain words."""

import re

from hazop_annotator.checklist.model import Entry

# By the value of `Entry.test_case`.
CASES = {
    "good": ("Ordinary case", "an algorithm should have no trouble"),
    "bad": ("Border case", "hard, but an algorithm should still give a result"),
    "ugly": ("Negative case", "an algorithm should give no answer rather than a wrong one"),
}
GUIDE_WORD = "A guide word says how a parameter departs from what is expected."
_GUIDE_WORDS = {
    "no": "there is none of it",
    "more": "there is more of it than expected",
    "less": "there is less of it than expected",
    "as well as": "something else comes with it",
    "part of": "only some of it is there",
    "reverse": "it is the opposite of what is expected",
    "other than": "something else takes its place",
    "where else": "it turns up in another place",
    "spatial periodic": "it repeats regularly in space",
    "spatial aperiodic": "it varies irregularly in space",
    "temporal periodic": "it repeats regularly in time",
    "temporal aperiodic": "it varies irregularly in time",
    "close": "it is near to something",
    "remote": "it is far from something",
    "in front of": "it lies before something",
    "behind": "it lies behind something",
    "before": "it comes too soon in a sequence",
    "after": "it comes too late in a sequence",
    "early": "it happens sooner than expected",
    "late": "it happens later than expected",
    "faster": "it changes faster than expected",
    "slower": "it changes more slowly than expected",
}
_TERMS = {
    r"epipolar": "An epipolar line is a row of the image.",
    r"disparit(y|ies)": "Disparity is how far a point shifts between the two images.",
    r"observer": "The observer is the cameras and what carries them.",
    r"medium": "The medium is the air or water that the cameras look through.",
    r"clipped": "Clipped means pure white, with no detail left.",
    r"rectification": "Rectification lines up the rows of the two images.",
    r"moiré": "Moiré is false bands that a fine pattern causes.",
    r"aliasing": "Aliasing is jagged edges and false patterns.",
    r"self-occlusion": "Self-occlusion is one part of an object hiding another.",
}


def terms_explained(entry: Entry) -> list[str]:
    """A sentence for each term of art in its criterion."""
    said = entry.criterion.casefold()
    return [meaning for term, meaning in _TERMS.items() if re.search(rf"\b{term}\b", said)]


def origin(entry: Entry) -> str:
    """Its place in the generic list, with what its guide word means."""
    place = " · ".join(filter(None, (entry.location, entry.parameter, entry.guide_word)))
    meaning = _GUIDE_WORDS.get(entry.guide_word.partition(" (")[0].casefold())
    return f"{place}: {meaning}" if meaning else place
