"""Dark Zurich: rgb_anon/SPLIT/night/SEQUENCE, and its labels in the same place under gt.

ACDC has the same files, but puts the condition before the split.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

from hazop_annotator.datasets.decoding.labels import INVALID
from hazop_annotator.datasets.folders import Folder, natural_order
from hazop_annotator.datasets.layouts.base import Layout, LayoutInfo, Part
from hazop_annotator.datasets.model import IMAGE, KIND, TRUTH, Frame
from hazop_annotator.errors import counted, listing

_DETAILS = {KIND: "labels"}
_ENDINGS = {
    "rgb_anon": {"_rgb_anon": IMAGE},
    "gt": {"_gt_labeltrainids": TRUTH, "_gt_invids": INVALID, "_gt_invgray": INVALID},
}
_DAYTIME = "_ref"  # the same places by day, which are not scored
_CONDITIONS = ("fog", "night", "rain", "snow")
_DEPTH = 3


def _acdc_root(folder: Folder) -> Folder | None:
    tops = [folder / top for top in _ENDINGS if folder.has(top)]
    conditions = [top / name for top in tops for name in _CONDITIONS if top.has(name)]
    is_acdc = any(each.has(split) for each in conditions for split in ("train", "val", "test"))
    return folder if is_acdc else None


def _root_of(folder: Folder) -> Folder | None:
    has_labels = folder.has("gt") and (folder / "gt/val").has("night")
    return folder if (folder.has("rgb_anon") or has_labels) and not _acdc_root(folder) else None


def _files(root: Folder, paths: list[str]) -> dict[str, dict[str, str]]:
    """By frame and layer."""
    files: dict[str, dict[str, str]] = {}
    for (top, endings), below in product(_ENDINGS.items(), paths):
        for folder in (root / top / below).walk(_DEPTH, lambda f: not f.name.endswith(_DAYTIME)):
            for stem, path in folder.stems(("png",), folder.prefix(root)).items():
                for ending, layer in endings.items():
                    if stem.lower().endswith(ending):
                        files.setdefault(stem[: -len(ending)], {})[layer] = path
    return {key: own for key, own in files.items() if own.keys() != {INVALID}}


def _scan(above: tuple[str, ...], root: Folder, options: Mapping[str, Any]) -> Iterator[Part]:
    """`above` are the paths of the folders that hold the splits."""
    holders = [root / top / path for top, path in product(_ENDINGS, above)]
    splits = {split.name.lower() for holder in holders for split in holder.subfolders}
    for split in sorted(split for split in splits if not split.endswith(_DAYTIME)):
        part = Part(root, split, task="segmentation")
        files = _files(root, [f"{path}/{split}" for path in above])
        for key in natural_order(files):
            part.frames.append(Frame(key, key.partition("_frame_")[0], files[key], _DETAILS))
        for layer, lack in (
            (IMAGE, "no image. They can be scored, but not tagged"),
            (INVALID, "no invalid mask, so none of their pixels counts as invalid"),
        ):
            if ids := [f.id for f in part.frames if f.has_truth and layer not in f.files]:
                part.warnings.append(
                    f"{root.path} has {counted(len(ids), 'frame')} with {lack}: {listing(ids)}."
                )
        yield part


DARK_ZURICH = Layout(
    "dark-zurich",
    LayoutInfo("Dark Zurich", "real", "sequences", "pixel labels", "Sakaridis et al., ICCV 2019"),
    _root_of,
    partial(_scan, ("",)),
    "rgb_anon|gt",
)
ACDC = Layout(
    "acdc",
    LayoutInfo("ACDC", "real", "sequences", "pixel labels", "Sakaridis et al., ICCV 2021"),
    _acdc_root,
    partial(_scan, _CONDITIONS),
    "rgb_anon|gt",
)
