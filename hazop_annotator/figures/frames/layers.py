"""The ways to see a frame of each task. A new one is a function and a line in a table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from hazop_annotator.datasets import TRUTH, FrameLayers
from hazop_annotator.datasets.decoding.labels import INVALID, UNLABELLED
from hazop_annotator.datasets.model import IMAGE
from hazop_annotator.errors import UserError
from hazop_annotator.figures.frames import class_maps, pictures, readout
from hazop_annotator.figures.frames.class_maps import DOUBTFUL, WRONG
from hazop_annotator.figures.frames.pictures import AS_STORED, Pixels, Scale, Tone
from hazop_annotator.study import Desk, Study
from hazop_annotator.tasks import ScoresPixels

ERROR_SCALE = Scale(0, 8, "viridis")  # the 4 px that make a pixel wrong are its middle
_CONFIDENCE_SCALE = Scale(0, 1, "viridis", "")
_MISSING = {TRUTH: "ground truth", INVALID: "invalid mask"}


class Drawn(NamedTuple):
    pixels: Pixels
    scale: Scale | None = None
    values: np.ndarray | None = None  # what the colours stand for, pixel by pixel


@dataclass
class Sources:
    """All that a frame's pictures are made from."""

    study: Study
    desk: Desk  # which keeps results behind its analyst's blind
    dataset: str
    layers: FrameLayers
    tone: Tone = AS_STORED
    algorithm: str | None = None

    def image(self, name: str) -> Pixels:
        return pictures.toned(self.array(name), self.tone)

    def array(self, name: str) -> np.ndarray:
        if name not in self.layers:
            missing = _MISSING.get(name, f"{name} image")
            raise UserError(f"{self.layers.frame.id} has no {missing}.")
        scored = self.study.task.image_layer
        if scored in self.layers and self.layers[name].shape[:2] != self.layers[scored].shape[:2]:
            raise UserError(
                f"{self.layers.path(name)} and {self.layers.path(scored)} differ in size. "
                "Replace them with the dataset's own files."
            )
        return self.layers[name]

    @cached_property
    def result(self) -> Any:
        if self.algorithm is None:
            raise UserError("No algorithm has results yet. Start one in the Evaluate workspace.")
        return self.desk.result(self.dataset, self.layers.frame.id, self.algorithm)


class Layer(NamedTuple):
    title: str
    draw: Callable[[Sources], Drawn]
    view: str = "left"  # whose pixels it lines up with


class Mode(NamedTuple):
    """One choice in the Tag workspace: a layer, two side by side, or two in turn."""

    id: str
    title: str  # a word, for its button
    description: str
    layers: tuple[str, ...]
    flickers: bool = False
    shows_result: bool = False  # so it is behind the blind


def _anaglyph(sources: Sources) -> Drawn:
    return Drawn(pictures.anaglyph(sources.image("left"), sources.image("right")))


def _warped(sources: Sources) -> Drawn:
    return Drawn(pictures.warped(sources.image("right"), sources.array(TRUTH)))


def coloured_map(values: np.ndarray, scale: Scale) -> Drawn:
    return Drawn(pictures.coloured(values, scale), scale, values)


def _truth(sources: Sources) -> Drawn:
    return coloured_map(sources.array(TRUTH), pictures.scale_of(sources.array(TRUTH), sources.tone))


def _result(sources: Sources) -> Drawn:
    """In the ground truth's colours, so that the two compare."""
    reference = sources.array(TRUTH) if TRUTH in sources.layers else sources.result
    return coloured_map(sources.result, pictures.scale_of(reference, sources.tone))


def _error(sources: Sources) -> Drawn:
    sources.array(TRUTH)
    task, rules = cast(ScoresPixels, sources.study.task), sources.study.settings
    errors = task.error_map(sources.layers, sources.result, rules.protocol, rules.mask)
    return coloured_map(errors, ERROR_SCALE)


def _image(sources: Sources) -> Drawn:
    return Drawn(sources.image(IMAGE))


def _classes(labels: np.ndarray) -> Drawn:
    return Drawn(class_maps.classes(labels), values=labels)


def _invalid(sources: Sources) -> Drawn:
    return Drawn(class_maps.marked(sources.image(IMAGE), (sources.array(INVALID), DOUBTFUL)))


