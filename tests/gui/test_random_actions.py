from hazop_annotator.gui.evaluation.extension import Evaluator
from hazop_annotator.study import Study, Topic
from tests.gui.driving import PATIENCE_MS, settle
from tests.gui.monkey import Monkey, judgements, playground

ACTIONS = 150


def test_random_actions_raise_nothing_and_undoing_them_restores_the_study(
    qtbot, window, show, tmp_path, monkeypatch
):
    """Each action waits for the one before it. `benchmarks/random_actions.py` lets them race."""
    monkeypatch.setattr(Evaluator, "start", lambda *_: None)  # its workers would take seconds
    with Study.open(playground(tmp_path)) as study:
        before, context = judgements(study), show(study, "tag").context
        view, watcher = window.view, study.watch()
        monkey = Monkey(window, seed=1)
        for _ in range(ACTIONS):
            qtbot.waitUntil(lambda: view.current_name in view.workspaces, timeout=PATIENCE_MS)
            context.announce_changes()
            context.update_commands()
            settle(qtbot, context)
            monkey.act()
        assert Topic.WORK in watcher.changes()
        monkey.undo_everything()
        assert judgements(study) == before
