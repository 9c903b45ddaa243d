"""Learning what an entry looks like: a ridge regression on the descriptions of patches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hazop_annotator.analysis.candidates.descriptions import CHANNELS, patches_of, unpacked
from hazop_annotator.regions import Region, paint

_RIDGE = 0.02
_ORDINARY_WEIGHT = 0.5  # where the regions, their surroundings and the dismissed each have 1
_STEEPNESS = 4
_SHARE = 1 / 64  # of a frame, which its likeness is taken from: the least that a finding covers
_OUTLINED = 0.55  # of the best patch's likeness
_CELLS = 96  # along the longer side, on which outlines are traced

Example = tuple[np.ndarray, Sequence[Region]]  # a description, and what is outlined there


class Probe(NamedTuple):
    """It gives a likeness, from 0 to 1."""

    weights: np.ndarray
    bias: float

    def of_frames(self, parts: np.ndarray) -> np.ndarray:
        """From each frame's parts: the mean over the share of it that is most alike."""
        looks = parts["looks"]
        alike = self._likeness(looks["values"].astype(np.float32) @ self.weights * looks["scale"])
        order = np.argsort(-alike, axis=1)
        covered = np.take_along_axis(parts["areas"], order, 1).cumsum(axis=1).clip(max=_SHARE)
        shares = np.diff(covered, axis=1, prepend=0) / _SHARE
        return (np.take_along_axis(alike, order, 1) * shares).sum(axis=1)

    def outline(self, description: np.ndarray) -> tuple[tuple[Region, ...], float]:
        """Around what is most alike in a picture, and how alike that is."""
        import cv2

        from hazop_annotator.cues.outline import outlines

        alike = self._likeness(patches_of(description) @ self.weights)
        height, width = description["size"].tolist()
        cell = max(max(height, width) / _CELLS, 1)
        size = (max(int(width / cell), 1), max(int(height / cell), 1))
        cells = cv2.resize(alike.reshape(description["grid"]), size)
        cells *= cells >= _OUTLINED * cells.max()
        return tuple(outlines(cells, cell)), float(alike.max())

    def _likeness(self, products: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(_STEEPNESS / 2 * (products + self.bias))) / 2


def learn(
    examples: Sequence[Example], dismissed: Sequence[np.ndarray], ordinary: np.ndarray
) -> Probe | None:
    """Regions against the rest of their pictures, the dismissed ones, and any frames' parts.

    None if no region lies in its picture.
    """
    inside, outside = [], []
    for description, regions in examples:
        patches, covered = patches_of(description), _coverage(description, regions)
        if covered.any():
            inside.append(patches[covered >= covered.max() / 2])
            outside.append(patches[covered == 0][::2])
    if not inside:
        return None
    groups = (
        (inside, 1, 1),
        (outside, -1, 1),
        ([patches_of(each)[::2] for each in dismissed], -1, 1),
        ([unpacked(ordinary["looks"]).reshape(-1, CHANNELS)], -1, _ORDINARY_WEIGHT),
    )
    squares, sums = _RIDGE * np.eye(CHANNELS + 1), np.zeros(CHANNELS + 1)
    for group, target, weight in groups:
        for patches in filter(len, group):  # each picture counts the same, whatever its area
            rows = np.column_stack([patches, np.ones(len(patches), np.float32)])
            share = weight / (len(group) * len(rows))
            squares += share * (rows.T @ rows)
            sums += share * target * rows.sum(axis=0)
    solved = np.linalg.solve(squares, sums)
    return Probe(solved[:-1].astype(np.float32), float(solved[-1]))


def _coverage(description: np.ndarray, regions: Sequence[Region]) -> np.ndarray:
    """The share of each patch that is outlined."""
    import cv2

    (height, width), (rows, columns) = description["size"].tolist(), description["grid"].tolist()
    painted = paint(regions, width, height).astype(np.float32)
    return cv2.resize(painted, (columns, rows), interpolation=cv2.INTER_AREA).ravel()
