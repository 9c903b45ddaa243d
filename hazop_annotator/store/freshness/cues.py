"""Cue scores, which hold until their frame's files change."""

from collections.abc import Iterable
from pathlib import Path

from hazop_annotator.datasets.model import Frame
from hazop_annotator.progress import Progress
from hazop_annotator.store.candidates import cue_scores
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.freshness.stamps import stamp

MeasuredCues = tuple[int, str, bytes, str]  # frame key, stamp, scores, a problem
_REPORT_EVERY = 200  # frames


def keep_cues(store: Store, edition: str, measured: Iterable[MeasuredCues]) -> None:
    """A frame whose dataset was removed meanwhile is left out."""
    store.execute_many(
        "INSERT OR REPLACE INTO cue_scores SELECT key, ?, ?, ?, ? FROM frames WHERE key = ?",
        [(edition, *values, key) for key, *values in measured],
    )


def check_cues(
    store: Store, edition: str, dataset: int, folder: Path, progress: Progress
) -> dict[int, Frame]:
    """Drop the cue scores of changed files. Gives the frames that are to be measured, by key."""
    known = cue_scores.stamps(store, edition)
    # A file may have been locked or out of reach, which its stamp does not show.
    troubled = {name for name, _ in cue_scores.problems(store, edition, dataset)}
    due, changed = {}, []
    for number, (key, frame) in enumerate(frames.frames(store, dataset).items()):
        if number % _REPORT_EVERY == 0:
            progress(0, 0)
        if key in known and known[key] != stamp(folder, frame):
            changed.append([key])
        elif key in known and frame.id not in troubled:
            continue
        due[key] = frame
    if changed:
        store.execute_many("DELETE FROM cue_scores WHERE frame = ?", changed)
    return due
