"""Freiburg's FlyingThings3D, Driving and Monkaa. Each pass is a dataset: their ids are equal."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from hazop_annotator.datasets.folders import Folder, natural_order
from hazop_annotator.datasets.layouts.base import (
    Details,
    Layout,
    LayoutInfo,
    Part,
    add_folders,
    both_views,
    holding,
)

_PASSES = ("cleanpass", "finalpass", "cleanpass_webp", "finalpass_webp")
_DEEPEST_SCENE = 4


@cache
def _details(focal_length: int) -> Details:
    calibration = {"focal_length": focal_length, "baseline": 1.0}
    return {"truth": {"absolute": True}, "calibration": calibration}


def _sequence(path: str) -> str:
    """Driving renders each direction of travel at two focal lengths and two speeds."""
    parts = path.split("/")
    return parts[1] if len(parts) == 3 and parts[0].endswith("_focallength") else path


def _scan(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    for name in _PASSES:
        images, part = root / f"frames_{name}", Part(root, name)
        below = images.walk(_DEEPEST_SCENE, lambda f: f.name.lower() not in ("left", "right"))
        paths = [f.prefix(images) for f in below if f.has("left") or f.has("right")]
        by_sequence: dict[str, list[str]] = {}
        for path in natural_order(paths):
            by_sequence.setdefault(_sequence(path[:-1]), []).append(path)
        for sequence, variants in by_sequence.items():
            for path in variants:
                folders = both_views(images / path, root / "disparity" / path)
                details = _details(450 if path.startswith("15mm") else 1050)
                add_folders(part, folders, details, path, sequence)
        yield part


def _scan_subset(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    """The subset numbers its frames straight through, and stores left disparity negative."""
    part, folders = Part(root), both_views(root / "image_clean", root / "disparity")
    add_folders(part, folders, _details(1050), sequence=_ten_frames)
    yield part


def _ten_frames(number: str) -> str:
    """A scene has up to ten frames, but the names do not say where it starts."""
    return f"{number[:-1]}0"


FREIBURG = Layout(
    "freiburg",
    LayoutInfo(
        "Freiburg Scene Flow",
        "synthetic",
        "sequences",
        "rendered, dense, floating point",
        "Mayer et al., CVPR 2016",
    ),
    holding(*((f"frames_{name}",) for name in _PASSES)),
    _scan,
    r"frames_(clean|final)pass(_webp)?|disparity(_change)?|optical_flow|camera_data",
)
FLYING_THINGS_SUBSET = Layout(
    "flyingthings_subset",
    FREIBURG.info._replace(title="FlyingThings3D subset"),
    holding(("image_clean",)),
    _scan_subset,
    r"image_clean|disparity\w*|flow\w*|(motion|depth)_boundar\w+",
)
