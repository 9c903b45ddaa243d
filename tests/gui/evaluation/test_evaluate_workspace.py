import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from hazop_annotator import Box
from hazop_annotator.analysis.evaluation.scores import dataset_ranges
from hazop_annotator.figures.palette import BIN_COLOURS
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.evaluation import extension, results_dialog
from hazop_annotator.gui.evaluation.results_dialog import ResultsDialog
from hazop_annotator.gui.evaluation.variant_dialog import VariantDialog
from tests.builders import kitti_id, write_kitti_disparity
from tests.fake_scores import put_scores, region_scores
from tests.gui.driving import until
from tests.onnx_graphs import stereo_model

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def evaluate(show, qtbot, monkeypatch):
    for name in "_TICK_MS", "_AFTER_FIRST_FRAME_MS", "_REGIONS_AFTER_MS":
        monkeypatch.setattr(extension, name, 30)
    monkeypatch.setattr(results_dialog, "_TYPING_MS", 1)

    def evaluate(study):
        workspace = show(study, "evaluate")
        until(qtbot, lambda: workspace.setup.algorithms.items)
        return workspace

    return evaluate


def toggle(qtbot, choices, name):
    choices.setCurrentItem(choices.items[name], 0)
    qtbot.keyClick(choices, Qt.Key.Key_Space)


def test_a_run_is_paused_resumed_and_its_failure_retried(study, evaluate, qtbot):
    broken = study.layers(None, kitti_id(1)).path("right")
    whole = broken.read_bytes()
    broken.write_bytes(b"")
    workspace = evaluate(study)
    evaluator = workspace.evaluator
    for name in ("sgbm", "rsgm"):
        toggle(qtbot, workspace.setup.algorithms, name)
    qtbot.keyClick(workspace.setup.jobs, Qt.Key.Key_Up)
    until(qtbot, lambda: "5 scores on 5 frames to do" in workspace.state.text())
    qtbot.mouseClick(workspace.start, LEFT)
    until(qtbot, lambda: evaluator.evaluation is not None)
    qtbot.mouseClick(evaluator.status.pause, LEFT)
    assert "paused" in evaluator.status.text.text()
    assert workspace.pause.text() == "Resume"
    qtbot.mouseClick(workspace.pause, LEFT)
    until(qtbot, lambda: workspace.retry.isVisible() and workspace.tabs.isTabVisible(1))
    assert workspace.failures.record(0)["frame"] == kitti_id(1)
    assert not any(evaluator.status.bins.counts)  # four frames are too few to show
    assert evaluator.status.bins.isHidden()
    broken.write_bytes(whole)
    qtbot.mouseClick(workspace.retry, LEFT)
    until(qtbot, lambda: evaluator.status.bins.counts == (5, 0, 0, 0, 0))
    assert evaluator.status.bins.isVisible()
    until(qtbot, lambda: workspace.bins.rows[0][3].text() == "5 of 5 scored")


def test_the_status_bar_starts_and_cancels_with_the_open_frame_first(study, evaluate, qtbot):
    workspace = evaluate(study)
    evaluator = workspace.evaluator
    workspace.context.current.go("road", kitti_id(3))
    qtbot.mouseClick(evaluator.status.start, LEFT)
    until(qtbot, lambda: evaluator.evaluation is not None)
    assert evaluator.evaluation.open_frame == study.frames().keys[3]
    qtbot.mouseClick(evaluator.status.cancel, LEFT)
    until(qtbot, lambda: not evaluator.is_running)
    assert evaluator.outcome.is_cancelled
    assert evaluator.status.start.isVisible()


def test_the_frames_are_behind_the_blind_then_sort_and_open(study, evaluate, qtbot, monkeypatch):
    put_scores(study, None, "net", {kitti_id(n): bad4 for n, bad4 in enumerate([7, 60, 1, 30, 12])})
    workspace, opened = evaluate(study), []
    monkeypatch.setattr(workspace.context, "show_frames", opened.append)
    table, model = workspace.frames.table, workspace.frames.table.model()
    until(qtbot, workspace.frames.lift.isVisible)
    assert model.rowCount() == 0
    qtbot.mouseClick(workspace.frames.lift, LEFT)
    qtbot.mouseClick(workspace.window().findChild(QMessageBox).defaultButton(), LEFT)
    until(qtbot, lambda: model.rowCount() == 5)
    assert study.desk("Ann").blind.errors_seen(None).everywhere
    cell, header = table.visualRect(model.index(3, 1)).center(), table.horizontalHeader()
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(cell.x(), 5))
    assert [model.index(row, 1).data() for row in range(5)] == [
        "1.0",
        "7.0",
        "12.0",
        "30.0",
        "60.0",
    ]
    assert model.index(4, 1).data(Qt.ItemDataRole.BackgroundRole).name() == BIN_COLOURS["E"]
    qtbot.mouseClick(table.viewport(), LEFT, pos=cell)
    qtbot.keyClick(table, Qt.Key.Key_Return)
    assert (opened[0].frames[:2], opened[0].algorithm) == ([kitti_id(3), kitti_id(1)], "net")


