"""Pairs a user's own files by name: 0001 with 0001, and left_0001 with right_0001."""

import re
from collections import Counter
from collections.abc import Mapping

from hazop_annotator.datasets.folders import Folder
from hazop_annotator.datasets.layouts.base import files_by_key

_WORDS = {
    "truth": r"disp(?:arity)?|depth|gt|truth",
    "visible": r"mask|noc+|nonocc|visible",
    "left": r"left|l|cam0",
    "right": r"right|r|cam1",
}
_PATTERNS = {
    layer: re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", re.IGNORECASE)
    for layer, words in {**_WORDS, "any": "|".join([*_WORDS.values(), "image|img|im|rgb"])}.items()
}
_SEPARATORS = re.compile(r"[-_. ]+")


def paired_files(root: Folder, folders: Mapping[str, Folder]) -> dict[str, dict[str, str]]:
    """Layer -> the left image's stem -> path. A file without a left image keeps its own stem."""
    layers = {layer: files_by_key(root, folder, layer) for layer, folder in folders.items()}
    users = Counter(folder.path for folder in folders.values())
    for layer, folder in folders.items():
        if users[folder.path] > 1 and layer in _WORDS:
            layers[layer] = _of_layer(layers[layer], layer)
    left = layers["left"]
    if all(files.keys() <= left.keys() for files in layers.values()):
        return layers
    left_stems = _by_bare_name(left)
    for layer, files in layers.items():
        unpaired = _by_bare_name({stem: path for stem, path in files.items() if stem not in left})
        for bare, stem in unpaired.items():
            if bare in left_stems and left_stems[bare] not in files:
                layers[layer][left_stems[bare]] = files.pop(stem)
    return layers


def _of_layer(files: Mapping[str, str], layer: str) -> dict[str, str]:
    """From a folder that holds several layers: left_0001 is an image, disp_left_0001 is not."""

    def layer_of(stem: str) -> str | None:
        return next((name for name in _WORDS if _PATTERNS[name].search(stem)), None)

    return {stem: path for stem, path in files.items() if layer_of(stem) == layer}


def _by_bare_name(files: Mapping[str, str]) -> dict[str, str]:
    """Stems by what is left without the layer's words, except where two would be alike."""
    bare = {
        stem: _SEPARATORS.sub(" ", _PATTERNS["any"].sub(" ", stem)).strip().casefold()
        for stem in files
    }
    counts = Counter(bare.values())
    return {name: stem for stem, name in bare.items() if counts[name] == 1}
