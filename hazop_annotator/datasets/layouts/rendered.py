"""Rendered datasets that a few paths describe."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES, damaged
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import (
    Details,
    Layout,
    LayoutInfo,
    Part,
    add_folders,
    both_views,
    holding,
    scene_layout,
)
from hazop_annotator.datasets.layouts.templates import Template
from hazop_annotator.disk.reading import read_text


def _info(title: str, precision: str, credit: str, shots: str = "sequences") -> LayoutInfo:
    return LayoutInfo(title, "synthetic", shots, f"rendered, dense, {precision}", credit)


def _both(image: str, truth: str, left: str = "left", right: str = "right") -> dict[str, str]:
    """The paths of the four layers, from two in which {0} is the view."""
    views = {"left": image.format(left), "right": image.format(right)}
    return views | {"truth": truth.format(left), "truth_right": truth.format(right)}


@cache
def _depth(focal_length: float, baseline: float, **encoding: float) -> Details:
    return {
        "truth": {**encoding, "focal_baseline": focal_length * baseline},
        "calibration": {"focal_length": focal_length, "baseline": baseline},
    }


def _falling_things(scene: Folder) -> Details:
    """Its depth is in tenths of a millimetre."""
    path = scene.path / str(scene.file("_camera_settings", ("json",)))
    try:
        camera = json.loads(read_text(path, MAX_TEXT_BYTES))["camera_settings"][0]
        return _depth(float(camera["intrinsic_settings"]["fx"]), 0.06, scale=10_000)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise damaged(path, "it does not give the focal length fx") from error


SPRING = Template(
    (r"\d{4}",),
    _both("frame_{0}/frame_{0}_*", "disp1_{0}/disp1_{0}_*"),
    {"truth": {"step": 2, "absolute": True}},
    r"(frame|disp[12]|flow)_\w+|cam_data|maps",
).layout("spring", _info("Spring", "floating point", "Mehl et al., CVPR 2023"))
CRESTEREO = Template(
    (r"hole|reflective|shapenet|tree/\d+", "hole|reflective|shapenet|tree", ".+"),
    _both("*_{0}", "*_{0}.disp"),
    {"truth": {"scale": 32}},
    marker="_left.disp.png",
).layout("crestereo", _info("CREStereo", "1/32 px", "Li et al., CVPR 2022", "single shots"))
FALLING_THINGS = Template(
    ("single/.+/.+", "mixed/.+", ".+"),
    _both("*.{0}", "*.{0}.depth"),
    _falling_things,
    marker="_camera_settings.json",
).layout(
    "falling_things",
    _info("FallingThings", "0.1 mm of depth", "Tremblay, To and Birchfield, CVPR Workshops 2018"),
)
FSD = Template(
    (".+",),
    _both("dataset/data/{0}/rgb/*", "dataset/data/{0}/disparity/*"),
    {"truth": {"channels": [255**2 / 1000, 255 / 1000, 1 / 1000]}},
    "dataset",
).layout("fsd", _info("FoundationStereo (FSD)", "1/1000 px", "Wen et al., CVPR 2025"))
TARTANAIR = Template(
    (r".+/easy|hard/p\d+", r"p\d+"),
    _both("image_{0}/*_{0}", "depth_{0}/*_{0}_depth"),
    _depth(320, 0.25),
    r"(image|depth|seg)_(left|right)|flow",
).layout("tartanair", _info("TartanAir", "floating point", "Wang et al., IROS 2020"))
UNREAL_STEREO = Template(
    (r"\d{5}",),
    _both("image{0}/*", "disp{0}/*", "0", "1"),
    {"truth": {}},
    r"(image|disp|extrinsics)[01]",
).layout("unrealstereo4k", _info("UnrealStereo4K", "floating point", "Tosi et al., CVPR 2021"))


def _scan_new_tsukuba(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    """One flight through an office, under four kinds of light."""
    details = {"truth": {"scale": 1}}
    part, truth = Part(root), root / "groundtruth/disparity_maps"
    for light in (root / "illumination").subfolders:
        folders, prefix = both_views(light, truth), f"{light.name}/"
        add_folders(part, folders, details, prefix, "tsukuba", lambda s: s.rpartition("_")[2])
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
    _scan_new_tsukuba,
    r"illumination|groundtruth",
)


def _is_virtual_kitti(scene: Folder) -> bool:
    is_named = re.fullmatch(r"scene\d\d", scene.name.lower()) is not None
    return is_named and any(variant.has("frames") for variant in scene.subfolders)


def _add_virtual_kitti(part: Part, scene: Folder) -> None:
    details = _depth(725.0087, 0.532725, scale=100, invalid=65535)
    for variant in scene.subfolders:
        images, depth = variant / "frames/rgb", variant / "frames/depth"
        folders = both_views(images, depth, "camera_0", "camera_1")
        prefix = variant.prefix(part.root)
        add_folders(part, folders, details, prefix, scene.name, lambda s: s.rpartition("_")[2])


VIRTUAL_KITTI = scene_layout(
    "virtual_kitti2",
    LayoutInfo(
        "Virtual KITTI 2",
        "synthetic",
        "sequences",
        "rendered depth, dense, 1 cm",
        "Cabon, Murray and Humenberger, 2020",
    ),
    _is_virtual_kitti,
    _add_virtual_kitti,
    r"clone|fog|morning|overcast|rain|sunset|\d+-deg-(left|right)",
)
