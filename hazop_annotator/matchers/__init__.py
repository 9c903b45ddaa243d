"""Stereo matchers: code that turns a rectified pair into a disparity map.

Listing matchers and their parameters loads neither numba nor OpenCV.
"""

from pathlib import Path
from typing import Any

from hazop_annotator.matchers.cores import threads
from hazop_annotator.matchers.model import Disparity, Image, Matcher, Parameter
from hazop_annotator.matchers.registry import DEFAULT_ALGORITHMS, available, broken_plugins, get

__all__ = [
    "DEFAULT_ALGORITHMS",
    "Matcher",
    "Parameter",
    "available",
    "broken_plugins",
    "get",
    "match",
    "threads",
]


def match(
    left: Image,
    right: Image,
    algorithm: str | Path | Matcher = "rsgm",
    max_disparity: int = 128,
    **parameters: Any,
) -> Disparity:
    """The left image's disparity in pixels: float32, NaN where there is no estimate.

    The images are uint8 or uint16, grey or RGB. Disparities from 0 up to, but not including,
    `max_disparity` are searched. `parameters` change the matcher's defaults. The algorithm may
    be an ONNX file's path. It uses all cores, unless it is called within `threads`.
    """
    from hazop_annotator.matchers import checks
    from hazop_annotator.matchers.onnx.files import names_a_model
    from hazop_annotator.matchers.onnx.matcher import of_file

    if isinstance(algorithm, Matcher):
        matcher = algorithm
    elif names_a_model(algorithm):
        matcher = of_file(algorithm, parameters)
    else:
        matcher = get(str(algorithm))
    settings = matcher.merged(parameters)
    left, right = checks.checked_pair(left, right)
    disparities = checks.checked_range(max_disparity, left.shape[1])
    result = matcher.resolve()(left, right, disparities, **settings)
    return checks.checked_result(result, left.shape[:2], matcher.name)
