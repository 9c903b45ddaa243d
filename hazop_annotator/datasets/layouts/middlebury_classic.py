"""Middlebury up to 2006. The 8-bit ground truth does not record its scale, but the size tells."""

import re
from contextlib import suppress
from functools import cache

from hazop_annotator.datasets.decoding.disparity import to_disparity
from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES
from hazop_annotator.datasets.decoding.images import image_size, read_array, read_image
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layers import WHITE
from hazop_annotator.datasets.layouts.base import (
    Details,
    LayoutInfo,
    Part,
    add_scene,
    scene_files,
    scene_layout,
)
from hazop_annotator.datasets.photometry import agreement, texture
from hazop_annotator.disk.reading import read_text
from hazop_annotator.errors import UserError

# (widths, heights, scale) of the published scenes.
_Sizes = tuple[tuple[range, range, int], ...]
_SIZES_2001: _Sizes = (
    (range(384, 385), range(288, 289), 16),  # tsukuba
    (range(284, 285), range(216, 217), 8),  # map
    (range(428, 437), range(378, 385), 8),
)
_SIZES_2003: _Sizes = (
    (range(450, 451), range(375, 376), 4),
    (range(900, 901), range(750, 751), 2),
    (range(1800, 1801), range(1500, 1501), 1),
)
_SIZES_2006: _Sizes = (
    (range(410, 467), range(370, 371), 3),
    (range(615, 701), range(555, 556), 2),
    (range(1230, 1401), range(1110, 1111), 1),
)
_SCALES = (1, 2, 3, 4, 8, 16)
_CLEAR_AGREEMENT = 0.3
_MOST_MEASURED = 40  # more than any edition has; later scenes take the scale before them
_NAMES_2001 = (
    {"left": "im2", "right": "im6", "truth": "disp2", "truth_right": "disp6"},
    {"left": "scene1.row3.col3", "right": "scene1.row3.col4", "truth": "truedisp.row3.col3"},
)
_NAMES_MAP = {"left": "im0", "right": "im1", "truth": "disp0", "truth_right": "disp1"}
_NAMES_V2 = {"left": "iml", "right": "imr", "truth": "groundtruth", "visible": "nonocc"}


def _size(root: Folder, files: dict[str, str]) -> tuple[int, int] | None:
    for path in files.values():
        try:
            return image_size(root.path / path)
        except UserError:
            continue
    return None


def _published_scale(size: tuple[int, int] | None, sizes: _Sizes) -> int | None:
    return next((s for ws, hs, s in sizes if size and size[0] in ws and size[1] in hs), None)


def _scale(part: Part, files: dict[str, str], sizes: _Sizes) -> int:
    """By the size; for a cropped copy by the images; failing both, by the nearest width."""
    size = _size(part.root, files)
    if scale := _published_scale(size, sizes):
        return scale
    if len(part.frames) >= _MOST_MEASURED:
        return part.frames[-1].details["truth"]["scale"]
    if scale := _measured_scale(part.root, files):
        return scale
    width = size[0] if size else 0
    scale = min(sizes, key=lambda published: abs(published[0].start - width))[2]
    if size and "truth" in files:
        part.warnings.append(
            f"{part.root.path / files['truth']} has no size that Middlebury published, and its "
            f"images do not show its scale. It is read as value / {scale}; if that is wrong, "
            "describe the data in a dataset.yaml."
        )
    return scale


def _measured_scale(root: Folder, files: dict[str, str]) -> int | None:
    try:
        left, right = (read_image(root.path / files[view]) for view in ("left", "right"))
        stored = to_disparity(read_array(root.path / files["truth"]), {"scale": 1}, "")
    except (KeyError, UserError):  # the dataset check reports these
        return None
    if not left.shape[:2] == right.shape[:2] == stored.shape:
        return None
    scores = agreement(texture(left), texture(right), stored, [1 / scale for scale in _SCALES])
    best = max(_SCALES, key=lambda scale: scores[1 / scale])
    return best if scores[1 / best] > _CLEAR_AGREEMENT else None


@cache
def _details(scale: int) -> Details:
    return {"truth": {"scale": scale, "invalid": 0}, "visible": WHITE}


