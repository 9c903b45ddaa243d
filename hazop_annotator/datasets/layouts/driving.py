"""Driving datasets other than KITTI and HCI."""

from collections.abc import Iterator, Mapping
from typing import Any

from hazop_annotator.datasets.decoding.disparity import KITTI_ENCODING
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import (
    Layout,
    LayoutInfo,
    Part,
    add_folders,
    add_paired,
    holding,
)
from hazop_annotator.datasets.layouts.templates import Template, named_files
from hazop_annotator.datasets.pairing.files import under_left_stems

_LASER = "laser scans, sparse, stored to 1/256 px"
_ARGOVERSE_IMAGES, _ARGOVERSE_TRUTH = "rectified_stereo_images_v1.1", "disparity_maps_v1.1"


def _scan_argoverse(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    """A frame is named by its left image's time, from which the right's differs a little."""
    part, images = Part(root), root / _ARGOVERSE_IMAGES
    for log in (log for split in images.subfolders for log in split.subfolders):
        path = log.prefix(images)
        files = {
            view: f"{_ARGOVERSE_IMAGES}/{path}stereo_front_{view}_rect/stereo_front_{view}_rect_*"
            for view in ("left", "right")
        }
        files["truth"] = f"{_ARGOVERSE_TRUTH}/{path}stereo_front_left_rect_disparity/disparity_*"
        layers = named_files(root, root, files)
        layers["right"] = under_left_stems(layers["left"], layers["right"])
        add_paired(part, layers, {"truth": KITTI_ENCODING}, path, log.name)
    yield part


ARGOVERSE = Layout(
    "argoverse",
    LayoutInfo("Argoverse 1 stereo", "real", "sequences", _LASER, "Chang et al., CVPR 2019"),
    holding((_ARGOVERSE_IMAGES,)),
    _scan_argoverse,
    f"{_ARGOVERSE_IMAGES}|{_ARGOVERSE_TRUTH}",
)
DSEC = Template(
    (".+",),
    {
        "left": "images/left/rectified/*",
        "right": "images/right/rectified/*",
        "truth": "disparity/image/*",
    },
    {"truth": KITTI_ENCODING},
    "images|disparity|events|calibration|flow",
).layout("dsec", LayoutInfo("DSEC", "real", "sequences", _LASER, "Gehrig et al., RA-L 2021"))


def _without_last_word(stem: str) -> str:
    return stem.rpartition("_")[0] or stem


def _scan_cityscapes(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    """Its disparity maps come from a stereo matcher, so they are no ground truth."""
    part, left = Part(root), root / "leftimg8bit"
    for split in left.subfolders:
        for city in split.subfolders:
            path = city.prefix(left)
            folders = {"left": city, "right": root / "rightimg8bit" / path}
            # A file is CITY_SEQUENCE_FRAME_leftImg8bit.png.
            add_folders(part, folders, {}, path, _without_last_word, _without_last_word)
    yield part


CITYSCAPES = Layout(
    "cityscapes",
    LayoutInfo("Cityscapes", "real", "single shots", "none", "Cordts et al., CVPR 2016"),
    holding(("leftimg8bit", "rightimg8bit")),
    _scan_cityscapes,
    r"(left|right)img8bit|disparity|gt(fine|coarse)|camera",
)


# DrivingStereo's splits and sizes, each a dataset:
# (label, the path of a layer's folder, scale). The weather archives have no split's name.
_PARTS = (
    ("train", "train-{0}", 256),
    ("test-half", "test-{0}/{0}-half-size", 256),
    ("test-full", "test-{0}/{0}-full-size", 128),
    ("half", "{0}-half-size", 256),
    ("full", "{0}-full-size", 128),
)
_LAYERS = {"left": "left-image", "right": "right-image", "truth": "disparity-map"}


def _scan_driving_stereo(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    for label, pattern, scale in _PARTS:
        part, details = Part(root, label), {"truth": {"scale": scale}}
        tops = {layer: root / pattern.format(name) for layer, name in _LAYERS.items()}
        for path in ("", *(f"{drive.name}/" for drive in tops["left"].subfolders)):
            folders = {layer: top / path for layer, top in tops.items()}
            # A file is DRIVE_TIME.jpg.
            add_folders(part, folders, details, path, path[:-1] or (lambda s: s.partition("_")[0]))
        yield part


DRIVING_STEREO = Layout(
    "driving_stereo",
    LayoutInfo(
        "DrivingStereo",
        "real",
        "sequences",
        _LASER,
        "Yang et al., CVPR 2019",
    ),
    holding(*((pattern.format("left-image").partition("/")[0],) for _, pattern, _ in _PARTS)),
    _scan_driving_stereo,
    r"(train-|test-)?((left|right)-image|(disparity|depth)-map)(-(half|full)-size)?",
)
