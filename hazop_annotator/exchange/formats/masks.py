"""The counted findings' regions, as PNG files."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from hazop_annotator.analysis.tagging.findings import finding_outlines, findings
from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.disk.names import DistinctPaths
from hazop_annotator.disk.writing import new_folder
from hazop_annotator.exchange.images import ImageSizes, known_size
from hazop_annotator.progress import Progress
from hazop_annotator.regions import VIEWS, Box, Region, paint
from hazop_annotator.store import Store
from hazop_annotator.store.tagging import outlines
from hazop_annotator.tabular import Cell, Table, write_table

_INDEX = ("dataset", "frame", "hid", "status", "view", "pixels", "file")
_INDEX_NAME = "masks.csv"


def write_masks(store: Store, folder: Path, progress: Progress | None = None) -> None:
    """DATASET/FRAME/HID.png, which is 255 inside, and masks.csv, which lists them."""
    drawn: dict[tuple[int, int], list[Region]] = defaultdict(list)
    for key, hid, outline in finding_outlines(store).itertuples(index=False):
        drawn[key, hid] += outlines.load(store, outline)
    counted = findings(store).query("counted")
    sizes, paths = ImageSizes(store), DistinctPaths(_INDEX_NAME)
    index: list[tuple[Cell, ...]] = []
    with new_folder(folder) as draft:
        for done, found in enumerate(counted.itertuples()):
            if progress:
                progress(done, len(counted))
            size = known_size(sizes.of(found.frame_key), found.dataset, found.frame)
            regions = drawn[found.frame_key, found.hid] or [Box(0, 0, *size)]
            for view in sorted({region.view for region in regions}):
                ending = "" if view == VIEWS[0] else f".{view}"
                parts = (found.dataset, *found.frame.split("/"), str(found.hid))
                name = paths.of(*parts, ending=f"{ending}.png")
                pixels = paint((region for region in regions if region.view == view), *size)
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(encode_png(pixels))
                about = (found.dataset, found.frame, found.hid, found.status, view)
                index.append((*about, int(np.count_nonzero(pixels)), name.as_posix()))
        write_table(Table.from_rows("masks", _INDEX, index), draft / _INDEX_NAME)
