"""A first description of a user's own data, from the names of its folders or files."""

from pathlib import Path

from hazop_annotator.datasets.folders import Folder, absolute
from hazop_annotator.datasets.layouts.base import suffixes_of
from hazop_annotator.datasets.model import TRUTH
from hazop_annotator.datasets.own_data import MAX_SUBFOLDER_DEPTH, OwnData
from hazop_annotator.datasets.pairing import names

_HOLDERS = ("images", "image", "imgs", "img", "rgb", "frames", "rectified")


def guess_own_data(folder: Path | str) -> OwnData | None:
    """If its subfolders or its files have the usual names. It never guesses a scale."""
    picked = Folder(absolute(folder))
    return from_folders(picked) or from_files(picked)


def from_folders(folder: Folder) -> OwnData | None:
    holders = [folder, *(inner for inner in folder.subfolders if inner.name.lower() in _HOLDERS)]
    views = next(filter(None, map(_views, holders)), None)
    if views is None or not any(map(_images, views[0].walk(MAX_SUBFOLDER_DEPTH))):
        return None
    beside = {*folder.subfolders, *views[0].parent.subfolders}
    maps = {each.name: each for each in beside if _is_plain(each.name, TRUTH)}
    sides = names.sides_of(maps)
    # Of several, gt and truth count before disparity, and that before depth.
    of_left = [name for name in maps if sides.get(name) != "right"]
    if not of_left:
        return OwnData(views[0].path, views[1].path)
    truth = maps[max(of_left, key=lambda name: ("depth" not in name.lower(), name.lower()))]
    both = _views(truth)
    return OwnData(
        views[0].path,
        views[1].path,
        both[0].path if both else truth.path,
        depth="depth" in truth.name.lower(),
        truth_right=both[1].path if both else None,
    )


def from_files(folder: Folder) -> OwnData | None:
    """Both views in one folder, or in one for each scene."""
    for place in (folder, *folder.subfolders):
        stems = list(place.stems(suffixes_of(TRUTH), ""))
        maps = [stem for stem in stems if names.kind_of(stem) == TRUTH]
        sides = names.sides_of([stem for stem in stems if names.kind_of(stem) == "image"])
        if set(sides.values()) == {"left", "right"} and 2 * (len(sides) + len(maps)) > len(stems):
            is_depth = bool(maps) and all("depth" in stem.lower() for stem in maps)
            return OwnData(folder.path, folder.path, folder.path if maps else None, depth=is_depth)
    return None


def _images(folder: Folder) -> bool:
    return any(name.rpartition(".")[2].lower() in suffixes_of("left") for name in folder.names)


def _is_plain(name: str, kind: str) -> bool:
    """Whether it names that kind of layer, and at most a view besides."""
    return not names.bare(name) and names.kind_of(name) == kind


def _views(folder: Folder) -> tuple[Folder, Folder] | None:
    """Its left and right subfolders: of several, the rectified ones, or else the plainest."""
    if len(folder.subfolders) < 2:
        return None
    plain = [inner.name for inner in folder.subfolders if _is_plain(inner.name, "image")]
    plain.sort(key=lambda name: ("rect" not in name.lower(), len(name)))
    found: dict[str, Folder] = {}
    for name, side in names.sides_of(plain).items():
        found.setdefault(side, folder.child(name))
    return (found["left"], found["right"]) if len(found) == 2 else None
