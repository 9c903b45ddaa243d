from hazop_annotator.gui.evaluation.extension import Evaluator
from hazop_annotator.gui.tagging.candidates.extension import Scanner
from hazop_annotator.study import Study, Topic
from tests.gui.discs import use_discs
from tests.gui.driving import settle, until
from tests.gui.monkey import Monkey
from tests.gui.playground import judgements, playground
from tests.similarity import use_colours

ACTIONS = 150


def test_random_actions_raise_nothing_and_undoing_them_restores_the_study(
    qtbot, window, show, tmp_path, monkeypatch
):
    """Each action waits for the one before it. `benchmarks/random_actions.py` lets them race."""
    for slow in Evaluator, Scanner:  # their workers would take seconds
        monkeypatch.setattr(slow, "start", lambda *_: None)
    use_discs(monkeypatch)
    use_colours(monkeypatch)
    with Study.open(playground(tmp_path)) as study:
        before, context = judgements(study), show(study, "tag").context
        view, watcher = window.view, study.watch()
        monkey = Monkey(window, seed=1)
        for _ in range(ACTIONS):
            until(qtbot, lambda: view.current_name in view.workspaces)
            context.announce_changes()
            context.update_commands()
            settle(qtbot, context)
            monkey.act()
        assert Topic.WORK in watcher.changes()
        monkey.undo_everything()
        assert judgements(study) == before
