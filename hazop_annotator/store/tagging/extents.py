"""How large each tagged area is, and how much of it has ground truth."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import WHOLE_FRAME, Kind
from hazop_annotator.store.tagging import outlines

Wanted = dict[tuple[int, int], set[frozenset[int]]]  # (dataset, frame) -> outlines to join


class Extent(NamedTuple):
    width: int
    height: int
    drawn: int
    pixels: int
    truth_pixels: int


def save(store: Store, frames: Iterable[tuple[int, str, Mapping[int, Extent]]]) -> None:
    """Keep extents by outline, for each frame key with the stamp of the files that were read."""
    with store.writing("extents") as db:
        for frame, stamp, extents in frames:
            db.execute(
                "UPDATE frames SET stamp = ? WHERE key = ? AND stamp IS NULL", (stamp, frame)
            )
            db.executemany(
                "INSERT OR REPLACE INTO extents VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(frame, outline, *extent) for outline, extent in extents.items()],
            )


def image_size(store: Store, frame: int) -> tuple[int, int] | None:
    rows = store.rows("SELECT width, height FROM extents WHERE frame = ? LIMIT 1", [int(frame)])
    return rows[0] if rows else None


def unmeasured(store: Store, only: tuple[int, int] | None = None) -> Wanted:
    """The outlines of tags and rulings that have no extent yet, on one frame or on all."""
    rows = store.rows(
        f"SELECT dataset, frame, outline "
        f"FROM {checklist_versions.current(store, with_removed=True)} "
        "AS made WHERE kind IN (?, ?, ?) "
        f"{_on(only)} AND NOT EXISTS "
        "(SELECT 1 FROM extents WHERE frame = made.frame AND outline = made.outline)",
        (Kind.OPINION, Kind.UNPROMPTED, Kind.RULING, *(only or ())),
    )
    wanted: Wanted = defaultdict(set)
    for dataset, frame, outline in rows:
        wanted[dataset, frame].add(frozenset({outline}))
    return wanted


def undecided_unions(store: Store, min_truth: float, only: tuple[int, int] | None = None) -> Wanted:
    """The findings whose outlines' own extents leave open whether their union has enough truth.

    For all others the outlines' pooled share is on the same side of the threshold as the
    union's, so that a merge seldom has to read any files.
    """
    rows = store.rows(
        f"SELECT dataset, frame, group_concat(outline) "
        f"FROM {checklist_versions.current(store)} "
        "JOIN extents "
        f"USING (frame, outline) WHERE kind = ? {_on(only)} AND outline != {WHOLE_FRAME} "
        "AND json_extract(value, '$.says') = 'yes' GROUP BY dataset, frame, hid "
        "HAVING min(outline) != max(outline) AND max(truth_pixels) < ? * sum(pixels) "
        "AND sum(truth_pixels) >= ? * max(pixels)",
        (Kind.OPINION, *(only or ()), min_truth, min_truth),
    )
    wanted: Wanted = defaultdict(set)
    for dataset, frame, listed in rows:
        parts = frozenset(map(int, listed.split(",")))
        query = "SELECT 1 FROM extents WHERE frame = ? AND outline = ?"
        if not store.rows(query, (frame, outlines.union_id(parts))):
            wanted[dataset, frame].add(parts)
    return wanted


def _on(only: tuple[int, int] | None) -> str:
    return "AND dataset = ? AND frame = ?" if only else ""
