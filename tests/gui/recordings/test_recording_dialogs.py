import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hazop_annotator.gui.datasets.extension import ProblemsDialog
from hazop_annotator.gui.recordings.dialog import RecordingDialog
from hazop_annotator.gui.recordings.views_dialog import ViewsDialog
from tests.gui.driving import choose_path, click, dialog, drop, settle, until
from tests.recordings import rigs


@pytest.fixture(autouse=True)
def quick_preview(monkeypatch):
    monkeypatch.setattr("hazop_annotator.gui.recordings.dialog._TYPING_PAUSE_MS", 1)


def ready(qtbot, window):
    shown = dialog(qtbot, window, RecordingDialog)
    until(qtbot, shown.unpack.isEnabled)
    return shown


def test_dropped_videos_are_previewed_calibrated_and_unpacked(qtbot, window, tmp_path):
    rig = rigs.write_videos(tmp_path / "rig", [rigs.raw_pair()] * 4)
    drop(window, rig / "right.avi", rig / "left.avi")
    shown = ready(qtbot, window)
    assert shown.rows.property("role") == "warning" and "Needs about 0." in shown.space.text()
    click(shown, "Choose…")
    choose_path(qtbot, window, rigs.write_opencv(tmp_path / "a.yml", width=64, height=48))
    until(qtbot, lambda: "another image size" in shown.rows.text())
    assert not shown.unpack.isEnabled()
    click(shown, "Choose…")
    choose_path(qtbot, window, rigs.write_opencv(tmp_path / "b.yml"))
    qtbot.keyClick(shown.every, Qt.Key.Key_Up)
    ready(qtbot, window)
    assert shown.rows.property("role") == "good" and "2 pairs" in shown.contents.text()
    click(shown, "Unpack")
    until(qtbot, lambda: window.view is not None)
    study = window.view.context.study
    layers = study.layers("rig", "rig/000002")
    assert len(study.frames("rig")) == 2 and rigs.measured(layers["left"], layers["right"])[0] < 0.1

    window.close_study()
    drop(window, rig, tmp_path / "b.yml")
    click(ready(qtbot, window), "Unpack")
    until(qtbot, lambda: window.view is not None)
    assert window.view.context.study.path == study.path
    assert len(window.view.context.study.frames("rig")) == 4


def test_a_bag_dropped_on_a_study_asks_for_its_topics(qtbot, window, study, show, tmp_path):
    topics = rigs.stereo_topics([rigs.level_pair()], "/port", "/starboard")
    context = show(study, "tag").context
    drop(window, rigs.write_bag(tmp_path / "run.bag", topics))
    asking = dialog(qtbot, window, ViewsDialog)
    asking.choices.setCurrentRow(0)
    click(asking, "Continue")
    click(ready(qtbot, window), "Unpack")
    until(qtbot, lambda: context.current.dataset == "run")
    assert study.dataset("run").folder == tmp_path / "work.recordings" / "run"


def test_a_plain_video_becomes_an_anomaly_study_when_the_user_says_so(qtbot, window, tmp_path):
    drop(window, rigs.write_video(tmp_path / "yard.avi", rigs.level_pair()))
    asking = dialog(qtbot, window, ViewsDialog)
    asking.choices.setCurrentRow(2)
    click(asking, "Continue")
    until(qtbot, lambda: window.view is not None)
    assert window.view.context.study.task.name == "anomaly"


def test_all_that_unpacking_left_out_can_be_read(qtbot, window, study, show, tmp_path):
    left, right = rigs.raw_pair()
    rigs.write_video(tmp_path / "rig/left.avi", [left] * 2)
    rigs.write_video(tmp_path / "rig/right.avi", [right])
    show(study, "tag")
    drop(window, tmp_path / "rig")
    click(ready(qtbot, window), "Unpack")
    until(qtbot, lambda: window.context.current.dataset == "rig")
    settle(qtbot, window.context)
    QApplication.processEvents()
    click(window.view.notices, "Check it all")
    messages = dialog(qtbot, window, ProblemsDialog).messages.model().stringList()
    assert "1 unpaired frame" in messages[0] and "not rectified" in messages[1]
