"""HCI's HD1K, as the 2018 Robust Vision Challenge gave it out."""

from collections.abc import Iterator, Mapping
from typing import Any

from hazop_annotator.datasets.decoding.disparity import KITTI_ENCODING
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import Layout, LayoutInfo, Part, add_folders, holding


def _scan(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    part, images, truth = Part(root), root / "hd1k_input", root / "hd1k_stereo_gt"
    folders = {
        "left": images / "image_2",
        "right": images / "image_3",
        "truth": truth / "disp_occ_0",
        "calibration": (images if images.has("calib") else truth) / "calib",
    }
    add_folders(part, folders, {"truth": KITTI_ENCODING}, sequence=lambda s: s.partition("_")[0])
    yield part


HCI = Layout(
    "hci",
    LayoutInfo(
        "HCI HD1K",
        "real",
        "sequences",
        "laser scans, stored to 1/256 px",
        "Kondermann et al., CVPR Workshops 2016",
    ),
    holding(("hd1k_input",)),
    _scan,
    r"hd1k_(input|(stereo|flow)_\w+)",
)
