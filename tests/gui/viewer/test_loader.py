import threading

import numpy as np
import pytest

from hazop_annotator.gui.viewer import Loader


@pytest.fixture
def loader_of(qapp, request):
    def loader_of(make):
        loader = Loader(make, budget=10**6)
        request.addfinalizer(loader.close)
        return loader

    return loader_of


def test_what_was_being_made_when_the_files_changed_is_made_again(qtbot, loader_of):
    files, has_read, may_end = ["old"], threading.Event(), threading.Event()

    def read(key):
        content = np.array(files[0])
        has_read.set()
        may_end.wait(10)
        return content

    loader = loader_of(read)
    loader.want(["frame"])
    assert has_read.wait(10)
    files[0] = "new"
    loader.forget()
    with qtbot.waitSignal(loader.loaded):
        may_end.set()
    assert loader.get("frame") == "new"


def test_a_long_walk_uses_the_same_threads(qtbot, loader_of):
    threads = set()

    def read(key):
        threads.add(threading.current_thread())
        return np.zeros(1)

    loader = loader_of(read)
    for frame in range(20):
        with qtbot.waitSignal(loader.loaded):
            loader.want([frame])
    assert len(threads) <= 2
