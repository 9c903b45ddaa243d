import numpy as np
from PySide6.QtCore import Qt

from hazop_annotator.gui.context import FrameList
from hazop_annotator.gui.injection.dialog import InjectionDialog
from hazop_annotator.injection import inject
from hazop_annotator.report import write_report
from tests.builders import kitti_id
from tests.fake_scores import put_scores
from tests.figures.reading import spots_of, texts_of
from tests.gui.driving import click, dialog, press, settle, until
from tests.gui.results.pages import turn_page

SYNTHETIC = "road (synthetic)"


def test_the_slider_previews_the_frame_in_view_and_the_series_can_be_undone(
    study, show, window, qtbot
):
    tagging = show(study, "tag")
    press(window, "D")
    tagging.tagger.choose(1217)
    press(window, "Ctrl+J")
    box = dialog(qtbot, window, InjectionDialog)
    assert box.focusWidget() is box.strength
    for key in (Qt.Key.Key_End, Qt.Key.Key_Left):
        qtbot.keyClick(box.strength, key)
    until(qtbot, lambda: box.shown is not None and box.shown[1] == 99)
    layers = study.layers(None, kitti_id(1))
    expected = inject(1217, layers["left"], layers["right"], layers["truth"], 0.99)
    assert np.array_equal(box.views[1].picture.pixels, expected.right)

    click(box, "Make series")
    until(qtbot, lambda: tagging.browser.dataset == SYNTHETIC)
    assert tagging.browser.frame == f"{kitti_id(1)}-1217-noise-s000"
    assert len(tagging.browser.rows) == 6
    assert tagging.banner.isVisible() and not tagging.tagger.may_act
    settle(qtbot, tagging.context)
    press(window, "Ctrl+Z")
    until(qtbot, lambda: tagging.browser.dataset == "road")
    assert tagging.tagger.may_act and not study.table("synthetic").size


def test_from_the_missing_hazards_to_breaking_points(study, show, window, qtbot, tmp_path):
    results = show(study, "results")
    turn_page(qtbot, results, "Missing")
    click(results, f"Inject the {study.table('effects')['hid'].nunique()} that can be made")
    until(qtbot, lambda: len(study.all_datasets) == 2)
    settle(qtbot, results.context)
    made = study.table("synthetic")
    assert set(made["hid"]) == set(study.table("effects")["hid"])

    fog = made[made["hid"] == 183]
    put_scores(study, SYNTHETIC, "sad", dict(zip(fog["frame"], fog["strength"] / 10, strict=True)))
    results.context.announce_changes()
    turn_page(qtbot, results, "Breaking points")
    drawing = results.page.sections[0].figure.figure
    assert {SYNTHETIC, "183 Fog or haze"} <= set(texts_of(drawing))
    verdict = "from bin A to B at 1.8 optical depths"
    assert verdict in spots_of(drawing)[0].tip
    write_report(study, tmp_path / "report.html")
    assert verdict in (tmp_path / "report.html").read_text("utf-8")


def test_a_view_that_still_shows_removed_frames_says_that_they_have_gone(
    study, show, window, qtbot
):
    study.inject(1217, by="Ann")
    put_scores(study, SYNTHETIC, "sad", {study.frames(SYNTHETIC).ids[0]: 30.0})
    evaluate = show(study, "evaluate")
    settle(qtbot, evaluate.context)
    qtbot.keyClick(evaluate.dataset, Qt.Key.Key_Down)
    assert evaluate.dataset.currentText() == SYNTHETIC
    study.remove_injected(by="Ann")  # elsewhere, so the window hears of it only at its next look

    evaluate.dataset.activated.emit(1)
    click(evaluate, "Show each frame's difficulty")
    assert "no longer there" in window.statusBar().currentMessage()
    evaluate.context.show_frames(FrameList(SYNTHETIC, ["any"], "Failed frame"))
    until(qtbot, lambda: "tag" in window.view.workspaces)
    assert window.view.workspaces["tag"].browser.dataset == "road"


def test_injecting_goes_on_after_the_frame_in_view_was_removed(study, show, window, qtbot):
    for hid in (1217, 183):
        study.inject(hid, by="Ann")
    tagging = show(study, "tag")
    frame = next(each for each in study.frames(SYNTHETIC).ids if "-183-" in each)
    tagging.context.show_frames(FrameList(SYNTHETIC, [frame], "Fog"))
    press(window, "Ctrl+3")
    study.remove_injected(183, by="Ann")
    tagging.context.desk.blind.see_errors(SYNTHETIC, [frame])
    assert tagging.context.desk.blind.errors_seen("road").is_empty
    press(window, "Ctrl+J")
    dialog(qtbot, window, InjectionDialog).reject()
