import gc
import weakref

from PySide6.QtCore import QObject

from hazop_annotator.gui.shell import garbage


class Cycle:
    def __init__(self):
        self.itself = self


def test_much_young_garbage_goes_at_once_and_old_garbage_in_its_turn(qtbot, monkeypatch, request):
    request.addfinalizer(gc.enable)
    monkeypatch.setattr(gc, "freeze", lambda: None)  # it would outlast the test
    monkeypatch.setattr(garbage, "_YOUNG_EVERY_S", 600)
    owner = QObject()
    garbage.Collector(owner)
    old = Cycle()
    young = [weakref.ref(Cycle()) for _ in range(20_000)]
    qtbot.waitUntil(lambda: young[-1]() is None)
    old = weakref.ref(old)
    assert old() is not None
    monkeypatch.setattr(garbage, "_YOUNG_EVERY_S", 0)
    monkeypatch.setattr(garbage, "_OLD_EVERY_S", 0)
    qtbot.waitUntil(lambda: old() is None)
