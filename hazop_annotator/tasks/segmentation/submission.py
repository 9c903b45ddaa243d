"""The challenge's submission: three folders, with one PNG for each frame in each."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import Frame, FrameLayers
from hazop_annotator.datasets.decoding.labels import decode_classes, decode_values
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.tasks.base import ResultOptions

FOLDERS = ("labelTrainIds", "confidence", "labelTrainIds_invalid")
_MOST_LISTED = 50


class Prediction(NamedTuple):
    labels: NDArray[np.uint8]
    confidence: NDArray[np.uint16]  # 65535 is 1
    with_invalid: NDArray[np.uint8]  # the labels again, with 255 where the algorithm gives up
    is_coarse: bool = False  # the confidence had 8 bits, too few for the challenge's thresholds


def pair(
    source: Path, names: Sequence[str], frames: Mapping[int, Frame]
) -> dict[int, tuple[str, ...]]:
    """In each folder or below it, exactly one file's name must start with the frame's id."""
    listings = [_listing(names, folder) for folder in FOLDERS]
    if lacking := [folder for folder, files in zip(FOLDERS, listings, strict=True) if not files]:
        raise UserError(
            f"{source} has no PNG in a folder {' or '.join(lacking)}. "
            f"A submission has these three folders: {', '.join(FOLDERS)}."
        )
    scorable = {key: frame for key, frame in frames.items() if frame.has_truth} or frames
    matches = {
        key: [_starting(files, frame.id) for files in listings] for key, frame in scorable.items()
    }
    if not any(map(any, matches.values())):
        return {}
    problems = [
        f"  {folder}/{frames[key].id}*.png: {listing(found) if found else 'no file'}"
        for key, by_folder in matches.items()
        for folder, found in zip(FOLDERS, by_folder, strict=True)
        if len(found) != 1
    ]
    if problems:
        rest = len(problems) - _MOST_LISTED
        more = [f"  and {rest:,} more"] if rest > 0 else []
        raise UserError(
            f"{source} must have exactly one file for each frame in each folder, and has "
            f"{counted(len(problems), 'fault')}, so nothing was added. Add the missing files and "
            "remove the extra ones.\n" + "\n".join(problems[:_MOST_LISTED] + more)
        )
    return {key: tuple(found[0] for found in by_folder) for key, by_folder in matches.items()}


def read_prediction(
    files: Mapping[str, bytes], options: ResultOptions, layers: FrameLayers, shape: tuple[int, int]
) -> tuple[Prediction, Sequence[str]]:
    labels, confidence, with_invalid = files
    stored = decode_values(files[confidence], confidence)
    is_coarse = stored.dtype != np.uint16
    prediction = Prediction(
        decode_classes(files[labels], labels),
        stored * np.uint16(257) if is_coarse else stored,
        decode_classes(files[with_invalid], with_invalid, other="invalid"),
        is_coarse,
    )
    for name, array in zip(files, map(np.asarray, prediction[:3]), strict=True):
        if array.shape != shape:
            raise UserError(
                f"{name} is {array.shape[1]}x{array.shape[0]}, and its frame is "
                f"{shape[1]}x{shape[0]}. Save it at the frame's size."
            )
    return prediction, ["COARSE_CONFIDENCE"] if is_coarse else []


def _listing(names: Sequence[str], folder: str) -> list[tuple[str, str]]:
    """The files in folders of that name, as their own name in lower case and their path."""
    paths = ((name.replace("\\", "/").lower().split("/"), name) for name in names)
    return sorted((parts[-1], name) for parts, name in paths if folder.lower() in parts[:-1])


def _starting(files: list[tuple[str, str]], frame: str) -> list[str]:
    start = frame.lower()
    places = range(bisect_left(files, (start, "")), len(files))
    return [files[at][1] for at in takewhile(lambda at: files[at][0].startswith(start), places)]
