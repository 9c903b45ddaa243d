"""Non-local aggregation over a tree (Yang 2012), in one pass to the root and one back.

In depth-first order, both passes need only one running sum for each level of the tree.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import kernel
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.segment_tree import Tree
from hazop_annotator.matchers.stages.vectors import aligned_zeros

Floats = NDArray[np.float32]
Numbers = NDArray[np.int32]

DEPTH = 32  # the disparities of one pass
AHEAD = 16  # nodes jump about the image, so their pixels are fetched this many early
_RUN = 1024  # nodes handed out at once: they stay in the processor's cache


class TreeFilter:
    """Each pixel's mean of all costs, weighted by exp(-length of the path / (255 * sigma))."""

    def __init__(self, tree: Tree, sigma: float) -> None:
        self._tree = tree
        self._passed = np.exp(np.arange(256) / (-255 * sigma)).astype(np.float32)[tree.steps]
        self._levels = int(tree.depths.max()) + 2
        self._subtrees = aligned_zeros((len(tree.pixels), DEPTH), np.float32)
        self._shares = np.empty(len(tree.pixels), np.float32)
        _shares(tree.depths, self._passed, np.zeros(self._levels, np.float32), self._shares)

    def runs(self, costs: NDArray[np.uint8], first: int) -> Iterator[tuple[slice, Floats]]:
        """Filter `costs[..., first : first + DEPTH]`, and yield (some nodes, their costs)."""
        pixels, depths, _ = self._tree
        passed, subtrees = self._passed, self._subtrees
        levels = aligned_zeros((self._levels, DEPTH), np.float32)
        _to_root(costs.reshape(len(pixels), -1), first, pixels, depths, passed, levels, subtrees)
        run = aligned_zeros((_RUN, DEPTH), np.float32)
        for start in range(0, len(pixels), _RUN):
            nodes, out = slice(start, start + _RUN), run[: len(pixels) - start]
            _to_leaves(subtrees, start, depths, passed, self._shares, levels, out)
            yield nodes, out


@kernel
def _to_root(
    costs: NDArray[np.uint8],
    first: int,
    pixels: Numbers,
    depths: Numbers,
    passed: Floats,
    levels: Floats,
    subtrees: Floats,
) -> None:
    """Each node's weighted sum over its own subtree."""
    for node in range(len(pixels) - 1, -1, -1):
        at = np.uintp(node)
        siblings, children = depths[at] * DEPTH, (depths[at] + 1) * DEPTH
        v.prefetch(costs, pixels[np.uintp(max(node - AHEAD, 0))] * costs.shape[1] + first)
        own = v.load(costs, pixels[at] * costs.shape[1] + first, DEPTH)
        total = v.convert(own, np.float32) + v.load(levels, children, DEPTH)
        v.store(subtrees, node * DEPTH, total)
        v.store(levels, children, v.full(0, np.float32, DEPTH))
        v.store(
            levels, siblings, v.multiply_add(total, passed[at], v.load(levels, siblings, DEPTH))
        )


@kernel
def _to_leaves(
    subtrees: Floats,
    start: int,
    depths: Numbers,
    passed: Floats,
    shares: Floats,
    levels: Floats,
    out: Floats,
) -> None:
    """Add the rest of the tree. The root passes everything, so it reads back its own sum."""
    for row in range(len(out)):
        at = np.uintp(start + row)
        weight, parent = passed[at], depths[at] * DEPTH
        own = v.load(subtrees, (start + row) * DEPTH, DEPTH) * (np.float32(1) - weight * weight)
        total = v.multiply_add(v.load(levels, parent, DEPTH), weight, own)
        v.store(levels, parent + DEPTH, total)
        v.store(out, row * DEPTH, total * shares[at])


@kernel
def _shares(depths: Numbers, passed: Floats, levels: Floats, out: Floats) -> None:
    """One over each node's sum of weights: the same two passes, with every cost 1."""
    for node in range(len(out) - 1, -1, -1):
        level = np.uintp(depths[node])
        below = level + np.uintp(1)
        out[node] = np.float32(1) + levels[below]
        levels[below] = 0
        levels[level] += out[node] * passed[node]
    for node in range(len(out)):
        level, weight = np.uintp(depths[node]), passed[node]
        total = levels[level] * weight + out[node] * (np.float32(1) - weight * weight)
        levels[level + np.uintp(1)] = total
        out[node] = np.float32(1) / total
