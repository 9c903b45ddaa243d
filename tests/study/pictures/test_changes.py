"""A tag belongs to its picture."""

import json
import os
import shutil

import cv2
import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.regions import Box
from hazop_annotator.store.freshness import pictures
from hazop_annotator.study.candidates import search
from hazop_annotator.study.pictures import changes
from hazop_annotator.study.review import rulings
from hazop_annotator.study.team.team_folder import TeamFolder
from tests.builders import kitti_dataset, kitti_id, write_image
from tests.picture_changes import (
    LEFT,
    RIGHT,
    as_format_1,
    delete_and_renumber,
    replace_view,
    save_again,
    view,
)
from tests.teamwork import (
    F0,
    F1,
    F2,
    F3,
    GLARE,
    MIRROR,
    OTHER,
    copy_of,
    new_study,
    reviewed_and_searched,
    statuses,
    tables,
)

CHANGED, BOX = "image-changed", [Box(8, 8, 40, 30)]


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def study(tmp_path, data):
    with new_study(tmp_path / "work.hazop", data) as made:
        yield made


@pytest.fixture
def colleague(study, tmp_path, kept):
    """A copy of the study, on a copy of the data in which the second frame differs."""
    theirs = shutil.copytree(tmp_path / "data", tmp_path / "theirs")
    replace_view(theirs, 1, RIGHT)
    other = kept(copy_of(study, "other"))
    other.relink(None, theirs)
    return other


@pytest.mark.parametrize("layer", [LEFT, RIGHT])
def test_another_image_takes_a_tag_out_of_every_figure(study, data, layer, cli):
    for name in ("Ann", "Bob"):
        study.desk(name).tag(None, F1, GLARE, BOX)
        study.desk(name).mark_reviewed(None, [F0, F1])
    rulings.rule(study.desk("Cy"), None, F1, GLARE, "accept")
    before, original = tables(study), view(data, 1, layer).read_bytes()
    replace_view(data, 1, layer)
    study.refresh()

    assert statuses(study) == {(F1, GLARE): CHANGED}
    assert study.table("coverage").set_index("hid").at[GLARE, "road"] == CHANGED
    assert study.table("missing").set_index("hid").at[GLARE, "state"] == "unusable"
    assert cli("gate", study.path, "--require", GLARE).code == 1
    assert study.table("review")["reason"].tolist() == [CHANGED]
    overall = study.table("agreement").iloc[0]
    assert (overall["units"], overall["both_yes"]) == (len(study.checklist), 0)
    assert reviewed_and_searched(study.desk("Ann"))[0] == [0]

    view(data, 1, layer).write_bytes(original)
    study.refresh()
    assert tables(study) == before


def test_saving_again_without_loss_and_new_truth_change_nothing(study, data):
    grey = cv2.imread(str(view(data, 0)), cv2.IMREAD_GRAYSCALE)
    write_image(view(data, 0), grey)
    study.desk("Ann").tag(None, [F0, F1], GLARE, BOX)
    study.desk("Ann").mark_reviewed(None, None)
    before = tables(study)
    save_again(data, lossy=False)  # which also makes the grey one RGB
    write_image(view(data, 1), cv2.imread(str(view(data, 1)))[..., ::-1].astype(np.uint16) * 257)
    write_image(view(data, 1, "disp_occ_0"), np.full((64, 96), 999, np.uint16))
    study.refresh()
    assert tables(study) == before
    assert study.changed_pictures() == []


