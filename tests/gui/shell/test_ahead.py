import math
import threading

from PySide6.QtCore import QPoint, Qt

from hazop_annotator.gui.background import Urgency
from hazop_annotator.gui.shell import ahead
from hazop_annotator.study.results import summaries
from tests.gui.driving import settle, until


def test_the_answers_are_worked_out_once_in_a_pause(show, qtbot, window, study, monkeypatch):
    asked = []
    monkeypatch.setattr(summaries, "three_answers", asked.append)
    monkeypatch.setattr(ahead.tables, "table", lambda store, name: asked.append(name))
    monkeypatch.setattr(ahead, "_PAUSE_S", 0)
    context = show(study, "tag").context
    preparer = ahead.ResultsAhead(window)
    until(qtbot, lambda: len(asked) > 1)
    qtbot.wait(50)
    preparer.deleteLater()
    assert asked == [context.study, "hazards"]


def test_a_chore_waits_while_a_view_loads(show, qtbot, study):
    context = show(study, "tag").context
    settle(qtbot, context)
    is_loaded, order = threading.Event(), []
    context.background.start(
        lambda: is_loaded.wait(10) and order.append("view"), urgency=Urgency.VIEW
    )
    context.in_background(lambda: context.give_way() or order.append("chore"))
    qtbot.wait(100)  # five times the pause that a chore asks for
    is_loaded.set()
    settle(qtbot, context)
    assert order == ["view", "chore"]


def test_no_further_library_is_loaded_once_the_user_is_at_work(qtbot, window, monkeypatch):
    loaded = []
    monkeypatch.setattr(ahead, "_PAUSE_S", 0)
    preparer = ahead.ResultsAhead(window)

    def load(name):
        loaded.append(name)
        monkeypatch.setattr(ahead, "_PAUSE_S", 60)
        window.action_table.note_drag()

    monkeypatch.setattr(ahead, "import_module", load)
    until(qtbot, lambda: bool(loaded) and window.opener.background.is_idle)
    qtbot.wait(30)
    preparer.deleteLater()
    assert loaded == ["pandas"]


def test_a_drag_holds_chores_back_and_a_hover_does_not(show, qtbot, study):
    space = show(study, "tag")
    actions = space.context.actions
    until(qtbot, lambda: space.view.loaded is not None)
    canvas = space.view.canvases[0]
    middle = canvas.rect().center()
    qtbot.mouseMove(canvas, middle)
    assert actions.idle_seconds == math.inf
    qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=middle)
    qtbot.mouseMove(canvas, middle + QPoint(9, 9))
    qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=middle)
    assert actions.idle_seconds < math.inf
