import pytest

from hazop_annotator.gui import context
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.shell.window import MainWindow
from hazop_annotator.study import Study
from tests.builders import kitti_dataset
from tests.gui.driving import PATIENCE_MS, until
from tests.gui.reviewing import Reviewer


@pytest.fixture(autouse=True)
def no_scan(own_home):
    """The scan for cues starts processes, so only the tests that are about it turn it on."""
    preferences().setValue("finding/scan", False)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    """Chores wait for the analyst to pause, and a test would wait for them in turn."""
    monkeypatch.setattr(context, "_PAUSE_S", 0.02)
    monkeypatch.setattr(context, "_LOOK_EVERY_MS", 100)


@pytest.fixture
def study(tmp_path):
    """Five small KITTI frames in a dataset called "road"."""
    kitti_dataset(tmp_path / "road", frames=5)
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(tmp_path / "road")
        yield made


@pytest.fixture
def window(qtbot):
    """The main window on its start page, for an analyst called Ann."""
    preferences().setValue("analyst", "Ann")
    made = MainWindow()
    qtbot.addWidget(made)
    made.resize(1366, 768)
    with qtbot.waitActive(made):
        made.show()
        made.activateWindow()
    return made


@pytest.fixture
def show(window, qtbot):
    """show(study, "tag") gives that workspace, in the window, on its own copy of the `Study`."""

    def show(study, workspace):
        window.show_study(Study.open(study.path, refresh=False), workspace)
        until(qtbot, lambda: workspace in window.view.workspaces)
        return window.view.workspaces[workspace]

    return show


@pytest.fixture
def review(qtbot, window, show, monkeypatch):
    """review(study) gives a `Reviewer`, for whom the queues are counted only when she asks."""
    monkeypatch.setattr("hazop_annotator.gui.review.findings_page._COUNT_AFTER_MS", PATIENCE_MS)

    def review(study):
        show(study, "review")
        return Reviewer(qtbot, window)

    return review
