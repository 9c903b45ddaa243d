"""The dataset check: faults in the files that would make every later figure wrong."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hazop_annotator.datasets.decoding.images import ends_properly
from hazop_annotator.datasets.fingerprints import sample
from hazop_annotator.datasets.layers import FrameLayers
from hazop_annotator.datasets.model import TRUTH, Dataset, Frame
from hazop_annotator.datasets.opening import open_layers
from hazop_annotator.datasets.photometry import Matches, agreement, find_matches, texture
from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress, in_threads

SAMPLED_FRAMES = 200
DECODED_FRAMES = 4
_DECODED_PIXELS = 2_000_000
_MOST_SUSPECT = 16
_MOST_THREADS = 4

_ROW_TOLERANCE = 0.75  # pixels, in an image up to _ROW_TOLERANCE_WIDTH wide
_ROW_TOLERANCE_WIDTH = 1400
_USUAL_MISTAKES = (4 / 3, 1.5, 2, 2.56, 3, 4, 8, 16, 100, 256, 1000)
_FACTORS = (*_USUAL_MISTAKES, *(1 / factor for factor in _USUAL_MISTAKES))


_Fault = tuple[str, str, str]  # layer, kind, message


class Problem(NamedTuple):
    frame: str
    file: str  # from the dataset's folder
    kind: str  # unpaired (a scan's warning), unreadable, size, identical, swapped, rows or scale
    message: str  # complete, with the file's path


def quick_check(dataset: Dataset) -> list[Problem]:
    """Look at the two ends of the files of 200 frames, and check a few frames in full.

    The scan's own warnings are not repeated.
    """
    chosen: list[Frame] = []
    suspect, pixels = [], 0
    for frame in sample(dataset.frames, SAMPLED_FRAMES):
        size = _size_if_files_look_whole(open_layers(dataset.folder, frame))
        if size is None:
            suspect.append(frame)
        elif len(chosen) < DECODED_FRAMES and pixels < _DECODED_PIXELS:
            chosen.append(frame)
            pixels += size[0] * size[1]
    problems = _check_frames(dataset.folder, suspect[:_MOST_SUSPECT], _file_faults)
    return sorted(problems + _check_frames(dataset.folder, chosen, _all_faults))


def check(dataset: Dataset, progress: Progress | None = None) -> list[Problem]:
    """Check every frame. `progress(done, total)` runs in the caller's thread; raise to cancel."""
    unpaired = [Problem("", "", "unpaired", warning) for warning in dataset.warnings]
    return unpaired + _check_frames(dataset.folder, dataset.frames, _all_faults, progress)


def _size_if_files_look_whole(layers: FrameLayers) -> tuple[int, int] | None:
    try:
        sizes = {layers.size_of(name) for name in layers}
        look_whole = len(sizes) == 1 and all(ends_properly(layers.path(name)) for name in layers)
    except UserError:
        return None
    return sizes.pop() if look_whole else None


def _check_frames(
    folder: Path,
    frames: Sequence[Frame],
    faults_of: Callable[[FrameLayers], Iterable[_Fault]],
    progress: Progress | None = None,
) -> list[Problem]:
    def problems_of(frame: Frame) -> list[Problem]:
        faults = faults_of(open_layers(folder, frame))
        problems = (Problem(frame.id, frame.files[layer], *fault) for layer, *fault in faults)
        return list(dict.fromkeys(problems))  # one file can be two layers

    return list(chain.from_iterable(in_threads(problems_of, frames, progress, _MOST_THREADS)))


def _all_faults(layers: FrameLayers) -> list[_Fault]:
    faults = list(_file_faults(layers))
    broken = {layer for layer, _, _ in faults}
    if "right" in layers and not broken & {"left", "right"}:
        faults += _pair_faults(layers, TRUTH in layers and TRUTH not in broken)
    return faults


def _file_faults(layers: FrameLayers) -> Iterator[_Fault]:
    sizes = {}
    for name in layers:
        try:
            sizes[name] = "{1} x {0}".format(*layers[name].shape)
        except UserError as error:
            yield name, "unreadable", str(error)
    try:
        _ = layers.calibration
    except UserError as error:
        yield "calibration", "unreadable", str(error)
    for name, size in sizes.items():
        if size != (expected := sizes.get(layers.names[0], size)):
            image = "left image" if "right" in layers else "image"
            message = (
                f"{layers.path(name)} is {size} pixels, but its {image} is {expected}. "
                "Use files of one size."
            )
            yield name, "size", message


def _pair_faults(layers: FrameLayers, has_truth: bool) -> Iterator[_Fault]:
    left, right = texture(layers["left"]), texture(layers["right"])
    matches = find_matches(left, right)
    path = layers.path("right")
    if matches is not None:
        if np.array_equal(layers["left"], layers["right"]):
            yield "right", "identical", f"{path} is a copy of the left image. Use the right one."
            return
        if np.mean(matches.disparity < -0.5) > 0.8:
            message = (
                f"{path} looks like the left camera's image: points move to the right from the "
                "left image to it. Swap the left and right images."
            )
            yield "right", "swapped", message
            return
        drop = float(np.median(np.abs(matches.drop)))
        if drop > _ROW_TOLERANCE * max(1, left.shape[1] / _ROW_TOLERANCE_WIDTH):
            message = (
                f"The rows of {path} are about {drop:.1f} pixels off those of its left image, and "
                "matchers search only along a row. Rectify the pair."
            )
            yield "right", "rows", message
            return
    if has_truth and (cause := _truth_fault(left, right, layers[TRUTH], matches)):
        message = (
            f"The images contradict {layers.path(TRUTH)}: {cause}. Check the ground truth's "
            "scale, and that it is the left view's and belongs to images of this size."
        )
        yield TRUTH, "scale", message


def _truth_fault(
    left: np.ndarray, right: np.ndarray, truth: np.ndarray, matches: Matches | None
) -> str | None:
    stated = measured = np.empty(0)
    if matches is not None:
        usable = truth[matches.y, matches.x] > 0
        stated, measured = truth[matches.y, matches.x][usable], matches.disparity[usable]
    ratios = [float(np.median(measured / stated))] if stated.size >= 5 else []
    scores = agreement(left, right, truth, [1, *_FACTORS, *ratios])
    best = max(scores, key=scores.__getitem__)

    def fitting(factor: float) -> int:
        tolerance = np.maximum(1.5, 0.05 * measured)
        return int(np.count_nonzero(np.abs(measured - factor * stated) < tolerance))

    is_clearly_better = abs(best - 1) > 0.04 and scores[best] > max(0.4, scores[1] + 0.15)
    if is_clearly_better and 2 * fitting(best) >= stated.size:
        return f"they agree with {best:.3g} times its disparities"
    if stated.size >= 12 and 2 * fitting(1) < stated.size and scores[1] < 0.55:
        return f"it fits only {fitting(1)} of {stated.size} points matched in them"
    return None
