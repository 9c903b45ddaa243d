"""Regions as places on the grid of errors, and the grids of the frames to compare there."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis import records
from hazop_annotator.analysis.difficulty.concordance import Codes
from hazop_annotator.analysis.difficulty.effects import Grids
from hazop_annotator.analysis.difficulty.samples import roles
from hazop_annotator.analysis.tagging import unassisted
from hazop_annotator.analysis.tagging.findings import FINDING
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation import error_grids, scores
from hazop_annotator.store.tagging import outlines
from hazop_annotator.tasks import grids

_MOST_REGIONS, _FEWEST_PER_ENTRY = 2000, 20  # tested in a dataset, so that a large one is quick


def regions_per_entry(counts: Sequence[int]) -> int:
    """The most that any entry can have tested, if the entries have that many."""
    limits = np.arange(_FEWEST_PER_ENTRY, _MOST_REGIONS + 1)
    totals = np.minimum.outer(limits, np.array(counts, int)).sum(axis=1)
    return int(limits[totals <= _MOST_REGIONS].max(initial=_FEWEST_PER_ENTRY))


def evenly(rows: Codes, most: int) -> Codes:
    return rows if len(rows) <= most else rows[np.arange(most) * len(rows) // most]


class Places:
    """For some rows of `instances`, and the frames that they are to be compared with."""

    def __init__(
        self, store: Store, algorithms: Sequence[str], found: pd.DataFrame, controls: list[Codes]
    ) -> None:
        self._unit, self._rows = roles(store).unit, found.index
        self._covers = _covers(store, found)
        self._keys = np.unique(np.concatenate([found["frame_key"].to_numpy(), *controls]))
        shape = (len(algorithms), len(self._keys))
        self._grids = np.zeros((*shape, grids.LAYERS, grids.CELLS), np.uint8)
        self._has_grid = np.zeros(shape, bool)
        for row, name in enumerate(algorithms):
            wanted = self._keys[np.isin(self._keys, scores.current(store, name)[0])]
            keys, loaded = error_grids.load(
                store, scores.score_set_of(store, name), wanted, grids.BYTES
            )
            columns = np.searchsorted(self._keys, keys)
            self._grids[row, columns] = loaded.reshape(-1, grids.LAYERS, grids.CELLS)
            self._has_grid[row, columns] = True

    def covers(self, rows: Codes) -> NDArray[np.float32]:
        return self._covers[self._rows.get_indexer(rows)]

    def grids(self, keys: Codes, fault: int) -> Grids:
        """With a last row for the mean of the algorithms. What has no grid is NaN."""
        columns = np.searchsorted(self._keys, keys)
        pixels, errors = grids.counts(self._grids[:, columns], fault)
        pixels[~self._has_grid[:, columns]] = np.nan
        pixels, errors = (np.vstack([x, x.mean(axis=0, keepdims=True)]) for x in (pixels, errors))
        return Grids(pixels, errors, self._unit[keys])


def _covers(store: Store, found: pd.DataFrame) -> NDArray[np.float32]:
    """A region whose frame has not been measured covers nothing."""
    covers = np.zeros((len(found), grids.CELLS), np.float32)
    sizes = records.extents(store)[["frame_key", "width", "height"]].drop_duplicates("frame_key")
    parts = found[FINDING].assign(row=np.arange(len(found))).merge(sizes, on="frame_key")
    parts = parts.merge(unassisted.finding_outlines(store), on=FINDING)
    texts = outlines.load_texts(store, parts["outline"].unique().tolist())
    drawn: dict[tuple[int, int, int], list[str]] = {}
    for row, width, height, outline in parts[["row", "width", "height", "outline"]].to_numpy():
        drawn.setdefault((row, width, height), []).append(texts[outline])
    for (row, width, height), own in drawn.items():
        covers[row] = _cover(frozenset(own), int(width), int(height))
    return covers


@lru_cache(maxsize=4 * _MOST_REGIONS)
def _cover(texts: frozenset[str], width: int, height: int) -> NDArray[np.float64]:
    return grids.cover([region for text in texts for region in outlines.parse(text)], width, height)
