import pytest

from hazop_annotator.study.review.rulings import settle_conflict
from hazop_annotator.study.team import conflicts
from hazop_annotator.study.team.analyst_names import rename_analyst
from tests.teamwork import F0, F1, F2, GLARE, copy_of, new_study, said


@pytest.fixture
def copies(tmp_path, kept):
    ours = kept(new_study(tmp_path / "ours.hazop", tmp_path / "road"))
    theirs = kept(copy_of(ours, "theirs"))
    ours.desk("Ann").tag(None, F0, GLARE)
    theirs.desk("Ben").reject(None, F0, GLARE)
    return ours, theirs


def keep(study, version):
    conflicts.reveal(study.desk("Cy"))
    conflict = conflicts.visible(study.desk("Cy")).table.iloc[0]
    settle_conflict(study.desk("Cy"), conflict["key"], conflict[version])


def test_a_rename_to_a_name_that_a_merge_brings_joins_nobody(copies, tmp_path):
    ours, theirs = copies
    rename_analyst(ours.desk("Ann"), "Ann", "Ben")
    desk = ours.desk("Ben")
    desk.tag(None, F1, GLARE)
    (tmp_path / "tags.csv").write_text(f"frame,hid\n{F2},{GLARE}\n")
    ours.import_tags(tmp_path / "tags.csv", "Ben")
    assert ours.analysts == ["Ben"]
    assert "Ann was renamed to Ben" in " ".join(ours.merge(theirs.path).notes)
    theirs.merge(ours.path)
    apart = {(frame, "Ann", GLARE, "yes") for frame in (F0, F1, F2)} | {(F0, "Ben", GLARE, "no")}
    assert said(ours) == said(theirs) == apart
    assert desk.analyst == "Ann" and ours.desk("Ben").undo() is None
    assert ours.table("conflicts")[["counts", "outvoted"]].to_numpy().tolist() == [
        ["named Ann", "one person with Ben"]
    ]
    keep(ours, "counting_state")
    assert said(ours) == apart and ours.table("conflicts").empty


def test_two_renames_to_one_name_join_nobody(copies):
    ours, theirs = copies
    rename_analyst(ours.desk("Ann"), "Ann", "Sam")
    rename_analyst(theirs.desk("Ben"), "Ben", "Sam")
    assert ours.merge(theirs.path).conflicts == 2
    assert said(ours) == {(F0, "Ann", GLARE, "yes"), (F0, "Ben", GLARE, "no")}


def test_a_name_that_was_given_up_is_free_for_its_next_owner(copies):
    ours, theirs = copies
    rename_analyst(ours.desk("Ann"), "Ann", "Ben")
    rename_analyst(ours.desk("Ann"), "Ben", "Bea")
    assert ours.desk("Ben").analyst == "Bea"
    assert ours.merge(theirs.path).conflicts == 0
    assert said(ours) == {(F0, "Bea", GLARE, "yes"), (F0, "Ben", GLARE, "no")}


@pytest.mark.parametrize(("version", "says"), [("counting_state", "no"), ("outvoted_state", "yes")])
def test_an_opinion_that_a_join_hides_is_a_conflict(copies, version, says):
    ours, theirs = copies
    rename_analyst(ours.desk("Ann"), "Ann", "Ben")
    ours.merge(theirs.path)
    rename_analyst(ours.desk("Ann"), "Ann", "Ben", join=True)
    assert ours.table("conflicts")[["counts", "outvoted"]].to_numpy().tolist() == [
        ["no, blind", "yes, blind"]
    ]
    keep(ours, version)
    assert said(ours) == {(F0, "Ben", GLARE, says)} and ours.table("conflicts").empty
