"""ROS's camera_info: a YAML file for each camera, or a message in a bag."""

from collections.abc import Iterator, Sequence

import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.fields import Fields
from hazop_annotator.recordings.calibrations.model import Lens, Rig, Size

# As camera_calibration saves them, and as the message has them.
_MATRIX, _DISTORTION = ("camera_matrix", "K"), ("distortion_coefficients", "D")
_ROTATION, _PROJECTION = ("rectification_matrix", "R"), ("projection_matrix", "P")
_FISHEYE = ("equidistant", "fisheye", "kannala brandt4")


def rigs(files: Sequence[Fields]) -> Iterator[Rig]:
    cameras = [each for each in files if each.first(_MATRIX) and each.first(_PROJECTION)]
    # Only the second camera's projection has a baseline, whatever the files are called.
    firsts = [each for each in cameras if not _has_baseline(each)]
    seconds = [each for each in cameras if _has_baseline(each)]
    if cameras and not (firsts and seconds):
        raise UserError(
            f"{cameras[0].path} calibrates one camera, and no other camera_info makes a stereo rig "
            "with it: the right camera's projection matrix must hold the baseline. Give both "
            "files of a stereo calibration."
        )
    for left in firsts:
        for right in seconds:
            paths = tuple(dict.fromkeys((left.path, right.path)))
            yield Rig(paths, _lens(left), _lens(right), _size(left))


def _key(fields: Fields, names: tuple[str, str]) -> str:
    return fields.first(names) or names[0]


def _has_baseline(fields: Fields) -> bool:
    return bool(fields.projection(_key(fields, _PROJECTION))[:2, 3].any())


def _lens(fields: Fields) -> Lens:
    is_fisheye = fields.text("distortion_model") in _FISHEYE
    distortion = fields.numbers(_key(fields, _DISTORTION), 0, 4, 5, 8, 12, 14)
    distortion = distortion if distortion.size else np.zeros(4)
    return Lens(
        fields.camera_matrix(_key(fields, _MATRIX)),
        distortion[:4] if is_fisheye else distortion,
        is_fisheye,
        fields.rotation(_key(fields, _ROTATION)),
        fields.projection(_key(fields, _PROJECTION)),
    )


def _size(fields: Fields) -> Size:
    prefix = "" if "width" in fields else "image_"
    return round(fields.number(f"{prefix}width")), round(fields.number(f"{prefix}height"))
