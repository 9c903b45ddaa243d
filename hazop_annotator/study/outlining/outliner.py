"""From clicks and a box to the pixels that they mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.errors import UserError
from hazop_annotator.networks.sam import BOTTOM_RIGHT, INSIDE, OUTSIDE, TOP_LEFT, Features, Sam
from hazop_annotator.regions.editing import Point
from hazop_annotator.regions.filling import iou, without_specks

Pixels = NDArray[np.bool_]
Window = tuple[int, int, int, int]  # left, top, right and bottom, the last two exclusive
_ALIKE = 0.5  # the IoU from which two masks are taken for one thing
_READINGS = 3
_LARGE = 1 / 128  # of the picture: half of what a finding needs by default


class Prompt(NamedTuple):
    """Points name pixels. A box is two opposite corners."""

    inside: tuple[Point, ...] = ()
    outside: tuple[Point, ...] = ()
    box: tuple[Point, ...] = ()
    step: int = 0  # from the likeliest reading on to the next larger ones, and round

    def lies_in(self, window: Window) -> bool:
        left, top, right, bottom = window
        points = (*self.inside, *self.outside, *self.box)
        return all(left <= x <= right and top <= y <= bottom for x, y in points)


@dataclass(frozen=True)
class Encoded:
    """An image, or a window of it, that can be asked for masks."""

    sam: Sam
    features: Features
    shape: tuple[int, ...]  # of the whole image
    window: Window

    @classmethod
    def of(cls, sam: Sam, image: np.ndarray, window: Window | None = None) -> "Encoded":
        left, top, right, bottom = window = window or (0, 0, image.shape[1], image.shape[0])
        return cls(sam, sam.encode(image[top:bottom, left:right]), image.shape[:2], window)

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in self.features)

    def mask(self, prompt: Prompt) -> Pixels:
        maps, expected = self._decode(prompt)
        is_lone_click = len(prompt.inside) == 1 and not (prompt.outside or prompt.box)
        likeliest = _likeliest(maps, expected) if is_lone_click else 0
        others = np.argsort(expected[1:])[::-1] + 1
        readings = list(dict.fromkeys([likeliest, *others]))[:_READINGS]
        readings.sort(key=lambda each: np.count_nonzero(maps[each] > 0))
        return self._pixels(maps[readings[(readings.index(likeliest) + prompt.step) % _READINGS]])

    def readings(self, prompt: Prompt) -> list[Pixels]:
        return [self._pixels(each) for each in self._decode(prompt)[0]]

    def _decode(self, prompt: Prompt) -> tuple[np.ndarray, np.ndarray]:
        corners = np.sort(np.reshape(prompt.box, (-1, 2)), axis=0)
        middles = np.reshape([*prompt.inside, *prompt.outside], (-1, 2)) + 0.5
        labels = [TOP_LEFT, BOTTOM_RIGHT][: len(corners)]
        labels += [INSIDE] * len(prompt.inside) + [OUTSIDE] * len(prompt.outside)
        start, end = np.reshape(self.window, (2, 2))
        shares = (np.vstack([corners, middles]) - start) / (end - start)
        return self.sam.decode(self.features, shares, labels)

    def _pixels(self, logits: np.ndarray) -> Pixels:
        import cv2

        left, top, right, bottom = self.window
        logits = np.where(without_specks(logits > 0) == (logits > 0), logits, -logits)
        pixels = np.zeros(self.shape, bool)
        pixels[top:bottom, left:right] = cv2.resize(logits, (right - left, bottom - top)) > 0
        return pixels


def _likeliest(maps: np.ndarray, expected: np.ndarray) -> int:
    """SAM is often surest of a door handle, but a hazard is large."""
    shares = (maps > 0).mean(axis=(1, 2))
    large = [each for each in (1, 2, 3) if shares[each] >= _LARGE]
    return max(large, key=lambda each: expected[each], default=1 + int(shares[1:].argmax()))


def mask_of(prompt: Prompt, whole: Encoded, close_up: Encoded | None) -> Pixels:
    """From the close-up if the prompt lies in it. The whole image adds what runs out of it."""
    if close_up is None or not prompt.lies_in(close_up.window):
        return whole.mask(prompt)
    pixels = close_up.mask(prompt)
    left, top, right, bottom = close_up.window
    near = np.s_[top:bottom, left:right]
    if pixels[near][[0, -1]].any() or pixels[near][:, [0, -1]].any():
        rest = max(whole.readings(prompt), key=lambda each: iou(each[near], pixels[near]))
        if iou(rest[near], pixels[near]) >= _ALIKE:
            rest[near] = pixels[near]
            return rest
    return pixels


class Outliner:
    """Outlines what is clicked in an image of uint8 grey or RGB.

    Making one takes seconds, and each mask after that a moment.
    """

    def __init__(self, image: np.ndarray, *, threads: int | None = None) -> None:
        image = np.asarray(image)
        is_image = image.ndim == 2 or image.shape[2:] == (3,)
        if image.dtype != np.uint8 or not is_image or not image.size:
            raise UserError(
                "The image to outline must be uint8, of shape (height, width) or (height, width, "
                f"3). This one is {image.dtype}, of shape {image.shape}. Convert it first."
            )
        self._encoded = Encoded.of(Sam(threads), image)

    def mask(
        self,
        inside: Sequence[Point] = (),
        outside: Sequence[Point] = (),
        box: Sequence[float] | None = None,
        step: int = 0,
    ) -> Pixels:
        """Points are (x, y), and a box is (x, y, width, height). `step` gives other readings."""
        corners = () if box is None else ((box[0], box[1]), (box[0] + box[2], box[1] + box[3]))
        prompt = Prompt(_points(inside), _points(outside), _points(corners), step)
        if not (prompt.inside or prompt.box):
            raise UserError("Give a point inside what is to be outlined, or a box around it.")
        if not prompt.lies_in(self._encoded.window):
            height, width = self._encoded.shape
            raise UserError(
                f"A point or the box lies off the image of {width}x{height}. Give them as (x, y), "
                "in pixels from its top-left corner."
            )
        return self._encoded.mask(prompt)


def _points(given: Sequence[Point]) -> tuple[Point, ...]:
    try:
        return tuple((float(x), float(y)) for x, y in given)
    except (TypeError, ValueError):
        raise UserError(f"Points must be a list of (x, y), which {given!r} is not.") from None
