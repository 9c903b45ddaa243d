"""An undo takes back only one's own revision, whenever the copies meet."""

import itertools

import pytest

from hazop_annotator.analysis import records
from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.store.log import revisions
from hazop_annotator.study.review.rulings import rule
from tests.teamwork import F0, GLARE, copy_of, new_study


@pytest.fixture(params=[1, -1], ids=["the later id wins", "the earlier id wins"])
def copies(request, tmp_path, kept, monkeypatch):
    """Ann has accepted a finding, and Ben has rejected it in his copy."""
    ids = itertools.count(1000, request.param)
    monkeypatch.setattr(revisions.secrets, "token_bytes", lambda size: next(ids).to_bytes(size))
    checklist = Checklist("one", "stereo", (Entry(GLARE),))
    anns = kept(new_study(tmp_path / "ann.hazop", tmp_path / "road", 1, checklist))
    anns.desk("Cy").tag(None, F0, GLARE)
    bens = kept(copy_of(anns, "ben"))
    rule(anns.desk("Ann"), None, F0, GLARE, "accept")
    rule(bens.desk("Ben"), None, F0, GLARE, "reject")
    return anns, bens


def meet(anns, bens):
    """Who the ruling that counts is by, and the number of conflicts. Both copies must agree."""
    anns.merge(bens.path)
    bens.merge(anns.path)
    ours, theirs = (
        (list(records.rulings(each.store)["reviewer"]), len(revisions.conflicts(each.store)))
        for each in (anns, bens)
    )
    assert ours == theirs
    return ours


@pytest.mark.parametrize("has_met", [True, False])
def test_the_others_ruling_stays_until_they_undo_it(copies, has_met):
    anns, bens = copies
    assert not has_met or meet(anns, bens)[1] == 1
    assert anns.desk("Ann").undo().skipped == 0
    assert meet(anns, bens) == (["Ben"], 0)
    assert list(anns.table("findings")["status"]) == ["ruled-out"]
    anns.desk("Ann").redo()
    assert meet(anns, bens)[1] == 1
    anns.desk("Ann").undo()
    bens.desk("Ben").undo()
    assert meet(anns, bens) == ([], 0)
    bens.desk("Ben").redo()
    assert meet(anns, bens) == (["Ben"], 0)


def test_undoing_what_settled_a_conflict_opens_it_again(copies):
    anns, bens = copies
    before = meet(anns, bens)
    rule(anns.desk("Ann"), None, F0, GLARE, "accept", reason="after all")
    assert meet(anns, bens) == (["Ann"], 0)
    anns.desk("Ann").undo()
    assert meet(anns, bens) == before
    anns.desk("Ann").undo()
    assert meet(anns, bens) == (["Ben"], 0)


def test_an_undo_to_an_earlier_ruling_does_not_outvote_the_others(copies):
    anns, bens = copies
    rule(anns.desk("Ann"), None, F0, GLARE, "accept", reason="after all")
    anns.desk("Ann").undo()
    assert meet(anns, bens) == (["Ben"], 1)
    assert (list(anns.table("rulings")["reviewer"]), len(anns.table("conflicts"))) == (["Ben"], 1)


def test_the_same_value_from_someone_else_stays(copies):
    anns, bens = copies
    anns.change_settings("Ann", min_area=0.25)
    bens.change_settings("Ben", min_area=0.25)
    meet(anns, bens)
    anns.desk("Ann").undo()
    meet(anns, bens)
    assert anns.settings.min_area == bens.settings.min_area == 0.25
    anns.change_settings("Ann", min_area=0.5)
    for share in (0.75, 0.5):
        anns.change_settings("Ben", min_area=share)
    assert anns.desk("Ann").undo().skipped == 1
    assert anns.settings.min_area == 0.5
