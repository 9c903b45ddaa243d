"""Census costs and a segment tree at each scale, a weighted sum of the scales, and the winners."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.stages import costs
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.occlusions import fill_and_smooth, match_both_views
from hazop_annotator.matchers.stages.segment_tree import Tree, segment_tree
from hazop_annotator.matchers.stages.slabs import keep_least
from hazop_annotator.matchers.stages.tree_filter import AHEAD, DEPTH, TreeFilter
from hazop_annotator.matchers.stages.vectors import LANES, aligned_zeros

Floats = NDArray[np.float32]

HALF = DEPTH // 2
# A view holds under a byte per cell, and as much per pixel as for PIXEL_CELLS more disparities.
# Above MOST_CELLS the two views take turns, since together they would near 2 GB.
PIXEL_CELLS, MOST_CELLS = 330, 950_000_000


def run(
    left: Image,
    right: Image,
    max_disparity: int,
    *,
    census_window: int,
    levels: int,
    coupling: float,
    sigma: float,
    k: float,
    left_right_tolerance: int,
    median_window: int,
    median_sigma_space: float,
    median_sigma_colour: float,
) -> Disparity:
    pyramid = Pyramid(census_window, sigma, k, scale_weights(levels, coupling))

    def one_view(own: Image, other: Image) -> Disparity:
        return pyramid.winners(own, other, max_disparity)

    is_large = left.shape[0] * left.shape[1] * (max_disparity + PIXEL_CELLS) > MOST_CELLS
    with cores.threads(1 if is_large else cores.allowed()):
        checked = match_both_views(one_view, left, right, left_right_tolerance)
    return fill_and_smooth(checked, left, median_window, median_sigma_space, median_sigma_colour)


def scale_weights(levels: int, coupling: float) -> NDArray[np.float64]:
    """What each scale adds to the finest, if differences between neighbouring scales are fined."""
    differences = np.diff(np.eye(levels), axis=0)
    return np.linalg.inv(np.eye(levels) + coupling * differences.T @ differences)[0]


@dataclass(frozen=True)
class Pyramid:
    """Coarse scales are kept as whole volumes. The finest goes straight to the winners."""

    census_window: int
    sigma: float
    k: float
    weights: NDArray[np.float64]

    def winners(self, own: Image, other: Image, disparities: int) -> Disparity:
        tree = self._tree(own)
        least = np.full(len(tree.pixels), np.inf, np.float32)
        by_node, by_pixel = np.zeros_like(least), np.empty_like(least)
        for first, nodes, sums in self._sums(0, own, other, disparities, tree):
            keep_least(sums, first, disparities, least[nodes], by_node[nodes])
        by_pixel[tree.pixels] = by_node
        return by_pixel.reshape(own.shape[:2])

    def _tree(self, image: Image) -> Tree:
        return segment_tree(np.asarray(cv2.medianBlur(image, 3)), self.k)

    def _volume(self, level: int, own: Image, other: Image, disparities: int) -> Floats:
        """The sum of this scale and the coarser ones, as (pixels, disparities and some spare)."""
        pixels = own.shape[0] * own.shape[1]
        volume = aligned_zeros((pixels, -(-disparities // DEPTH) * DEPTH + HALF), np.float32)
        if level < len(self.weights):
            tree = self._tree(own)
            for first, nodes, sums in self._sums(level, own, other, disparities, tree):
                _scatter(sums, tree.pixels[nodes], first, volume)
            volume[:, disparities] = volume[:, disparities - 1]  # to interpolate at the range's end
        return volume

    def _sums(
        self, level: int, own: Image, other: Image, disparities: int, tree: Tree
    ) -> Iterator[tuple[int, slice, Floats]]:
        """Yield (first disparity, some nodes, their costs at this scale and the coarser ones)."""
        halved = cv2.pyrDown(own), cv2.pyrDown(other), (disparities + 1) // 2
        coarse = self._volume(level + 1, *halved)
        height, width = own.shape[:2]
        rows, columns = np.arange(height, dtype=np.int32), np.arange(width, dtype=np.int32)
        coarse_pixels = (rows[:, None] // 2 * ((width + 1) // 2) + columns // 2).take(tree.pixels)

        tree_filter = TreeFilter(tree, self.sigma)
        for start, slab in self._costs(own, other, disparities):
            for first in range(start, min(start + LANES, disparities), DEPTH):
                for nodes, sums in tree_filter.runs(slab, first - start):
                    _add_coarse(sums, self.weights[level], coarse, coarse_pixels[nodes], first)
                    yield first, nodes, sums

    def _costs(self, own: Image, other: Image, disparities: int) -> Iterator[tuple[int, Image]]:
        """Yield (first disparity, census costs of LANES disparities)."""
        height, width = own.shape[:2]
        own_bits = costs.census(grey(own), self.census_window)
        other_bits = costs.mirrored(costs.census(grey(other), self.census_window), disparities)
        outside = self.census_window**2 // 2  # what a random match costs
        slab = aligned_zeros((height, width, LANES), np.uint8)
        for first in range(0, disparities, LANES):
            shifted = np.ascontiguousarray(other_bits[..., first : first + width + LANES])
            for y, row in enumerate(slab):
                costs.census_costs(own_bits, shifted, y, row)
                costs.set_outside(row[first:], outside)
            slab[:, :first] = outside
            yield first, slab


@kernel
def _add_coarse(
    sums: Floats, weight: float, coarse: Floats, pixels: NDArray[np.int32], first: int
) -> None:
    """Weigh this scale, and add the next. An odd disparity lies between two coarse ones."""
    for node in range(len(sums)):
        soon = pixels[np.uintp(min(node + AHEAD, len(sums) - 1))] * coarse.shape[1] + first // 2
        v.prefetch(coarse, soon)
        v.prefetch(coarse, soon + HALF)
        at = pixels[node] * coarse.shape[1] + first // 2
        even = v.load(coarse, at, HALF)
        doubled = v.interleave(even, (even + v.load(coarse, at + 1, HALF)) * 0.5)
        own = v.load(sums, node * DEPTH, DEPTH)
        v.store(sums, node * DEPTH, v.multiply_add(own, weight, doubled))


@kernel
def _scatter(sums: Floats, pixels: NDArray[np.int32], first: int, volume: Floats) -> None:
    for node in range(len(sums)):
        soon = pixels[np.uintp(min(node + AHEAD, len(sums) - 1))] * volume.shape[1] + first
        v.prefetch(volume, soon)
        v.prefetch(volume, soon + HALF)
        v.store(volume, pixels[node] * volume.shape[1] + first, v.load(sums, node * DEPTH, DEPTH))
