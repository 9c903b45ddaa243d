"""From a rig to images whose rows line up."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from hazop_annotator.datasets.calibration import Calibration
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.model import Lens, Rig, Size, camera_matrix


@dataclass(frozen=True, eq=False)
class View:
    """How one camera's images are rectified."""

    lens: Lens
    rotation: np.ndarray
    projection: np.ndarray
    size: Size

    def points(self, points: np.ndarray) -> np.ndarray:
        undistort = cv2.fisheye.undistortPoints if self.lens.is_fisheye else cv2.undistortPoints
        lens, matrix = self.lens, self.projection[:, :3]
        return undistort(
            points.reshape(-1, 1, 2), lens.matrix, lens.distortion, R=self.rotation, P=matrix
        ).reshape(-1, 2)

    def image(self, image: np.ndarray) -> np.ndarray:
        return cv2.remap(image, self._maps[0], self._maps[1], cv2.INTER_LINEAR)

    @cached_property
    def _maps(self) -> tuple[np.ndarray, np.ndarray]:
        lens, matrix = self.lens, self.projection[:, :3]
        make = (cv2.fisheye if lens.is_fisheye else cv2).initUndistortRectifyMap
        return make(lens.matrix, lens.distortion, self.rotation, matrix, self.size, cv2.CV_16SC2)


@dataclass(frozen=True, eq=False)
class Rectification:
    rig: Rig
    views: tuple[View, View]

    @property
    def baseline(self) -> float:
        """Negative if the second camera is in truth the left one."""
        left, right = (view.projection for view in self.views)
        return float(left[0, 3] - right[0, 3]) / float(left[0, 0])

    @property
    def calibration(self) -> Calibration:
        left, right = (view.projection for view in self.views)
        return Calibration(
            focal_length=float(left[0, 0]),
            baseline=abs(self.baseline) if self.rig.is_metric else None,
            doffs=float(right[0, 2] - left[0, 2]),
        )

    def anew(self) -> "Rectification":
        """A copy without the maps, which are large."""
        return Rectification(self.rig, (replace(self.views[0]), replace(self.views[1])))


def rectification(rig: Rig, size: Size) -> Rectification:
    """The calibration's own if it has one, else the widest in which every pixel is seen."""
    lenses = (rig.left, rig.right)
    if rig.motion is None:
        rotations = [np.array(lens.rotation) for lens in lenses]
        projections = [np.array(lens.projection) for lens in lenses]
        _require_level(rig, projections[1][:2, 3] - projections[0][:2, 3])
        if not rig.is_applied:  # or distant points would get a negative disparity
            projections[1][0, 2] = projections[0][0, 2]
    else:
        _require_level(rig, rig.motion[:3, 3])
        rotations, projections = _computed(rig, rig.motion, size)
    left, right = (View(*parts, size) for parts in zip(lenses, rotations, projections, strict=True))
    return Rectification(rig, (left, right))


def _require_level(rig: Rig, offset: np.ndarray) -> None:
    if abs(offset[0]) <= abs(offset[1]):
        raise UserError(
            f"{rig.title} puts the cameras one above the other or in one place, and matchers "
            "search along rows. Give the calibration of a left and a right camera."
        )


def _computed(rig: Rig, motion: np.ndarray, size: Size) -> tuple[list[np.ndarray], ...]:
    left, right = rig.left, rig.right
    is_fisheye = left.is_fisheye or right.is_fisheye
    first, second = (np.zeros(4) if is_fisheye else lens.distortion for lens in (left, right))
    rotation, translation = motion[:3, :3].copy(), motion[:3, 3:].copy()
    found = cv2.stereoRectify(
        left.matrix, first, right.matrix, second, size, rotation, translation, alpha=0
    )
    rotations, projections = list(found[:2]), list(found[2:4])
    if is_fisheye:
        # No flat picture holds half a sphere. This one keeps the lens's sharpness in the middle.
        focal_length = min(lens.matrix[1, 1] for lens in (left, right))
        matrix = camera_matrix(focal_length, focal_length, (size[0] - 1) / 2, (size[1] - 1) / 2)
        shifts = (np.zeros((3, 1)), rotations[1] @ translation)
        projections = [matrix @ np.hstack([np.eye(3), shift]) for shift in shifts]
    return rotations, projections
