"""Which frames are not independent: those that look alike, and those close together in a drive.

The arrays run over one dataset's frames, in its order.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hazop_annotator.analysis.difficulty.concordance import Codes, Floats, earlier_equals

Signatures = NDArray[np.uint8]

LEAST_LIKENESS = 0.7
LONG_SEQUENCE = 16  # frames; a shorter one is never cut

_AROUND = 12  # pairs on either side, whose median likeness tells whether the camera is moving
_DISTANT_PAIRS = 1000
_MOVING_LEAD, _STILL_LIKENESS = 0.25, 0.8
# A block's length in correlation times: the most, unless that gives too few units.
_LEAST_TIMES, _MOST_TIMES, _WANTED_UNITS = 0.75, 3, 12
_SHORTEST_BLOCK = 2


def likeness(first: Signatures, second: Signatures) -> Floats:
    """Of pairs of small grey pictures: their correlation, at most 1.

    All street scenes have a bright sky over a dark road, so it must also hold within the rows.
    """
    a, b = first.astype(np.float32), second.astype(np.float32)
    ab, aa, bb = _covariances(a, b), _covariances(a, a), _covariances(b, b)
    return (ab / (np.sqrt(aa * bb) + 1e-6)).min(axis=0)


def look_alike(first: Signatures, second: Signatures) -> NDArray[np.bool_]:
    """Of pairs of neighbours, in their order.

    From a fast camera no two are much alike, but pair after pair is more so than distant frames.
    """
    near = likeness(first, second)
    if len(near) < 4 * _AROUND:
        return near >= LEAST_LIKENESS
    some = slice(None, None, -(-len(near) // _DISTANT_PAIRS))
    distant = np.median(likeness(first[some], np.roll(first, len(near) // 2, axis=0)[some]))
    around = np.median(sliding_window_view(np.pad(near, _AROUND, "reflect"), 2 * _AROUND + 1), 1)
    is_moving = (around >= max(distant, 0) + _MOVING_LEAD) & (around < _STILL_LIKENESS)
    return (near >= LEAST_LIKENESS) | (is_moving & (near > distant))


def join_look_alikes(sequence: Codes, rows: Codes, signatures: Signatures) -> Codes:
    """The sequences, joined wherever neighbours among those rows look alike."""
    meetings = np.flatnonzero(np.diff(sequence[rows]))
    meetings = meetings[look_alike(signatures[meetings], signatures[meetings + 1])]
    leader = list(range(sequence.max(initial=0) + 1))

    def leader_of(number: int) -> int:
        while leader[number] != number:
            number = leader[number]
        return number

    for pair in sequence[rows[np.add.outer(meetings, np.arange(2))]].tolist():
        first, second = sorted(map(leader_of, pair))
        leader[second] = first
    return np.unique(np.array([*map(leader_of, leader)])[sequence], return_inverse=True)[1]


def correlation_time(ranks: Floats, sequence: Codes) -> float:
    """How many consecutive frames hold as much evidence as one that stands alone.

    It is one plus twice the autocorrelations within sequences, up to the first that is not
    positive. They are taken about the dataset's mean, so that a sequence that is hard throughout
    stays correlated at any distance. A frame without a score is NaN.
    """
    order = np.argsort(sequence, kind="stable")
    values, sequence = ranks[order] - np.nanmean(ranks), sequence[order]
    longest = np.bincount(sequence).max()
    time, last_lag, last = 0.0, 0, 1.0
    for lag in np.unique(np.geomspace(1, longest, 40).round().astype(int)):
        is_pair = (sequence[lag:] == sequence[:-lag]) & ~np.isnan(values[lag:] + values[:-lag])
        later, earlier = values[lag:][is_pair], values[:-lag][is_pair]
        spread = (later @ later + earlier @ earlier) / 2
        correlation = later @ earlier / spread if spread else last
        time += (lag - last_lag) * (last + max(correlation, 0))
        if correlation <= 0:
            break
        last_lag, last = lag, correlation
    return time


def block_length(ranks: Floats, sequence: Codes) -> int:
    """The fewest frames in a block of a long sequence, or 0 if none is to be cut."""
    sizes = np.bincount(sequence)
    is_long = sizes >= LONG_SEQUENCE
    if np.isnan(ranks[is_long[sequence]]).all():
        return 0
    time = correlation_time(ranks, sequence)
    for_enough = sizes[is_long].sum() / max(_WANTED_UNITS - np.count_nonzero(~is_long), 1)
    wanted = np.clip(np.floor(for_enough), _LEAST_TIMES * time, _MOST_TIMES * time)
    length = max(int(np.ceil(wanted)), _SHORTEST_BLOCK)
    return length if sizes.max() >= 2 * length else 0


def cut(sequence: Codes, length: int) -> Codes:
    """Each frame's unit: a long sequence falls into equal blocks of at least that length."""
    sizes = np.bincount(sequence)
    blocks = np.ones_like(sizes)
    if length:
        blocks = np.where(sizes >= LONG_SEQUENCE, np.maximum(sizes // length, 1), 1)
    block = earlier_equals(sequence) * blocks[sequence] // sizes[sequence]
    return (np.cumsum(blocks) - blocks)[sequence] + block


def runs_of(sequence: Codes, length: int) -> Codes:
    """Each frame's unit: that many frames in a row, of one sequence or of single shots."""
    stream = np.where(np.bincount(sequence)[sequence] > 1, sequence + 1, 0)
    return np.unique(stream * len(stream) + earlier_equals(stream) // length, return_inverse=True)[
        1
    ]


def _covariances(a: NDArray, b: NDArray) -> Floats:
    """Sums of products: about each picture's mean, and about the means of its rows."""
    products = np.einsum("ijk,ijk->i", a, b).astype(float)
    rows_a, rows_b = (np.einsum("ijk->ij", each).astype(float) for each in (a, b))
    of_pictures = np.einsum("ij->i", rows_a) * np.einsum("ij->i", rows_b) / np.prod(a.shape[1:])
    return products - [of_pictures, np.einsum("ij,ij->i", rows_a, rows_b) / a.shape[2]]
