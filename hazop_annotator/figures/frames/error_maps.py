"""Two algorithms' errors on one frame, and where they differ."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from hazop_annotator.analysis.comparison.differences import Comparison
from hazop_annotator.disk.writing import new_folder
from hazop_annotator.errors import UserError
from hazop_annotator.figures.frames import pictures
from hazop_annotator.figures.frames.layers import ERROR_SCALE, Drawn, coloured_map
from hazop_annotator.figures.frames.pictures import Pixels, Scale
from hazop_annotator.study import Study
from hazop_annotator.tasks import HasMatchers, ScoresPixels

Result = Callable[[str, str, str], Any]  # of a dataset, a frame and an algorithm


def error_maps(
    study: Study, result: Result, comparison: Comparison, dataset: str, frame: str
) -> list[tuple[str, Drawn]]:
    """The image, the baseline's error, the candidate's and their difference, each with a caption.

    A desk's `result` keeps to the blind, and the study's does not.
    """
    task, rules, layers = study.task, study.settings, study.layers(dataset, frame)
    if not isinstance(task, ScoresPixels):
        raise UserError(f"A study of {task.wording.title} has no error maps.")
    scale = ERROR_SCALE if isinstance(task, HasMatchers) else Scale(0, 1, "viridis", "")
    ours, theirs = (
        task.error_map(layers, result(dataset, frame, name), rules.protocol, rules.mask)
        for name in comparison.names
    )
    # Errors past the scale are equally wrong, and a hole's is infinite.
    difference = np.minimum(ours, scale.high) - np.minimum(theirs, scale.high)
    both_ways = Scale(-scale.high, scale.high, pictures.DIVERGING, scale.unit)
    has_image = task.image_layer in layers
    image = (
        pictures.toned(layers[task.image_layer]) if has_image else np.zeros(ours.shape, np.uint8)
    )
    return [
        (frame, Drawn(image)),
        (f"Error of {comparison.baseline}", coloured_map(theirs, scale)),
        (f"Error of {comparison.candidate}", coloured_map(ours, scale)),
        (
            f"Red: {comparison.candidate} is worse; blue: better",
            coloured_map(difference, both_ways),
        ),
    ]


def write_error_maps(
    study: Study, comparison: Comparison, frames: pd.DataFrame, folder: Path
) -> None:
    """For each of the frames, a PNG of its four pictures, numbered in their order."""
    from PIL import Image

    with new_folder(folder) as draft:
        for number, row in enumerate(frames.itertuples(), 1):
            shown = error_maps(study, study.result, comparison, row.dataset, row.frame)
            image, theirs, ours, difference = (_rgb(drawn.pixels) for _, drawn in shown)
            sheet = np.vstack([np.hstack([image, difference]), np.hstack([theirs, ours])])
            name = "".join(each if each.isalnum() or each == "_" else "-" for each in row.frame)
            Image.fromarray(sheet).save(draft / f"{number:02d}-{name[-60:]}.png")


def _rgb(pixels: Pixels) -> Pixels:
    return cast(Pixels, np.dstack([pixels] * 3)) if pixels.ndim == 2 else pixels
