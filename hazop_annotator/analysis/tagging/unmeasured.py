"""The area of regions that were tagged while their dataset was unplugged."""

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.regions import drawn_pixels
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import references
from hazop_annotator.store.tagging import outlines

_SIZE = ["width", "height"]


def likely_areas(store: Store, drawn: pd.DataFrame) -> pd.Series:
    """For rows of frame_key and outline, the share of the image; NaN where nothing tells.

    It is exact for a frame whose size the study knows. Others get their dataset's usual size.
    Datasets that are plugged in are left out, since their regions are about to be measured.
    """
    areas = pd.Series(np.nan, drawn.index)
    owners = records.frames(store)["dataset_key"]
    sizes = records.extents(store).groupby("frame_key")[_SIZE].first()
    for dataset in (each for each in references.datasets(store) if each.folder is None):
        known = sizes[owners.loc[sizes.index].to_numpy() == dataset.key]
        if known.empty:
            continue
        usual = known.value_counts().index[0]
        size_of = dict(zip(known.index, known.itertuples(index=False), strict=True))
        its = drawn[owners.loc[drawn["frame_key"]].to_numpy() == dataset.key]
        shares = []
        for frame, outline in zip(its["frame_key"], its["outline"], strict=True):
            width, height = map(int, size_of.get(frame, usual))
            pixels = drawn_pixels(outlines.load(store, outline), width, height)
            shares.append(pixels / (width * height))
        areas.loc[its.index] = shares
    return areas
