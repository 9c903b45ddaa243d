"""New Tsukuba: one flight through an office, under four kinds of light."""

from collections.abc import Iterator, Mapping
from typing import Any

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import (
    Layout,
    LayoutInfo,
    Part,
    add_folders,
    both_views,
    holding,
)

_DETAILS = {"truth": {"scale": 1}}


def _scan(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    part, truth = Part(root), root / "groundtruth/disparity_maps"
    for light in (root / "illumination").subfolders:
        folders, prefix = both_views(light, truth), f"{light.name}/"
        add_folders(part, folders, _DETAILS, prefix, "tsukuba", lambda s: s.rpartition("_")[2])
    yield part


NEW_TSUKUBA = Layout(
    "new_tsukuba",
    LayoutInfo(
        "New Tsukuba",
        "synthetic",
        "sequences",
        "rendered, dense, 1 px",
        "Peris, Martull, Maki, Ohkawa and Fukui, ICPR 2012",
    ),
    holding(("illumination",)),
    _scan,
    r"illumination|groundtruth",
)
