"""Boundary moves that keep the topology: each segment stays in one piece, and encloses no other."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.spss.boundaries import Boundaries
from hazop_annotator.matchers.spss.moments import plane_at
from hazop_annotator.matchers.spss.segments import (
    AHEAD,
    BOTTOM,
    COUNT,
    FLOATS,
    LEFT,
    OUTSIDE,
    RIGHT,
    TOP,
    Bytes,
    Doubles,
    Floats,
    Indices,
    Labels,
    Segments,
    add,
    features,
    inner,
    widen,
)
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import trailing_zeros

Flags = NDArray[np.bool_]

GROUPS = 4  # of segments, which can have a core each

# The eight pixels round one, clockwise from the right, as the bits 4 * row + column of a number.
_RING = (6, 10, 9, 8, 4, 0, 1, 2)
_SIDES = sum(1 << bit for bit in _RING[::2])


class Weights(NamedTuple):
    position: float  # of a squared distance in pixels
    disparity: float
    boundary: float
    outlier: float  # the squared distance from its plane at which a pixel is one


def follow_colours(segments: Segments, weights: Weights) -> None:
    """The first moves, from the grid and without disparities. They try every boundary pixel."""
    labels, waiting = segments.labels, inner(segments.waiting.reshape(segments.framed.shape))
    across, down = labels[:, 1:] != labels[:, :-1], labels[1:] != labels[:-1]
    waiting[:, 1:] = across
    waiting[:, :-1] |= across
    waiting[1:] |= down
    waiting[:-1] |= down
    state = _state(segments, np.zeros((segments.count, 3)), weights)
    _move(*state, segments.boxes, 0, segments.count, *_stack_of_waiting(segments))


def move_boundaries(
    segments: Segments,
    boundaries: Boundaries,
    planes: Doubles,
    weights: Weights,
    measure: Callable[[slice], Any],
) -> list[Any]:
    """Hand pixels to a neighbouring segment where that lowers the energy.

    It starts from the pixels that would gain now, and goes on round each that moves. The pixels
    where two groups meet come first, and then stand still. So no group changes anything that
    another depends on, and all work at once. Gives what `measure` makes of each when it is done.
    """
    state = _state(segments, planes, weights)
    lower, higher = boundaries.pairs.T

    def move(first: int, stop: int, chosen: Flags, stack: Labels, size: int) -> None:
        listed = boundaries.pairs, boundaries.boxes, np.flatnonzero(chosen)
        size = _stack_gainers(*state, *listed, stack, size)
        _move(*state, segments.boxes, first, stop, stack, size)

    def move_within(first: int, stop: int) -> Any:
        stack = np.empty(int(segments.sums[first:stop, COUNT].sum()), np.int32)
        move(first, stop, (lower >= first) & (higher < stop), stack, 0)
        return measure(slice(first, stop))

    ends = segments.count * np.arange(GROUPS + 1) // GROUPS
    between = ends.searchsorted(lower, "right") != ends.searchsorted(higher, "right")
    move(0, segments.count, between, *_stack_of_waiting(segments))
    return cores.together(*(partial(move_within, *group) for group in pairwise(ends.tolist())))


def _state(segments: Segments, planes: Doubles, weights: Weights) -> tuple[Any, ...]:
    maps = segments.framed, segments.framed_lab, segments.framed_disparity
    return *maps, segments.sums, planes, weights, segments.waiting


def _stack_of_waiting(segments: Segments) -> tuple[Labels, int]:
    stack, pixels = np.empty(segments.waiting.size, np.int32), np.flatnonzero(segments.waiting)
    stack[: len(pixels)] = pixels
    return stack, len(pixels)


def _arc_lengths() -> Bytes:
    """For each set of the ring's pixels: their number if they form one open arc, or else 0."""
    rings = np.arange(1 << 12)[:, None] >> np.array(_RING) & 1
    changes = (rings != np.roll(rings, 1, axis=1)).sum(axis=1)
    return np.where(changes == 2, rings.sum(axis=1), 0).astype(np.uint8)


_ARC_LENGTHS = _arc_lengths()


@helper
def _beside(framed: Labels, at: int, bit: int) -> Any:
    return np.uintp(at + ((bit >> 2) - 1) * framed.shape[1] + (bit & 3) - 1)


@helper
def _members(framed: Labels, at: int, segment: int) -> Any:
    """The pixels round `at` that lie in the segment, as the bits of _RING."""
    bits = np.uint64(0)
    for row in range(3):
        labels = v.load(framed, _beside(framed, at, 4 * row), 4)
        bits |= v.true_bits(labels == segment) << np.uint64(4 * row)
    return bits


@helper
def _model(sums: Doubles, planes: Doubles, segment: int) -> Any:
    """A segment's mean features and its plane."""
    at = np.uintp(segment)
    share = 1 / sums[at, COUNT]
    light, a, b = sums[at, 0] * share, sums[at, 1] * share, sums[at, 2] * share
    return (light, a, b, sums[at, 3] * share, sums[at, 4] * share), plane_at(planes, at)


@helper
def _errors(pixel: Any, disparity: Any, model: Any, weights: Weights) -> Any:
    """The energy of colour and position, and the squared misfit: of a pixel or a vector of them."""
    means, (a, b, c) = model
    light, red, yellow = pixel[0] - means[0], pixel[1] - means[1], pixel[2] - means[2]
    x, y, misfit = (
        pixel[3] - means[3],
        pixel[4] - means[4],
        pixel[3] * a + (pixel[4] * b + c) - disparity,
    )
    colour = light * light + red * red + yellow * yellow
    return colour + (x * x + y * y) * weights.position, misfit * misfit


