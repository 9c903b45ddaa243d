import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox
from shiboken6 import isValid

from hazop_annotator import Study
from hazop_annotator.figures.palette import DARK
from hazop_annotator.gui import dialogs, parts
from hazop_annotator.gui.dialogs import ProgressDialog
from hazop_annotator.gui.keys.sheet import ShortcutSheet
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.shell.command_palette import CommandPalette
from hazop_annotator.gui.shell.name_dialog import NameDialog
from hazop_annotator.gui.shell.settings_dialog import SettingsDialog
from tests.builders import kitti_dataset, kitti_id
from tests.gui.driving import choose_path, click, dialog, drop, press, settle, until

LEFT = Qt.MouseButton.LeftButton


def opened(qtbot, window):
    until(qtbot, lambda: window.view is not None)
    return window.view.context


def test_a_new_user_opens_a_folder_gives_a_name_once_and_finds_the_study_again(
    qtbot, window, tmp_path
):
    preferences().remove("analyst")
    qtbot.mouseClick(window.start_page.tiles["open.dataset"], LEFT)
    choose_path(qtbot, window, kitti_dataset(tmp_path / "road"))
    question = dialog(qtbot, window, NameDialog)
    qtbot.keyClicks(question.name, " Zoe  Li\r")
    until(qtbot, lambda: window.view.context.desk.analyst == "Zoe Li")
    path = window.view.context.study.path
    press(window, "Ctrl+W")
    recent = window.start_page.recent
    qtbot.mouseClick(
        recent.viewport(), LEFT, pos=recent.visualItemRect(recent.topLevelItem(0)).center()
    )
    context = opened(qtbot, window)
    assert (context.study.path, context.desk.analyst) == (path, "Zoe Li")
    assert QApplication.activeModalWidget() is None


def test_a_dropped_study_opens_and_a_dropped_folder_joins_it(qtbot, window, study, tmp_path):
    drop(window, study.path)
    context = opened(qtbot, window)
    drop(window, kitti_dataset(tmp_path / "lane", seed=3))
    until(qtbot, lambda: context.current.dataset == "lane")
    assert [dataset.name for dataset in study.datasets] == ["road", "lane"]


def test_a_file_that_is_no_study_gets_one_plain_message(qtbot, window, tmp_path):
    (tmp_path / "a & b.hazop").write_text("notes " * 50)
    drop(window, tmp_path / "a & b.hazop")
    box = dialog(qtbot, window, QMessageBox)
    assert "a & b.hazop is not a study" in box.text()
    assert (box.textFormat(), window.view) == (Qt.TextFormat.PlainText, None)


@pytest.mark.parametrize("name", ["Ann", "Zoe"])
def test_one_enter_takes_a_name_whether_it_is_known_or_not(qtbot, window, name):
    question, named = NameDialog(window, "Ben", ["Ann", "Ben"]), []
    question.named.connect(named.append)
    question.open()
    until(qtbot, question.name.hasFocus)
    qtbot.keyClicks(question.name, name)
    qtbot.keyClick(QApplication.activePopupWidget() or question.name, Qt.Key.Key_Return)
    assert named == [name]


def test_the_palette_runs_a_command_by_a_misspelt_name(qtbot, window, study, show):
    context = show(study, "tag").context
    press(window, "Ctrl+K")
    qtbot.keyClicks(dialog(qtbot, window, CommandPalette).field, "dark them\r")
    until(qtbot, lambda: context.theme is DARK)
    assert QApplication.palette().window().color().lightness() < 60


def test_the_palette_outlasts_the_key_that_closes_the_study(qtbot, window, study, show):
    """Qt may crash if a dialog is deleted while it handles a key."""
    show(study, "tag")
    press(window, "Ctrl+K")
    palette = dialog(qtbot, window, CommandPalette)
    qtbot.keyClicks(palette.field, "close the study")
    qtbot.keyPress(palette.field, Qt.Key.Key_Return)
    assert isValid(palette)
    until(qtbot, lambda: window.view is None)


def test_no_key_has_two_meanings_and_the_sheet_lists_them_all(qtbot, window, study, show):
    show(study, "tag")
    for name in parts.WORKSPACES:
        window.view.show_workspace(name)
        until(qtbot, lambda name=name: name in window.view.workspaces)
        commands = window.action_table.active()
        keys = [QKeySequence(key).toString() for command in commands for key in command.keys]
        assert "" not in keys
        assert sorted(keys) == sorted(set(keys))
    press(window, "F1")
    texts = {each.text() for each in dialog(qtbot, window, ShortcutSheet).findChildren(QLabel)}
    assert texts >= {command.key_text for command in commands if command.keys}


def test_another_programs_change_reaches_the_window_and_can_be_undone_there(
    qtbot, window, study, show
):
    context = show(study, "tag").context
    with qtbot.waitSignal(context.changed, check_params_cb=lambda topics: "work" in topics):
        study.desk("Ann").tag(None, kitti_id(2), 444)
    press(window, "Ctrl+Z")
    assert study.table("findings").empty
    press(window, "Ctrl+Shift+Z")
    assert len(study.table("findings")) == 1


def test_the_settings_dialog_changes_only_what_was_touched(qtbot, window, study, show):
    context = show(study, "tag").context
    context.action("study.settings").trigger()
    settings = dialog(qtbot, window, SettingsDialog)
    qtbot.keyClick(settings.count_single, Qt.Key.Key_Space)
    qtbot.keyClicks(settings.study_title, "Release 2")
    settings.scope.setPlainText("x" * 2001)
    assert settings.too_long.isVisible()
    settings.scope.clear()
    qtbot.keyClicks(settings.scope, "By day")
    click(settings, "Apply")
    settle(qtbot, context)
    assert (study.settings.count_single, study.settings.min_area) == (False, 1 / 64)
    assert (study.settings.title, study.settings.scope) == ("Release 2", "By day")


def test_the_blind_is_lifted_only_after_a_yes(qtbot, window, study, show):
    context, shown = show(study, "tag").context, []
    for answer in ("Cancel", "Lift the blind"):
        context.ask_to_see_errors("road", [kitti_id(0)], lambda answer=answer: shown.append(answer))
        click(dialog(qtbot, window, QMessageBox), answer)
    assert shown == ["Lift the blind"]
    with Study.open(study.path) as again:
        seen = again.desk("Ann").blind.errors_seen("road")
        assert [seen.covers(key) for key in again.frames().keys] == [True, *[False] * 4]


def test_a_long_job_shows_progress_and_can_be_cancelled(qtbot, window, study, show, monkeypatch):
    monkeypatch.setattr(dialogs, "_QUIET_MS", 20)
    context, results = show(study, "tag").context, []

    def endless(progress):
        while not threading.Event().wait(0.01):
            progress(1, 2)

    context.with_progress("Counting", endless, results.append)
    click(dialog(qtbot, window, ProgressDialog), "Cancel")
    settle(qtbot, context)
    until(qtbot, lambda: QApplication.activeModalWidget() is None)
    assert results == []
