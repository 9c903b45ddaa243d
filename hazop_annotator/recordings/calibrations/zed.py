"""A ZED camera's factory calibration, SN1234.conf, with a section for each resolution."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from hazop_annotator.recordings.calibrations.fields import Fields
from hazop_annotator.recordings.calibrations.model import Lens, Rig, camera_matrix, rigid_motion

_SIZES = {
    "2K": (2208, 1242),
    "FHD1200": (1920, 1200),
    "FHD": (1920, 1080),
    "HD": (1280, 720),
    "SVGA": (960, 600),
    "VGA": (672, 376),
}
_MILLIMETRE = 0.001


def rigs(files: Sequence[Fields]) -> Iterator[Rig]:
    for file in files:
        for mode, size in _SIZES.items():
            if f"LEFT_CAM_{mode}" in file:
                left, right = (
                    _lens(file.section(f"{side}_CAM_{mode}")) for side in ("LEFT", "RIGHT")
                )
                for motion in _motions(file.section("STEREO"), mode):
                    yield Rig((file.path,), left, right, size, motion)


def _lens(camera: Fields) -> Lens:
    fx, fy, cx, cy = map(camera.number, ("fx", "fy", "cx", "cy"))
    if min(fx, fy) <= 0:
        raise camera.fault("a camera has no focal length")
    distortion = [camera.number(key, 0) for key in ("k1", "k2", "p1", "p2", "k3")]
    return Lens(camera_matrix(fx, fy, cx, cy), np.array(distortion))


def _motions(stereo: Fields, mode: str) -> Iterator[np.ndarray]:
    def number(*names: str, default: float | None = None) -> float:
        keys = [key for name in names for key in (f"{name}_{mode}", name)]
        return stereo.number(stereo.first(keys) or keys[0], default)

    rotation = cv2.Rodrigues(np.array([number("RX"), number("CV", "RY"), number("RZ")]))[0]
    baseline, down, ahead = number("Baseline"), number("TY", default=0), number("TZ", default=0)
    # The file does not say from which camera the small offsets count.
    for sign in (1, -1) if down or ahead else (1,):
        yield rigid_motion(rotation, np.array([-baseline, sign * down, sign * ahead]) * _MILLIMETRE)