def _confidence(sources: Sources) -> Drawn:
    return coloured_map(sources.result.confidence / np.float32(65535), _CONFIDENCE_SCALE)


def _wrong_classes(sources: Sources) -> Drawn:
    sources.array(TRUTH)
    wrong = cast(ScoresPixels, sources.study.task).error_map(sources.layers, sources.result) > 0
    marks = (wrong, WRONG), (wrong & (sources.result.with_invalid == UNLABELLED), DOUBTFUL)
    image = sources.image(IMAGE) if IMAGE in sources.layers else np.zeros(wrong.shape, np.uint8)
    return Drawn(class_maps.marked(image, *marks), values=sources.result.labels)


def _change(sources: Sources) -> Drawn:
    """Amplified, since most of what moves changes a pixel only a little."""
    import cv2

    frame, index = sources.layers.frame, sources.study.frames(sources.dataset)
    row, now = index.row_of_id[frame.id], pictures.grey(sources.image(IMAGE))
    if not row or index.sequences[row - 1] != frame.sequence:
        raise UserError(f"{frame.id} is the first frame of its video, so nothing has changed yet.")
    earlier = replace(sources, layers=sources.study.layers(sources.dataset, index.ids[row - 1]))
    if (before := pictures.grey(earlier.image(IMAGE))).shape != now.shape:
        raise UserError(f"{frame.id} has another size than the frame before it.")
    return Drawn(np.asarray(cv2.convertScaleAbs(cv2.absdiff(now, before), alpha=4)))


# A plain image is listed under the name of its view, which is how the review asks for it.
LAYERS = {
    "segmentation": {
        "left": Layer("Image", _image),
        "truth": Layer("Labels", lambda sources: _classes(sources.array(TRUTH))),
        "invalid": Layer("Invalid pixels, in blue", _invalid),
        "result": Layer("Predicted labels", lambda sources: _classes(sources.result.labels)),
        "confidence": Layer("Confidence", _confidence),
        "error": Layer("Wrong pixels, in blue where marked invalid", _wrong_classes),
    },
    "anomaly": {"left": Layer("Image", _image), "change": Layer("Change", _change)},
    "stereo": {
        "left": Layer("Left", lambda sources: Drawn(sources.image("left"))),
        "right": Layer("Right", lambda sources: Drawn(sources.image("right")), "right"),
        "anaglyph": Layer("Anaglyph", _anaglyph),
        "truth": Layer("Ground truth", _truth),
        "warped": Layer("Right, warped by the ground truth", _warped),
        "result": Layer("Disparity", _result),
        "error": Layer("Error", _error),
    },
}
_IMAGE = Mode("image", "Image", "Image", ("left",))
MODES = {
    "segmentation": (
        _IMAGE,
        Mode("truth", "Labels", "Ground-truth labels", ("truth",)),
        Mode("both", "Both", "Image and labels, zoomed together", ("left", "truth")),
        Mode("invalid", "Invalid", "Pixels that cannot be recognised", ("invalid",)),
        Mode("result", "Prediction", "The algorithm's labels", ("result",), shows_result=True),
        Mode("confidence", "Confidence", "Its confidence", ("confidence",), shows_result=True),
        Mode("error", "Error", "The algorithm's wrong pixels", ("error",), shows_result=True),
    ),
    "anomaly": (_IMAGE, Mode("change", "Change", "Change since the frame before", ("change",))),
    "stereo": (
        Mode("left", "Left", "Left image", ("left",)),
        Mode("right", "Right", "Right image", ("right",)),
        Mode("both", "Both", "Both images, zoomed together", ("left", "right")),
        Mode("flicker", "Flicker", "Left and right in turn", ("left", "right"), flickers=True),
        Mode("truth", "Truth", "Ground truth", ("truth",)),
        Mode("anaglyph", "Anaglyph", "Red and cyan anaglyph", ("anaglyph",)),
        Mode("warped", "Warped", "Right image warped by the ground truth", ("warped",)),
        Mode("result", "Disparity", "The algorithm's disparity", ("result",), shows_result=True),
        Mode("error", "Error", "The algorithm's error", ("error",), shows_result=True),
    ),
}
READ_OUTS = {
    "stereo": readout.read_out,
    "segmentation": class_maps.read_out,
    "anomaly": class_maps.read_out,
}
