"""One pass over a block of LANES rows: costs, four paths and, the second time, the winners.

Each lane of a vector has a row, and runs two pixels behind the lane above: at time t, lane l is at
x = t - 2 l. All four pixels that a pass's paths come from were then done at earlier times, so lanes
never wait for each other, and no minimum is taken across them. Arrays end in (disparity, lane).
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.kernels import helper, kernel
from hazop_annotator.matchers.stages import vectors as v
from hazop_annotator.matchers.stages.vectors import LANES

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Costs = NDArray[Any]  # bytes, or words if the penalties are large
Keys = NDArray[Any]  # twice as wide as costs, with a sign: CHUNK * sum + disparity % CHUNK

# Of one pass. Path 0 runs along the row, and comes from the time before. Going down, paths 1 to 3
# come from the upper right, from above and from the upper left: from 1, 2 and 3 times before.
PATHS = 4
SLANT = 2 * (LANES - 1)  # how far the last lane is behind the first
ROWS = LANES + 2  # a block's images include the row above it and the row below
LEAD = 8  # they start this long before the row above does
CUT = 255 // 3  # the most that a difference of ranks counts
CHUNK_BITS = 5  # what 16 bits have to spare beside a sum of byte costs
CHUNK = 1 << CHUNK_BITS


class Settings(NamedTuple):
    outside: int  # the cost of a match left of the image
    p1: int
    p2: int
    edge: int
    uniqueness: int


@kernel(_nrt=False)
def sweep(
    rising: bool,
    second: bool,
    top: int,
    shape: tuple[int, int],
    settings: Settings,
    large_ranks: bool,
    own: Bytes,
    theirs: Bytes,
    guide: Bytes,
    borders: Costs,
    earlier: Costs,
    jumps: Costs,
    columns: Bytes,
    costs: Bytes,
    latest: Costs,
    later: Costs,
    keys: Keys,
    notes: Keys,
    diagonals: Keys,
    left: Floats,
    right: Floats,
) -> None:
    """The first pass writes `earlier`. The second adds to it, and writes `left` and `right`.

    `borders` brings the paths' costs in the last row of the block before, and takes this block's.
    `large_ranks` says whether any is above CUT.
    """
    times, width, way = len(earlier), shape[1], -1 if rising else 1
    for path in range(PATHS):
        dx, dy = (way * (path - 2), way) if path else (way, 0)
        for t in range(times):
            p2 = _p2(guide, t, top, shape, dx, dy, settings)
            v.store(jumps, (t * PATHS + path) * LANES, v.convert(p2, jumps.dtype))
    # Constants go to helpers as numpy numbers, since numba compiles anew for each plain one.
    for step in range(-2, times):
        t = times - 1 - step if rising else step
        if large_ranks or t >= width - 1:
            _match(own, theirs, t, way, width, np.bool_(True), columns, costs)
        else:  # a copy of the loop without the special cases
            _match(own, theirs, t, way, width, np.bool_(False), columns, costs)
        if step < 0:
            continue
        _set_outside(costs, t, settings.outside)
        excess = later if second else earlier[t]
        soon = earlier, (t + way) * costs.size
        _two_paths(np.intp(0), step, way, settings, jumps[t], latest, borders, costs, excess, soon)
        _two_paths(np.intp(2), step, way, settings, jumps[t], latest, borders, costs, excess, soon)
        for path in range(1, PATHS):
            slot, last = latest[path, step % path], np.uintp(0 if rising else LANES - 1)
            for row in range(len(slot)):
                borders[path - 1, np.uintp(step + path), row] = slot[row, last]
        if second:
            least, winners = _least(costs, later, earlier[t], t, width, keys, diagonals)
            v.store(left, t * LANES, _fitted(least, winners, settings.uniqueness, keys, notes))
    if second:
        _join_chunks(diagonals, v.load(keys, 0, LANES), right)


@helper
def _places(t: int) -> Any:
    """Each lane's x."""
    return v.lane_numbers(v.full(0, np.int16, LANES)) * -2 + t


@helper
def _match(
    own: Bytes,
    theirs: Bytes,
    t: int,
    way: int,
    width: int,
    special: bool,
    columns: Bytes,
    costs: Bytes,
) -> None:
    """Rank differences, cut and summed over 3x3. `columns` keeps two times' column sums.

    The sum is divided by 16, so that penalties of a useful size fit bytes.
    """
    disparities = len(costs)
    down = 2 * ROWS + 1  # to the same x in the next row
    at = (t + way + LEAD) * ROWS
    ranks = v.load(own, at, LANES), v.load(own, at + down, LANES), v.load(own, at + 2 * down, LANES)
    behind, here = columns[~t & 1], columns[t & 1]
    # The last column stands in for the one on its right.
    mend_behind, mend_ahead = _places(t - way) == width, _places(t + way) == width
    for d in range(disparities):
        a, b = v.load(behind, d * LANES, LANES), v.load(here, d * LANES, LANES)
        c = v.full(0, np.uint8, LANES)
        for row in range(3):
            matches = v.load(theirs, at + (disparities - d) * ROWS + row * down, LANES)
            difference = v.distance(matches, ranks[row])
            c += v.minimum(difference, CUT) if special else difference
        v.store(behind, d * LANES, c)
        if special:
            a, c = v.where(mend_behind, b, a), v.where(mend_ahead, b, c)
        # This is (a + b + c + 8) // 16 without leaving bytes. It allows for the means' rounding.
        quarter = _mean(_mean(a, b), _mean(c, (a ^ b ^ 1) & 1))
        v.store(costs, d * LANES, v.add_saturated(quarter, 1) >> 2)


