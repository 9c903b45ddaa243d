"""KITTI 2012 and 2015. Each split is a dataset, since both number their frames from zero.

The odometry benchmark has the same folders for each of its drives.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from hazop_annotator.datasets.decoding.disparity import KITTI_ENCODING
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import (
    Layout,
    LayoutInfo,
    Part,
    add_paired,
    files_by_key,
    scene_files,
    scene_layout,
)

_DETAILS = {"truth": KITTI_ENCODING}
_GREY, _COLOUR = ("image_0", "image_1"), ("colored_0", "colored_1")
_COLOUR_2015 = ("image_2", "image_3")
_PRECISION = "laser scans, sparse, stored to 1/256 px"


def _collect(root: Folder, cameras: tuple[str, str], occ: str, noc: str, calib: str) -> Part:
    left = files_by_key(root, root / cameras[0], "left")
    right = files_by_key(root, root / cameras[1], "right")
    if any(stem[6:] == "_10" for stem in left):
        left, right = _without_flow_frames(left), _without_flow_frames(right)
    visible = files_by_key(root, root / noc, "visible")
    layers = {
        "left": left,
        "right": right,
        "truth": visible | files_by_key(root, root / occ, "truth"),
        "visible": visible,
        "foreground": files_by_key(root, root / "obj_map", "foreground"),
        "calibration": files_by_key(root, root / calib, "calibration", "{}_10".format),
    }
    part = Part(root)
    # A study may hold one drive as a dataset in this layout.
    add_paired(part, layers, _DETAILS, sequence=root.name if _is_drive(root) else "")
    return part


def _without_flow_frames(files: dict[str, str]) -> dict[str, str]:
    """The moments before and after NNNNNN_10 are there for optical flow."""
    return {stem: path for stem, path in files.items() if stem[6:] == "_10" or stem[6:-2] != "_"}


def _scan_2012(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    """Colour where it was downloaded, unless the dataset was first opened in grey."""
    grey = options.get("grey") or options.get("within", "").lower() in _GREY
    grey = root.has(*_GREY) and (grey or not root.has(*_COLOUR))
    part = _collect(root, _GREY if grey else _COLOUR, "disp_occ", "disp_noc", "calib")
    part.options = {"grey": True} if grey else {}
    yield part


def _scan_2015(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    yield _collect(root, _COLOUR_2015, "disp_occ_0", "disp_noc_0", "calib_cam_to_cam")


def _root_2012(folder: Folder) -> Folder | None:
    has_views = folder.has(*_GREY) or folder.has(*_COLOUR)
    return folder if has_views and not _is_drive(folder) else None


def _root_2015(folder: Folder) -> Folder | None:
    is_other = folder.name.lower() == "hd1k_input" or _is_drive(folder)
    return folder if folder.has(*_COLOUR_2015) and not is_other else None


def _is_drive(folder: Folder) -> bool:
    has_views = folder.has(*_GREY) or folder.has(*_COLOUR_2015)
    return has_views and (folder.has("times.txt") or folder.parent.name.lower() == "sequences")


def _add_drive(part: Part, drive: Folder) -> None:
    """In grey if that is there, so that unpacking the colour archive later changes nothing."""
    left, right = _GREY if drive.has(*_GREY) else _COLOUR_2015
    layers = {
        "left": files_by_key(part.root, drive / left, "left"),
        "right": files_by_key(part.root, drive / right, "right"),
    }
    for layer, path in scene_files(part.root, drive, calibration="calib").items():
        layers[layer] = dict.fromkeys(layers["left"], path)
    add_paired(part, layers, {}, f"{drive.name}/", drive.name)


KITTI_2012 = Layout(
    "kitti2012",
    LayoutInfo(
        "KITTI 2012", "real", "single shots", _PRECISION, "Geiger, Lenz and Urtasun, CVPR 2012"
    ),
    _root_2012,
    _scan_2012,
    r"(image|colored)_[01]|(disp|flow)_(refl_)?(noc|occ)|calib",
)
KITTI_2015 = Layout(
    "kitti2015",
    LayoutInfo("KITTI 2015", "real", "single shots", _PRECISION, "Menze and Geiger, CVPR 2015"),
    _root_2015,
    _scan_2015,
    r"image_[23]|disp_(noc|occ)_[01]|(viz_)?flow_\w+|obj_map|calib_\w+",
)
KITTI_ODOMETRY = scene_layout(
    "kitti_odometry",
    KITTI_2012.info._replace(title="KITTI odometry", shots="sequences", precision="none"),
    _is_drive,
    _add_drive,
    r"image_[0-3]|velodyne",
)
