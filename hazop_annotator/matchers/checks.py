"""What goes into a matcher and what comes out, checked in one place."""

from numbers import Integral
from typing import Any

import numpy as np

from hazop_annotator.bit_depth import eight_bits, stretched_together
from hazop_annotator.errors import UserError
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image

MOST_DISPARITIES = 2048  # OpenCV counts sixteenths of a pixel in 16 bits
LONGEST_SIDE = 16_384


def checked_pair(left: Any, right: Any) -> tuple[Image, Image]:
    """Two writable, C-contiguous uint8 images of one shape, grey or RGB."""
    left, right = _checked_image(left, "left"), _checked_image(right, "right")
    if left.shape[:2] != right.shape[:2]:
        raise UserError(
            f"The left image is {left.shape[1]}x{left.shape[0]} and the right is "
            f"{right.shape[1]}x{right.shape[0]}. Give a rectified pair of one size."
        )
    left, right = map(eight_bits, stretched_together(left, right))
    if left.ndim != right.ndim:
        left, right = grey(left), grey(right)
    # numba would compile each kernel again for an array that is read-only or has gaps.
    return np.require(left, np.uint8, ("C", "W")), np.require(right, np.uint8, ("C", "W"))


def checked_range(max_disparity: Any, width: int) -> int:
    """The number of disparities to search: no match lies further away than the image is wide."""
    whole = isinstance(max_disparity, Integral) and not isinstance(max_disparity, bool)
    if not whole or not 1 <= min(max_disparity, width) <= MOST_DISPARITIES:
        raise UserError(
            f"The search range max_disparity cannot be {max_disparity!r}. "
            f"Give a whole number from 1 to {MOST_DISPARITIES:,}."
        )
    return int(min(max_disparity, width))


def checked_result(result: Any, shape: tuple[int, ...], name: str) -> Disparity:
    """A float32 map in which NaN is the only sign of a missing estimate."""
    disparity = np.asarray(result)
    if disparity.shape != shape or disparity.dtype.kind not in "fiu":
        raise UserError(
            f"The matcher {name} returned {type(result).__name__} of shape {disparity.shape}. "
            f"It must return an array of numbers of shape {shape}."
        )
    disparity = np.array(disparity, dtype=np.float32, order="C")
    disparity[(disparity < 0) | (disparity == np.inf)] = np.nan
    return disparity


def _checked_image(given: Any, view: str) -> Image:
    image = np.asarray(given)
    if image.dtype.kind != "u" or image.dtype.itemsize > 2:
        what = f"holds {image.dtype}" if image.ndim else f"is {type(given).__name__}"
        raise UserError(f"The {view} image {what}. Give an array of uint8 or uint16.")
    channels = image.shape[2] if image.ndim == 3 else 1
    if image.ndim not in (2, 3) or channels not in (1, 3, 4) or image.size == 0:
        raise UserError(
            f"The {view} image has shape {image.shape}. "
            "Give (height, width) for grey or (height, width, 3) for RGB."
        )
    if max(image.shape) > LONGEST_SIDE:
        raise UserError(
            f"The {view} image is {image.shape[1]}x{image.shape[0]}. "
            f"Scale the pair down to at most {LONGEST_SIDE:,} pixels a side."
        )
    if image.ndim == 2:
        return image
    return image[..., 0] if channels == 1 else image[..., :3]
