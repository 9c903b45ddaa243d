"""Pictures of classes and errors for segmentation, and what lies under the cursor."""

from collections.abc import Mapping

import numpy as np

from hazop_annotator.datasets.decoding.labels import CLASSES, INVALID, UNLABELLED
from hazop_annotator.datasets.model import IMAGE, TRUTH
from hazop_annotator.figures.frames.pictures import UNKNOWN, Pixels, grey
from hazop_annotator.figures.frames.readout import Reading, value_at

_COLOURS = np.array([*CLASSES.values(), *[UNKNOWN] * (256 - len(CLASSES))], np.uint8)
_NAMES = dict(enumerate(CLASSES))
WRONG, DOUBTFUL = (255, 107, 44), (86, 180, 233)  # orange and blue


def classes(labels: np.ndarray) -> Pixels:
    return _COLOURS.take(labels, axis=0)


def marked(image: Pixels, *marks: tuple[np.ndarray, tuple[int, int, int]]) -> Pixels:
    """The image in grey, with each mask in its colour. A later mask covers an earlier one."""
    base = np.dstack([grey(image)] * 3)
    pixels = base.copy()
    for mask, colour in marks:
        pixels[mask] = base[mask] // 4 + (np.array(colour) * 0.75).astype(np.uint8)
    return pixels


def read_out(
    arrays: Mapping[str, np.ndarray],
    view: str,
    x: int,
    y: int,
    shown: np.ndarray | None = None,
    name: str = "",
) -> Reading:
    """Of the image, of such labels as it has, and of a result's labels or confidence if shown."""
    parts = [f"{x}, {y}"]
    if shown is None and (colour := value_at(arrays.get(IMAGE), x, y)) is not None:
        parts.append(" ".join(map(str, np.atleast_1d(colour))))
    if (truth := value_at(arrays.get(TRUTH), x, y)) is not None:
        parts.append("unlabelled" if truth == UNLABELLED else _NAMES[int(truth)])
    if value_at(arrays.get(INVALID), x, y):
        parts.append("invalid")
    if (value := value_at(shown, x, y)) is not None:
        is_class = value.dtype == np.uint8
        parts.append(
            f"predicted {_NAMES.get(int(value), 'invalid')}" if is_class else f"{name} {value:.2f}"
        )
    return Reading(" · ".join(parts), {})
