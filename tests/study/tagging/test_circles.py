"""What someone does who knows the errors, by whatever way, moves no frame in a comparison."""

import shutil

import pytest

from hazop_annotator import Study
from hazop_annotator.regions import Box
from hazop_annotator.report import write_report
from hazop_annotator.study.coverage import compact
from hazop_annotator.study.review import rulings
from tests.builders import kitti_dataset, kitti_id
from tests.fake_scores import put_scores

FRAMES = [kitti_id(number) for number in range(8)]
TAGGED, EASY, HARD_UNTAGGED = FRAMES[:4], FRAMES[:2], FRAMES[6]
QUARTER, OTHER_QUARTER = Box(48, 0, 48, 32), Box(48, 32, 48, 32)


@pytest.fixture
def study(tmp_path):
    """The tags mean nothing: half of the tagged frames are hard, and half of the others."""
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(kitti_dataset(tmp_path / "road", frames=8))
        made.desk("Ann").tag("road", TAGGED, 444, [QUARTER])
        errors = dict(zip(FRAMES, [2, 2, 60, 60] * 2, strict=True))
        put_scores(made, "road", "net", errors, real_content=True)
        yield made


def auc(study):
    return study.table("correlation").query("against == 'others'")["auc"].iat[0]


def is_assisted(study, dataset, frame, analyst="Cy"):
    study.desk(analyst).tag(dataset, frame, 5)
    tags = study.table("tags").query("hid == 5")
    return tags.set_index(["dataset", "frame", "analyst"]).loc[
        (dataset, frame, analyst), "assisted"
    ]


def test_ruling_out_easy_frames_after_an_export_makes_no_correlation(study, cli):
    assert cli("export", study.path, "scores").code == 0
    assert cli("rule", study.path, EASY[0], 444, "reject").code == 0
    assert study.table("findings")["status"].tolist().count("ruled-out") == 1
    assert auc(study) == 0.5
    rulings.rule(study.desk("Someone else"), None, EASY[1], 444, "reject")
    assert auc(study) > 0.5


def test_tags_withdrawals_and_reviews_after_an_export_are_assisted(study):
    study.table("scores", by="Ann")
    desk = study.desk("Ann")
    desk.withdraw(None, EASY[0], 444)
    desk.tag(None, HARD_UNTAGGED, 444)
    desk.mark_reviewed(None, FRAMES[4:6])
    assert study.table("tags")["assisted"].sum() == 3
    assert auc(study) == 0.5
    assert desk.blind.hides_errors(None, HARD_UNTAGGED)


def test_an_export_gives_away_only_its_own_frames(study, tmp_path):
    write_report(study, tmp_path / "report.html", by="Cy")
    assert is_assisted(study, "road", HARD_UNTAGGED)
    assert not is_assisted(study, "road", FRAMES[4])
    study.table("scores", by="Cy")
    study.add(kitti_dataset(tmp_path / "city", frames=2, seed=9))
    assert is_assisted(study, "road", FRAMES[5])
    assert not is_assisted(study, "city", FRAMES[0])


def test_an_export_from_a_read_only_copy_counts_too(study, tmp_path):
    with Study.open(shutil.copy(study.path, tmp_path / "copy.hazop"), read_only=True) as copy:
        copy.table("scores", by="Cy")
    Study.open(study.path).close()
    assert is_assisted(study, "road", FRAMES[4])


def test_what_was_exported_merges(study, tmp_path):
    study.hand_out(tmp_path / "copy.hazop")
    with Study.open(tmp_path / "copy.hazop") as copy:
        copy.table("scores", by="Cy")
        rulings.rule(copy.desk("Cy"), None, EASY[0], 444, "reject")
    study.merge(tmp_path / "copy.hazop")
    assert auc(study) == 0.5


@pytest.mark.parametrize("name", ["road", "renamed"])
def test_a_compact_folder_and_its_originals_give_each_other_away(study, tmp_path, name):
    compact.write_folder(study, tmp_path / "small")
    (original,) = study.table("compact")["frame"]
    study.desk("Di").blind.see_errors("road", original)
    if name != "road":
        study.rename_dataset("road", name)
    study.add(tmp_path / "small")
    assert is_assisted(study, "small", f"road/{original}", "Di")
    study.desk("Cy").blind.see_errors("small", None)
    assert not study.desk("Cy").blind.hides_errors(name, original)
    assert is_assisted(study, name, original)
    assert not is_assisted(study, name, FRAMES[7])


def test_so_does_a_dataset_that_was_added_twice_though_it_is_removed_again(study, tmp_path):
    study.add(shutil.copytree(tmp_path / "road", tmp_path / "twin"))
    study.desk("Cy").blind.see_errors("twin", FRAMES[4])
    study.remove_dataset("twin")
    assert is_assisted(study, "road", FRAMES[4])
    assert not is_assisted(study, "road", FRAMES[5])


def test_of_merged_entries_only_the_blind_part_adds_load(study, tmp_path):
    desk = study.desk("Ann")
    desk.tag(None, FRAMES[0], 449, [OTHER_QUARTER])
    desk.tag(None, FRAMES[4], 449, [OTHER_QUARTER])
    desk.blind.see_errors(None, None)
    desk.tag(None, FRAMES[1:3], 449, [OTHER_QUARTER])
    desk.withdraw(None, FRAMES[1], 449)
    desk.tag(None, FRAMES[4:6], 444, [QUARTER])
    (tmp_path / "list.yaml").write_text(
        "name: Short\ntask: stereo\nentries:\n- {hid: 444, title: Bare, criterion: It is bare.}\n"
        "decisions:\n- {hid: 449, duplicate_of: 444}\n"
    )
    study.revise_checklist(tmp_path / "list.yaml")
    desk.tag(None, FRAMES[0], 444, [Box(0, 0, 96, 64)])
    assert study.table("findings")["load"].tolist() == [0.5, 0.25, 0.25, 0.25, 0.25, 0]
    assert study.table("tags").query(f"frame == '{FRAMES[2]}'")["assisted"].all()
