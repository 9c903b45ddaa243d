import os
import signal
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from hazop_annotator import Study
from hazop_annotator.gui.widgets import timer
from hazop_annotator.store.db import backups
from tests.builders import kitti_id
from tests.gui.discs import use_discs
from tests.gui.driving import choose_path, click, dialog, press, until
from tests.gui.tagging.conftest import Analyst
from tests.teamwork import copy_of


@pytest.fixture
def discs(monkeypatch):
    return use_discs(monkeypatch)


@pytest.fixture
def ann(qtbot, discs, show, study):
    """She has clicked on a frame that is still being encoded."""
    ann = Analyst(qtbot, show(study, "tag"))
    ann.space.tagger.choose(444)
    discs.may_encode.clear()
    ann.press("Shift+P")
    ann.click(ann.canvas, ann.at(20, 30))
    return ann


def when_it_says(window, words, then):
    """Only a window that gets its events meanwhile can do so."""

    def look():
        if window.closing.isVisible() and words in window.closing.advice.text():
            looking.stop()
            then()

    looking = timer(window, 1, look, repeats=True)
    looking.start()


def regions(path):
    with Study.open(path) as study:
        return [len(tag.regions) for tag in study.desk("Ann").tags(None, kitti_id(0))]


def test_quitting_says_that_it_waits_for_clicks_and_stores_them_all(ann, discs, window, study):
    ann.click(ann.canvas, ann.at(70, 30))

    def be_impatient():
        press(window, "Space", "Return", "Ctrl+Q")
        QTimer.singleShot(30, discs.may_encode.set)

    when_it_says(window, "Outlining", be_impatient)
    press(window, "Ctrl+Q")
    assert not window.isVisible() and regions(study.path) == [2]
    assert regions(backups.backups(study.path)[0].path) == [2]


def test_the_user_may_close_without_the_outline(ann, window, study):
    when_it_says(window, "Outlining", lambda: click(window, "Close without that outline"))
    press(window, "Ctrl+W")
    assert window.start_page.isVisible() and regions(study.path) == []
    assert not window.findChildren(QMessageBox)


@pytest.mark.parametrize("recovers", [True, False])
def test_a_network_that_dies_meanwhile_gets_another_try(qtbot, ann, discs, window, study, recovers):
    def die():
        discs.is_dead = True
        discs.may_encode.set()

    def revive():
        discs.is_dead &= not (recovers and ann.space.encoder.has_failed)

    ann.space.encoder.changed.connect(revive)
    when_it_says(window, "Outlining", die)
    press(window, "Ctrl+W")
    assert regions(study.path) == [1] * recovers
    if not recovers:
        assert f"{kitti_id(0)} has no tag" in dialog(qtbot, window, QMessageBox).text()


def test_a_copy_that_is_handed_out_waits_for_the_click(qtbot, ann, discs, window, tmp_path):
    ann.run("team.hand-out")
    choose_path(qtbot, window, tmp_path / "ben.hazop")
    QTimer.singleShot(100, discs.may_encode.set)
    ann.until((tmp_path / "ben.hazop").exists)
    ann.wait()
    assert regions(tmp_path / "ben.hazop") == [1]


def test_the_window_answers_while_jobs_end_and_the_backup_is_made(
    qtbot, window, study, show, monkeypatch
):
    def back_up(*arguments):
        assert may_back_up.wait(20)
        usual(*arguments)

    def ask_for_more():
        window.show_study(Study.open(other.path))
        may_back_up.set()

    may_end, may_back_up, usual = threading.Event(), threading.Event(), backups.back_up
    other = copy_of(study, "other")
    other.close()
    monkeypatch.setattr(backups, "back_up", back_up)
    context = show(study, "tag").context
    has_begun = threading.Event()
    context.in_background(
        lambda: has_begun.set() or (may_end.wait(20) and context.desk.tag(None, kitti_id(0), 444))
    )
    has_begun.wait()
    when_it_says(window, "background", lambda: QTimer.singleShot(30, may_end.set))
    when_it_says(window, "backup", ask_for_more)
    press(window, "Ctrl+W")
    assert context.study.store.is_closed and regions(backups.backups(study.path)[0].path) == [0]
    until(qtbot, lambda: window.context is not None)
    assert window.context.study.path == other.path


# In a process of its own, since it ends the application.
TYPING = """
import signal, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from hazop_annotator.gui.shell.application import show_window
from hazop_annotator.gui.tagging.workspace import TagWorkspace

def type_a_note(space):
    space.tagger.add(444)
    QTest.keyClicks(space._note, "half typed")
    signal.raise_signal(signal.SIGTERM)
    signal.raise_signal(signal.SIGINT)

TagWorkspace.showEvent = lambda space, _: QTimer.singleShot(0, lambda: type_a_note(space))
sys.exit(show_window(Path(sys.argv[1]), None))
"""


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows sends no such signals")
def test_being_told_to_end_stores_what_is_typed_and_ends_cleanly(window, study):
    variables = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", TYPING, study.path]
    done = subprocess.run(command, env=variables, timeout=50, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr
    assert [tag.note for tag in study.desk("Ann").tags(None, kitti_id(0))] == ["half typed"]
    assert backups.backups(study.path)
