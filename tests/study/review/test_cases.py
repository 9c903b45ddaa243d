import pytest

from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box, Polygon, paint
from hazop_annotator.store.log.history import describe
from hazop_annotator.study.review import cases, rulings
from hazop_annotator.study.review.cases import Finding
from tests.teamwork import F0, GLARE, MIRROR, new_study


@pytest.fixture
def study(tmp_path):
    with new_study(tmp_path / "s.hazop", tmp_path / "road", frames=1) as made:
        made.desk("Ann").tag(None, F0, GLARE, [Box(0, 0, 30, 30)])
        made.desk("Ann").tag(None, F0, MIRROR)
        yield made


def glare(study):
    return Finding("road", F0, study.frames().keys[0], GLARE)


def test_a_case_prompts_for_its_own_entry_only_and_tells_its_history(study):
    lead = study.desk("Lead")
    study.desk("Ben").mark_reviewed(None, F0)
    rulings.rule(lead, None, F0, GLARE, "reject", reason="a lamp")
    rulings.rule(lead, None, F0, GLARE, "relabel", new_hid=MIRROR)
    lead.undo()
    rulings.withdraw_ruling(lead, None, F0, GLARE)
    case = cases.open_case(lead, glare(study))
    assert [each.hid for each in lead.opinions(None, F0)] == [GLARE]
    assert (case.passed, case.ruling, case.drawers) == (["Ben"], None, ["Ann"])
    assert [describe(study.store, "ruling", event.state) for event in case.history] == [
        "reject, “a lamp”",
        f"relabel as {MIRROR}",
        "reject, “a lamp”",
        "withdrawn",
    ]


def test_a_study_that_stays_blind_shows_analysts_only_frames_that_they_judged(study):
    study.change_settings(allow_unblinding=False)
    ben = study.desk("Ben")
    ben.mark_searched(None, MIRROR)
    with pytest.raises(UserError, match="keeps analysts blind"):
        cases.open_case(ben, glare(study))
    ben.mark_reviewed(None, F0)
    for desk in ben, study.desk("A reviewer who does not tag"):
        assert cases.open_case(desk, glare(study)).drawers == ["Ann"]


def test_intersections():
    box, square = Box(0, 0, 30, 30), Polygon([(20, 25), (50, 25), (50, 50), (20, 50)])
    assert rulings.intersection([[box], [Box(20, 25, 30, 30)]], None) == (Box(20, 25, 10, 5),)
    shared = rulings.intersection([[box], [square]], (96, 64))
    assert (paint(shared, 96, 64) == paint([Box(20, 25, 10, 5)], 96, 64)).all()
    with pytest.raises(UserError, match="no pixel in common"):
        rulings.intersection([[box], [Box(30, 0, 5, 5)]], (96, 64))
