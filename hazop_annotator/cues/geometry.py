"""The shape of the scene, from its ground truth."""

import cv2
import numpy as np

from hazop_annotator.cues import tallies
from hazop_annotator.cues.depth import Depth
from hazop_annotator.cues.maps import (
    CELL,
    Evidence,
    anywhere,
    below,
    grown,
    in_one_area,
    mean,
    ramp,
    resized,
    shrunk,
    smoothed,
    solid,
)
from hazop_annotator.cues.pair import Pair

_THIN = 8  # px


def thin_structures(pair: Pair) -> Evidence:
    """Narrow things in the ground truth and, where that has gaps, lines before what is far."""
    half, depth = pair.left.half, pair.depth
    if depth is not None and depth.is_dense:
        turned = cv2.transpose(pair.left.grey), cv2.transpose(depth.truth)
        crossings = tallies.thin_crossings(pair.left.grey, depth.truth, CELL, _THIN)
        crossings += tallies.thin_crossings(*turned, CELL, _THIN).T
        return anywhere(smoothed(ramp(crossings, 0.5, 3), 5))
    upright = _lines(half, pair.shape, (1, 5), (9, 1))
    level = _lines(half, pair.shape, (3, 1), (1, 9))
    sky = ramp(smoothed(pair.sky * below(pair.left.coarse.bend, 4), 5), 0.15, 0.5)
    cells = np.maximum(upright, level) * sky
    if depth is not None:
        # A sunlit wall looks like the sky, but the highest ground truth beneath it is near.
        beneath = depth.disparity[depth.is_known.argmax(axis=0), np.arange(pair.shape[1])]
        cells *= 0.7 * below(shrunk(beneath[None], 7), depth.at(0.3) + 1)
        protruding = cv2.morphologyEx(depth.disparity, cv2.MORPH_TOPHAT, _ones(1, 5))
        poles = cv2.erode(grown(ramp(protruding, 2, 6), 2), _ones(3, 1)) * grown(upright, 2)
        crossings = tallies.thin_crossings(pair.left.grey, depth.truth, CELL, _THIN)
        cells = np.maximum(cells, np.maximum(poles, ramp(crossings, 0.5, 3)))
    return anywhere(smoothed(cells, 5))


def near_object(pair: Pair, depth: Depth) -> Evidence:
    """The ground comes close too, but is no object."""
    upright = ramp(np.abs(depth.slopes[1]), 0.25, 0.1)
    beyond_the_rest = ramp(depth.disparity / (depth.at(0.25) + 1), 1.2, 3)
    closeness = np.square(depth.disparity / (0.2 * depth.width))
    return in_one_area(solid(closeness * beyond_the_rest * upright))


def far_scene(pair: Pair, depth: Depth) -> Evidence:
    return anywhere(depth.is_known / (1 + np.square(depth.disparity * pair.step)))


def steep_slant(pair: Pair, depth: Depth) -> Evidence:
    """A slope along the rows foreshortens. One down the columns only shears, and counts less."""
    across, down = depth.slopes
    steep = np.square(ramp(np.hypot(across, 0.3 * down), 0, 0.4))
    return in_one_area(solid(steep * depth.smooth))


def occlusion(pair: Pair, depth: Depth) -> Evidence:
    return anywhere(smoothed(depth.hidden))


def out_of_view(pair: Pair, depth: Depth) -> Evidence:
    nearer = ramp(depth.disparity / (depth.at(0.5) + 1), 1, 2)
    return in_one_area(depth.outside * nearer * ramp(np.abs(depth.slopes[1]), 0.3, 0.1))


def wide_baseline(pair: Pair, depth: Depth) -> Evidence:
    return Evidence(mean((depth.hidden + depth.outside)[depth.is_known]))


def depth_edges(pair: Pair, depth: Depth) -> Evidence:
    return anywhere(np.square(smoothed(_steps(depth), 5)))


def hidden_depth_edge(pair: Pair, depth: Depth) -> Evidence:
    return anywhere(_steps(depth) * below(pair.left.coarse.slope, 4))


def _steps(depth: Depth) -> np.ndarray:
    return ramp(depth.spread, 1, 2.5)


def _lines(
    grey: np.ndarray, shape: tuple[int, int], across: tuple[int, int], along: tuple[int, int]
) -> np.ndarray:
    """Per cell, light or dark lines that are narrower than one window and as long as the other."""
    dark, light = (
        cv2.erode(cv2.morphologyEx(grey, way, _ones(*across)), _ones(*along))
        for way in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT)
    )
    return ramp(resized(cv2.max(dark, light), shape).astype(np.float32), 1, 8)


def _ones(rows: int, columns: int) -> np.ndarray:
    return np.ones((rows, columns), np.uint8)
