"""The things that the revision log keeps, and what their values hold."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from hazop_annotator.store.db.topics import Topic

NO_HID = -1  # 0 is a real HID
WHOLE_FRAME = 0  # in place of an outline


class Kind(StrEnum):
    """Beside each: the parts of its key, and its value."""

    OPINION = "opinion"  # dataset, frame, analyst, hid: the other fields of an `Opinion`
    UNPROMPTED = "unprompted"  # the same, as it stood before a prompt changed or removed it
    REVIEW = "review"  # dataset, frame, analyst: checklist, origin, assisted
    SEARCH = "search"  # dataset, analyst, hid: true, or the frames `shown` (tagging/searches.py)
    PART_SEARCH = "part-search"  # from a merge; dataset, first frame, analyst, hid: frame ids
    RULING = "ruling"  # dataset, frame, hid: verdict, reviewer, reason, seen, new_hid
    SAW_TAGS = "saw-tags"  # dataset, frame or none for all, analyst, hid or none for all: true
    SAW_ERRORS = "saw-errors"  # dataset, frame or none for all, analyst: true
    EXPORTED_ERRORS = "exported-errors"  # a random name: at, by, what
    TOOK_ERRORS = "took-errors"  # in an export; dataset, frame or none for all, analyst: true
    ASSIGNMENT = "assignment"  # dataset, frame, analyst: true
    SERIES = "series"  # dataset, frame, effect and seed, hid: effect, seed, strengths
    DISMISSAL = "dismissal"  # of a candidate; dataset, frame, analyst, hid: true, or its picture
    SETTING = "setting"  # its name, and a dataset if it has one: any value
    ALIAS = "alias"  # a spelling of an analyst's name: the one it is joined to, or its later names
    CHECKLIST = "checklist"  # nothing: the list in force, and its merged entries


SEARCHES = (Kind.SEARCH, Kind.PART_SEARCH)
# Their names are no analyst's.
NOT_OF_ANALYST = (Kind.SETTING, Kind.ALIAS, Kind.SERIES, Kind.EXPORTED_ERRORS)
# These go with their entry when it is merged into another.
OF_ENTRY = (Kind.OPINION, Kind.UNPROMPTED, Kind.RULING, *SEARCHES, Kind.SAW_TAGS, Kind.DISMISSAL)
# The values of these name the `picture` that they were given on (see pictures/values.py).
OF_PICTURE = (Kind.OPINION, Kind.UNPROMPTED, Kind.REVIEW, Kind.RULING, Kind.DISMISSAL)
EXPOSURES = (Kind.SAW_TAGS, Kind.SAW_ERRORS, Kind.EXPORTED_ERRORS, Kind.TOOK_ERRORS)
_NOT_WORK: dict[str, Topic] = {
    **dict.fromkeys(EXPOSURES, Topic.EXPOSURE),
    Kind.SERIES: Topic.SERIES,
    Kind.DISMISSAL: Topic.DISMISSAL,
    Kind.SETTING: Topic.SETTING,
    Kind.ALIAS: Topic.ALIAS,
    Kind.CHECKLIST: Topic.CHECKLIST,
}


@cache
def topics_of(*kinds: str) -> frozenset[Topic]:
    return frozenset(_NOT_WORK.get(kind, Topic.WORK) for kind in kinds)


class Key(NamedTuple):
    """Names an object. `dataset` and `frame` are this file's keys for them, 0 for none."""

    kind: str
    dataset: int = 0
    frame: int = 0
    name: str = ""
    hid: int = NO_HID


class State(NamedTuple):
    """What a revision makes of an object."""

    value: str | None  # JSON; None if the object does not exist
    outline: int = WHOLE_FRAME


ABSENT = State(None)
IS_KEY = "kind = ? AND dataset = ? AND frame = ? AND name = ? AND hid = ?"
