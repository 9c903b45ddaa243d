"""Kalibr's camera chain, and EuRoC's sensor.yaml, which describes a lens in the same words."""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, takewhile

import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.fields import Fields
from hazop_annotator.recordings.calibrations.model import Lens, Rig, camera_matrix

_IS_FISHEYE = {
    "radtan": False,
    "radial-tangential": False,
    "plumb_bob": False,
    "none": False,
    "equidistant": True,
    "equi": True,
}
_MOST_CAMERAS = 12


def rigs(files: Sequence[Fields]) -> Iterator[Rig]:
    for file in (each for each in files if "intrinsics" in each.section("cam0")):
        names = takewhile(file.__contains__, (f"cam{number}" for number in count()))
        cameras = [file.section(name) for name in names][:_MOST_CAMERAS]
        yield from _pairs(cameras, _chain(cameras))
    if sensors := [each for each in files if "intrinsics" in each and "T_BS" in each]:
        yield from _pairs(sensors, [np.linalg.inv(each.motion("T_BS")) for each in sensors])


def _chain(cameras: Sequence[Fields]) -> list[np.ndarray]:
    """For each camera, the motion from a frame that they share into its own."""
    if all("T_cn_cnm1" in camera for camera in cameras[1:]):
        poses = [np.eye(4)]
        for camera in cameras[1:]:
            poses.append(camera.motion("T_cn_cnm1") @ poses[-1])
        return poses
    if "T_imu_cam" in cameras[0]:
        return [np.linalg.inv(camera.motion("T_imu_cam")) for camera in cameras]
    return [camera.motion("T_cam_imu") for camera in cameras]


def _pairs(cameras: Sequence[Fields], poses: Sequence[np.ndarray]) -> Iterator[Rig]:
    if len(cameras) < 2:
        raise UserError(
            f"{cameras[0].path} calibrates only one camera. Give the other camera's file too, or "
            "a calibration of both."
        )
    for (left, to_left), (right, to_right) in combinations(zip(cameras, poses, strict=True), 2):
        paths = tuple(dict.fromkeys((left.path, right.path)))
        motion = to_right @ np.linalg.inv(to_left)
        yield Rig(paths, _lens(left), _lens(right), left.size("resolution"), motion)


def _lens(camera: Fields) -> Lens:
    projection, model = camera.text("camera_model") or "pinhole", camera.text("distortion_model")
    if projection != "pinhole" or model not in _IS_FISHEYE:
        raise UserError(
            f"{camera.path} has the camera model {projection}-{model}, which cannot be rectified "
            "here. Calibrate with pinhole-radtan or pinhole-equi."
        )
    fx, fy, cx, cy = camera.numbers("intrinsics", 4)
    if min(fx, fy) <= 0:
        raise camera.fault("intrinsics has no focal length")
    key = camera.first(["distortion_coefficients"]) or "distortion_coeffs"
    counts = (4,) if _IS_FISHEYE[model] else (4, 5, 8)
    distortion = np.zeros(4) if model == "none" else camera.numbers(key, *counts)
    return Lens(camera_matrix(fx, fy, cx, cy), distortion, _IS_FISHEYE[model])
