import pytest
from PySide6.QtCore import QPoint, Qt

from hazop_annotator.errors import UserError
from hazop_annotator.gui.tagging.entries.entry_list import TICK_WIDTH
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from tests.builders import huge_dataset, kitti_id
from tests.gui.driving import click
from tests.teamwork import reviewed_and_searched


def test_a_whole_job_by_keyboard(ann, study):
    ann.tag("no textrue")
    ann.press("S", "S", "N")
    ann.type("a bare wall, 1 of 2")
    ann.press("Return", "Space")
    ann.press("1", "Space")  # a recent entry and on: two keys
    ann.tag("457")
    ann.drag((10, 10), (50, 40))
    ann.press("C", "Shift+D", "1", "Space")
    ann.press("Shift+X", "X", "X")
    tags = ann.tags()
    assert set(tags) == {(0, 444), (1, 444), (2, 457), (3, 457), (3, 444), (4, 444)}
    assert (tags[0, 444].severity, tags[0, 444].note) == (2, "a bare wall, 1 of 2")
    assert tags[2, 457].regions == tags[3, 457].regions == (Box(10, 10, 40, 30),)
    assert reviewed_and_searched(study.desk("Ann")) == ([0, 1, 3, 4], {0, 5})
    assert len(ann.space.panel.entries.hids) == 117 - 4


def test_a_whole_job_by_mouse(ann, study):
    space, entries = ann.space, ann.space.panel.entries

    def click_entry(hid, x):
        entries.scrollToItem(entries.item_of(hid))
        y = entries.visualItemRect(entries.item_of(hid)).center().y()
        ann.click(entries.viewport(), QPoint(x, y))

    click_entry(0, TICK_WIDTH // 2)
    ann.click_command("frame.reviewed")
    ann.click_command("frame.next")
    click_entry(444, 100)
    assert "no texture" in space.panel.card.title.text().lower()
    assert "model-labelled" in space.panel.card.source.text()
    ann.drag((10, 10), (50, 40))
    ann.click_command("tag.severity.3")
    ann.click_command("tag.copy")
    ann.click_command("view.grid")
    ann.click(space.pages.grid.viewport(), space.pages.grid.cell_rect(3).center())
    shift = Qt.KeyboardModifier.ShiftModifier
    ann.click(space.pages.grid.viewport(), space.pages.grid.cell_rect(4).center(), shift)
    ann.click(space.panel.keys, space.panel.keys.boxes()[0].center().toPoint())
    ann.click_command("view.grid")
    ann.click(space.pages.strip.viewport(), space.pages.strip.cell_rect(3).center())
    ann.click_command("tag.delete")
    click_entry(5, 100)
    ann.click_command("entry.absent")
    tags = ann.tags()
    assert set(tags) == {(0, 0), (1, 444), (2, 444), (4, 0)}
    assert (tags[2, 444].severity, tags[2, 444].regions) == (3, (Box(10, 10, 40, 30),))
    reviewed, searched = reviewed_and_searched(study.desk("Ann"))
    assert (len(reviewed), searched) == (1, {5})


def test_the_search_only_chooses_an_entry_that_needs_a_region(ann, study):
    ann.search("457")
    assert ann.tags() == {} and "Draw its region" in ann.window.statusBar().currentMessage()
    ann.drag((10, 10), (50, 40))
    ann.press("D")
    ann.search("444")
    assert set(ann.tags()) == {(0, 457)}
    ann.press("Return", "D", "Escape")
    ann.drag((10, 10), (50, 40))
    ann.search("444")
    ann.press("D")
    whole = next(entry.hid for entry in study.checklist if entry.scope == "frame")
    ann.search(str(whole))
    box = (Box(10, 10, 40, 30),)
    regions = {key: tag.regions for key, tag in ann.tags().items()}
    assert regions == {(0, 457): box, (1, 444): (), (2, 444): box, (3, whole): ()}


def test_a_search_without_a_match_tags_nothing(ann):
    ann.tag("444")
    ann.press("D")
    ann.tag("qzqzqz")
    assert set(ann.tags()) == {(0, 444)}


@pytest.mark.parametrize("way", ["frame", "entry", "workspace", "close"])
def test_a_note_that_is_being_typed_is_never_lost(ann, study, way):
    ann.tag("444")
    ann.press("N")
    ann.type("half a thou")
    space = ann.space
    if way == "frame":
        ann.click(space.pages.strip.viewport(), space.pages.strip.cell_rect(2).center())
    elif way == "entry":
        ann.press("Down")
    elif way == "workspace":
        space.hide()
    else:
        ann.window.close_study()
    (tag,) = study.desk("Ann").opinions("road", kitti_id(0))
    assert tag.note == "half a thou"


def test_a_note_that_cannot_be_saved_is_offered_again(ann, monkeypatch):
    def refuse(*args, **parts):
        raise UserError("The disk is full.")

    ann.tag("444")
    ann.press("N")
    ann.type("kept")
    with monkeypatch.context() as patch:
        patch.setattr(ann.space.context.desk, "tag", refuse)
        ann.press("Return", "D")
    click(ann.window, "Try again")
    assert ann.tags()[0, 444].note == "kept"


def test_reopening_brings_back_the_frame_and_keys_and_undo_goes_to_its_frame(ann, sit_down, study):
    ann.press("D")
    ann.tag("444")
    ann.press("D", "D")
    ann = sit_down(study)
    assert ann.where == ("road", kitti_id(3))
    ann.press("Ctrl+Z")
    assert (ann.space.browser.frame, ann.tags()) == (kitti_id(1), {})
    ann.press("End", "1")
    assert set(ann.tags()) == {(4, 444)}


def test_copying_keeps_a_tag_that_is_there(ann):
    ann.tag("444")
    ann.press("D")
    ann.drag((10, 10), (50, 40))
    ann.press("A", "C")
    assert ann.tags()[1, 444].regions == (Box(10, 10, 40, 30),)


def test_a_whole_dataset_is_tagged_in_the_background_and_undone_in_one_step(sit_down, tmp_path):
    with Study.create(tmp_path / "many.hazop") as study:
        study.add(huge_dataset(tmp_path / "many", 600, size=(16, 8), truth=None))
        ann = sit_down(study)
    ann.space.tagger.choose(0)
    ann.run("tag.dataset")
    assert "600 frames" in ann.answer("Tag them all")
    ann.until(lambda: ann.space.browser.overview.found[0] == 600)
    ann.press("Ctrl+Z")
    ann.until(lambda: ann.space.browser.overview.found[0] == 0)
    assert ann.space.context.desk.next_label() is None


def test_the_key_of_an_entry_that_has_left_the_checklist_tags_nothing(ann, study, tmp_path):
    ann.tag("444")
    ann.press("D")
    (tmp_path / "list.csv").write_text("hid,location,title,criterion\n0,Sky,Dark,It is dark.\n")
    ann.space.context.act(lambda: study.revise_checklist(tmp_path / "list.csv"))
    ann.space.tagger.choose(0)
    ann.press("1")
    assert ann.tags() == {}
