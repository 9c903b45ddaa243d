"""How a frame is read, as far as its scores depend on it.

A score is keyed by this and by the frame's files. Where a frame gives the same arrays as in release
0.1, this is what it was then, and the score stays current. Anywhere else it differs.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from hazop_annotator.bit_depth import bits_in_use
from hazop_annotator.datasets.decoding.disparity import is_read_literally
from hazop_annotator.datasets.decoding.images import is_deep, opencv_alters, read_array
from hazop_annotator.datasets.layers import FrameLayers
from hazop_annotator.datasets.model import RANGE, TRUTH, Frame
from hazop_annotator.errors import UserError

_ALTERED_SUFFIXES = (".tif", ".tiff", ".pgm", ".pnm")
_SIGNED_SUFFIXES = (".tif", ".tiff", ".pfm", ".npy")


def reading(folder: Path, frame: Frame) -> dict[str, Any]:
    details = {key: value for key, value in frame.details.items() if key != RANGE}
    if "calibration" in details and "recipe" not in details:  # only injection uses the offset
        details["calibration"] = {k: v for k, v in details["calibration"].items() if k != "doffs"}
    layers = FrameLayers(folder, frame)
    if reread := sorted(name for name in frame.scored_files if _is_reread(layers, name)):
        details["reread"] = reread
    with suppress(UserError):
        if "left" in layers and (used := _other_range(layers)):
            details[RANGE] = used
    return details


def _is_reread(layers: FrameLayers, name: str) -> bool:
    path, encoding = layers.path(name), layers.frame.details.get(TRUTH)
    suffix = path.suffix.lower()
    try:
        if suffix in _ALTERED_SUFFIXES and opencv_alters(path):
            return True
        if not name.startswith(TRUTH) or suffix not in _SIGNED_SUFFIXES:
            return False
        if encoding is None or encoding.get("absolute"):  # a benchmark's own
            return False
        return not is_read_literally(read_array(path), encoding, path)
    except UserError:
        return True


def _other_range(layers: FrameLayers) -> list[float] | None:
    """The images' range, unless that is just the bits that hold their brightest pixel."""
    if not (deep := [layers.as_stored(v) for v in ("left", "right") if is_deep(layers.path(v))]):
        return None
    used = layers.image_range()
    is_plain = all(image.dtype == np.uint16 for image in deep)
    if is_plain and used == (0, 2 ** bits_in_use(max(image.max() for image in deep)) - 1):
        return None
    return [float(end) for end in used]
