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
    COMPARISON = "comparison"
    INDEX = "index"


# A change to any of these can change which scores are current.
SCORE_TOPICS = frozenset({Topic.SCORES, Topic.SETTING, Topic.FRAMES, Topic.DATASETS})

_STAMPS = "stamps"  # nothing that is shown depends on them, so no watcher hears of them
PIXELS = "pixels"  # watchers hear of them as extents, unless the write says that it is only this
EVERY_SCORE_SET = "scores:all"

# By table, or by table and column.
OF_TABLE: dict[str, str] = {
    "study": Topic.CHECKLIST,
    "checklists": Topic.CHECKLIST,
    "actions": Topic.LOG,
    "revisions": Topic.LOG,
    "followed": Topic.LOG,
    "steps": Topic.LOG,
    "outlines": Topic.WORK,
    "datasets": Topic.DATASETS,
    "frames": Topic.FRAMES,
    "frames.stamp": _STAMPS,
    "frames.content": Topic.SCORES,
    "frame_details": Topic.FRAMES,
    "extents": Topic.EXTENTS,
    "pictures": PIXELS,
    "frame_pictures": Topic.EXTENTS,
    "frame_pictures.stamp": Topic.FRAMES,  # so that views read the files again
    "old_files": _STAMPS,
    "seals": _STAMPS,
    "algorithms": Topic.SCORES,
    "last_evaluation": Topic.SCORES,
    "scores": Topic.SCORES,
    "error_grids": Topic.SCORES,
    "signatures": Topic.SCORES,
    "failures": Topic.SCORES,
    "search_ranges": Topic.SCORES,
    "search_ranges.sample": _STAMPS,
    "result_sources": Topic.SCORES,
    "result_sources.listing": _STAMPS,
    "result_sources.knows_pattern": _STAMPS,
    "result_files": Topic.SCORES,
    "result_files.stamp": _STAMPS,
    "last_comparisons": Topic.COMPARISON,
    "cue_scores": Topic.CUES,
    "indexed_views": Topic.INDEX,
}

# The rows of these tables also have topics of their own, so that a tag does not outdate the
# settings, nor one algorithm's scores another's. A write that names none changes them all.
_OF_WORK = (Topic.WORK, Topic.EXPOSURE, Topic.DISMISSAL)
OF_ROWS: dict[str, tuple[str, ...]] = {
    "revisions": (*_OF_WORK, Topic.SETTING, Topic.ALIAS, Topic.SERIES, Topic.CHECKLIST),
    "followed": _OF_WORK,
    "scores": (EVERY_SCORE_SET,),
    "error_grids": (EVERY_SCORE_SET,),
    "pictures": (Topic.EXTENTS,),
}

# For watchers: work reads otherwise under another checklist, and a synthetic dataset is listed
# only while it has frames.
IMPLIED: dict[str, tuple[str, ...]] = {Topic.CHECKLIST: _OF_WORK, Topic.FRAMES: (Topic.DATASETS,)}


def of_score_set(score_set: int) -> str:
    return f"{Topic.SCORES}:{score_set}"
