"""The parts of a study that change apart from one another. Each has a version in the file."""

from enum import StrEnum


class Topic(StrEnum):
    LOG = "log"  # any revision; the next seven divide it by kind
    WORK = "work"  # opinions, reviews, searches, rulings and assignments
    EXPOSURE = "exposure"  # what analysts have seen behind the blind
    SETTING = "setting"
    DISMISSAL = "dismissal"
    ALIAS = "alias"
    SERIES = "series"
    CHECKLIST = "checklist"
    DATASETS = "datasets"
    FRAMES = "frames"
    EXTENTS = "extents"
    SCORES = "scores"
    CUES = "cues"


# A change to any of these can change which scores are current.
SCORE_TOPICS = frozenset({Topic.SCORES, Topic.SETTING, Topic.FRAMES, Topic.DATASETS})