@helper
def _mean(a: Any, b: Any) -> Any:
    """Of bytes, rounded up. It compiles to one instruction."""
    return v.convert((v.convert(a, np.uint16) + v.convert(b, np.uint16) + 1) >> 1, np.uint8)


@helper
def _set_outside(costs: Bytes, t: int, outside: int) -> None:
    for d in range(max(t - SLANT, 0), len(costs)):
        given = v.load(costs, d * LANES, LANES)
        v.store(costs, d * LANES, v.where(_places(t) < d, outside, given))


@helper
def _p2(
    guide: Bytes, t: int, top: int, shape: tuple[int, int], dx: int, dy: int, settings: Settings
) -> Any:
    """Each lane's penalty for a path that arrives by (dx, dy); zero where the path starts."""
    p2 = v.full(settings.p2, np.int16, LANES)
    if settings.edge:
        at = (t + LEAD + 2) * ROWS + 1
        before = v.load(guide, at - (dx + 2 * dy) * ROWS - dy, LANES)
        change = v.convert(v.distance(v.load(guide, at, LANES), before), np.float32)
        p2 = v.convert(
            v.convert(p2, np.float32) * settings.edge / (change + settings.edge), np.int16
        )
    # Without a sign, what lies before the image's first row or column lies past its last.
    x, y = v.convert(_places(t - dx), np.uint16), v.lane_numbers(p2) + (top - dy)
    inside = (x < shape[1]) & (v.convert(y, np.uint16) < shape[0])
    return v.where(inside, v.maximum(p2, settings.p1), 0)


@helper
def _source(path: int, step: int, way: int, latest: Costs, borders: Costs) -> Any:
    """A path's slot, by how many lanes it moves, and where its first lane arrives in `borders`.

    A slot's rows are a spare one, the least cost, each disparity's, and two of endless costs.
    """
    # The block before came to the same x with its last lane, which was that much later.
    arriving = (max(path - 1, 0) * borders.shape[1] + step + 2 * LANES) * borders.shape[2]
    return latest[path, step % max(path, 1)], way if path else 0, arriving


@helper
def _before(source: Any, borders: Costs, row: int) -> Any:
    """A row of the slot, in which each lane has the costs of the pixel that its path comes from."""
    slot, shift, arriving = source
    costs = v.load(slot, row * LANES - shift, LANES)
    if not shift:
        return costs
    is_first = v.lane_numbers(costs) == (0 if shift > 0 else LANES - 1)
    return v.where(is_first, borders.flat[np.uintp(arriving + row)], costs)


@helper
def _enter(source: Any, borders: Costs, p1: int, p2: Any) -> Any:
    """A path at the first disparity. Where it starts, p2 is zero, so nothing before it counts."""
    here, jump = _before(source, borders, 2), v.add_saturated(_before(source, borders, 1), p2)
    return jump, here, v.add_saturated(here, p1), v.full(-1, borders.dtype, LANES)


@helper
def _extend(path: Any, source: Any, borders: Costs, d: int, p1: int, cost: Any) -> Any:
    """Hirschmüller's recurrence. Gives the path at the next disparity, and p2 minus its excess.

    `cost` may be raised by any amount that is the same for all disparities.
    """
    jump, from_here_or_below, step_up, lowest = path
    above = _before(source, borders, d + 3)
    step_down = v.add_saturated(above, p1)
    saving = v.subtract_saturated(jump, v.minimum(from_here_or_below, step_down))
    v.store(source[0], (d + 2) * LANES, cost - saving)
    return (jump, v.minimum(above, step_up), step_down, v.minimum(lowest, cost - saving)), saving