@helper
def _energy(pixel: Any, disparity: float, model: Any, weights: Weights) -> Any:
    """What a pixel costs in a segment, apart from the boundary's length. A hole is an outlier."""
    energy, misfit = _errors(pixel, disparity, model, weights)
    return energy + (misfit if misfit < weights.outlier else weights.outlier) * weights.disparity


@helper
def _energies(pixels: Any, disparities: Any, model: Any, weights: Weights) -> Any:
    energy, misfit = _errors(pixels, disparities, model, weights)
    return energy + v.minimum(misfit, weights.outlier) * weights.disparity


@helper
def _feature_vectors(lab: Bytes, at: int, x: int, y: int) -> Any:
    plane, zero = lab.shape[1] * lab.shape[2], v.full(0, np.float32, FLOATS)
    light = v.convert(v.load(lab, at, FLOATS), np.float32)
    a = v.convert(v.load(lab, at + plane, FLOATS), np.float32)
    b = v.convert(v.load(lab, at + 2 * plane, FLOATS), np.float32)
    return light, a, b, v.lane_numbers(zero) + x, v.full(y, np.float32, FLOATS)


@kernel(_nrt=False)
def _stack_gainers(
    framed: Labels,
    lab: Bytes,
    disparity: Floats,
    sums: Doubles,
    planes: Doubles,
    weights: Weights,
    waiting: Flags,
    pairs: Indices,
    boxes: Indices,
    chosen: Indices,
    stack: Labels,
    size: int,
) -> int:
    """Stack the pixels that would cost less across one of the chosen boundaries. Gives the size."""
    for index in range(len(chosen)):
        boundary = np.uintp(chosen[index])
        one, other = np.int32(pairs[boundary, 0]), np.int32(pairs[boundary, 1])
        models = _model(sums, planes, one), _model(sums, planes, other)
        for x in range(boxes[boundary, LEFT], boxes[boundary, RIGHT], FLOATS):
            for y in range(boxes[boundary, TOP], boxes[boundary, BOTTOM]):
                at = (y + 1) * framed.shape[1] + x + 1
                v.prefetch(framed, at + AHEAD)
                v.prefetch(disparity, at + AHEAD)
                for channel in range(3):
                    v.prefetch(lab, channel * framed.size + at + 2 * AHEAD)
                lead = v.full(0, np.int32, FLOATS)  # in neighbours, of the other segment
                for bit in _RING:
                    labels = v.load(framed, _beside(framed, at, bit), FLOATS)
                    lead += v.convert(labels == other, np.int32) - v.convert(
                        labels == one, np.int32
                    )
                pixels, measured = _feature_vectors(lab, at, x, y), v.load(disparity, at, FLOATS)
                gain = v.convert(lead, np.float32) * weights.boundary
                gain += _energies(pixels, measured, models[0], weights)
                gain -= _energies(pixels, measured, models[1], weights)
                labels = v.load(framed, at, FLOATS)
                bits = v.true_bits((labels == one) & (gain > 0) | (labels == other) & (gain < 0))
                while bits:
                    pixel = np.uintp(at) + trailing_zeros(bits)
                    bits &= bits - np.uint64(1)
                    if not waiting[pixel]:
                        waiting[pixel], stack[np.uintp(size)] = True, pixel
                        size += 1
    return size


@kernel(_nrt=False)
def _move(
    framed: Labels,
    lab: Bytes,
    disparity: Floats,
    sums: Doubles,
    planes: Doubles,
    weights: Weights,
    waiting: Flags,
    boxes: Indices,
    first: int,
    stop: int,
    stack: Labels,
    size: int,
) -> None:
    """Empty the stack. A pixel that could go to a segment beyond `first:stop` stays `waiting`."""
    labels, stride = framed.flat, framed.shape[1]
    while size:
        size -= 1
        at = np.intp(stack[np.uintp(size)])
        waiting[np.uintp(at)] = False
        own = best = labels[np.uintp(at)]
        members = _members(framed, at, own)
        if not _ARC_LENGTHS[members]:
            continue
        y = np.intp(np.uint32(at) // np.uint32(stride)) - 1
        x = at - (y + 1) * stride - 1
        pixel, measured = features(lab, x, y), disparity.flat[np.uintp(at)]
        least = _energy(pixel, measured, _model(sums, planes, own), weights)
        least -= weights.boundary * _ARC_LENGTHS[members] + 0.001  # rounding must not undo a move
        untried = np.uint64(_SIDES) & ~members
        while untried:
            other = labels[_beside(framed, at, np.intp(trailing_zeros(untried)))]
            if other != OUTSIDE and not first <= other < stop:
                waiting[np.uintp(at)], best = True, own
                break
            members = _members(framed, at, other)
            untried &= ~members
            if other != OUTSIDE and _ARC_LENGTHS[members]:
                energy = _energy(pixel, measured, _model(sums, planes, other), weights)
                energy -= weights.boundary * _ARC_LENGTHS[members]
                if energy < least:
                    least, best = energy, other
        if best != own:
            labels[np.uintp(at)] = best
            add(sums, own, pixel, -1.0)
            add(sums, best, pixel, 1.0)
            widen(boxes, np.uintp(best), x, y)
            for bit in _RING:
                beside = _beside(framed, at, bit)
                if first <= labels[beside] < stop and not waiting[beside]:
                    waiting[beside], stack[np.uintp(size)] = True, beside
                    size += 1
