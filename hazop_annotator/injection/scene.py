"""A stereo pair as effects see it, and what they make of it."""

import zlib
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.injection import depth

LEFT, RIGHT = VIEWS = (0, 1)
Move = Callable[[np.ndarray], np.ndarray]


class Change(NamedTuple):
    """What an effect returns: views like `Scene.views`, or None for one that stays as it is."""

    left: np.ndarray | None = None
    right: np.ndarray | None = None
    region: np.ndarray | None = None
    move: Move | None = None

    @classmethod
    def of_both(cls, views: Iterable[np.ndarray], region: np.ndarray | None = None) -> "Change":
        left, right = views
        return cls(left, right, region)


class Injected(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    truth: np.ndarray
    region: np.ndarray | None = None  # the affected pixels of the left view; None is the frame
    move: Move | None = None  # takes a layer of the left view to where its pixels went


class Dice(NamedTuple):
    """An effect's chance. It is the same at every strength, so that a series only grows."""

    frame: np.random.Generator
    camera: np.random.Generator  # the same in every frame


class Scene:
    """Grey or RGB images of 8 or 16 bits, with dense or sparse ground truth."""

    def __init__(
        self, left: np.ndarray, right: np.ndarray, truth: np.ndarray, doffs: float = 0.0
    ) -> None:
        if not left.shape[:2] == right.shape[:2] == truth.shape:
            raise UserError("The two images and the ground truth must have one size.")
        if not {left.dtype.name, right.dtype.name} <= {"uint8", "uint16"}:
            raise UserError("The images must have 8 or 16 bits per channel.")
        self.images = (left, right)
        self.truth = truth
        self.doffs = doffs
        self.height, self.width = truth.shape
        self.size = (self.width * self.height) ** 0.5
        self.x = np.arange(self.width, dtype=np.float32)[None, :]
        self.y = np.arange(self.height, dtype=np.float32)[:, None]

    @cached_property
    def is_colour(self) -> bool:
        """Grey images are often stored with three channels."""
        return all(each.ndim == 3 and (each[..., 0] != each[..., 2]).any() for each in self.images)

    @cached_property
    def whites(self) -> list[int]:
        return [np.iinfo(image.dtype).max for image in self.images]

    @cached_property
    def views(self) -> list[np.ndarray]:
        """Float32 from 0 to 1, as (height, width, channels). Effects must not alter them."""
        return [
            np.atleast_3d(image) * np.float32(1 / white)
            for image, white in zip(self.images, self.whites, strict=True)
        ]

    @cached_property
    def disparities(self) -> list[np.ndarray]:
        """Of every pixel of each view: the truth, interpolated where there is none."""
        left = depth.completed(self.truth)
        return [left, depth.in_right_view(left)]

    @cached_property
    def distances(self) -> list[np.ndarray]:
        """Each view's depth, as a multiple of the median depth of the ground truth."""
        known = self.truth[np.isfinite(self.truth)]
        median = max(float(np.median(known)) + self.doffs, 0.1) if known.size else 1.0
        return [median / np.maximum(each + self.doffs, median / 100) for each in self.disparities]

    @cached_property
    def radius(self) -> np.ndarray:
        """0 at the image's centre and 1 in its corners."""
        across, down = self.x - (self.width - 1) / 2, self.y - (self.height - 1) / 2
        return np.hypot(across, down) / np.float32(np.hypot(self.width, self.height) / 2)

    def on_surfaces(self, field: np.ndarray) -> list[np.ndarray]:
        """A map over the left view, as each camera sees it once it lies on the scene."""
        return [field, self.sampled(field, self.x + self.disparities[RIGHT], self.y)]

    def sampled(self, image: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The image's values at those places, one for each pixel."""
        across, down = (
            np.ascontiguousarray(np.broadcast_to(each, self.truth.shape), np.float32)
            for each in (x, y)
        )
        found = cv2.remap(image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return found.reshape(image.shape)

    def dice(self, seed: int, effect: str) -> Dice:
        of_camera = [seed, zlib.crc32(effect.encode())]
        of_frame = [*of_camera, zlib.crc32(self.images[LEFT][::8, ::8].tobytes()), 1]
        return Dice(np.random.default_rng(of_frame), np.random.default_rng(of_camera))

    def untouched(self) -> Injected:
        return Injected(*self.images, self.truth)

    def changed(self, change: Change) -> Injected:
        left, right = self._stored(change.left, LEFT), self._stored(change.right, RIGHT)
        truth = change.move(self.truth) if change.move else self.truth
        return Injected(left, right, truth, change.region, change.move)

    def _stored(self, values: np.ndarray | None, view: int) -> np.ndarray:
        original = self.images[view]
        if values is None:
            return original
        levels = values.clip(0, 1) * np.float32(self.whites[view])
        return np.rint(levels, out=levels).astype(original.dtype).reshape(original.shape)
