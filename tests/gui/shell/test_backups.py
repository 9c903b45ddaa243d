import shutil
import sys

from PySide6.QtWidgets import QMessageBox

from hazop_annotator.gui.shell.backups import Backups
from hazop_annotator.gui.shell.crashes import report_crashes
from hazop_annotator.gui.viewer import Loader
from hazop_annotator.locations import user_folder
from hazop_annotator.store.db import backups
from tests.builders import kitti_id
from tests.gui.driving import click, dialog, press, until
from tests.teamwork import copy_of, reviewed_and_searched


def test_work_is_backed_up_as_it_goes_on_and_a_damaged_study_is_restored(
    qtbot, window, study, show
):
    context = show(study, "tag").context
    context.desk.tag(None, kitti_id(0), 444)
    context.extension(Backups).timer.start(1)
    until(qtbot, lambda: backups.backups(study.path))
    press(window, "Ctrl+W")
    study.close()
    study.path.write_bytes(study.path.read_bytes()[:5000])
    window.open_path(study.path)
    click(dialog(qtbot, window, QMessageBox), "Restore it")
    click(dialog(qtbot, window, QMessageBox), "OK")
    until(qtbot, lambda: window.view is not None)
    assert list(window.view.context.study.table("findings")["hid"]) == [444]


def test_a_study_that_is_overwritten_is_opened_again_with_both_sides_work(
    qtbot, window, study, show, monkeypatch
):
    monkeypatch.setattr("hazop_annotator.gui.shell.backups._LOOK_EVERY_MS", 20)
    with copy_of(study, "ben") as ben:
        ben.desk("Ben").tag(None, kitti_id(1), 0)
    context = show(study, "tag").context
    context.desk.tag(None, kitti_id(0), 444)

    def is_reading():
        """Pictures are loaded outside `background`. The copy below begins with an empty file."""
        is_loading = any(each._busy_threads for each in window.findChildren(Loader))
        return is_loading or not context.background.is_idle

    until(qtbot, lambda: not is_reading())
    shutil.copyfile(ben.path, study.path)
    click(dialog(qtbot, window, QMessageBox), "Open it again")
    until(qtbot, lambda: window.context not in (None, context))
    assert sorted(window.context.study.table("findings")["hid"]) == [0, 444]


def test_an_unexpected_error_is_logged_and_the_window_lives_on(
    qtbot, window, study, show, monkeypatch
):
    context = show(study, "tag").context
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_crashes(window)
    context.in_background(lambda: 1 / 0)
    click(dialog(qtbot, window, QMessageBox), "OK")
    assert "ZeroDivisionError" in (user_folder("data") / "errors.log").read_text(encoding="utf-8")
    press(window, "Space")
    assert len(reviewed_and_searched(context.desk)[0]) == 1