@cache
def _details_2006(scale: int, dmin: int) -> Details:
    calibration = {"focal_length": 3740 / scale, "baseline": 0.16}
    return {
        **_details(scale),
        "calibration": calibration | ({"doffs": dmin / scale} if dmin else {}),
    }


def _dmin(scene: Folder) -> int:
    """What cropping took off the disparities, in pixels at full size."""
    if name := scene.file("dmin", ("txt",)):
        with suppress(UserError, ValueError):
            return int(read_text(scene.path / name, MAX_TEXT_BYTES))
    return 0


def _files_before_2005(root: Folder, scene: Folder) -> dict[str, str]:
    if scene.file("disp0", ("pgm",)):
        return scene_files(root, scene, **_NAMES_MAP)
    for names in _NAMES_2001:
        if scene.file(names["left"]) or scene.file(names["right"]):
            return scene_files(root, scene, **names, visible="occl")
    return {}


def _edition(scene: Folder) -> int | None:
    """2001 and 2003 share their file names, and both come as PNG and as PPM."""
    files = _files_before_2005(scene, scene)
    if not files:
        return None
    size = _size(scene, files)
    if _published_scale(size, _SIZES_2001):
        return 2001
    if _published_scale(size, _SIZES_2003):
        return 2003
    return 2003 if scene.file("im2", ("png",)) else 2001


def _add_before_2005(part: Part, scene: Folder) -> None:
    files = _files_before_2005(part.root, scene)
    scale = _scale(part, files, _SIZES_2001 + _SIZES_2003)
    add_scene(part, scene.name, scene.name, files, _details(scale))


def _add_v2(part: Part, scene: Folder) -> None:
    files = scene_files(part.root, scene, **_NAMES_V2)
    scale = _scale(part, files, _SIZES_2001 + _SIZES_2003 + _SIZES_2006)
    add_scene(part, scene.name, scene.name, files, _details(scale))


def _is_scene_2006(scene: Folder) -> bool:
    return bool(scene.file("view1") or scene.file("view5")) or any(
        scene.has(f"illum{light}") for light in "123"
    )


def _add_2006(part: Part, scene: Folder) -> None:
    truth = scene_files(part.root, scene, truth="disp1", truth_right="disp5")
    variants = [
        exposure
        for light in scene.subfolders
        if re.fullmatch(r"illum\d", light.name.lower())
        for exposure in light.subfolders
    ]
    details = None
    for folder in (scene, *variants):
        views = scene_files(part.root, folder, left="view1", right="view5")
        if views:
            details = details or _details_2006(
                _scale(part, views | truth, _SIZES_2006), _dmin(scene)
            )
            add_scene(part, folder.prefix(part.root)[:-1], scene.name, views | truth, details)


def _info(edition: str, precision: str, credit: str) -> LayoutInfo:
    return LayoutInfo(f"Middlebury {edition}", "real", "single shots", precision, credit)


MIDDLEBURY_2001 = scene_layout(
    "middlebury2001",
    _info("2001", "1/8 px; tsukuba 1 px", "Scharstein and Szeliski, IJCV 2002"),
    lambda scene: _edition(scene) == 2001,
    _add_before_2005,
)
MIDDLEBURY_2003 = scene_layout(
    "middlebury2003",
    _info("2003", "structured light, 1 px at full size", "Scharstein and Szeliski, CVPR 2003"),
    lambda scene: _edition(scene) == 2003,
    _add_before_2005,
)
MIDDLEBURY_V2 = scene_layout(
    "middlebury_v2",
    _info("evaluation v2", "1/8 to 1 px", "Scharstein and Szeliski, IJCV 2002 and CVPR 2003"),
    lambda scene: scene.file("iml") or scene.file("imr"),
    _add_v2,
)
MIDDLEBURY_2006 = scene_layout(
    "middlebury2006",
    _info(
        "2005/2006",
        "structured light, 1 px at full size",
        "Scharstein and Pal, CVPR 2007; Hirschmüller and Scharstein, CVPR 2007",
    ),
    _is_scene_2006,
    _add_2006,
    r"illum\d",
)
