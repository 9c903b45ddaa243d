"""One run of a stereo network, on a pair of the size that it takes."""

from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from hazop_annotator.errors import UserError, listing
from hazop_annotator.inference import Session
from hazop_annotator.matchers.images import colour, grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.onnx.conventions import Convention

_TYPES = {
    "tensor(float)": np.float32,
    "tensor(float16)": np.float16,
    "tensor(double)": np.float64,
    "tensor(uint8)": np.uint8,
}
_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_MEAN_AND_SPREAD = {"0..255": (0, 1 / 255), "0..1": (0, 1), "-1..1": (0.5, 0.5)}
_MOST_PLANES = 4
_WITH_HALVES = (
    "half-{0}+half-{1}+{0}+{1}",
    "{0}+{1}+half-{0}+half-{1}",
    "half-{0}+{0}+half-{1}+{1}",
    "{0}+half-{0}+{1}+half-{1}",
)


class Input(NamedTuple):
    name: str
    dtype: type
    batch: int
    channels: int
    height: int  # 0 for any
    width: int
    is_channels_last: bool


class Network:
    def __init__(self, path: Path, threads: int | None = None) -> None:
        self.session = Session(path, threads)
        declared = self.session.inputs
        self.is_stacked = len(declared) == 1
        counts = (6, 2) if self.is_stacked else (3, 1)
        self.inputs = [found for each in declared if (found := _as_image(each, counts))]
        if len(declared) not in (1, 2, 4) or len(self.inputs) != len(declared):
            takes = listing(f"{each.name} {each.shape}" for each in declared) or "no input"
            raise UserError(
                f"{path} is not a stereo network: it takes {takes}. Export one that takes two "
                "images, both in one input of 6 or 2 channels, or two images and their halves."
            )
        self.width = max(each.width for each in self.inputs)
        self.height = max(each.height for each in self.inputs)
        self.is_grey = self.inputs[0].channels < 3

    @property
    def orders(self) -> list[str]:
        """What the inputs may stand for, the usual first."""
        if len(self.inputs) < 4:
            return ["left+right", "right+left"]
        is_half = [each.width < self.width or each.height < self.height for each in self.inputs]
        fitting = [
            form
            for form in _WITH_HALVES
            if [role.startswith("half") for role in form.split("+")] == is_half
        ]
        views = ("left", "right"), ("right", "left")
        return [form.format(*pair) for pair in views for form in fitting or _WITH_HALVES]

    def disparity(self, left: Image, right: Image, convention: Convention) -> Disparity:
        name = self.session.outputs[convention.output].name
        (output,) = self.session.run(self.feeds(left, right, convention), [name])
        found = planes(output, left.shape)
        if convention.plane >= len(found):
            raise UserError(
                f"The output “{name}” of {self.session.path} has no map as plane "
                f"{convention.plane}. Give another output or plane."
            )
        return as_disparity(found[convention.plane], left.shape, convention)

    def feeds(self, left: Image, right: Image, convention: Convention) -> dict[str, np.ndarray]:
        views = {"left": _normalised(left, convention), "right": _normalised(right, convention)}
        images = []
        for role in convention.inputs.split("+"):
            image = views[role.removeprefix("half-")]
            if role.startswith("half-"):
                half = image.shape[1] // 2, image.shape[0] // 2
                image = np.atleast_3d(cv2.resize(image, half, interpolation=cv2.INTER_AREA))
            images.append(image)
        if self.is_stacked:
            images = [np.concatenate(images, axis=2)]
        feeds: dict[str, np.ndarray] = {}
        for each, image in zip(self.inputs, images, strict=True):
            image = image if each.is_channels_last else image.transpose(2, 0, 1)
            image = image.round().clip(0, 255) if each.dtype is np.uint8 else image
            batch = np.broadcast_to(image, (each.batch, *image.shape))
            feeds[each.name] = np.ascontiguousarray(batch, each.dtype)
        return feeds


def planes(output: Any, shape: tuple[int, ...]) -> list[np.ndarray]:
    """The maps in an output: those of the images' proportions, at any resolution."""
    if not isinstance(output, np.ndarray) or output.dtype.kind not in "fiu" or output.ndim < 2:
        return []
    if output.ndim > 2 and output.shape[-1] <= _MOST_PLANES:
        output = np.moveaxis(output, -1, 0)
    height, width = output.shape[-2:]
    if min(height, width) <= _MOST_PLANES or abs(width * shape[0] / shape[1] - height) > 2:
        return []
    return list(output.reshape(-1, height, width)[:_MOST_PLANES])


def as_disparity(plane: np.ndarray, shape: tuple[int, ...], convention: Convention) -> Disparity:
    height, width = shape[:2]
    factor = {"input": 1, "output": width / plane.shape[1], "width": width}[convention.unit]
    with np.errstate(all="ignore"):  # a network may return anything
        disparity = plane.astype(np.float32) * (-factor if convention.negative else factor)
    return cv2.resize(disparity, (width, height))  # type: ignore[return-value]


def _as_image(declared: Any, counts: tuple[int, int]) -> Input | None:
    sizes = [size if isinstance(size, int) and size > 0 else 0 for size in declared.shape]
    if declared.type not in _TYPES or len(sizes) != 4:
        return None
    start = declared.name, _TYPES[declared.type], sizes[0] or 1
    if sizes[3] in counts:
        return Input(*start, sizes[3], sizes[1], sizes[2], True)
    if sizes[1] in (*counts, 0):
        return Input(*start, sizes[1] or counts[0], sizes[2], sizes[3], False)
    return None


def _normalised(image: Image, convention: Convention) -> np.ndarray:
    """Height by width by channels."""
    mean, spread = map(np.array, _MEAN_AND_SPREAD.get(convention.values, _IMAGENET))
    if convention.channels == "grey":
        image, mean, spread = grey(image)[..., None], mean.mean(), spread.mean()
    else:
        image = colour(image)
    scaled = (image - np.float32(255 * mean)) / np.float32(255 * spread)
    return scaled[..., ::-1] if convention.channels == "bgr" else scaled
