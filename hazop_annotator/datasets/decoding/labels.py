"""The layers of a segmentation frame: its image, its classes and its invalid mask."""

import numpy as np

from hazop_annotator.datasets.decoding.images import decode
from hazop_annotator.datasets.layers import FrameLayers
from hazop_annotator.datasets.model import IMAGE, TRUTH
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.errors import UserError

INVALID = "invalid"
UNLABELLED = 255  # in the truth; in a prediction it stands for "invalid"
# Cityscapes' train ids, in their order, with its colours.
CLASSES = {
    "road": (128, 64, 128),
    "sidewalk": (244, 35, 232),
    "building": (70, 70, 70),
    "wall": (102, 102, 156),
    "fence": (190, 153, 153),
    "pole": (153, 153, 153),
    "traffic light": (250, 170, 30),
    "traffic sign": (220, 220, 0),
    "vegetation": (107, 142, 35),
    "terrain": (152, 251, 152),
    "sky": (70, 130, 180),
    "person": (220, 20, 60),
    "rider": (255, 0, 0),
    "car": (0, 0, 142),
    "truck": (0, 0, 70),
    "bus": (0, 60, 100),
    "train": (0, 80, 100),
    "motorcycle": (0, 0, 230),
    "bicycle": (119, 11, 32),
}


class LabelLayers(FrameLayers):
    """`image`; `truth`: uint8 train ids, 255 where unlabelled; `invalid`: bool."""

    names = (IMAGE, TRUTH, INVALID)

    def _read(self, name: str) -> np.ndarray:
        path = self.path(name)
        if name == IMAGE:
            return super()._read(name)
        if name == TRUTH:
            return decode_classes(read_bytes(path), path, other="unlabelled")
        return decode_values(read_bytes(path), path) != 0


def decode_values(data: bytes, name: object) -> np.ndarray:
    """One number for each pixel. Of a PNG with a palette, that is its place in the palette."""
    values = decode(data, name, as_values=True)
    if values.ndim == 3 and (values != values[..., :1]).any():
        raise UserError(f"{name} is a colour picture. Save the values themselves, as a grey PNG.")
    return np.ascontiguousarray(values[..., 0]) if values.ndim == 3 else values


def decode_classes(data: bytes, name: object, other: str = "") -> np.ndarray:
    """Train ids as uint8. `other` is what 255 means, if it may occur."""
    values = decode_values(data, name)
    if values.dtype.kind != "u":
        raise UserError(f"{name} holds no class ids. Save them as an 8-bit grey PNG.")
    highest = int(values.max())
    if other and highest == UNLABELLED:
        highest = int((values.astype(np.uint8, copy=False) + 1).max()) - 1  # 255 wraps round
    if highest >= len(CLASSES):
        also = f", and {UNLABELLED} for {other}" if other else ""
        raise UserError(
            f"{name} holds the label {highest}, which is out of range. Use the train "
            f"ids 0 to {len(CLASSES) - 1}{also}."
        )
    return values.astype(np.uint8, copy=False)
