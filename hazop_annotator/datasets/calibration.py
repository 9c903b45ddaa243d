"""What a dataset says about its cameras."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES, damaged
from hazop_annotator.disk.reading import read_text


@dataclass(frozen=True)
class Calibration:
    """Depth = baseline * focal_length / (disparity + doffs)."""

    ndisp: int | None = None  # only where it is a real search range
    isint: bool = False  # the ground truth has whole pixels only
    focal_length: float | None = None  # pixels
    baseline: float | None = None  # metres, or the scene's own unit in rendered data
    doffs: float = 0.0  # pixels


_LINE = re.compile(r"^[ \t]*(\w+)[ \t]*[=:](.*)$", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_KITTI_CAMERAS = (("P_rect_02", "P_rect_03"), ("P0", "P1"))


def read_calibration(path: Path) -> Calibration:
    return parse_calibration(read_text(path, MAX_TEXT_BYTES), path)


def format_calibration(calibration: Calibration) -> str:
    """In Middlebury's form, as far as it is known."""
    focal_length, baseline = calibration.focal_length, calibration.baseline
    lines = {
        "cam0": focal_length and f"[{focal_length} 0 0; 0 {focal_length} 0; 0 0 1]",
        "doffs": calibration.doffs,
        "baseline": baseline and baseline * 1000,
        "ndisp": calibration.ndisp,
        "isint": int(calibration.isint),
    }
    return "".join(f"{key}={value}\n" for key, value in lines.items() if value is not None)


def parse_calibration(text: str, name: object) -> Calibration:
    """Middlebury's `key=value` lines, or KITTI's projection matrices."""
    numbers = {}
    for key, value in _LINE.findall(text):
        found = [float(number) for number in _NUMBER.findall(value)]
        if found and all(map(math.isfinite, found)):
            numbers[key] = found
    for left_key, right_key in _KITTI_CAMERAS:
        left, right = numbers.get(left_key, []), numbers.get(right_key, [])
        if len(left) == len(right) == 12 and left[0] > 0:
            return Calibration(focal_length=left[0], baseline=(left[3] - right[3]) / left[0])
    first = {key: values[0] for key, values in numbers.items()}
    if not first.keys() & {"cam0", "ndisp", "doffs"}:
        raise damaged(name, "it is no calibration in Middlebury's or KITTI's form")
    ndisp = int(first.get("ndisp", 0))
    return Calibration(
        ndisp=ndisp if 0 < ndisp < first.get("width", math.inf) else None,  # ETH3D gives the width
        isint=bool(first.get("isint")),
        focal_length=first.get("cam0"),
        baseline=first["baseline"] / 1000 if "baseline" in first else None,
        doffs=first.get("doffs", 0.0),
    )
