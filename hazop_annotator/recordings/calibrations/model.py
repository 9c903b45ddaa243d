"""What a calibration says, whichever tool wrote it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

Size = tuple[int, int]  # width, height


@dataclass(frozen=True, eq=False)
class Lens:
    matrix: np.ndarray  # 3 x 3
    distortion: np.ndarray  # in OpenCV's order
    is_fisheye: bool = False
    # The rectification, where the calibration has one.
    rotation: np.ndarray | None = None  # 3 x 3
    projection: np.ndarray | None = None  # 3 x 4


@dataclass(frozen=True, eq=False)
class Rig:
    """One reading of a calibration. Where a file allows several, the images decide."""

    files: tuple[Path, ...]
    left: Lens
    right: Lens
    size: Size | None
    # 4 x 4, from the left camera's coordinates to the right's; None if the lenses are rectified.
    motion: np.ndarray | None = None
    is_metric: bool = True  # its lengths are known to be metres
    is_applied: bool = False  # it describes images that are rectified already

    @property
    def title(self) -> str:
        return " and ".join(map(str, self.files))

    def exchanged(self) -> "Rig":
        """With its first camera taken for the right one."""
        motion = None if self.motion is None else np.linalg.inv(self.motion)
        return replace(self, left=self.right, right=self.left, motion=motion)


def camera_matrix(fx: float, fy: float, cx: float, cy: float) -> np.ndarray:
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)


def rigid_motion(rotation: np.ndarray, translation: np.ndarray) -> np.ndarray:
    motion = np.eye(4)
    motion[:3, :3], motion[:3, 3] = rotation, translation
    return motion
