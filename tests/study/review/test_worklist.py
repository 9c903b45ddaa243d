import pytest

from hazop_annotator.study.review import rulings
from hazop_annotator.study.review.worklist import QUEUES, Worklist
from tests.teamwork import F0, F1, F2, GLARE, new_study


@pytest.fixture
def ann(tmp_path):
    """Of three disputes between her colleagues, she has judged the last one's frame."""
    with new_study(tmp_path / "s.hazop", tmp_path / "road", frames=3) as study:
        study.desk("Ben").tag(None, None, GLARE)
        study.desk("Cy").reject(None, None, GLARE)
        study.desk("Ann").mark_reviewed(None, F2)
        yield study.desk("Ann")


def disputes(desk):
    worklist = Worklist(desk, QUEUES[0])
    worklist.take(worklist.reread(), 0)
    return worklist


def named(worklist):
    return [each and each.frame for each in map(worklist.shown, range(len(worklist)))]


def test_it_names_nothing_that_the_analyst_has_not_been_shown(ann):
    worklist = disputes(ann)
    assert named(worklist) == [None] * 3 and worklist.status(0) == ("", "")
    assert worklist.open(0) is None
    assert [each.frame for each in worklist.upcoming(0)] == [F2]
    worklist.reveal(range(3))
    worklist.skip_judging(1)
    assert named(worklist) == [None, F1, F2] and worklist.status(1)[0] == "disputed"


def test_a_decided_finding_keeps_its_place_only_if_it_was_visited(ann):
    worklist = disputes(ann)
    worklist.skip_judging()
    worklist.open(1)
    for frame in (F0, F1):
        rulings.rule(ann, None, frame, GLARE, "reject")
    assert worklist.mark_decided(1) == 2
    assert worklist.take(worklist.reread(), 2) == 1
    assert [worklist.waits(place) for place in range(len(worklist))] == [False, True]
