"""The ground truth per cell, and how the two views compare under it."""

from functools import cached_property

import cv2
import numpy as np

from hazop_annotator.cues.maps import CELL, grown, mean, quantile, ramp, shrunk, smoothed
from hazop_annotator.cues.tallies import truth_tallies

_FEWEST_POINTS = 3  # with ground truth, for a cell to count as known


class Depth:
    """Disparities are in the pixels of the measured size. Unknown cells hold 0."""

    def __init__(self, left: np.ndarray, right: np.ndarray, truth: np.ndarray) -> None:
        self.truth = truth
        self.width = truth.shape[1]
        sums = truth_tallies(left, right, truth, CELL).transpose(2, 0, 1).copy()
        self.is_known = sums[0] >= _FEWEST_POINTS
        self.is_dense = mean(sums[0][self.is_known]) > 0.85 * CELL**2
        means = sums[1:5] * (self.is_known / np.maximum(sums[0], 1))
        self.disparity, _, self.hidden, self.outside = means.astype(np.float32)
        self.spread = np.sqrt(np.maximum(means[1] - means[0] ** 2, 0)).astype(np.float32)
        self.is_compared = sums[5] >= np.maximum(2 * _FEWEST_POINTS, 0.8 * sums[0])
        ours, theirs, our_square, their_square, product = sums[6:] / np.maximum(sums[5], 1)
        self.levels = ours.astype(np.float32), theirs.astype(np.float32)
        self.variances = (
            (our_square - ours**2).astype(np.float32),
            (their_square - theirs**2).astype(np.float32),
        )
        self.covariance = (product - ours * theirs).astype(np.float32)

    def at(self, share: float) -> float:
        """The disparity that this share of the scene stays below."""
        return quantile(self.disparity[self.is_known], share)

    @cached_property
    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """Disparity gained per pixel, to the right and downward."""
        across = cv2.Sobel(self.disparity, -1, 1, 0, scale=1 / (8 * CELL))
        return across, cv2.Sobel(self.disparity, -1, 0, 1, scale=1 / (8 * CELL))

    @cached_property
    def smooth(self) -> np.ndarray:
        """1 where a cell and its neighbours lie on one surface without steps."""
        across, down = self.slopes
        expected = np.hypot(across, down) * (CELL / 12**0.5)
        rough = np.abs(self.disparity - smoothed(self.disparity)) + np.abs(self.spread - expected)
        return ramp(grown(rough), 1.2, 0.5) * shrunk(self.is_known.view(np.uint8))

    @cached_property
    def gain(self) -> float:
        """Of the left camera over the right."""
        ours, theirs = (mean(level[self.is_compared]) + 1 for level in self.levels)
        return ours / theirs

    @cached_property
    def unshared(self) -> np.ndarray:
        """Per cell, the variance of the difference between the views."""
        ours, theirs = self.variances
        return ours + theirs * self.gain**2 - 2 * self.gain * self.covariance

    @cached_property
    def mismatch(self) -> np.ndarray:
        """Per cell, 0 if the views show the same pattern, and 1 if unrelated ones."""
        ours, theirs = self.variances[0], self.variances[1] * self.gain**2
        return ramp(self.unshared / (ours + theirs + 30), 0, 1) * self.is_compared

    @cached_property
    def level_difference(self) -> np.ndarray:
        """Per cell, the left level less the right, beyond what the cameras' gains explain."""
        ours, theirs = self.levels
        return (ours - theirs * self.gain) * self.is_compared
