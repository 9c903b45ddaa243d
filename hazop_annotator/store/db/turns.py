"""Letting a thread wait for what another is working out, so that it is not worked out twice."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

_PATIENCE_S = 5  # the other may need a lock that the waiting one holds


class Turns:
    def __init__(self) -> None:
        self._taken: dict[Hashable, tuple[int, threading.Event]] = {}

    @contextmanager
    def turn(self, key: Hashable, *, may_wait: bool) -> Iterator[None]:
        """A block that starts when the one that another thread has under this key has ended."""
        own = thread, ended = threading.get_ident(), threading.Event()
        while (holder := self._taken.setdefault(key, own)) is not own:
            if not may_wait or holder[0] == thread or not holder[1].wait(_PATIENCE_S):
                break
        try:
            yield
        finally:
            if holder is own:
                del self._taken[key]
                ended.set()
