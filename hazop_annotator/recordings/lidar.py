"""Ground truth from KITTI-style lidar scans."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from hazop_annotator.datasets.decoding.files import damaged
from hazop_annotator.datasets.folders import Folder
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.fields import read_fields
from hazop_annotator.recordings.calibrations.model import rigid_motion
from hazop_annotator.recordings.rectifying import Rectification

_SCAN_FOLDERS = ("velodyne_points/data", "velodyne_points", "velodyne", "lidar")
_EXTRINSICS = "calib_velo_to_cam"
_POINT_BYTES = 16  # x, y, z and reflectance as float32
_REACH = 1.6  # times the points' spacing: how far a surface extends from a point on it
_NEARER = 1.15  # times a point's disparity, and a pixel more: what counts as in front of it


@dataclass(frozen=True, eq=False)
class Lidar:
    scans: Mapping[str, Path]  # by the name of the left shot
    to_camera: np.ndarray  # 4 x 4


def find_lidar(folder: Folder) -> Lidar | None:
    """Scans below the folder, with their extrinsics in it or beside it."""
    for inner in (folder / name for name in _SCAN_FOLDERS):
        if names := inner.stems(("bin",), ""):
            scans = {stem: inner.path / name for stem, name in names.items()}
            if path := calibration_file(folder, _EXTRINSICS):
                fields = read_fields(path)
                return Lidar(scans, rigid_motion(fields.rotation("R"), fields.numbers("T", 3)))
            raise UserError(
                f"The scans in {inner.path} give no ground truth without {_EXTRINSICS}.txt. "
                f"Put it into {folder.parent.path}."
            )
    return None


def calibration_file(drive: Folder, stem: str) -> Path | None:
    for folder in (drive, drive / "calib", drive.parent, drive.parent / "calib"):
        if name := folder.file(stem, ("txt",)):
            return folder.path / name
    return None


def disparity_of(scan: Path, to_camera: np.ndarray, rectification: Rectification) -> np.ndarray:
    """The left view's disparity at the points that it sees, and 0 elsewhere."""
    data = read_bytes(scan)
    if len(data) % _POINT_BYTES:
        raise damaged(scan, "it is cut short, or does not hold four floats a point")
    points = np.frombuffer(data, "<f4").reshape(-1, 4)[:, :3]
    view = rectification.views[0]
    matrix = view.projection @ rigid_motion(view.rotation, np.zeros(3)) @ to_camera
    width, height = view.size
    with np.errstate(all="ignore"):  # a beam that met nothing may be NaN or 0
        across, down, depth = (np.einsum("ij,nj->ni", matrix[:, :3], points) + matrix[:, 3]).T
        x, y = np.rint(across / depth), np.rint(down / depth)
        inside = (depth > 0) & (x >= 0) & (x < width) & (y >= 0) & (y < height)
    values = view.projection[0, 0] * abs(rectification.baseline) / depth[inside]
    values -= rectification.calibration.doffs
    disparity = np.zeros((height, width), np.float32)
    np.maximum.at(disparity, (y[inside].astype(int), x[inside].astype(int)), values)
    return without_hidden(disparity)


def without_hidden(disparity: np.ndarray) -> np.ndarray:
    """The scanner stands elsewhere than the camera, and sees some of what lies behind things.

    Such a point has nearer ones on all four sides. A point on a slope or at an edge has not.
    """
    known = (disparity > 0).view(np.uint8)
    if not known.any():
        return disparity
    _, _, width, height = cv2.boundingRect(known)
    reach = round(_REACH * (width * height / np.count_nonzero(known)) ** 0.5)
    quadrant = np.ones((reach + 1, reach + 1), np.uint8)
    corners = [(x, y) for x in (0, reach) for y in (0, reach)]
    around = np.minimum.reduce([cv2.dilate(disparity, quadrant, anchor=at) for at in corners])
    return np.where(around > _NEARER * disparity + 1, 0, disparity)
