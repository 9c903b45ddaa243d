import threading

import pytest

from hazop_annotator.matchers import cores


def test_calls_run_at_once_and_share_the_threads():
    both = threading.Barrier(2, timeout=20)

    def share():
        both.wait()
        return cores.allowed()

    with cores.threads(4):
        assert cores.together(share, share) == [2, 2]


def test_one_thread_is_the_callers_and_the_limit_ends_with_its_block():
    before = cores.allowed()
    with cores.threads(1):
        assert set(cores.together(threading.get_ident, threading.get_ident)) == {
            threading.get_ident()
        }
    assert cores.allowed() == before


def test_bands_cover_the_length_and_none_is_empty():
    with cores.threads(3):
        assert cores.in_bands(lambda band: "abcdefg"[band], 7) == ["ab", "cd", "efg"]
        assert cores.in_bands(lambda band: "ab"[band], 2) == ["a", "b"]


def test_a_failure_reaches_the_caller():
    with cores.threads(2), pytest.raises(ZeroDivisionError):
        cores.together(int, lambda: 1 / 0)
