"""Threads that ask for the same derived result."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hazop_annotator import Study
from hazop_annotator.errors import UserError


class Slow:
    """Counts frames. The first count is held up until `go` is set."""

    def __init__(self, store):
        self.store, self.calls, self.fails = store, 0, False
        self.started, self.go = threading.Event(), threading.Event()

    def ask(self):
        return self.store.remembered("details", self._count)

    def _count(self):
        self.calls += 1
        ((count,),) = self.store.rows("SELECT count(*) FROM frame_details")
        if self.calls == 1:
            self.started.set()
            self.go.wait(20)
            if self.fails:
                raise UserError("It failed.")
        return count

    def write(self):
        self.store.execute("INSERT INTO frame_details (details) VALUES ('{}')")


@pytest.fixture
def running(tmp_path):
    with Study.create(tmp_path / "study.hazop") as study, ThreadPoolExecutor(2) as pool:
        slow = Slow(study.store)
        first = pool.submit(slow.ask)
        slow.started.wait(20)
        yield slow, first, pool
        slow.go.set()


def waiting(slow, pool):
    second = pool.submit(slow.ask)
    with pytest.raises(TimeoutError):
        second.result(0.1)
    slow.go.set()
    return second


def test_the_second_takes_the_result_of_the_first(running):
    slow, first, pool = running
    assert (waiting(slow, pool).result(), first.result(), slow.calls) == (0, 0, 1)


def test_but_not_one_from_before_a_change(running):
    slow, first, pool = running
    slow.write()
    assert (waiting(slow, pool).result(), first.result(), slow.ask()) == (1, 0, 1)


def test_it_works_it_out_itself_if_the_first_fails(running):
    slow, first, pool = running
    slow.fails = True
    assert waiting(slow, pool).result() == 0
    assert isinstance(first.exception(), UserError)


def test_a_writer_does_not_wait(running):
    slow, first, pool = running

    def write_and_ask():
        with slow.store.writing():
            slow.write()
            return slow.ask()

    assert pool.submit(write_and_ask).result(4) == 1
    assert not first.done()
