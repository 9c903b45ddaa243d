"""Whether a file, and what was derived from it, is current. Only this package writes stamps.

A *stamp* is cheap, and tells that a file may have changed. A frame's *content* is a hash of its
files, and tells that they have. A score names the content that it was made from, so it needs no
deleting. Extents, cue scores and the scores of added results are deleted when their files change.
"""

from hazop_annotator.store.freshness.cues import MeasuredCues, check_cues, keep_cues
from hazop_annotator.store.freshness.extents import (
    Extent,
    MeasuredExtents,
    adopt_extents,
    keep_extents,
)
from hazop_annotator.store.freshness.frame_files import (
    adopt_contents,
    check_frames,
    forget_stamps,
    last_measured,
    last_seen,
    note_files,
    redefine_frames,
)
from hazop_annotator.store.freshness.old_stamps import adopt_old_stamps
from hazop_annotator.store.freshness.scores import (
    compare_results,
    frame_states,
    is_current,
    note_results,
    touched_results,
)
from hazop_annotator.store.freshness.stamps import (
    Seen,
    Taken,
    content,
    file_stamp,
    look,
    member_stamp,
    stamp,
)

__all__ = [
    "Extent",
    "MeasuredCues",
    "MeasuredExtents",
    "Seen",
    "Taken",
    "adopt_contents",
    "adopt_extents",
    "adopt_old_stamps",
    "check_cues",
    "check_frames",
    "compare_results",
    "content",
    "file_stamp",
    "forget_stamps",
    "frame_states",
    "is_current",
    "keep_cues",
    "keep_extents",
    "last_measured",
    "last_seen",
    "look",
    "member_stamp",
    "note_files",
    "note_results",
    "redefine_frames",
    "stamp",
    "touched_results",
]
