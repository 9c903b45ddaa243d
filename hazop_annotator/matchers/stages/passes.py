"""The two passes of semi-global matching, in bounded memory.

A pass down the image follows half of the paths and a pass up follows the rest. Of a path's cost
only the excess over the matching cost is kept for the second pass. The two passes start at once and
cross in the middle, so that each can have a core.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from math import prod
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from hazop_annotator.matchers import cores

Result = TypeVar("Result", covariant=True)

STRIP_BYTES = 256_000_000
HUGE_PAGE = 2**21

# The system clears each fresh page, which takes a tenth of a map's time. So the memory of the last
# two halves is kept for the next, if it is no larger than a KITTI frame needs.
KEPT_BYTES = 2**26
_kept: deque[NDArray[np.uint8]] = deque(maxlen=2)


class Advance(Protocol[Result]):
    def __call__(
        self, index: int, state: Any, excess: NDArray[Any], *, rising: bool, second: bool
    ) -> Result:
        """Extend the paths in `state` by one part. The first pass writes the part's `excess`."""


def both_ways(
    new_advance: Callable[[], Advance[Result]],
    new_state: Callable[[], Any],
    shape: tuple[int, ...],
    dtype: DTypeLike,
    strip_bytes: int = STRIP_BYTES,
) -> list[Iterator[tuple[int, Result]]]:
    """For each half of the image, an iterator of the parts' numbers and second passes' results.

    The shape is that of the whole excess, with the image's parts (rows, or blocks of them) first.
    Above `strip_bytes` it is done in strips. That repeats most of the first pass, and gives the
    same result.
    """
    count = shape[0]
    strip_count = -(-prod(shape) * np.dtype(dtype).itemsize // strip_bytes)
    held = -(-count // (2 * strip_count))
    size = held * prod(shape[1:]) * np.dtype(dtype).itemsize

    def inward(half: range) -> tuple[Any, Callable[[Any], Iterator[tuple[int, Result]]]]:
        """Go from an edge to the middle. The way back needs the other half's state from there."""
        advance, state, rising = new_advance(), new_state(), half.step < 0
        memory = _at_least(size)
        excess = memory[:size].view(dtype).reshape(held, *shape[1:])

        def first_pass(strip: range, state: Any) -> None:
            for index in strip:
                advance(index, state, excess[index % held], rising=rising, second=False)

        strips = [half[first : first + held] for first in range(0, len(half), held)]
        checkpoints = []
        for strip in strips:
            if strip is not strips[-1]:
                checkpoints.append(deepcopy(state))
            first_pass(strip, state)

        def outward(crossing: Any) -> Iterator[tuple[int, Result]]:
            for strip in reversed(strips):
                if strip is not strips[-1]:
                    first_pass(strip, checkpoints.pop())
                for index in reversed(strip):
                    earlier = excess[index % held]
                    yield index, advance(index, crossing, earlier, rising=not rising, second=True)
            if len(memory) <= KEPT_BYTES:
                _kept.append(memory)

        return state, outward

    halves = range(count // 2), range(count - 1, count // 2 - 1, -1)
    (down, upper), (up, lower) = cores.together(*(partial(inward, half) for half in halves))
    return [upper(up), lower(down)]


def _at_least(size: int) -> NDArray[np.uint8]:
    with suppress(IndexError):
        if len(memory := _kept.pop()) >= size:
            return memory
    return on_huge_pages((size,), np.uint8)


def on_huge_pages(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array that lies wholly in pages that Linux can give at once, which is far quicker."""
    size = prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 2 * HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % HUGE_PAGE
    return memory[start : start + size].view(dtype).reshape(shape)
