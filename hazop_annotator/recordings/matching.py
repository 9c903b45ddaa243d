"""Points that two views share, however far from rectified they are."""

from typing import NamedTuple

import cv2
import numpy as np

from hazop_annotator.progress import in_threads

_WORKING_PIXELS = 800_000
_MOST_FEATURES = 1500
_RATIO = 0.7
_INLIER_PIXELS = 3.0
_FEWEST = 15


class SharedPoints(NamedTuple):
    left: np.ndarray  # n x 2, in pixels as stored
    right: np.ndarray
    share: float  # of the features of the poorer view


def shared_points(left: np.ndarray, right: np.ndarray) -> SharedPoints | None:
    """SIFT matches that agree on one epipolar geometry; None if there are too few."""
    (starts, first), (ends, second) = in_threads(_features, (left, right))
    if min(len(starts), len(ends)) < _FEWEST:
        return None
    nearest = cv2.BFMatcher().knnMatch(first, second, k=2)
    # One for each feature on the right, or a repeating pattern would match one many times over.
    matches = {
        tuple(ends[best.trainIdx]): (best.queryIdx, best.trainIdx)
        for best, runner_up in nearest
        if best.distance < _RATIO * runner_up.distance
    }
    if len(matches) < _FEWEST:
        return None
    features = min(len(starts), len(ends))
    starts, ends = (
        points[list(indexes)]
        for points, indexes in zip((starts, ends), zip(*matches.values(), strict=True), strict=True)
    )
    fundamental, mask = cv2.findFundamentalMat(starts, ends, cv2.FM_RANSAC, _INLIER_PIXELS, 0.99)
    # A flat scene fixes no geometry, and then no match can be told to be false.
    inliers = np.ones(len(starts), bool) if fundamental is None else mask.ravel() > 0
    if (count := np.count_nonzero(inliers)) < _FEWEST:
        return None
    return SharedPoints(starts[inliers], ends[inliers], count / features)


def _features(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if min(image.shape[:2]) < 16:
        return np.empty((0, 2)), np.empty((0, 128))
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image
    scale = min(1.0, (_WORKING_PIXELS / grey.size) ** 0.5)
    if scale < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    low, high = np.percentile(grey[::4, ::4], (0.5, 99.5))  # dim and 16-bit images too
    grey = np.clip((grey - low) * (255 / max(high - low, 1)), 0, 255).astype(np.uint8)
    points, descriptors = cv2.SIFT.create(_MOST_FEATURES).detectAndCompute(grey, None)
    places = np.array([point.pt for point in points]).reshape(-1, 2)
    return (places + 0.5) / scale - 0.5, descriptors
