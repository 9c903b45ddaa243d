import shutil
import threading

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.gui.context import FrameList
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.viewer import frame_view
from hazop_annotator.study import Study
from tests.builders import kitti_id, sequence_dataset
from tests.gui.driving import click, dialog


def test_layers_show_their_pictures_and_stay_with_the_zoom(sit_down, study, monkeypatch):
    monkeypatch.setattr(frame_view, "_FLICKER_MS", 50)
    ann = sit_down(study)
    layers = study.layers("road", kitti_id(1))
    ann.press("+", "+", "W", "D")
    zoom = ann.canvas.zoom
    assert np.array_equal(ann.canvas.picture.pixels, layers["right"])
    ann.press(".", ".")
    assert np.array_equal(ann.canvas.picture.pixels, np.minimum(layers["right"] * 2.0, 255))
    ann.press("0", "U")
    assert np.array_equal(ann.canvas.picture.pixels[:, 5:], layers["left"][:, 5:])
    ann.press("T")
    assert ann.canvas.picture.scale[:2] == (5, 6)
    ann.press("Y", "R")
    for view in ("Right", "Left"):
        ann.until(lambda view=view: ann.canvas.caption == view)
        assert np.array_equal(ann.canvas.picture.pixels, layers[view.lower()])
    assert ann.space.view.viewport.zoom == zoom
    ann.window.grab()


def test_the_matching_point_and_the_read_out_follow_the_cursor(ann):
    ann.press("E")
    QTest.mouseMove(ann.canvas, ann.at(30.5, 7.5))
    ann.until(lambda: "disparity 5.00" in ann.space.editor.meters.readout.text())
    assert [canvas.guide for canvas in ann.space.view.canvases] == [(7, None), (7, 25)]


def test_a_held_key_waits_for_each_frame_and_nothing_is_drawn_on_a_stale_one(
    study, sit_down, monkeypatch
):
    def read_slowly(layers, name):
        if layers.frame.id != kitti_id(0):
            gate.wait()
        return read(layers, name)

    gate, read = threading.Event(), FrameLayers._read
    monkeypatch.setattr(FrameLayers, "_read", read_slowly)  # before any frame can be read ahead
    try:
        ann = sit_down(study)
        for is_repeat in False, True, True, True:
            how = Qt.Key.Key_D, Qt.KeyboardModifier.NoModifier, "d", is_repeat
            QApplication.sendEvent(ann.space, QKeyEvent(QEvent.Type.KeyPress, *how))
        tool = ann.canvas.tool
    finally:
        gate.set()
    ann.wait()
    assert tool is None
    assert ann.space.view.loaded.layers.frame.id == ann.space.browser.frame == kitti_id(1)


def test_a_damaged_frame_says_so_and_stepping_goes_on(study, sit_down):
    study.layers("road", kitti_id(1)).path("left").write_bytes(b"no image")
    ann = sit_down(study)
    ann.press("D")
    assert ann.canvas.picture is None and f"{kitti_id(1)}.png" in ann.canvas.message
    ann.press("D")
    assert ann.space.view.loaded.layers.frame.id == kitti_id(2)


def test_an_unplugged_dataset_offers_to_be_found(study, sit_down, tmp_path):
    shutil.move(tmp_path / "road", tmp_path / "away")
    ann = sit_down(study)
    assert "is not where it was" in ann.space.pages.currentWidget().title.text()
    assert ann.where == ("road", kitti_id(0))
    study.relink("road", tmp_path / "away")
    ann.until(lambda: ann.canvas.isVisible() and ann.space.view.loaded)


def test_datasets_may_be_renamed_removed_and_added_meanwhile(ann, study, tmp_path):
    browser = ann.space.browser
    ann.press("D")
    study.rename_dataset("road", "<b>lane")
    ann.until(lambda: browser.dataset == "<b>lane")
    ann.wait()
    assert browser.frame == ann.space.view.loaded.layers.frame.id == kitti_id(1)
    study.remove_dataset("<b>lane")
    ann.until(lambda: not browser.dataset)
    assert ann.space.pages.currentWidget().title.text() == "This study has no dataset yet"
    for command in ann.space.commands():
        ann.run(command.id)
    study.add(tmp_path / "road")
    ann.until(lambda: ann.space.view.loaded)


def test_a_queue_shows_only_its_frames_until_it_is_left(ann):
    space = ann.space
    space.context.show_frames(FrameList("road", [kitti_id(3), kitti_id(1)], "Hard ones", hid=444))
    ann.press("D", "D")
    assert (space.browser.frame, space.tagger.hid) == (kitti_id(1), 444)
    assert space.banner.line.text() == "Hard ones  2 frames"
    ann.press("Esc")
    assert (len(space.browser.rows), space.browser.frame) == (5, kitti_id(1))
    assert space.banner.isHidden()


def test_a_filter_does_not_pull_a_frame_from_under_the_analyst(ann):
    browser = ann.space.browser
    ann.tag("444")
    ann.run("filter.untagged")
    ann.press("1")
    assert (browser.frame, list(browser.rows)) == (kitti_id(1), [1, 2, 3, 4])
    ann.run("filter.reviewed")
    for command in ann.space.commands():
        if command.id.startswith(("frame.", "tag.", "select.", "sequence.", "recent.")):
            ann.run(command.id)
    assert set(ann.tags()) == {(0, 444), (1, 444)}
    click(ann.space, "Show the whole dataset")
    assert len(browser.rows) == 5


def test_sequences_are_grouped_played_selected_and_jumped_to(sit_down, tmp_path, qtbot):
    with Study.create(tmp_path / "film.hazop") as study:
        study.add(sequence_dataset(tmp_path / "film", sequences=12, frames=3, size=(32, 24)))
        ann = sit_down(study)
    browser, grid = ann.space.browser, ann.space.pages.grid
    ann.space.player.setInterval(10)
    ann.press("PgDown", "Shift+Space")
    ann.until(lambda: not ann.space.player.isActive())
    assert browser.frame == "final/scene_2/frame_0003"
    ann.press("Ctrl+Shift+A")
    ann.tag("0")
    assert set(ann.tags()) == {(3, 0), (4, 0), (5, 0)}
    ann.press("G", "End")
    in_view = [p for p in range(36) if grid.cell_rect(p).intersects(grid.viewport().rect())]
    assert 35 in in_view and set(in_view) <= set(grid.places_in_view()) < set(range(18, 36))
    assert grid.cell_rect(33).left() == grid.cell_rect(30).left()
    ann.press("Ctrl+G")
    field = dialog(qtbot, ann.window, Dialog).findChild(QLineEdit)
    QTest.keyClicks(field, "scene_7/\r")
    assert browser.frame == "final/scene_7/frame_0001"


def test_a_read_only_study_can_be_browsed_but_not_drawn_on(ann, study):
    ann.window.show_study(Study.open(study.path, refresh=False, read_only=True))
    ann.until(lambda: "tag" in ann.window.view.workspaces)
    ann.space = ann.window.view.workspaces["tag"]
    ann.press("Down", "Return", "Space", "D")
    ann.drag((10, 10), (50, 40))
    assert (ann.space.browser.frame, ann.tags()) == (kitti_id(1), {})
    assert QApplication.activeModalWidget() is None
