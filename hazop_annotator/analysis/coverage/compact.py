"""The fewest frames that show every hazard found."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis import records
from hazop_annotator.analysis.tagging.findings import findings
from hazop_annotator.store import Store, derived, settings

# Within these an exact search takes about a second. They are no clock, so every run agrees.
_MOST_CANDIDATES = 600
_MOST_NODES = 50
NOT_PROVEN = "a smaller set may exist: there were too many combinations to try"

Shows = NDArray[np.bool_]  # frames by entries


class _Candidates(NamedTuple):
    """Frames by entries, with the frames in order of their names."""

    shows: Shows
    severity: NDArray[np.uint8]
    area: NDArray[np.float32]


@derived
def compact_table(store: Store, *datasets: str) -> pd.DataFrame:
    """dataset, frame, hids, needed_for (the HIDs that no other chosen frame has), titles."""
    found, checklist = _usable_findings(store, datasets), settings.checklist(store)
    frames = found.drop_duplicates("frame_key")
    hids, columns = np.unique(found["hid"], return_inverse=True)
    rows = pd.Index(frames["frame_key"]).get_indexer(found["frame_key"])
    shape = len(frames), len(hids)
    candidates = _Candidates(
        np.zeros(shape, bool), np.zeros(shape, np.uint8), np.zeros(shape, np.float32)
    )
    candidates.shows[rows, columns] = True
    candidates.severity[rows, columns] = found["severity"].fillna(0).to_numpy(np.uint8)
    candidates.area[rows, columns] = found["area"].fillna(0).to_numpy()

    chosen, is_proven = smallest_cover(candidates.shows)
    chosen = sorted(_preferred(chosen, candidates))
    shown = candidates.shows[chosen]
    is_sole = shown.sum(axis=0) == 1
    table = frames.iloc[chosen][["dataset", "frame"]].reset_index(drop=True)
    return table.assign(
        hids=[" ".join(map(str, hids[row])) for row in shown],
        needed_for=[" ".join(map(str, hids[row & is_sole])) for row in shown],
        titles=["; ".join(checklist[hid].title for hid in hids[row]) for row in shown],
        note="" if is_proven else NOT_PROVEN,
    )


def _usable_findings(store: Store, datasets: Collection[str]) -> pd.DataFrame:
    found = findings(store)
    is_usable = found["counted"] & ~records.frames(store).loc[found["frame_key"], "gone"].to_numpy()
    is_usable &= found["hid"].isin([entry.hid for entry in settings.checklist(store)])
    if datasets:
        is_usable &= found["dataset"].isin(datasets)
    return found[is_usable].sort_values("dataset", kind="stable")


def smallest_cover(shows: Shows) -> tuple[list[int], bool]:
    """Rows that together have every column, and whether no fewer would do."""
    if not shows.size:
        return [], True
    packed = np.packbits(shows, axis=1)
    _, distinct = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
    shows = shows[distinct]
    # A frame that alone shows an entry is in every cover.
    forced = np.flatnonzero(shows[:, shows.sum(axis=0) == 1].any(axis=1))
    rest = shows[:, ~shows[forced].any(axis=0)]
    chosen = _greedy_cover(rest)
    is_proven = len(chosen) <= 1 or len(chosen) == -(-rest.shape[1] // rest.sum(axis=1).max())
    if not is_proven and len(useful := _undominated(rest)) <= _MOST_CANDIDATES:
        exact, is_proven = _exact_cover(rest[useful])
        if exact is not None and len(exact) < len(chosen):
            chosen = useful[exact].tolist()
    return distinct[[*forced, *chosen]].tolist(), bool(is_proven)


def _greedy_cover(shows: Shows) -> list[int]:
    weights = shows.astype(np.float32)
    is_open = np.ones(shows.shape[1], bool)
    chosen = []
    while is_open.any():
        chosen.append(int(np.argmax(weights @ is_open.astype(np.float32))))
        is_open &= ~shows[chosen[-1]]
    return chosen


def _undominated(shows: Shows) -> NDArray[np.intp]:
    """The rows that no other row contains; it stops as soon as they are too many to use."""
    kept: list[int] = []
    sizes = shows.sum(axis=1)
    waiting = np.argsort(-sizes, kind="stable")
    bits = np.packbits(shows, axis=1)
    for row in waiting[sizes[waiting] > 0]:
        if (bits[row] & ~bits[kept]).any(axis=1).all():
            kept.append(int(row))
            if len(kept) > _MOST_CANDIDATES:
                break
    return np.array(kept, np.intp)


def _exact_cover(shows: Shows) -> tuple[NDArray[np.intp] | None, bool]:
    from scipy.optimize import Bounds, LinearConstraint, milp

    ones = np.ones(len(shows))
    result = milp(
        ones,
        integrality=ones,
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(shows.T.astype(float), lb=1),
        options={"node_limit": _MOST_NODES},
    )
    return None if result.x is None else np.flatnonzero(result.x > 0.5), result.success


def _preferred(chosen: list[int], candidates: _Candidates) -> list[int]:
    """Swap each frame for the best that does its job: fewest hazards, strongest, then largest."""
    shows, severity, area = candidates
    hazards = shows.sum(axis=1)
    settled: list[int] = []
    waiting = sorted(chosen)
    while waiting:
        waiting.pop(0)
        job = np.flatnonzero(~shows[settled + waiting].any(axis=0))
        if job.size:
            able = np.flatnonzero(shows[:, job].all(axis=1))
            cells = np.ix_(able, job)
            strength, size = severity[cells].sum(axis=1, dtype=int), area[cells].sum(axis=1)
            settled.append(int(able[np.lexsort((-size, -strength, hazards[able]))[0]]))
    return settled if len(settled) == len(chosen) else _preferred(settled, candidates)
