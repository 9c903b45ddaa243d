"""A recognised model as a `Matcher`, whose parameters are its convention."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.matchers.model import Disparity, Image, Matcher, Parameter
from hazop_annotator.matchers.onnx import files
from hazop_annotator.matchers.onnx.conventions import (
    UNITS,
    VALUES,
    Convention,
    Recognition,
    in_words,
)
from hazop_annotator.matchers.onnx.files import ModelFiles

if TYPE_CHECKING:
    from hazop_annotator.matchers.onnx.network import Network

_SIDES = (32, 16_384)
_ABOUT_ZERO = -0.5  # a network's estimates of far things scatter to both sides of 0
_USUAL_OVERLAP = 2  # the area of a frame's tiles, over its own


@dataclass(frozen=True)
class Model:
    """The matcher's function."""

    files: ModelFiles
    recognition: Recognition

    def __call__(self, left: Image, right: Image, disparities: int, **settings: Any) -> Disparity:
        from hazop_annotator.inference import TooLarge
        from hazop_annotator.matchers.onnx import framing

        convention = Convention(**settings)
        plan = framing.plan(left.shape[1], left.shape[0], disparities, convention)
        network = partial(self.load().disparity, convention=convention)
        try:
            disparity = framing.run(network, left, right, plan)
        except TooLarge as error:
            if self.recognition.fixed_width:
                raise
            raise TooLarge(f"{error} Its parameters width and height run it in tiles.") from error
        is_estimate = np.isfinite(disparity) & (disparity >= _ABOUT_ZERO)
        largest = np.nextafter(np.float32(disparities), np.float32(0))
        return np.where(is_estimate, disparity.clip(0, largest), np.float32(np.nan))

    def load(self) -> "Network":
        return _network(self.files)

    def framing(self, shape: tuple[int, ...], disparities: int, settings: Mapping[str, Any]) -> str:
        """How such a frame is run: whole, tiled, shrunk or resized."""
        from hazop_annotator.matchers.onnx.framing import plan

        return plan(shape[1], shape[0], min(disparities, shape[1]), Convention(**settings)).how

    def describe(self, settings: Mapping[str, Any]) -> str:
        return in_words(self.recognition, Convention(**settings))

    def matcher(self, changes: Mapping[str, Any]) -> Matcher:
        """It refuses changes that will not do."""
        found, path = self.recognition, self.files.path
        if not found.is_stereo and "values" not in changes:
            raise UserError(
                f"{path} does not seem to be a stereo network: in no convention does it find "
                "the disparities of our known pair. To run it all the same, state its value "
                f"range: `evaluate -a NAME={path.name}:values=0..255`."
            )
        tile = math.prod(_side(changes, found.convention, each) for each in ("width", "height"))
        matcher = Matcher(
            path.name,
            self,
            title=path.name,
            description=in_words(found, found.convention),
            version=self.files.version,
            parameters=_parameters(found),
            bytes_per_pixel=50 if tile else found.bytes_per_pixel,
            bytes_per_cell=0,
            base_bytes=round(found.base_bytes + tile * found.bytes_per_pixel),
            nanoseconds_per_pixel=1e9 * found.seconds_per_pixel * (_USUAL_OVERLAP if tile else 1),
            nanoseconds_per_cell=0,
        )
        used = Convention(**matcher.merged(changes))  # type: ignore[arg-type]
        if any(0 < side < _SIDES[0] for side in (used.width, used.height)):
            raise UserError(f"{path} cannot be run on so few pixels. Give {_SIDES[0]} or more.")
        if used.fit == "resize" and not (used.width or used.height):
            raise UserError(f"{path} takes any size. To resize frames, give a width and a height.")
        return matcher


def size_in(changes: Mapping[str, Any]) -> tuple[int, int]:
    """The width and the height that a user has given, or 0."""
    return _side(changes, Convention(), "width"), _side(changes, Convention(), "height")


def of_file(path: str | Path, changes: Mapping[str, Any]) -> Matcher:
    """Recognised in this process, once."""
    return _model(files.read(path), *size_in(changes)).matcher(changes)


def _side(changes: Mapping[str, Any], convention: Convention, name: str) -> int:
    given = changes.get(name)
    is_valid = isinstance(given, int) and _SIDES[0] <= given <= _SIDES[1]
    return changes[name] if is_valid else getattr(convention, name)


def _parameters(recognition: Recognition) -> tuple[Parameter, ...]:
    found = recognition.convention._asdict()

    def parameter(name: str, help: str, *choices: Any, **limits: Any) -> Parameter:
        return Parameter(name, found[name], help, choices=choices, **limits)

    def side(name: str, fixed: int) -> Parameter:
        if fixed:
            return parameter(name, f"The {name} that the file fixes.", fixed)
        return parameter(name, f"The {name} of a tile; 0 is the frame's.", maximum=_SIDES[1])

    channels = ["grey"] if found["channels"] == "grey" else ["rgb", "bgr"]
    is_fixed = recognition.fixed_width and recognition.fixed_height
    multiples = [found["multiple"]] if is_fixed else []
    outputs = ", ".join(f"{place} is {name}" for place, name in enumerate(recognition.outputs))
    return (
        parameter("inputs", "What the inputs are, in the file's order.", *recognition.orders),
        parameter("values", "The range of the images' values.", *VALUES),
        parameter("channels", "The order of the colours.", *channels),
        parameter(
            "output", f"Which holds the disparity: {outputs}.", *range(len(recognition.outputs))
        ),
        parameter("plane", "The output's channel that holds the disparity.", maximum=3),
        parameter("negative", "Whether disparities come out negative."),
        parameter("unit", "Pixels of the input or the output, or shares of the width.", *UNITS),
        parameter("fit", "How a frame of another size is run.", "tile", "resize"),
        side("width", recognition.fixed_width),
        side("height", recognition.fixed_height),
        parameter(
            "multiple",
            "A free side is padded to a multiple of it.",
            *multiples,
            minimum=1,
            maximum=512,
        ),
    )


@lru_cache(maxsize=8)
def _model(model_files: ModelFiles, width: int, height: int) -> Model:
    from hazop_annotator.matchers.onnx.recognition import recognise

    return Model(model_files, recognise(model_files.path, width, height))


@lru_cache(maxsize=8)
def _network(model_files: ModelFiles) -> "Network":
    from hazop_annotator.matchers.onnx.network import Network

    if not model_files.is_unchanged():
        raise UserError(
            f"{model_files.path} has changed since it was chosen, or is not on this worker. "
            "Choose it again, at a path that every worker has."
        )
    return Network(model_files.path)
