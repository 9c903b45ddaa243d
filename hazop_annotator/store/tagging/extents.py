"""How large each tagged area is, and how much of it has ground truth."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hazop_annotator.store.db.columns import Integers, integers
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.freshness import Extent
from hazop_annotator.store.log import current, hindsight
from hazop_annotator.store.log.objects import WHOLE_FRAME, Kind, topics_of
from hazop_annotator.store.tagging import outlines

Wanted = dict[tuple[int, int], set[frozenset[int]]]  # (dataset, frame) -> outlines to join
SPARSE = 0.1  # a frame with less ground truth than this share has its own threshold
_MEASURED = "SELECT 1 FROM extents WHERE frame = ? AND outline = ?"


def least_truth(min_truth: float, of_frame: ArrayLike) -> NDArray[np.float64]:
    """The share of ground truth that a region needs, given the share that its frame has."""
    share = np.asarray(of_frame, np.float64)
    return np.where((share > 0) & (share < SPARSE), np.minimum(share / 2, min_truth), min_truth)


def columns(store: Store) -> dict[str, Integers]:
    """frame_key, outline, and the fields of `Extent`."""
    names = {name: name for name in ("outline", *Extent._fields)}
    return integers(store, "extents", {"frame_key": "frame", **names})


def image_sizes(store: Store) -> dict[int, tuple[int, int]]:
    """Width and height by frame key, of the frames that have been measured."""
    rows = store.rows("SELECT frame, width, height FROM extents GROUP BY frame")
    return {frame: (width, height) for frame, width, height in rows}


def largest_size(store: Store, dataset: int) -> tuple[int, int] | None:
    """Among the frames that have been measured, as a few are when a dataset is added."""
    rows = store.rows(
        "SELECT width, height FROM extents JOIN frames ON key = frame WHERE dataset = ? "
        "ORDER BY width * height DESC LIMIT 1",
        [dataset],
    )
    return rows[0] if rows else None


def image_size(store: Store, frame: int) -> tuple[int, int] | None:
    rows = store.rows("SELECT width, height FROM extents WHERE frame = ? LIMIT 1", [int(frame)])
    return rows[0] if rows else None


def of_doubtful_frames(
    store: Store, dataset: int, min_area: float, min_truth: float, frames: Collection[int] | None
) -> dict[int, dict[int, Extent]]:
    """By frame and outline, all extents of the frames on which one is under a threshold."""
    among = "" if frames is None else f"AND key IN ({', '.join('?' * len(frames))})"
    query = (
        f"SELECT frame, outline, {', '.join(Extent._fields)} FROM extents WHERE frame IN "
        f"(SELECT frame FROM frames JOIN extents ON key = frame WHERE dataset = ? {among} AND "
        f"(outline != {WHOLE_FRAME} AND drawn < ? * width * height "
        "OR truth_pixels < ? * max(pixels, 1)))"
    )
    found: dict[int, dict[int, Extent]] = defaultdict(dict)
    for frame, outline, *extent in store.rows(
        query, [dataset, *(frames or ()), min_area, min_truth]
    ):
        found[frame][outline] = Extent(*extent)
    return dict(found)


def unmeasured(store: Store, only: tuple[int, int] | None = None) -> Wanted:
    """The outlines of tags and rulings that have no extent yet, on one frame or on all."""
    query = (
        "SELECT dataset, frame, outline FROM current WHERE NOT EXISTS "
        "(SELECT 1 FROM extents WHERE frame = current.frame AND outline = current.outline) "
        + _on(only)
    )
    kinds = (Kind.OPINION, Kind.UNPROMPTED, Kind.RULING)
    rows = current.rows(store, kinds, query, only or (), with_removed=True, scans=not only)
    for kind in () if only else (Kind.OPINION, Kind.RULING):  # comparisons use these instead
        rows += [
            (key.dataset, key.frame, state.outline)
            for key, state in hindsight.earlier_states(store, kind).items()
            if state.value and not store.rows(_MEASURED, (key.frame, state.outline))
        ]
    wanted: Wanted = defaultdict(set)
    for dataset, frame, outline in rows:
        wanted[dataset, frame].add(frozenset({outline}))
    # Format 1 did not measure the frames of regions, which only those with little truth need.
    query = (
        "SELECT DISTINCT dataset, frame FROM extents AS part JOIN frames ON key = frame "
        f"WHERE truth_pixels BETWEEN 1 AND {SPARSE} * pixels {_on(only)} AND NOT gone AND NOT "
        f"EXISTS (SELECT 1 FROM extents WHERE frame = part.frame AND outline = {WHOLE_FRAME})"
    )
    for dataset, frame in store.rows(query, only or ()):
        wanted[dataset, frame].add(frozenset({WHOLE_FRAME}))
    return wanted


def undecided_unions(store: Store, min_truth: float, only: tuple[int, int] | None = None) -> Wanted:
    """The findings whose outlines' own extents leave open whether their union has enough truth.

    For all others the outlines' pooled share is on the same side of the threshold as the
    union's, so that a merge seldom has to read any files.
    """
    among = _on(only) or _with_little_truth(store, min_truth)
    query = (
        "SELECT dataset, frame, group_concat(outline), 1.0 * max(truth_pixels) / sum(pixels), "
        "1.0 * sum(truth_pixels) / max(pixels) FROM current JOIN extents "
        f"USING (frame, outline) WHERE outline != {WHOLE_FRAME} {among} "
        "AND json_extract(value, '$.says') = 'yes' GROUP BY dataset, frame, hid "
        "HAVING min(outline) != max(outline) AND max(truth_pixels) < ? * sum(pixels) "
        "AND sum(truth_pixels) > 0"
    )
    rows = current.rows(store, [Kind.OPINION], query, (*(only or ()), min_truth))
    wanted: Wanted = defaultdict(set)
    for dataset, frame, listed, lowest, highest in rows:
        parts = frozenset(map(int, listed.split(",")))
        query = "SELECT 1.0 * truth_pixels / pixels FROM extents WHERE frame = ? AND outline = ?"
        (of_frame,) = next(iter(store.rows(query, (frame, WHOLE_FRAME))), (0,))
        is_open = lowest < least_truth(min_truth, of_frame) <= highest
        if is_open and not store.rows(_MEASURED, (frame, outlines.union_id(parts))):
            wanted[dataset, frame].add(parts)
    return wanted


def _with_little_truth(store: Store, min_truth: float) -> str:
    """A union of n outlines has at least an nth of the share of its largest."""
    query = "SELECT count(DISTINCT name) FROM revisions WHERE kind = ?"
    ((analysts,),) = store.rows(query, [Kind.OPINION], topics_of(Kind.OPINION))
    return (
        f"AND +current.frame IN (SELECT frame FROM extents WHERE outline != {WHOLE_FRAME} "
        f"AND truth_pixels <= {analysts} * {min_truth:.17g} * pixels + 1)"
    )


def _on(only: tuple[int, int] | None) -> str:
    return "AND dataset = ? AND frame = ?" if only else ""
