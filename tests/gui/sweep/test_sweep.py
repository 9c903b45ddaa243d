"""The Sweep workspace, by keys and clicks."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QToolButton

from hazop_annotator.analysis.coverage import searches
from hazop_annotator.datasets import read_image
from hazop_annotator.study import Study
from hazop_annotator.study.candidates import search
from hazop_annotator.study.checklist import revise
from hazop_annotator.study.sweep.wall import Tile
from tests.builders import kitti_dataset, kitti_id, write_image
from tests.gui.driving import PATIENCE_MS, click, dialog, press, until
from tests.gui.tagging.conftest import Analyst
from tests.similarity import NO_CUE, RED, daub, use_colours

SHADOW, EXPOSURE = 651, 1132
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def study(tmp_path):
    """Three datasets of five frames. In "b", frame 3 has a large shadow and frame 1 a smaller."""
    for seed, name in enumerate("abc"):
        kitti_dataset(tmp_path / name, frames=5, seed=seed)
    for number, width in ((3, 56), (1, 40)):
        path = tmp_path / "b" / "training" / "image_2" / f"{kitti_id(number)}.png"
        image = read_image(path).copy()
        image[16:56, 8 : 8 + width] = 6
        write_image(path, image)
    with Study.create(tmp_path / "work.hazop") as made:
        for name in "abc":
            made.add(tmp_path / name)
        yield made


@pytest.fixture
def space(study, show, qtbot):
    space = show(study, "sweep")
    look(qtbot, space)
    return space


def look(qtbot, space):
    """As a person does, wait for the pictures."""
    if not space.wall.is_complete:
        with qtbot.waitSignal(
            space.wall.painted, timeout=PATIENCE_MS, check_params_cb=lambda: space.wall.is_complete
        ):
            pass


def choose(qtbot, space, hid):
    item = space.entries.item(space.entries.hids.index(hid))
    space.entries.scrollToItem(item)
    place = space.entries.visualItemRect(item).center()
    QTest.mouseClick(space.entries.viewport(), LEFT, pos=place)
    look(qtbot, space)


def shown(study):
    return {cell: each.shown for cell, each in searches.per_cell(study.store).items()}


def tags(study):
    table = study.table("tags").query("opinion == 'yes'")
    return table[["dataset", "frame", "hid", "origin"]].to_numpy().tolist()


@pytest.mark.parametrize("count", [3, pytest.param(117, marks=pytest.mark.slow)])
def test_all_entries_over_three_datasets_take_one_key_each(study, show, qtbot, count):
    if count < len(study.checklist):
        draft = revise.draft_of(study)
        draft.rows = {hid: draft.rows[hid] for hid in (NO_CUE, SHADOW, EXPOSURE)}
        revise.revise_checklist(study, draft)
    space, keys = show(study, "sweep"), 0
    look(qtbot, space)
    assert space.count.text() == f"0 of {count} settled"
    while space.progress.settled < count and keys < 150:
        look(qtbot, space)
        press(space.window(), "X")
        keys += 1
    assert (keys, space.count.text()) == (count, f"{count} of {count} settled")
    assert set(study.table("coverage")[list("abc")].to_numpy().ravel()) == {"absent"}
    assert set(searches.per_entry(study.store).values()) == {(9, 15), (6, 15)}  # 6 pairs


def test_only_frames_that_were_painted_count_and_undo_goes_back(space, study, qtbot):
    window, (first, second, third) = space.window(), space.entries.hids[:3]
    assert not space.context.action("sweep.back").isEnabled()
    press(window, "PgDown")
    look(qtbot, space)
    until(qtbot, lambda: not space.context.action("sweep.more").isEnabled())
    press(window, "X", "X")  # the second comes before its frames are there
    assert shown(study) == {(name, first): 5 for name in "abc"}
    look(qtbot, space)
    press(window, "Shift+Down")
    look(qtbot, space)
    assert space.title.text() == "2 entries"
    click(space, "None anywhere (X)")
    assert [shown(study)["a", hid] for hid in (first, second, third)] == [5, 3, 3]
    assert space.place.text().endswith("4 of 117")
    press(window, "Ctrl+Z")
    assert (space.hids, space.count.text()) == ([second], "1 of 117 settled")
    press(window, "Ctrl+Z", "Ctrl+Y")
    assert "a: none in 5 of 5" in space.datasets.text()


def test_candidates_are_accepted_as_suggested_here_and_in_tag(space, study, qtbot):
    study.find(SHADOW)
    window, wall = space.window(), space.wall
    choose(qtbot, space, SHADOW)
    assert [tile[:2] for tile in wall.page[1:5:3]] == [("b", kitti_id(3)), ("b", kitti_id(1))]
    looks = [*"QWEERTYUIOAHHFZLKJGD0", "Return", "Space", "Shift+T", "PgDown", "PgUp"]
    press(window, *looks)
    look(qtbot, space)
    assert study.desk("Ann").next_label() is None
    assert space.none_button.text() == "None anywhere (X)"
    until(qtbot, lambda: wall.proposal(wall.page[1]) is not None)
    drawn = wall.proposal(wall.page[1]).regions
    QTest.mouseClick(wall, LEFT, pos=wall.box(1).center().toPoint())
    assert tags(study) == [["b", kitti_id(3), SHADOW, "suggested"]]
    assert study.desk("Ann").tags("b", kitti_id(3))[0].regions == drawn != ()
    listed = wall.tiles
    study.measure()
    space.context.announce_changes()
    assert wall.tiles is listed  # nothing moves under the pointer
    assert space.none_button.text() == "No more, go on (X)"
    press(window, "Del")
    assert tags(study) == []
    press(window, "C", "X")
    assert shown(study) == {("a", SHADOW): 3, ("c", SHADOW): 3}

    choose(qtbot, space, SHADOW)
    press(window, *["Right"] * 4, "Ctrl+T")
    until(qtbot, lambda: "tag" in window.view.workspaces)
    press(window, "Return")
    assert tags(study)[0] == ["b", kitti_id(1), SHADOW, "suggested"]


def test_a_candidate_says_that_it_has_too_little_ground_truth(study, show, qtbot, tmp_path):
    for path in (tmp_path / "b" / "training").glob(f"disp_*/{kitti_id(3)}.png"):
        truth = read_image(path).copy()
        truth[8:, :72] = 0
        write_image(path, truth)
    study.refresh()
    study.find(SHADOW)
    space = show(study, "sweep")
    look(qtbot, space)
    choose(qtbot, space, SHADOW)
    wall = space.wall
    tiles = [next(t for t in wall.page if t[:2] == ("b", kitti_id(each))) for each in (3, 1)]
    until(qtbot, lambda: all(map(wall.proposal, tiles)))
    assert [wall.proposal(each).objection for each in tiles] == ["too little ground truth", ""]


def test_pictures_come_before_slow_proposals_and_nothing_is_accepted_unseen(
    space, study, qtbot, monkeypatch
):
    study.find(SHADOW)
    window, wall, propose, gate = space.window(), space.wall, search.proposal, threading.Event()
    monkeypatch.setattr(search, "proposal", lambda *given: gate.wait() and propose(*given))
    try:
        choose(qtbot, space, SHADOW)
        assert sum(tile.is_candidate for tile in wall.page) >= 2
        press(window, "Right", "C")
        assert tags(study) == [] and "still being outlined" in window.statusBar().currentMessage()
        press(window, "Down")
        look(qtbot, space)
        choose(qtbot, space, SHADOW)
    finally:
        gate.set()
    until(qtbot, lambda: wall.proposal(wall.page[1]) is not None)
    press(window, "Right", "C")
    assert tags(study) == [["b", kitti_id(3), SHADOW, "suggested"]]


def test_each_entry_has_its_own_spread_and_a_second_look_adds_new_frames(space, study, qtbot):
    window, first, before = space.window(), space.hids[0], set(space.wall.page)
    press(window, "X")
    look(qtbot, space)
    assert set(space.wall.page) != before
    choose(qtbot, space, first)
    press(window, "X")
    assert shown(study) == {(name, first): 5 for name in "abc"}


def test_a_difference_between_views_is_searched_only_where_both_were_shown(
    space, study, qtbot, tmp_path
):
    window, wall = space.window(), space.wall
    assert list(wall.picture(wall.tile).images) == ["left"]
    for key, views in (("E", ["left", "right"]), ("E", ["left"])):
        press(window, key)
        look(qtbot, space)
        assert list(wall.picture(wall.tile).images) == views
    for path in (tmp_path / "a" / "training" / "image_3").iterdir():
        path.write_bytes(b"damaged")
    wall.forget()
    choose(qtbot, space, EXPOSURE)
    press(window, "E")  # it does not take the right view away
    picture = wall.picture(wall.page[1])
    left, right = picture.places(wall.box(1), 1).values()
    assert wall.box(1).contains(left.united(right)) and not left.intersects(right)
    assert picture.images["left"] != picture.images["right"]
    press(window, "X")
    assert shown(study) == {("b", EXPOSURE): 2, ("c", EXPOSURE): 2}


def test_a_region_drawn_in_tag_brings_frames_like_it_from_all_datasets(
    study, show, qtbot, monkeypatch
):
    use_colours(monkeypatch)
    for dataset, number in (("a", 0), ("a", 1), ("a", 2), ("a", 3), ("a", 4), ("c", 2)):
        daub(study, number, RED, dataset=dataset)
    search.index_all(study, "a", lambda: (), None)
    space = show(study, "sweep")
    look(qtbot, space)
    choose(qtbot, space, NO_CUE)
    window, wall = space.window(), space.wall
    assert not any(tile.is_candidate for tile in wall.tiles)
    press(window, "C")  # on a frame of the spread, so it has to be outlined
    until(qtbot, lambda: "tag" in window.view.workspaces)
    Analyst(qtbot, window.view.workspaces["tag"]).drag((16, 16), (48, 40))
    press(window, "Ctrl+5")
    alike = Tile("c", kitti_id(2), NO_CUE, True)
    until(qtbot, lambda: wall.proposal(alike) is not None)
    assert wall.page[2] == alike
    QTest.mouseClick(wall, LEFT, pos=wall.box(2).center().toPoint())
    assert tags(study)[-1] == ["c", kitti_id(2), NO_CUE, "suggested"]
    assert study.desk("Ann").tags("c", kitti_id(2))[0].regions


def test_the_grid_sorts_by_candidate_score(study, show, qtbot):
    study.find(SHADOW)
    space = show(study, "tag")
    window, browser = space.window(), space.browser
    press(window, "Ctrl+D", "/", "6", "5", "1", "Esc", "G")
    until(qtbot, lambda: browser.overview is not None)
    press(window, "Ctrl+K")
    QTest.keyClicks(dialog(qtbot, window, QDialog).focusWidget(), "best candidates")
    QTest.keyClick(dialog(qtbot, window, QDialog).focusWidget(), Qt.Key.Key_Return)
    until(qtbot, lambda: list(browser.rows[:2]) == [3, 1])
    assert len(browser.rows) == 5


def test_nothing_is_cut_on_a_small_screen(space, qtbot):
    assert (space.window().width(), space.window().height()) == (1366, 768)
    assert space.wall.page_size == 9
    assert space.wall.box(0).width() >= 320
    for button in space.findChildren(QToolButton):
        assert not button.isVisible() or button.width() >= button.sizeHint().width()
    metrics = QFontMetrics(space.title.font())
    longest = max(metrics.horizontalAdvance(f"{e.hid} {e.title}") for e in space.progress.entries)
    assert longest + 2 * space.place.width() < space.wall.width()
