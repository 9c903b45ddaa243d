"""The passes over every pixel. Each boils an image down to a few numbers per cell."""

import numpy as np

from hazop_annotator.kernels import kernel

WHITE, BLACK = 250, 20
IMAGE_TALLIES, TRUTH_TALLIES = 9, 11
_STRUCTURE_GAP = 5  # px without ground truth that a thin structure's edge may have


@kernel
def image_tallies(grey: np.ndarray, cell: int) -> np.ndarray:
    """Means per cell, in the order of `maps.CellStats`."""
    height, width = grey.shape
    rows, columns = height // cell, width // cell
    out = np.empty((IMAGE_TALLIES, rows, columns), np.float32)
    sums = np.zeros((IMAGE_TALLIES, width), np.int16)
    for row in range(rows):
        sums[:] = 0
        for y in range(row * cell, (row + 1) * cell):
            at = min(max(y, 1), height - 2)
            above, here, below = grey[at - 1], grey[at], grey[at + 1]
            # One short loop per pair of tallies, since a long one is not vectorised.
            first, second, third = sums[0, 1:], sums[1, 1:], sums[2, 1:]
            for x in range(width - 2):
                first[x] += here[x + 1]
                second[x] += here[x + 1] >= WHITE
                third[x] += here[x + 1] <= BLACK
            first, second = sums[3, 1:], sums[4, 1:]
            for x in range(width - 2):
                before = np.int16(np.int16(here[x + 1]) - np.int16(here[x]))
                after = np.int16(np.int16(here[x + 2]) - np.int16(here[x + 1]))
                first[x] += abs(after)
                second[x] += abs(np.int16(after - before))
            first, second = sums[5, 1:], sums[6, 1:]
            for x in range(width - 2):
                before = np.int16(np.int16(here[x + 1]) - np.int16(above[x + 1]))
                after = np.int16(np.int16(below[x + 1]) - np.int16(here[x + 1]))
                first[x] += abs(after)
                second[x] += abs(np.int16(after - before))
            first, second = sums[7, 1:], sums[8, 1:]
            for x in range(width - 2):
                falling = np.int16(np.int16(here[x]) + np.int16(below[x + 1]))
                rising = np.int16(np.int16(here[x + 1]) + np.int16(below[x]))
                first[x] += abs(np.int16(falling - rising))
                second[x] += here[x] == here[x + 1]
        for tally in range(IMAGE_TALLIES):
            line = sums[tally]
            line[0], line[width - 1] = line[1], line[width - 2]
            for column in range(columns):
                total = 0
                for x in range(cell):
                    total += line[np.uintp(column * cell + x)]
                out[tally, row, column] = total * (1 / (cell * cell))
    return out


@kernel(fastmath={"reassoc", "contract"})
def truth_tallies(left: np.ndarray, right: np.ndarray, truth: np.ndarray, cell: int) -> np.ndarray:
    """Sums per cell: known, d, d², hidden, outside; then seen, l, r, l², r², lr of the matches."""
    rows, columns = left.shape[0] // cell, left.shape[1] // cell
    out = np.zeros((rows, columns, TRUTH_TALLIES), np.float64)
    last = left.shape[1] - 1
    for y in range(rows * cell):
        leftmost = np.inf  # where the nearer pixels to the right have landed
        for column in range(columns - 1, -1, -1):
            known = total = square = hidden = outside = 0.0
            seen = ours = theirs = our_square = their_square = product = 0.0
            for x in range((column + 1) * cell - 1, column * cell - 1, -1):
                disparity = np.float64(truth[y, np.uintp(x)])
                if not abs(disparity) < 1e6:
                    continue
                known, total, square = known + 1, total + disparity, square + disparity**2
                landing = x - disparity
                if landing < 0 or landing >= last:
                    outside += 1
                elif landing > leftmost + 1:
                    hidden += 1
                else:
                    whole = np.uintp(landing)
                    part = landing - whole
                    one = np.float64(left[y, np.uintp(x)])
                    other = right[y, whole] * (1 - part) + right[y, whole + np.uintp(1)] * part
                    seen, ours, theirs = seen + 1, ours + one, theirs + other
                    our_square, their_square = our_square + one**2, their_square + other**2
                    product += one * other
                leftmost = min(leftmost, landing)
            if known:
                found = (known, total, square, hidden, outside)
                matched = (seen, ours, theirs, our_square, their_square, product)
                for tally, value in enumerate(found + matched):
                    out[y // cell, column, tally] += value
    return out


@kernel
def thin_crossings(grey: np.ndarray, truth: np.ndarray, cell: int, widest: int) -> np.ndarray:
    """Per cell, how often a row crosses something narrow that is nearer than both its sides.

    It must also be lighter or darker than both: a laser scanner looks past the edges of things,
    which mixes near and far points where the image shows nothing.
    """
    rows, columns = grey.shape[0] // cell, grey.shape[1] // cell
    out = np.zeros((rows, columns), np.float32)
    for y in range(0, rows * cell, 2):
        before, start, behind = -1, -1, 0
        for x in range(columns * cell):
            if not abs(truth[y, x]) < 1e6:
                continue
            if before >= 0 and x - before <= _STRUCTURE_GAP:
                step = truth[y, x] - truth[y, before]
                if abs(step) > 2 + 0.06 * max(truth[y, x], truth[y, before]):
                    if step < 0 and start >= 0 and before - start < widest:
                        middle = np.float32(grey[y, (start + before) // 2])
                        one, other = middle - grey[y, behind], middle - grey[y, x]
                        if one * other > 0:
                            contrast = min(abs(one), abs(other))
                            out[y // cell, start // cell] += min(contrast / 20, 1)
                    start, behind = (x, before) if step > 0 else (-1, 0)
            before = x
    return out