def test_one_action_moves_all_work_after_a_renumbering(study, data):
    ann, bob = study.desk("Ann"), study.desk("Bob")
    ann.tag(None, [F0, F1, F2], GLARE, BOX)
    ann.tag(None, F1, OTHER)
    bob.tag(None, F2, GLARE)
    bob.tag(None, F3, MIRROR, BOX)
    rulings.rule(bob, None, F3, MIRROR, "reject")
    ann.mark_reviewed(None, [F1, F3])
    search.dismiss(ann, None, F2, MIRROR)
    ann.blind.see_errors(None, F2)
    delete_and_renumber(data, 1)
    study.refresh()
    stale = tables(study)
    assert [each[1:3] for each in study.changed_pictures()] == [(F1, ""), (F2, F1), (F3, F2)]

    assert study.move_tags(by="Cy") == 2
    found = statuses(study)
    (aside,) = {frame for frame, _ in found} - {F0, F1, F2}
    assert found == {
        (F0, GLARE): "single",
        (F1, GLARE): "confirmed",
        (F1, OTHER): CHANGED,  # its picture was deleted
        (F2, MIRROR): "ruled-out",
        (aside, GLARE): "no-gt",  # it was in the way
    }
    assert reviewed_and_searched(ann)[0] == [2]
    assert not ann.blind.hides_errors(None, F1)
    assert study.keep_tags() == 0  # the deleted picture's tag is not for its neighbour
    study.desk("Cy").undo()
    assert tables(study) == stale
    study.desk("Cy").redo()
    assert statuses(study) == found
    assert search.restore_dismissed(ann, None, MIRROR) == 1


def test_swapped_frames_swap_their_tags_and_one_frame_takes_those_in_its_way(study, data):
    study.desk("Ann").tag(None, F0, GLARE, BOX, note="first")
    study.desk("Ann").tag(None, F1, GLARE, note="second")
    for layer in (LEFT, RIGHT):
        first, second = (view(data, number, layer).read_bytes() for number in (0, 1))
        view(data, 0, layer).write_bytes(second)
        view(data, 1, layer).write_bytes(first)
    assert study.keep_tags() == 0
    assert study.move_tags(frames=F0) == 2
    assert study.table("tags")["note"].tolist() == ["second", "first"]
    assert set(statuses(study).values()) == {"single"}


def test_tags_are_kept_on_one_frame_or_a_whole_dataset_saved_as_jpeg(study, data):
    study.desk("Ann").tag(None, [F0, F1], GLARE, BOX)
    study.desk("Ann").mark_reviewed(None, None)
    rulings.rule(study.desk("Bob"), None, F1, GLARE, "accept")
    before = tables(study)
    save_again(data, lossy=True)
    assert study.keep_tags(frames=F0, by="Cy") == 1
    assert statuses(study) == {(F0, GLARE): "single", (F1, GLARE): CHANGED}
    assert study.keep_tags(by="Cy") == 3
    assert tables(study) == before
    study.desk("Cy").undo()
    assert statuses(study) == {(F0, GLARE): "single", (F1, GLARE): CHANGED}


def test_moving_and_keeping_after_a_look_at_the_errors_change_no_load(study, data):
    ann = study.desk("Ann")
    ann.tag(None, [F1, F2, F3], GLARE, BOX)
    rulings.rule(ann, None, F1, GLARE, "reject")
    ann.blind.see_errors(None, None)
    ann.tag(None, F2, GLARE, [Box(0, 0, 96, 64)])
    rulings.rule(ann, None, F3, GLARE, "reject")
    loads = [0, 40 * 30 / (96 * 64), 40 * 30 / (96 * 64)]
    assert study.table("findings")["load"].tolist() == loads
    delete_and_renumber(data, 0)
    study.refresh()
    study.move_tags(by="Ann")
    assert study.table("findings")["load"].tolist() == loads
    save_again(data, lossy=True)
    study.refresh()
    study.keep_tags(by="Ann")
    assert study.table("findings")["load"].tolist() == loads


def test_saying_it_again_confirms_ones_own_work_but_a_note_does_not(study, data):
    ann = study.desk("Ann")
    ann.tag(None, F0, GLARE, BOX)
    ann.mark_reviewed(None, F0)
    replace_view(data, 0)
    study.refresh()
    ann.tag(None, F0, GLARE, note="hm")
    ann.tag(None, None, GLARE)
    assert statuses(study)[F0, GLARE] == CHANGED
    assert (ann.tag(None, F0, GLARE), ann.mark_reviewed(None, F0)) == (1, 1)
    assert (ann.tag(None, F0, GLARE), ann.mark_reviewed(None, F0)) == (0, 0)
    assert statuses(study)[F0, GLARE] == "single"


