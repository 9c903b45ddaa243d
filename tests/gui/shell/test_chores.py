import threading

from hazop_annotator.gui import context as context_module
from hazop_annotator.gui.evaluation.extension import Evaluator
from hazop_annotator.study.evaluation.progress import RegionScorer
from tests.builders import kitti_id
from tests.fake_scores import put_scores
from tests.gui.driving import press


def test_regions_are_scored_only_while_the_keys_rest(qtbot, window, study, show, monkeypatch):
    def score(scorer, progress):
        steps.append("begun")
        assert may_go_on.wait(20)
        progress(1, 2)
        steps.append("done")

    steps, may_go_on = [], threading.Event()
    put_scores(study, "road", "sad", {kitti_id(0): 5.0})
    monkeypatch.setattr(RegionScorer, "score_new", score)
    context = show(study, "tag").context
    context.extension(Evaluator)._regions.setInterval(0)
    monkeypatch.setattr(context_module, "_PAUSE_S", 0.3)
    press(window, "Space")
    qtbot.waitUntil(lambda: bool(steps))
    assert context.actions.idle_seconds >= 0.3
    press(window, "D")
    may_go_on.set()
    qtbot.waitUntil(lambda: "done" in steps)
    assert context.actions.idle_seconds >= 0.3


def test_chores_that_wait_leave_threads_for_what_the_analyst_asks(qtbot, study, show):
    context, may_end, answers = show(study, "tag").context, threading.Event(), []
    for _ in range(20):
        context.do_chore(lambda _: may_end.wait(20))
    context.in_background(lambda: "answer", answers.append)
    qtbot.waitUntil(lambda: bool(answers))
    assert not context.background.is_idle
    may_end.set()
