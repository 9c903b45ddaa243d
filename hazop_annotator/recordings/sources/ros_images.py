"""sensor_msgs' Image and CompressedImage as arrays."""

from typing import Any

import cv2
import numpy as np

from hazop_annotator.datasets.decoding.files import damaged, require_size
from hazop_annotator.datasets.decoding.images import decode
from hazop_annotator.errors import UserError

# OpenCV names a Bayer pattern by its second row and column, and ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
_COLOURS = {
    "mono": (1, None),
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    **{f"bayer_{pattern}": (1, conversion) for pattern, conversion in _BAYER.items()},
}
# Name -> bytes a value, values a pixel, and the conversion to RGB.
ENCODINGS: dict[str, tuple[int, int, int | None]] = {
    **{f"{name}{bits}": (bits // 8, *rest) for name, rest in _COLOURS.items() for bits in (8, 16)},
    **{f"{bits}uc1": (bits // 8, *_COLOURS["mono"]) for bits in (8, 16)},
    **{f"{bits}uc3": (bits // 8, *_COLOURS["bgr"]) for bits in (8, 16)},
    **{f"{bits}uc4": (bits // 8, *_COLOURS["bgra"]) for bits in (8, 16)},
    **dict.fromkeys(("yuv422", "uyvy"), (1, 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (1, 2, cv2.COLOR_YUV2RGB_YUY2)),
}


def to_image(message: Any, name: str) -> np.ndarray:
    return _decompressed(message, name) if hasattr(message, "format") else _raw(message, name)


def _raw(message: Any, name: str) -> np.ndarray:
    if message.encoding.lower() not in ENCODINGS:
        raise UserError(
            f"{name} has the encoding {message.encoding!r}, which is no camera image that can be "
            "read here. Record mono, RGB, BGR, Bayer or YUV 4:2:2."
        )
    depth, channels, conversion = ENCODINGS[message.encoding.lower()]
    width, height = message.width, message.height
    require_size(name, width, height)
    step, used = len(message.data) // height, width * channels * depth
    if step < used or len(message.data) % height or (channels == 2 and width % 2):
        raise damaged(name, "a message's data does not fit its size")
    rows = np.ascontiguousarray(message.data.reshape(height, step)[:, :used])
    stored = rows.view(f"{'>' if message.is_bigendian else '<'}u{depth}")
    image = stored.astype(f"u{depth}", copy=False).reshape(height, width, channels)
    if conversion is not None:
        return cv2.cvtColor(image, conversion)
    return image[..., 0] if channels == 1 else image


def _decompressed(message: Any, name: str) -> np.ndarray:
    """The format reads like "bayer_rggb8; png compressed": what it was, and what it is now."""
    image = decode(message.data.tobytes(), name)
    original = message.format.partition(";")[0].strip().lower()
    if original.startswith("bayer_") and original[6:10] in _BAYER and image.ndim == 2:
        return cv2.cvtColor(image, _BAYER[original[6:10]])
    return image
