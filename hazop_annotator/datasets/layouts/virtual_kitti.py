"""Virtual KITTI 2, whose ground truth is depth in centimetres."""

import re

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import (
    LayoutInfo,
    Part,
    add_folders,
    both_views,
    scene_layout,
)

_FOCAL_LENGTH, _BASELINE = 725.0087, 0.532725
_DETAILS = {
    "truth": {"scale": 100, "invalid": 65535, "focal_baseline": _FOCAL_LENGTH * _BASELINE},
    "calibration": {"focal_length": _FOCAL_LENGTH, "baseline": _BASELINE},
}


def _is_scene(scene: Folder) -> bool:
    is_named = re.fullmatch(r"scene\d\d", scene.name.lower()) is not None
    return is_named and any(variant.has("frames") for variant in scene.subfolders)


def _add(part: Part, scene: Folder) -> None:
    for variant in scene.subfolders:
        images, depth = variant / "frames/rgb", variant / "frames/depth"
        folders = both_views(images, depth, "camera_0", "camera_1")
        prefix = variant.prefix(part.root)
        add_folders(part, folders, _DETAILS, prefix, scene.name, lambda s: s.rpartition("_")[2])


VIRTUAL_KITTI = scene_layout(
    "virtual_kitti2",
    LayoutInfo(
        "Virtual KITTI 2",
        "synthetic",
        "sequences",
        "rendered depth, dense, 1 cm",
        "Cabon, Murray and Humenberger, 2020",
    ),
    _is_scene,
    _add,
    r"clone|fog|morning|overcast|rain|sunset|\d+-deg-(left|right)",
)
