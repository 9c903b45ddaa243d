import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from hazop_annotator.datasets import read_image
from hazop_annotator.errors import UserError
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.networks import dino
from hazop_annotator.regions import bounds
from tests.builders import kitti_id, write_image
from tests.gui.driving import PATIENCE_MS, press, until
from tests.similarity import NO_CUE, RED, SPOT, daub, use_colours

SHADOW = 651


@pytest.fixture(autouse=True)
def short_rests(monkeypatch):
    for name in "_REST_MS", "_SCAN_REST_MS":
        monkeypatch.setattr(f"hazop_annotator.gui.tagging.candidates.suggester.{name}", 10)


@pytest.fixture
def shadowed(study):
    """Frame 3 has the largest shadow, then frame 1, then frame 4."""
    for number, width in ((3, 56), (1, 40), (4, 24)):
        path = study.layers("road", kitti_id(number)).path("left")
        image = read_image(path).copy()
        image[16:56, 8 : 8 + width] = 6
        write_image(path, image)
    return study


@pytest.fixture
def space(shadowed, show, qtbot):
    shadowed.find(SHADOW)
    space = show(shadowed, "tag")
    press(space.window(), "/", "6", "5", "1")
    until(qtbot, lambda: space.suggester.candidates)
    return space


def arrive(qtbot, space, number):
    until(qtbot, lambda: space.suggester.proposal is not None)
    assert space.browser.frame == kitti_id(number)


def tags(study):
    return study.table("tags")[["frame", "hid", "origin"]].to_numpy().tolist()


def test_the_card_shows_the_ranking_of_find(space, shadowed, qtbot):
    best = [each.frame for each in shadowed.find(SHADOW)][:3]
    pictures = space.candidates.pictures
    assert [frame for _, frame in pictures.frames] == best
    QTest.mouseClick(pictures, Qt.MouseButton.LeftButton, pos=QPoint(pictures.width() // 2, 9))
    arrive(qtbot, space, 1)
    press(space.window(), "F3")
    arrive(qtbot, space, 4)
    press(space.window(), "Shift+F3", "Shift+F3")
    arrive(qtbot, space, 3)
    assert tags(shadowed) == []


def test_one_key_accepts_and_one_dismisses(space, shadowed, qtbot):
    window = space.window()
    press(window, "F3")
    arrive(qtbot, space, 3)
    (shown,) = space.regions.overlays("left")
    press(window, "Return")
    arrive(qtbot, space, 1)
    assert shadowed.desk("Ann").opinions("road", kitti_id(3))[0].regions == (shown.region,)
    press(window, "Del")
    arrive(qtbot, space, 4)
    assert tags(shadowed) == [[kitti_id(3), SHADOW, "suggested"]]
    press(window, "Ctrl+Z")
    arrive(qtbot, space, 1)


def test_adjusting_stays_on_the_frame_with_the_region_selected(space, shadowed, qtbot):
    press(space.window(), "F3")
    arrive(qtbot, space, 3)
    press(space.window(), "Shift+Return")
    assert (space.browser.frame, space.editor.tool_name) == (kitti_id(3), "select")
    assert space.regions.selected == space.tagger.tag.regions[0]
    assert space.regions.suggested == ()
    press(space.window(), "F3")
    arrive(qtbot, space, 1)


def test_after_leaving_tags_are_blind_again(space, shadowed, qtbot):
    press(space.window(), "F3")
    arrive(qtbot, space, 3)
    press(space.window(), "Esc")
    assert not space.candidate_bar.isVisible()
    assert space.regions.overlays("left") == []
    press(space.window(), "A", "Return")
    assert tags(shadowed) == [[kitti_id(2), SHADOW, "blind"]]


def test_an_entry_without_a_cue_says_so(space):
    press(space.window(), "Ctrl+A", "6", "9", "5")
    assert "No scan finds" in space.candidates.advice.text()
    assert not space.candidates.pictures.isVisible()
    assert not space.context.action("candidate.next").isEnabled()


def test_choosing_an_entry_starts_the_scan_in_other_processes(shadowed, show, qtbot):
    preferences().setValue("finding/scan", True)
    space = show(shadowed, "tag")
    press(space.window(), "/", "6", "5", "1")
    until(qtbot, lambda: len(space.suggester.candidates or ()) >= 3, 2 * PATIENCE_MS)
    assert space.suggester.candidates[0].frame == kitti_id(3)


@pytest.fixture
def daubed(study):
    """Frames 0, 3 and 4 have something red."""
    for number in (0, 3, 4):
        daub(study, number, RED)
    study.refresh()
    preferences().setValue("finding/scan", True)
    study.find(SHADOW)  # so that only the index is left to build
    study.desk("Ann").tag("road", kitti_id(0), NO_CUE, [SPOT])
    return study


def test_a_region_brings_candidates_that_each_decision_ranks_anew(daubed, show, qtbot, monkeypatch):
    use_colours(monkeypatch)
    space = show(daubed, "tag")
    suggester = space.suggester
    press(space.window(), "/", "6", "9", "5")
    others = len(daubed.frames()) - 1
    until(qtbot, lambda: len(suggester.candidates or ()) == others)
    first, second, *_ = suggester.candidates
    assert {first.frame, second.frame} == {kitti_id(3), kitti_id(4)}
    press(space.window(), "F3")
    arrive(qtbot, space, int(first.frame[:6]))
    (shown,) = space.regions.overlays("left")
    assert bounds([shown.region]) == pytest.approx(bounds([SPOT]), abs=4)
    press(space.window(), "Del")
    until(qtbot, lambda: suggester.candidates[0].score < second.score)
    arrive(qtbot, space, int(second.frame[:6]))
    press(space.window(), "Return")
    assert [second.frame, NO_CUE, "suggested"] in tags(daubed)


def test_without_weights_the_card_offers_them(daubed, show, qtbot):
    space = show(daubed, "tag")
    press(space.window(), "/", "6", "9", "5")
    until(qtbot, space.candidates.learn.isVisible)
    assert space.candidates.learn.isEnabled()
    assert space.suggester.candidates == []


def test_a_failure_of_the_network_is_told_once(daubed, show, qtbot, monkeypatch):
    def fail(pixels, threads):
        raise UserError("More like this has stopped.")

    use_colours(monkeypatch)
    working, told = dino.describe, []
    monkeypatch.setattr(dino, "describe", fail)
    space = show(daubed, "tag")
    monkeypatch.setattr(space.context, "notify", lambda *said: told.append(said[0]))
    press(space.window(), "/", "6", "9", "5")
    until(qtbot, lambda: bool(told) and space.candidates.learn.isVisible())
    monkeypatch.setattr(dino, "describe", working)
    QTest.mouseClick(space.candidates.learn, Qt.MouseButton.LeftButton)
    until(qtbot, lambda: space.suggester.candidates)
    assert told == ["More like this has stopped."]