@helper
def _two_paths(
    first: int,
    step: int,
    way: int,
    settings: Settings,
    jumps: Costs,
    latest: Costs,
    borders: Costs,
    costs: Bytes,
    excess: Costs,
    soon: Any,
) -> None:
    """Extend two paths, which is as many as the registers hold. Paths 0 and 1 must come first.

    Meanwhile it fetches half of the next time's excess, from the array and place in `soon`.
    """
    p1, all_jumps = settings.p1, v.full(0, jumps.dtype, LANES)
    for path in range(PATHS):
        all_jumps += v.load(jumps, path * LANES, LANES)
    source = _source(first, step, way, latest, borders)
    other_source = _source(first + 1, step, way, latest, borders)
    one = _enter(source, borders, p1, v.load(jumps, first * LANES, LANES))
    other = _enter(other_source, borders, p1, v.load(jumps, (first + 1) * LANES, LANES))
    for d in range(len(costs)):
        v.prefetch(soon[0], soon[1] + (first * len(costs) // 2 + d) * (LANES // 2))
        # Raised so that no saving takes it below zero.
        cost = v.convert(v.load(costs, d * LANES, LANES), jumps.dtype) + max(p1, settings.p2)
        one, saving = _extend(one, source, borders, d, p1, cost)
        other, other_saving = _extend(other, other_source, borders, d, p1, cost)
        so_far = v.load(excess, d * LANES, LANES) if first else all_jumps
        v.store(excess, d * LANES, so_far - saving - other_saving)
    v.store(source[0], LANES, one[3])
    v.store(other_source[0], LANES, other[3])


@helper
def _least(
    costs: Bytes, later: Costs, earlier: Costs, t: int, width: int, keys: Keys, diagonals: Keys
) -> Any:
    """The least sums and their disparities. `diagonals` gets each chunk's of the right view so far.

    One minimum of keys finds both. The first and the last row of `keys` have the highest there is.
    """
    disparities, highest = len(costs), v.load(keys, 0, LANES)
    best = highest >> CHUNK_BITS, v.full(0, keys.dtype, LANES)
    past_the_image = v.where(_places(t) < width, 0, highest)
    for first in range(0, disparities, CHUNK):
        least, number, theirs = highest, past_the_image, diagonals[first // CHUNK]
        for d in range(first, min(first + CHUNK, disparities)):
            total = v.convert(v.load(costs, d * LANES, LANES), keys.dtype) << 3
            total += v.convert(v.load(later, d * LANES, LANES), keys.dtype)
            total += v.convert(v.load(earlier, d * LANES, LANES), keys.dtype)
            key = v.add_saturated(total << CHUNK_BITS, number)
            v.store(keys, (d + 1) * LANES, key)
            at = (disparities + t - d) * LANES
            v.store(theirs, at, v.minimum(key, v.load(theirs, at, LANES)))
            least, number = v.minimum(least, key), v.add_saturated(number, 1)
        best = _better(best, least, first)
    return best


@helper
def _better(best: Any, key: Any, first: int) -> Any:
    """The least sum and its disparity, after the least key of the chunk that starts at `first`."""
    least, winners = best
    total = key >> CHUNK_BITS
    return v.minimum(total, least), v.where(total < least, (key & CHUNK - 1) + first, winners)


@helper
def _join_chunks(diagonals: Keys, highest: Any, out: Floats) -> None:
    """The right view's disparities."""
    lead = diagonals.shape[1] - len(out)
    for t in range(len(out)):
        best = highest >> CHUNK_BITS, v.full(0, diagonals.dtype, LANES)
        for chunk in range(len(diagonals)):
            best = _better(best, v.load(diagonals[chunk], (lead + t) * LANES, LANES), chunk * CHUNK)
        v.store(out, t * LANES, v.convert(best[1], np.float32))


@helper
def _fitted(least: Any, winners: Any, uniqueness: int, keys: Keys, notes: Keys) -> Any:
    """The vertex of a parabola, or NaN."""
    v.store(notes, 0, winners)
    for lane in range(LANES):
        winner = np.uintp(notes[0, lane])
        notes[1, lane], notes[2, lane] = keys[winner, lane], keys[winner + np.uintp(2), lane]
    highest = min(keys[0, 0] >> CHUNK_BITS, 32767)  # above any sum, and exact as a float
    below = v.load(notes, LANES, LANES) >> CHUNK_BITS
    above = v.load(notes, 2 * LANES, LANES) >> CHUNK_BITS
    fall, rise = v.convert(below - least, np.float32), v.convert(above - least, np.float32)
    offset = v.where(v.maximum(below, above) < highest, (fall - rise) / ((fall + rise) * 2), 0)
    disparity = v.convert(winners, np.float32) + offset
    if not uniqueness:
        return disparity

    bound = v.convert(least, np.float32) * 100 / (100 - uniqueness)
    limit = v.convert(v.minimum(bound, highest - 1), keys.dtype) + 1
    close = v.full(0, keys.dtype, LANES)
    for row in range(len(keys)):
        close += v.convert(v.load(keys, row * LANES, LANES) < limit << CHUNK_BITS, keys.dtype)
    neighbours = v.convert(below < limit, keys.dtype) + v.convert(above < limit, keys.dtype)
    return v.where(close - neighbours > 1, np.nan, disparity)
