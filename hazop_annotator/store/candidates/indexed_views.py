"""Where the index describes each frame. It can always be built again."""

from typing import NamedTuple

from hazop_annotator.store.db.database import Store, derived

_IS_INDEXED = "typeof(digest) = 'integer'"


class View(NamedTuple):
    frame_key: int
    side: str = "left"  # as a region names it


def stamps(store: Store, dataset: int) -> dict[View, tuple[str, int]]:
    """Of the dataset's views that are described, each with its digest."""
    rows = store.rows(
        "SELECT frame, view, indexed_views.stamp, digest FROM indexed_views CROSS JOIN frames "
        f"ON key = frame WHERE dataset = ? AND {_IS_INDEXED}",
        [dataset],
    )
    return {View(frame, side): (stamp, digest) for frame, side, stamp, digest in rows}


def of_view(store: Store, view: View) -> tuple[str, int] | None:
    """Its stamp and its digest."""
    query = (
        f"SELECT stamp, digest FROM indexed_views WHERE frame = ? AND view = ? AND {_IS_INDEXED}"
    )
    return next(iter(store.rows(query, view)), None)


@derived
def digests(store: Store) -> dict[int, int]:
    """Of the left views, by frame key in rising order."""
    query = f"SELECT frame, digest FROM indexed_views WHERE view = 'left' AND {_IS_INDEXED}"
    return dict(store.rows(f"{query} ORDER BY frame"))


def problems(store: Store, dataset: int) -> list[tuple[str, str]]:
    """Frame ids, each with its message."""
    return store.rows(
        "SELECT id, problem FROM indexed_views CROSS JOIN frames ON key = frame "
        "WHERE problem != '' AND dataset = ? AND NOT gone ORDER BY position",
        [dataset],
    )