def test_the_picture_is_the_one_that_was_shown_not_the_one_that_is_measured(study, data):
    desk = study.desk("Ann", measures=False)
    desk.tag(None, F0, GLARE)
    replace_view(data, 0)
    desk.note_shown("road", F1, changes.stamp_of(study.layers(None, F1)))
    replace_view(data, 1)
    desk.tag(None, F1, GLARE)
    replace_view(data, 2)
    desk.tag(None, F2, GLARE)
    study.measure()
    assert list(statuses(study).values()) == [CHANGED, CHANGED, "single"]


def test_work_on_very_many_frames_reads_none_yet_notices_a_change(study, data, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_AT_ONCE", 2)
    study.desk("Ann").mark_reviewed(None, None)
    study.refresh()
    assert pictures.count_unread(study.store) == 4
    replace_view(data, 0)
    shutil.copy2(view(data, 1), data / "copy")
    (data / "copy").replace(view(data, 1))
    study.refresh()
    assert reviewed_and_searched(study.desk("Ann"))[0] == [1, 2, 3]


def test_a_file_of_the_same_size_and_time_is_another_picture(study, data):
    save_again(data, lossy=False)
    study.desk("Ann").tag(None, F0, GLARE)
    was = view(data, 0).stat()
    view(data, 0).write_bytes(view(data, 1).read_bytes())
    os.utime(view(data, 0), ns=(was.st_atime_ns, was.st_mtime_ns))
    assert view(data, 0).stat().st_size == was.st_size
    with Study.open(study.path, read_only=True) as reader:
        assert statuses(reader) == {(F0, GLARE): CHANGED}


@pytest.mark.parametrize("way", ["merge", "team folder"])
def test_a_colleagues_tag_on_another_image_does_not_count_here(study, colleague, tmp_path, way):
    study.desk("Ann").tag(None, F0, GLARE, BOX)
    colleague.desk("Bob").tag(None, [F0, F1, F2], GLARE, BOX)
    (tmp_path / "team").mkdir()

    def exchange():
        if way == "merge":
            study.merge(colleague.path), colleague.merge(study.path)
        else:
            for each in (colleague, study, colleague):
                TeamFolder(each, tmp_path / "team").join()

    exchange()
    assert list(statuses(study).values()) == ["confirmed", CHANGED, "single"]
    assert list(statuses(colleague).values()) == ["confirmed", "single", "single"]
    study.keep_tags(frames=F1, by="Ann")
    exchange()
    assert tables(study) == tables(colleague)


def test_a_dataset_saved_anew_is_still_that_dataset(study, data, tmp_path, kept):
    study.desk("Ann").tag(None, F0, GLARE)
    other = kept(copy_of(study, "other"))
    save_again(shutil.copytree(data, tmp_path / "anew"), lossy=False)
    other.relink(None, tmp_path / "anew")
    other.desk("Bob").tag(None, F0, GLARE)
    study.merge(other.path)
    assert statuses(study) == {(F0, GLARE): "confirmed"}
    save_again(data, lossy=True)
    assert study.refresh()[0].warnings
    study.keep_tags()
    assert not study.refresh()[0].warnings


def test_two_who_keep_the_same_tags_are_in_no_conflict(study, data, tmp_path, kept):
    study.desk("Ann").tag(None, F0, GLARE)
    other = kept(copy_of(study, "other"))
    save_again(data, lossy=True)
    study.keep_tags(by="Ann")
    view(data, 0).touch()
    other.keep_tags(by="Bob")
    assert study.merge(other.path).conflicts == 0
    assert statuses(study) == {(F0, GLARE): "single"}


def test_exports_put_no_region_on_another_picture_and_read_back(study, data, tmp_path):
    study.desk("Ann").tag(None, [F0, F1], GLARE, BOX)
    study.desk("Ann").mark_reviewed(None, F1)
    rulings.rule(study.desk("Bob"), None, F1, GLARE, "accept")
    original = view(data, 1).read_bytes()
    replace_view(data, 1)
    study.refresh()
    study.export("masks", tmp_path / "masks")
    assert [F0 in str(each) for each in (tmp_path / "masks").rglob("*.png")] == [True]
    copies = []
    for name, path in (("tags", "tags.csv"), ("coco", "coco.json"), ("labelme", "labelme")):
        study.export(name, tmp_path / path)
        with new_study(tmp_path / f"{name}.hazop", data) as fresh:
            fresh.import_tags(tmp_path / path)
            assert tables(fresh) == tables(study), name
            copies.append(fresh.path)
    assert len(json.loads((tmp_path / "coco.json").read_text())["annotations"]) == 1
    view(data, 1).write_bytes(original)
    with Study.open(copies[0]) as fresh:
        assert statuses(fresh) == {(F0, GLARE): "single", (F1, GLARE): "confirmed"}


@pytest.mark.parametrize("scored", [False, True])
def test_format_1_adopts_the_pictures_whose_stamps_match(study, data, tmp_path, scored):
    study.desk("Ann").tag(None, [F0, F1, F2], GLARE, BOX)
    old = as_format_1(study, tmp_path / "old.hazop", scored=scored)
    replace_view(data, 1, RIGHT)
    with Study.open(old) as migrated:
        assert list(statuses(migrated).values()) == ["single", CHANGED, "single"]
        migrated.keep_tags()
        delete_and_renumber(data, 0)
        migrated.refresh()
        assert migrated.move_tags() == 2
        found = statuses(migrated)
        assert (found[F0, GLARE], found[F1, GLARE]) == ("single", "single")


def test_format_1_with_its_dataset_copied_opens_whole(study, data, tmp_path):
    study.desk("Ann").tag(None, [F0, F1], GLARE, BOX)
    old = as_format_1(study, tmp_path / "old.hazop")
    for path in data.rglob("*.png"):
        os.utime(path, (0, 0))
    replace_view(data, 1)  # which its fingerprint tells
    with Study.open(old) as migrated:
        assert list(statuses(migrated).values()) == ["single", CHANGED]


def test_an_older_copy_merges_with_the_pictures_that_it_was_tagged_on(study, colleague, tmp_path):
    study.desk("Ann").tag(None, F1, MIRROR, BOX)
    colleague.desk("Bob").tag(None, [F0, F1], GLARE, BOX)
    ours, theirs = (
        as_format_1(s, tmp_path / f"{n}.hazop") for n, s in enumerate((study, colleague))
    )
    with Study.open(ours) as migrated:
        migrated.merge(theirs)
        expected = {(F0, GLARE): "single", (F1, GLARE): CHANGED, (F1, MIRROR): "single"}
        assert statuses(migrated) == expected


def test_the_command_lists_moves_and_keeps(cli, tmp_path):
    data, path = kitti_dataset(tmp_path / "road", 5), tmp_path / "work.hazop"
    with new_study(path, data) as study:
        study.desk("Ann").tag(None, [F0, kitti_id(4)], GLARE)
    delete_and_renumber(data, 3)
    replace_view(data, 0)
    assert cli("gate", path, "--require", GLARE).code == 1
    assert "1 frame shows another picture" in cli("export", path, "findings").err
    assert cli("pictures", path).out.splitlines()[1:] == [
        f"road,{F0},,false,1,0,0,0",
        f"road,{kitti_id(4)},{F3},true,1,0,0,0",
    ]
    assert "Moved the work of 1 frame." in cli("pictures", path, "--move").err
    assert len(cli("pictures", path, F0, "--keep").out.splitlines()) == 1
    assert cli("export", path, "findings").out.count(",single,") == 2
    assert cli("undo", path).code == 0
    assert cli("export", path, "findings").out.count(",single,") == 1
