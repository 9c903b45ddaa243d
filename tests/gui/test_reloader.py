import threading
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QWidget

from hazop_annotator.gui.background import Background
from hazop_annotator.gui.reloader import Reloader
from tests.gui.driving import until


@pytest.fixture
def view(qtbot):
    made = QWidget()
    qtbot.addWidget(made)
    made.context = SimpleNamespace(background=Background(made))
    made.show()
    yield made
    made.context.background.stop()
    made.context.background.join()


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
    until(qtbot, lambda: reloader.is_up_to_date)
    assert shown == ["table"]


def test_requests_during_a_load_make_one_more_and_both_are_shown(view, qtbot):
    reloader, shown = reloader_of(view, iter(range(9)).__next__, rest_ms=60_000)
    for _ in range(4):
        reloader.reload()
    until(qtbot, lambda: reloader.is_up_to_date)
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
        until(qtbot, lambda: second.is_up_to_date)
    assert shown == [True]
    assert [kind for kind, *_ in bugs] == [ZeroDivisionError]


def test_a_view_that_is_hidden_while_it_waits_its_turn_loads_when_it_shows(view, qtbot):
    queue = []
    first, _ = reloader_of(view, lambda: "answer", queue=queue)
    second, shown = reloader_of(view, lambda: "figure", queue=queue)
    first.reload()
    second.reload()
    view.hide()
    until(qtbot, lambda: first.is_up_to_date)
    assert view.context.background.is_idle and not second.is_up_to_date
    view.show()
    until(qtbot, lambda: second.is_up_to_date)
    assert shown == ["figure"]


def test_a_view_loads_while_chores_hold_every_thread(view, qtbot):
    go_on = threading.Event()
    for _ in range(20):
        view.context.background.start(lambda: go_on.wait(10))
    reloader, shown = reloader_of(view, go_on.is_set)
    reloader.reload()
    until(qtbot, lambda: reloader.is_up_to_date)
    go_on.set()
    assert shown == [False]
