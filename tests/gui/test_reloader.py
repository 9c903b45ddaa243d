import threading
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QWidget

from hazop_annotator.gui.background import Background
from hazop_annotator.gui.reloader import Reloader


@pytest.fixture
def view(qtbot):
    made = QWidget()
    qtbot.addWidget(made)
    made.context = SimpleNamespace(background=Background(made))
    made.show()
    yield made
    made.context.background.stop()


def reloader_of(view, load, **options):
    shown = []
    return Reloader(view, view.context, lambda: load, shown.append, **options), shown


def test_a_hidden_view_loads_once_when_it_shows(view, qtbot):
    reloader, shown = reloader_of(view, lambda: "table")
    view.hide()
    reloader.reload()
    reloader.reload()
    assert view.context.background.is_idle
    view.show()
    qtbot.waitUntil(lambda: reloader.is_up_to_date)
    assert shown == ["table"]


def test_requests_during_a_load_make_one_more_and_both_are_shown(view, qtbot):
    reloader, shown = reloader_of(view, iter(range(9)).__next__, rest_ms=60_000)
    for _ in range(4):
        reloader.reload()
    qtbot.waitUntil(lambda: reloader.is_up_to_date)
    assert shown == [0, 1]
    reloader.reload_when_rested()
    assert reloader.is_due
    assert view.context.background.is_idle


def test_those_in_one_queue_take_turns_even_after_a_bug(view, qtbot):
    go_on, queue = threading.Event(), []
    first, _ = reloader_of(view, lambda: go_on.wait(5) / 0, queue=queue)
    second, shown = reloader_of(view, go_on.is_set, queue=queue)
    with qtbot.captureExceptions() as bugs:
        first.reload()
        second.reload()
        qtbot.wait(20)
        go_on.set()
        qtbot.waitUntil(lambda: second.is_up_to_date)
    assert shown == [True]
    assert [kind for kind, *_ in bugs] == [ZeroDivisionError]
