"""Finds each left image's partners: 0001 with 0001, left_0001 with right_0001, or by time."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping
from pathlib import Path

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import files_by_key
from hazop_annotator.datasets.model import TRUTH
from hazop_annotator.datasets.pairing import names, times

Files = dict[str, str]  # stem -> path
_KINDS = {
    "left": "image",
    "right": "image",
    TRUTH: TRUTH,
    "truth_right": TRUTH,
    "visible": "visible",
}


def paired_files(root: Folder, folders: Mapping[str, Folder]) -> dict[str, Files]:
    """Layer -> the left image's stem -> path. A file without a left image keeps its own stem."""
    layers = {layer: files_by_key(root, folder, layer) for layer, folder in folders.items()}
    sharing: dict[Path, set[str]] = {}
    for layer, folder in folders.items():
        sharing.setdefault(folder.path, set()).add(layer)
    has_both_views = folders["left"].path == folders["right"].path
    for layer, folder in folders.items():
        if layer.startswith(TRUTH) and sharing[folder.path] == {TRUTH, "truth_right"}:
            layers[layer] = _by_view(layers[layer])[layer != TRUTH]
        elif len(sharing[folder.path]) > 1 and layer in _KINDS:
            layers[layer] = _of_layer(layers[layer], layer, has_both_views)
    left = layers["left"]
    if TRUTH in layers and not layers[TRUTH].keys() <= left.keys():
        others = names.of_other_layers(layers[TRUTH]) - left.keys()
        truth = {stem: path for stem, path in layers[TRUTH].items() if stem not in others}
        layers[TRUTH], of_right_view = _by_view(truth)
        layers.setdefault("truth_right", of_right_view)
    return {layer: under_left_stems(left, files) for layer, files in layers.items()}


def under_left_stems(left: Collection[str], files: Files) -> Files:
    """The surest way of pairing goes first, and each takes only what is still free."""
    if all(map(left.__contains__, files)):
        return files
    partners = {stem: stem for stem in files if stem in left}
    for way in (_by(names.plain), _by(names.bare), times.nearest, _by_numbers):
        if len(partners) in (len(files), len(left)) or (partners and way is _by_numbers):
            break
        taken = set(partners.values())
        found = way(left, files).items()
        partners |= {a: b for a, b in found if a not in partners and b not in taken}
    return {partners.get(stem, stem): path for stem, path in files.items()}


def _of_layer(files: Files, layer: str, has_both_views: bool) -> Files:
    """From a folder that holds several layers: left_0001 is an image, disp_left_0001 is not."""
    own = {stem: path for stem, path in files.items() if names.kind_of(stem) == _KINDS[layer]}
    if _KINDS[layer] != "image":
        of_left_view, of_right_view = _by_view(own)
        return {"truth_right": of_right_view, "visible": of_left_view}.get(layer, own)
    others, sides = names.of_other_layers(own), names.sides_of(own)
    return {
        stem: path
        for stem, path in own.items()
        if stem not in others and (not has_both_views or sides.get(stem) == layer)
    }


def _by_view(maps: Files) -> tuple[Files, Files]:
    """The left view's and the right's. A map is the right's only if the left has one too."""
    right = {stem for stem, side in names.sides_of(maps).items() if side == "right"}
    of_left = {names.bare(stem) for stem in maps.keys() - right} if right else set()
    right = {stem for stem in right if names.bare(stem) in of_left}
    return {s: maps[s] for s in maps if s not in right}, {s: maps[s] for s in maps if s in right}


def _by(key: Callable[[str], Hashable]) -> Callable[[Collection[str], Collection[str]], Files]:
    return lambda left, others: _joined({s: key(s) for s in left}, {s: key(s) for s in others})


def _joined(left: Mapping[str, Hashable], others: Mapping[str, Hashable]) -> dict[str, str]:
    """Other -> left stem, by keys that only one on each side has."""
    ours, theirs = Counter(left.values()), Counter(others.values())
    stems = {key: stem for stem, key in left.items() if ours[key] == theirs[key] == 1}
    return {stem: stems[key] for stem, key in others.items() if key in stems}


def _by_numbers(left: Collection[str], others: Collection[str]) -> dict[str, str]:
    """For cameras named in any other way, such as links_1 and rechts_1, or by serial numbers."""
    if paired := _joined(_numbers(left), _numbers(others)):
        return paired
    if len(left) == len(others) == 1:  # a lone digit beside a longer number is the camera's
        return _by(lambda stem: tuple(re.findall(r"\d{2,}", stem)) or stem)(left, others)
    return _joined(_numbers(left, varying=True), _numbers(others, varying=True))


def _numbers(stems: Collection[str], varying: bool = False) -> dict[str, tuple[int, ...]]:
    """Of names that differ in their numbers alone."""
    if len({re.sub(r"\d+", "0", stem) for stem in stems}) != 1:
        return {}
    columns = zip(*(map(int, re.findall(r"\d+", stem)) for stem in stems), strict=True)
    kept = [column for column in columns if not varying or len(set(column)) > 1]
    return dict(zip(stems, zip(*kept, strict=True), strict=False))
