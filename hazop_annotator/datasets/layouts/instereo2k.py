"""InStereo2K. Its authors give the scale as 100, although some loaders divide by 1024."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import Layout, LayoutInfo, Part, add_scene, scene_files

_DETAILS = {"truth": {"scale": 100}}
_STEMS = {"left": "left", "right": "right", "truth": "left_disp", "truth_right": "right_disp"}
_ARCHIVE = re.compile(r"part\d", re.IGNORECASE)  # the training split comes in six


def _root_of(scene: Folder) -> Folder | None:
    if not scene.has("left_disp.png"):
        return None
    return scene.parent.parent if _ARCHIVE.fullmatch(scene.parent.name) else scene.parent


def _scan(root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    part, taken = Part(root), set[str]()
    archives = [folder for folder in root.subfolders if _ARCHIVE.fullmatch(folder.name)]
    for scene in (scene for holder in (root, *archives) for scene in holder.subfolders):
        if scene.has("left_disp.png"):
            name = scene.prefix(root)[:-1] if scene.name in taken else scene.name
            taken.add(name)
            add_scene(part, name, name, scene_files(root, scene, **_STEMS), _DETAILS)
    yield part


INSTEREO2K = Layout(
    "instereo2k",
    LayoutInfo(
        "InStereo2K",
        "real",
        "single shots",
        "structured light, stored to 1/100 px",
        "Bao et al., Science China Information Sciences 2020",
    ),
    _root_of,
    _scan,
)
