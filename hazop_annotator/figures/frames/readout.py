"""What lies under the cursor on a stereo frame."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from hazop_annotator.datasets import TRUTH, FrameLayers
from hazop_annotator.datasets.layers import VIEWS
from hazop_annotator.errors import UserError


class Reading(NamedTuple):
    text: str
    columns: Mapping[str, float]  # by view: where the point is, if that is known


def readable(layers: FrameLayers) -> dict[str, np.ndarray]:
    """The arrays that a reading uses, without those whose files are damaged."""
    arrays = {}
    for name in set(layers) - {"visible", "foreground"}:
        with suppress(UserError):
            is_image = name in VIEWS and layers.is_stored
            arrays[name] = layers.as_stored(name) if is_image else layers[name]
    return arrays


def read_out(
    arrays: Mapping[str, np.ndarray],
    view: str,
    x: int,
    y: int,
    shown: np.ndarray | None = None,
    name: str = "",
) -> Reading:
    """Of the pixel of that view, of its match in the other one, and of a map that is shown."""
    disparity = _disparity(arrays, view, x, y)
    columns = {view: float(x)}
    parts = [f"{x}, {y}"]
    if np.isfinite(disparity):
        other, sign = ("right", -1) if view == "left" else ("left", 1)
        columns[other] = x + sign * disparity
    for side in ("left", "right") if shown is None else ():
        if (value := value_at(arrays.get(side), round(columns.get(side, -1)), y)) is not None:
            parts.append(f"{side} {' '.join(map(str, np.atleast_1d(value)))}")
    if TRUTH in arrays:
        parts.append(f"disparity {disparity:.2f}" if np.isfinite(disparity) else "no ground truth")
    if (value := value_at(shown, x, y)) is not None:
        parts.append(f"{name} {value:.2f}" if np.isfinite(value) else f"no {name}")
    return Reading(" · ".join(parts), columns)


def value_at(array: np.ndarray | None, x: int, y: int) -> np.ndarray | None:
    is_inside = array is not None and 0 <= y < array.shape[0] and 0 <= x < array.shape[1]
    return array[y, x] if array is not None and is_inside else None


def _disparity(arrays: Mapping[str, np.ndarray], view: str, x: int, y: int) -> float:
    own = TRUTH if view == "left" else "truth_right"
    if (value := value_at(arrays.get(own), x, y)) is not None:
        return float(value)
    if view == "left" or value_at(arrays.get(TRUTH), 0, y) is None:
        return np.nan
    # Of the left pixels that land here, the nearest hides the rest.
    row = arrays[TRUTH][y]
    landing = row[np.abs(np.arange(len(row)) - row - x) <= 0.5]
    return float(landing.max()) if landing.size else np.nan
