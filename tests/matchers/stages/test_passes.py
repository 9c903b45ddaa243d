from collections import deque

import numpy as np
import pytest

from hazop_annotator.matchers.stages import passes


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    monkeypatch.setattr(passes, "_kept", deque(maxlen=2))


def start(value, width=100):
    """Two halves whose first passes write the value, and whose second give their excess."""

    def advance(index, state, excess, *, rising, second):
        if not second:
            excess[:] = value
        return excess

    return passes.both_ways(lambda: advance, list, (2, width), np.uint16)


def finish(halves):
    return [excess for half in halves for _, excess in half]


def addresses(parts):
    return {excess.ctypes.data for excess in parts}


def test_the_next_map_takes_over_the_memory_if_it_fits():
    first = finish(start(1))
    assert addresses(finish(start(2, width=60))) == addresses(first)
    larger = finish(start(3, width=101))
    assert not addresses(larger) & addresses(first)
    np.testing.assert_array_equal(larger, np.full((2, 101), 3))


def test_maps_in_the_making_share_no_memory():
    finish(start(1))
    waiting = start(2)
    np.testing.assert_array_equal(finish(start(3)), np.full((2, 100), 3))
    np.testing.assert_array_equal(finish(waiting), np.full((2, 100), 2))


def test_the_memory_of_a_large_map_is_not_kept(monkeypatch):
    monkeypatch.setattr(passes, "KEPT_BYTES", 199)
    first = finish(start(1))
    assert not addresses(finish(start(2))) & addresses(first)