def test_a_variant_a_protocol_and_a_range_are_chosen(study, evaluate, qtbot):
    workspace = evaluate(study)
    setup = workspace.setup
    qtbot.mouseClick(setup.variant, LEFT)
    dialog = workspace.window().findChild(VariantDialog)
    dialog.fields["block"].selectAll()
    qtbot.keyClicks(dialog.fields["block"], "2")
    assert "odd" in dialog.problem.text()
    assert not dialog.add.isEnabled()
    qtbot.keyClicks(dialog.fields["block"], "1")
    qtbot.mouseClick(dialog.add, LEFT)
    until(qtbot, lambda: "sad block=21" in setup.algorithms.checked)
    assert workspace.evaluator.request.algorithms[-1].parameters["block"] == 21
    qtbot.keyClick(setup.protocol, Qt.Key.Key_Down)
    assert study.settings.protocol == "strict"
    qtbot.keyClick(setup.search_range, Qt.Key.Key_Up)
    qtbot.keyClick(setup.search_range, Qt.Key.Key_Return)
    assert dataset_ranges(study.store) == {"road": "16, as given"}


def test_the_choices_are_in_plain_words_and_none_is_cut(study, evaluate, qtbot):
    setup = evaluate(study).setup
    assert not setup.sample.isVisible()
    qtbot.keyClick(setup.frames, Qt.Key.Key_End)
    qtbot.keyClick(setup.truth_mask, Qt.Key.Key_Down)
    assert (setup.truth_mask.currentText(), study.settings.mask) == (
        "Seen by both cameras",
        "nonocc",
    )
    QApplication.processEvents()
    assert setup.sample.isVisible() and setup.request.frames == 200
    for each in (setup.frames, setup.sample, setup.protocol, setup.truth_mask):
        assert each.width() >= each.sizeHint().width()


def test_results_are_added_and_a_new_region_is_scored_unasked(study, evaluate, qtbot, tmp_path):
    write_kitti_disparity(tmp_path / "net" / f"{kitti_id(0)}.png", np.full((64, 96), 50.0))
    workspace = evaluate(study)
    context = workspace.context
    context.action("evaluation.add_results").trigger()
    dialog = workspace.window().findChild(ResultsDialog)
    qtbot.keyClicks(dialog.path, str(tmp_path / "ne"))
    until(qtbot, lambda: "nothing at" in dialog.preview.text())
    qtbot.keyClicks(dialog.path, "t")
    until(qtbot, dialog.add.isEnabled)
    assert "Missing for 4 frames" in dialog.preview.text()
    qtbot.mouseClick(dialog.add, LEFT)
    until(qtbot, lambda: workspace.window().findChild(QMessageBox) is not None)
    context.act(lambda: context.desk.tag(None, kitti_id(0), 444, [Box(0, 0, 40, 40)]))
    until(qtbot, lambda: len(region_scores(study.store)) == 1)
    assert region_scores(study.store)[["algorithm", "bad4_inside"]].iloc[0].tolist() == ["net", 100]


def test_the_status_bar_has_the_bins_whichever_workspace_opens_first(study, evaluate, qtbot):
    put_scores(study, None, "net", {kitti_id(number): 1.0 for number in range(5)})
    bar = evaluate(study).evaluator.status.bins
    until(qtbot, lambda: bar.counts == (5, 0, 0, 0, 0))


def test_a_network_is_chosen_and_run_with_no_option(study, evaluate, qtbot, tmp_path, monkeypatch):
    path = stereo_model(tmp_path / "mine.onnx", size=(48, 64), values="imagenet")
    monkeypatch.setattr(dialogs, "choose_file", lambda parent, title, kinds, then: then(path))
    study.evaluate(["sad", "sgbm"], frames=1, jobs=0)
    study.evaluate("sgbm", jobs=0)
    workspace = evaluate(study)
    setup, window = workspace.setup, workspace.context.window
    assert setup.algorithms.checked == ["sgbm"]
    qtbot.mouseClick(setup.network, LEFT)
    until(qtbot, lambda: window.findChild(VariantDialog) is not None)
    dialog = window.findChild(VariantDialog)
    assert dialog.fields["values"].currentText() == "imagenet"
    assert any("Assumed: RGB" in each.text() for each in dialog.findChildren(QLabel))
    qtbot.mouseClick(dialog.add, LEFT)
    until(qtbot, lambda: setup.algorithms.checked == ["sgbm", "mine"])
    qtbot.mouseClick(workspace.start, LEFT)
    until(qtbot, lambda: workspace.evaluator.outcome is not None)
    scores = study.table("scores").query("algorithm == 'mine'")
    assert len(scores) == 5 and scores["bad4"].max() < 6
    until(qtbot, lambda: setup.request.algorithms == ["sgbm", "mine"])


def test_results_in_another_convention_are_offered_with_a_preview(study, evaluate, qtbot, tmp_path):
    write_kitti_disparity(tmp_path / "net" / f"{kitti_id(0)}.png", np.full((64, 96), 5 / 16))
    workspace = evaluate(study)
    workspace.context.action("evaluation.add_results").trigger()
    dialog = workspace.window().findChild(ResultsDialog)
    qtbot.keyClicks(dialog.path, str(tmp_path / "net"))
    until(qtbot, dialog.offer.isVisible)
    assert "disparity times 16" in dialog.preview.text()
    assert not dialog.add.isEnabled()
    truth, given, offered = (picture.pixmap().toImage() for picture, _ in dialog.offer.pictures)
    assert offered == truth
    assert given.size() == truth.size()
    qtbot.keyClick(dialog.insist, Qt.Key.Key_Space)
    until(qtbot, dialog.add.isEnabled)
    qtbot.mouseClick(dialog.offer.take, LEFT)
    assert (dialog.convention.scale.value(), dialog.insist.isChecked()) == (16, False)
    until(qtbot, dialog.add.isEnabled)
    qtbot.mouseClick(dialog.add, LEFT)
    until(qtbot, lambda: workspace.window().findChild(QMessageBox) is not None)
    assert study.table("scores")["mae"].tolist() == [0]
