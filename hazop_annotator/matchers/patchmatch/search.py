"""The search for planes: a random start, spatial and view propagation, and plane refinement.

A plane is (slope in x, slope in y, disparity at its own pixel). `sign` is 1 in the left view and -1
in the right: a pixel's match is at x - sign * disparity.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.patchmatch.cost import Cost, Texels, plane_cost, prepare, texels
from hazop_annotator.matchers.patchmatch.support import Bytes, Sample, Window, bordered, draw

Planes = NDArray[np.float32]
Numbers = NDArray[np.int32]

BAND = 8  # the rows by which the right view's sweep follows the left's
STEEPEST = 8  # pixels of disparity per pixel
FINEST_STEP = 0.1  # refinement ends below this change in disparity


def search(
    views: tuple[Bytes, Bytes],
    new_tools: Callable[[], tuple[Window, Sample, Cost]],
    disparities: int,
    iterations: int,
    seed: int,
) -> tuple[Planes, Planes]:
    """The planes of the left and the right view, as (height, width, 3)."""
    height, width = views[0].shape[:2]
    tools = new_tools(), new_tools()
    colours = [bordered(view, tools[0][0].side) for view in views]
    features = [texels(view) for view in views]
    source = np.random.PCG64(seed)
    random = np.random.Generator(source)
    top = np.float32(disparities - 1)
    planes = _random_planes(random, height, width, top), _random_planes(random, height, width, top)
    steps = int(np.log2(max(disparities - 1, 1) / FINEST_STEP))
    # The views take their noise from one sequence, a sweep's worth at a time and in turns.
    streams, per_sweep = (source, deepcopy(source)), height * width * steps
    streams[1].advance(per_sweep)

    def sweep(own: int, rows: range) -> None:
        other, sign = 1 - own, np.float32(1 - 2 * own)
        images = colours[own], features[own], features[other]
        arrivals = np.empty((2, width), np.int32)
        for y in rows:
            # Four signed 16-bit numbers for each step, from one draw.
            noise = streams[own].random_raw((width, steps, 1)).view(np.int16)
            across = planes[other][y]
            _list_arrivals(across, sign, arrivals)
            _sweep_row(
                *tools[own], *images, planes[own], across, arrivals, noise, y, rows.step, sign, top
            )

    # A row needs only the same row of the other view. So the right view can follow a band behind
    # the left, and find what it would if it waited for the whole sweep.
    for iteration in range(iterations):
        rows = range(height)[:: -1 if iteration % 2 else 1]
        for first in range(0, height + BAND, BAND):
            ahead, behind = rows[first : first + BAND], rows[max(first - BAND, 0) : first]
            cores.together(partial(sweep, 0, ahead), partial(sweep, 1, behind))
        for stream in streams:
            stream.advance(per_sweep)
    return planes


def _random_planes(random: np.random.Generator, height: int, width: int, top: Any) -> Planes:
    """Any disparity in the range, with a normal that points in any direction."""
    planes = random.standard_normal((height, width, 3), np.float32)
    planes[..., :2] /= np.maximum(np.abs(planes[..., 2:]), 1e-6)
    planes.clip(-STEEPEST, STEEPEST, out=planes)
    planes[..., 2] = random.random((height, width), np.float32) * top
    return planes


@kernel
def _list_arrivals(across: Planes, sign: Any, arrivals: Numbers) -> None:
    """Chain the other view's pixels by their match: arrivals[0, x] is one, arrivals[1] the next."""
    width = len(across)
    for x in range(width):
        arrivals[0, x] = -1
    for source in range(width):
        x = int(np.rint(source + sign * across[source, 2]))
        if 0 <= x < width:
            arrivals[1, source] = arrivals[0, x]
            arrivals[0, x] = source


@helper
def moved(plane: Any, dx: int, dy: int) -> Any:
    """The same plane, as the pixel (dx, dy) further on has it."""
    return plane[0], plane[1], plane[2] + plane[0] * np.float32(dx) + plane[1] * np.float32(dy)


@helper
def from_other_view(plane: Any, source: int, x: int, sign: Any) -> Any:
    """The plane of the other view's pixel `source`, as the pixel x of this view has it."""
    scale = np.float32(1) / (np.float32(1) + sign * plane[0])
    return plane[0] * scale, plane[1] * scale, moved(plane, x - source, 0)[2] * scale


@helper
def _shaken(plane: Any, noise: NDArray[np.int16], x: int, step: int, top: Any) -> Any:
    """Add noise to the unit normal, up to 1, and to the disparity, up to half the range.

    Each step halves both.
    """
    size = np.float32(1) / np.float32(32768 << step)
    length = np.sqrt(plane[0] * plane[0] + plane[1] * plane[1] + np.float32(1))
    turn = size * length
    upright = np.float32(1) + turn * np.float32(noise[x, step, 2])
    return (
        (plane[0] + turn * np.float32(noise[x, step, 0])) / upright,
        (plane[1] + turn * np.float32(noise[x, step, 1])) / upright,
        plane[2] + size * np.float32(0.5) * top * np.float32(noise[x, step, 3]),
    )


@helper
def _plane(planes: Planes, y: int, x: int) -> Any:
    return planes[y, x, 0], planes[y, x, 1], planes[y, x, 2]


@kernel(_nrt=False)  # it allocates nothing, so its helpers need not count references to arrays
def _sweep_row(
    window: Window,
    sample: Sample,
    cost: Cost,
    colours: Bytes,
    own: Texels,
    other: Texels,
    planes: Planes,
    across: Planes,
    arrivals: Numbers,
    noise: NDArray[np.int16],
    y: int,
    direction: int,
    sign: Any,
    top: Any,
) -> None:
    """Give each pixel of a row the cheapest of its candidates, in the paper's order."""
    height, width, _ = planes.shape
    for visited in range(width):
        x = visited if direction > 0 else width - 1 - visited
        count = draw(window, colours, x, y, sample)
        prepare(cost, sample, count, own, width, x, y)
        best, least = _plane(planes, y, x), np.float32(np.inf)
        turn, source = 0, arrivals[0, x]
        while turn < 3 + noise.shape[1]:
            turn += 1
            if turn == 1:
                plane = best
            elif turn == 2:
                if visited == 0:
                    continue
                plane = moved(_plane(planes, y, x - direction), direction, 0)
            elif turn == 3:
                if not 0 <= y - direction < height:
                    continue
                plane = moved(_plane(planes, y - direction, x), 0, direction)
            elif source >= 0:  # however many there are, they take no turn
                theirs = across[source, 0], across[source, 1], across[source, 2]
                plane = from_other_view(theirs, source, x, sign)
                turn, source = turn - 1, arrivals[1, source]
            else:
                plane = _shaken(best, noise, x, turn - 4, top)
            # The other view would see the back of a plane whose sign * slope is 1 or more.
            if (
                0 <= plane[2] <= top
                and -STEEPEST <= sign * plane[0] < 1
                and abs(plane[1]) <= STEEPEST
            ):
                total = plane_cost(cost, sample, count, other, width, x, sign, plane, least)
                if total < least:
                    best, least = plane, total
        planes[y, x, 0], planes[y, x, 1], planes[y, x, 2] = best
