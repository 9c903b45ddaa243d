"""What goes wrong in a long day's work: slips of the hand, and things that pile up."""

from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from hazop_annotator.gui import dialogs
from tests.builders import kitti_id
from tests.fake_scores import put_scores
from tests.gui.driving import (
    choose_path,
    click,
    dialog,
    export_table,
    press,
    settle,
    until,
)
from tests.gui.tagging.conftest import Analyst


@pytest.fixture
def ann(qtbot, show, study):
    """In a study where Ben's tag and a score are behind the blind."""
    study.desk("Ben").tag(None, kitti_id(0), 444)
    put_scores(study, "road", "sad", {kitti_id(0): 30.0})
    return Analyst(qtbot, show(study, "tag"))


def test_space_after_a_wrong_key_does_not_lift_the_blind(qtbot, window, ann):
    blind = ann.space.context.desk.blind
    for key, lifts in (("Space", False), ("Return", True)):
        press(window, "Shift+T")
        box = dialog(qtbot, window, QMessageBox)
        until(qtbot, box.isActiveWindow)
        ann.press(key)
        assert blind.tags_seen("road").is_empty != lifts


def test_opening_an_export_lifts_the_blind_first(qtbot, window, ann, tmp_path, monkeypatch):
    opened, context = [], ann.space.context
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    export_table(qtbot, window, "sc", tmp_path / "scores.csv")
    ann.answer("Export")
    settle(qtbot, context)
    click(window.view.notices, "Open")
    assert not opened
    assert "assisted" in ann.answer("Lift the blind")
    blind = context.desk.blind
    assert opened and blind.errors_seen("road").everywhere and blind.tags_seen("road").is_empty


def test_an_export_of_errors_asks_before_it_costs_the_blind(qtbot, window, ann, study, tmp_path):
    export_table(qtbot, window, "all", tmp_path / "all.xlsx")
    assert "assisted" in ann.answer("Cancel")
    assert not (tmp_path / "all.xlsx").exists() and not study.exposures()


def test_good_news_does_not_bury_a_warning(window, ann):
    for number in range(4):
        ann.space.context.report(f"Wrote {number}")
    ann.space.context.notify("Not saved")
    shown = [each.text() for each in window.view.notices.findChildren(QLabel) if each.isVisible()]
    assert shown == ["Wrote 3", "Not saved"]


def test_a_new_file_is_not_offered_a_place_in_a_dataset(qtbot, window, tmp_path):
    data, papers = tmp_path / "road", tmp_path / "papers"
    (data / "training").mkdir(parents=True)
    papers.mkdir()
    dialogs.choose_new_file(window, "Export", "CSV (*.csv)", "a.csv", lambda path: None)
    choose_path(qtbot, window, papers / "a.csv")
    dialogs.choose_folder(window, "Add a dataset", lambda path: None)
    choose_path(qtbot, window, data / "training")
    dialogs.choose_new_file(window, "Export", "CSV (*.csv)", "b.csv", lambda path: None)
    assert Path(dialog(qtbot, window, QFileDialog).directory().path()) == papers


def test_a_synthetic_frame_does_not_invite_tagging(qtbot, show, study):
    study.inject(1217, frames=[kitti_id(0)], levels=1)
    ann = Analyst(qtbot, show(study, "tag"))
    ann.press("Ctrl+D")
    ann.drag((10, 10), (50, 40))
    ann.press("Down")
    space = ann.space
    assert not space.tagger.unnamed and not space.context.action("tool.box").isEnabled()
    assert not space.panel.card.state.text() and space.candidates.isHidden()
    ann.press("Ctrl+D")
    ann.drag((10, 10), (50, 40))
    assert len(ann.tags()) == 1 and space.candidates.isVisible()


def test_undo_in_an_open_polygon_takes_back_only_a_corner(ann):
    ann.tag("457")
    ann.press("P")
    for corner in ((10, 10), (50, 10), (50, 40), (10, 40)):
        ann.click(ann.canvas, ann.at(*corner))
    ann.press("Ctrl+Z")
    assert set(ann.tags()) == {(0, 457)}
    ann.press("Return")
    assert len(ann.tags()[0, 457].regions[0].points) == 3


def test_the_keys_scroll_a_results_page(qtbot, window, show, study):
    space = show(study, "results")
    press(window, "2")
    bar = space.page.verticalScrollBar()
    until(qtbot, lambda: bar.maximum() > 0)
    press(window, "PgDown")
    assert bar.value() > 0


def test_commands_are_in_sentence_case(window, show, study):
    show(study, "review")
    later_words = {word for each in window.action_table.active() for word in each.title.split()[1:]}
    assert {word for word in later_words if word.istitle()} <= {"I", "Tag"}
