import threading

from hazop_annotator.gui.shell import ahead
from hazop_annotator.study.results import summaries
from tests.gui.driving import PATIENCE_MS, settle


def test_the_answers_are_worked_out_once_in_a_pause(show, qtbot, window, study, monkeypatch):
    asked = []
    monkeypatch.setattr(summaries, "three_answers", asked.append)
    monkeypatch.setattr(ahead.tables, "table", lambda store, name: asked.append(name))
    monkeypatch.setattr(ahead, "_PAUSE_S", 0)
    context = show(study, "tag").context
    preparer = ahead.ResultsAhead(window)
    qtbot.waitUntil(lambda: len(asked) > 1, timeout=PATIENCE_MS)
    qtbot.wait(50)
    preparer.deleteLater()
    assert asked == [context.study, "hazards"]


def test_a_chore_waits_while_a_view_loads(show, qtbot, study):
    context = show(study, "tag").context
    settle(qtbot, context)
    is_loaded, order = threading.Event(), []
    context.background.start(lambda: is_loaded.wait(10) and order.append("view"), is_awaited=True)
    context.in_background(lambda: context.give_way() or order.append("chore"))
    qtbot.wait(500)
    is_loaded.set()
    settle(qtbot, context)
    assert order == ["view", "chore"]
