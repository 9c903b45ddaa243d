import shutil

import cv2
import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hazop_annotator import Study
from hazop_annotator.gui.shell.notices import Notices
from hazop_annotator.gui.tagging.outlining import encoder
from hazop_annotator.networks import weights
from hazop_annotator.regions import paint
from hazop_annotator.regions.filling import iou
from tests.gui.driving import click, until

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def short_rest(monkeypatch):
    monkeypatch.setattr(encoder, "_REST_MS", 10)


@pytest.fixture
def ann(discs, sit_down, study):
    ann = sit_down(study)
    ann.space.tagger.choose(444)
    return ann


def take_the_tool(ann):
    ann.press("Shift+P")
    ann.until(lambda: ann.space.clicker.is_ready)


def drawn(ann, number=0):
    picture = ann.canvas.picture
    return paint(ann.tags()[number, 444].regions, picture.width, picture.height)


def notices(ann):
    return ann.window.findChild(Notices).texts


def test_hovering_previews_and_a_click_takes_what_was_shown(ann):
    take_the_tool(ann)
    tool = ann.space.clicker.tool
    QTest.mouseMove(ann.canvas, ann.at(30, 30))
    ann.until(lambda: tool.preview)
    first = tool.preview
    ann.press("Tab")
    shown = tool.preview
    assert shown.pixels().sum() > 2 * first.pixels().sum() and not ann.tags()
    ann.click(ann.canvas, ann.at(30, 30))
    assert ann.tags()[0, 444].regions == (shown,)


def test_a_preview_is_never_stored(ann):
    take_the_tool(ann)
    QTest.mouseMove(ann.canvas, ann.at(50, 40))
    ann.until(lambda: ann.space.clicker.tool.preview)
    ann.press("D", "B")
    assert not ann.tags()


def test_more_clicks_and_tab_change_the_region_and_each_is_a_step_to_undo(ann):
    take_the_tool(ann)
    ann.click(ann.canvas, ann.at(30, 30))
    areas = [drawn(ann).sum()]
    for _ in range(3):
        ann.press("Tab")
        areas.append(drawn(ann).sum())
    assert areas[2] < areas[0] == areas[3] < areas[1]
    ann.click(ann.canvas, ann.at(55, 30), SHIFT)
    ann.click(ann.canvas, ann.at(20, 30), CTRL)
    assert len(ann.tags()[0, 444].regions) == 1
    assert list(drawn(ann)[30, [20, 32, 55]]) == [False, True, True]
    ann.press("Ctrl+Z")
    assert drawn(ann)[30, 20]


def test_a_drag_gives_a_box_on_the_view_that_it_is_on(ann):
    ann.press("E")
    take_the_tool(ann)
    ann.drag((70, 50), (40, 30), (20, 10), canvas=ann.space.view.canvases[1])
    ann.until(ann.tags)
    (region,) = ann.tags()[0, 444].regions
    assert region.view == "right" and abs(region.pixels().sum() - 50 * 40) < 150


def test_an_early_click_is_kept_for_its_own_frame_and_entry(ann, discs):
    discs.may_encode.clear()
    ann.press("Shift+P")
    ann.click(ann.canvas, ann.at(30, 30))
    ann.click(ann.canvas, ann.at(55, 30), SHIFT)
    ann.press("Return", "D")
    ann.space.tagger.choose(125)
    assert not ann.tags()
    discs.may_encode.set()
    ann.until(ann.tags)
    assert list(ann.tags()) == [(0, 444)] and drawn(ann)[30, [30, 55]].all()


def test_an_early_click_is_stored_when_the_study_closes(ann, discs, study):
    path = study.path
    discs.may_encode.clear()
    ann.press("Shift+P")
    ann.click(ann.canvas, ann.at(30, 30))
    ann.press("Space", "B")
    assert not ann.tags()
    discs.may_encode.set()
    ann.window.close_study()
    with Study.open(path) as again:
        assert again.table("tags").query("opinion == 'yes'")["hid"].tolist() == [444]


def test_frames_ahead_and_a_close_up_are_encoded_only_with_the_tool(ann, discs):
    ann.press("D")
    ann.qtbot.wait(50)
    assert not discs.encoded
    take_the_tool(ann)
    ann.until(lambda: len(discs.encoded) == 3)
    ann.press("D")
    assert ann.space.clicker.is_ready
    ann.canvas.zoom_by(5)
    ann.until(lambda: min(discs.encoded) < (64, 96) and not ann.space.clicker.tool.status)
    ann.click(ann.canvas, ann.at(48, 32))
    assert 0 < drawn(ann, 2).sum() < 0.5 * np.pi * 0.15**2 * 64 * 96


def test_a_failure_gives_one_message_and_keeps_the_click(ann, discs):
    discs.is_dead = True
    ann.press("Shift+P")
    ann.click(ann.canvas, ann.at(30, 30))
    ann.until(lambda: notices(ann))
    ann.press("D", "A")
    assert notices(ann) == ["Click to outline has stopped."]
    discs.is_dead = False
    click(ann.window, "Try again")
    ann.until(ann.tags)
    assert drawn(ann)[30, 30]


def test_it_asks_once_before_downloading(ann, monkeypatch):
    def download(wanted, progress):
        fetched.extend(wanted)
        weights.SAM.path.touch()

    fetched = []
    monkeypatch.setattr(weights, "download", download)
    weights.SAM.path.unlink()
    ann.press("Shift+P")
    assert "244 MB" in ann.answer("Cancel")
    assert not fetched and ann.space.editor.tool_name == "box"
    ann.press("Shift+P")
    ann.answer("Download")
    ann.press("B", "Shift+P")
    assert fetched == list(weights.ALL) and ann.space.editor.tool_name == "outline"


def test_wrong_weights_give_one_message_and_offer_the_download(sit_down, study):
    weights.SAM.path.parent.mkdir(parents=True)
    weights.SAM.path.write_bytes(b"<html>Sign in to this network</html>")
    ann = sit_down(study)
    ann.press("Shift+P")
    ann.until(lambda: notices(ann))
    (message,) = notices(ann)
    assert f"{weights.SAM.path} is damaged" in message
    click(ann.window, "Download…")
    assert "Hugging Face" in ann.answer("Cancel")


def test_the_real_network_outlines_a_car_and_gets_over_its_workers_death(
    real_weights, real_data, sit_down, tmp_path
):
    kitti = real_data / "stereo" / "kitti2015" / "training"
    for layer in "image_2", "image_3", "disp_noc_0":
        (tmp_path / "road" / layer).mkdir(parents=True)
        shutil.copy(kitti / layer / "000001_10.png", tmp_path / "road" / layer)
    # The car's ground truth is dense, and the lidar's around it is not.
    valid = cv2.imread(str(kitti / "disp_noc_0" / "000001_10.png"), cv2.IMREAD_UNCHANGED) > 0
    car = cv2.morphologyEx(valid.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)) > 0
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(tmp_path / "road")
        ann = sit_down(study)
    ann.space.tagger.choose(444)
    others = psutil.Process().children()
    ann.press("Shift+P")
    until(ann.qtbot, lambda: ann.space.clicker.is_ready, 150_000)
    for child in psutil.Process().children():
        if child not in others and "resource_tracker" not in " ".join(child.cmdline()):
            child.kill()
    ann.click(ann.canvas, ann.at(160, 245))
    ann.until(lambda: notices(ann))
    (message,) = notices(ann)
    assert "Nothing is lost" in message
    click(ann.window, "Try again")
    ann.until(ann.tags)
    assert iou(drawn(ann), car) > 0.85
