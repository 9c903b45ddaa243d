import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hazop_annotator import Box, Study, UserError
from hazop_annotator.analysis import records
from hazop_annotator.study.review.rulings import rule, withdraw_ruling
from tests.builders import kitti_dataset, kitti_id
from tests.teamwork import reviewed_and_searched

FIRST, SECOND, THIRD = map(kitti_id, range(3))
BOX = Box(10, 10, 30, 30)


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(kitti_dataset(tmp_path / "road"))
        yield made


def everything(desk):
    return [desk.opinions(None, frame) for frame in (FIRST, SECOND, THIRD)], reviewed_and_searched(
        desk
    )


def test_changing_one_part_of_a_tag_keeps_the_rest(study):
    ann = study.desk("Ann")
    ann.tag(None, FIRST, 444, [BOX], severity=2)
    ann.tag(None, FIRST, 444, note="the wall")
    (tag,) = ann.opinions(None, FIRST)
    assert (tag.regions, tag.severity, tag.note) == ((BOX,), 2, "the wall")


def test_saying_the_same_again_is_no_action(study):
    ann = study.desk("Ann")
    assert ann.tag(None, None, 0) == 3
    assert ann.tag(None, FIRST, 0) == 0
    assert ann.undo().label == "Tag 0 on 3 frames"
    assert ann.undo() is None


@pytest.mark.parametrize(
    ("frames", "hid", "named"), [([FIRST, "nope"], 444, "nope"), (FIRST, 7777, "7777")]
)
def test_an_unknown_frame_or_hid_is_named_and_changes_nothing(study, frames, hid, named):
    with pytest.raises(UserError, match=named):
        study.desk("Ann").tag(None, frames, hid)
    assert study.table("findings").empty


def test_undo_and_redo_survive_a_restart_and_touch_only_ones_own_work(study):
    study.desk("Ann").tag(None, FIRST, 444)
    study.desk("Bob").tag(None, SECOND, 444)
    with Study.open(study.path) as again:
        again.desk("Ann").undo()
    assert list(study.table("findings")["frame"]) == [SECOND]
    study.desk("Ann").redo()
    assert list(study.table("findings")["frame"]) == [FIRST, SECOND]


def test_undo_leaves_a_ruling_that_someone_has_since_replaced(study):
    ann, bob = study.desk("Ann"), study.desk("Bob")
    ann.tag(None, FIRST, 444)
    rule(ann, None, FIRST, 444, "accept")
    rule(bob, None, FIRST, 444, "reject")
    assert ann.undo().skipped == 1
    assert list(study.table("findings")["status"]) == ["ruled-out"]
    withdraw_ruling(ann, None, FIRST, 444)
    assert list(study.table("findings")["status"]) == ["single"]


frames = st.sampled_from([FIRST, SECOND, [FIRST, THIRD], None])
hids = st.sampled_from([0, 444])
deeds = st.one_of(
    st.tuples(st.sampled_from(["tag", "reject", "withdraw"]), frames, hids),
    st.tuples(st.just("add_region"), frames, hids, st.sampled_from([BOX, Box(1, 2, 3, 4)])),
    st.tuples(st.just("mark_reviewed"), frames, st.booleans()),
    st.tuples(st.just("mark_searched"), hids, st.booleans()),
)


@given(st.lists(deeds, max_size=8))
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_undo_and_redo_walk_through_every_earlier_state(study, history):
    ann = study.desk("Ann")
    states = [everything(ann)]
    for method, *arguments in history:
        if getattr(ann, method)(None, *arguments):
            states.append(everything(ann))
    for state in reversed(states[:-1]):
        ann.undo()
        assert everything(ann) == state
    for state in states[1:]:
        ann.redo()
        assert everything(ann) == state


def test_others_tags_show_only_where_the_blind_was_lifted(study):
    ann = study.desk("Ann")
    study.desk("Bob").tag(None, None, 444)
    ann.blind.see_tags(None, FIRST)
    assert [tag.analyst for tag in ann.opinions(None, FIRST)] == ["Bob"]
    assert ann.opinions(None, SECOND) == []
    assert ann.undo() is None


def test_a_study_can_forbid_lifting_the_blind(study):
    study.change_settings("Lead", allow_unblinding=False)
    for see in (study.desk("Ann").blind.see_tags, study.desk("Ann").blind.see_errors):
        with pytest.raises(UserError, match="blind"):
            see(None, FIRST)


def test_an_opinion_given_or_redrawn_after_seeing_errors_is_assisted(study):
    ann = study.desk("Ann")
    ann.tag(None, FIRST, 0)
    ann.tag(None, FIRST, 5)
    ann.blind.see_errors(None, FIRST)
    ann.tag(None, FIRST, 0, note="only a note")
    ann.add_region(None, FIRST, 5, BOX)
    ann.tag(None, [FIRST, SECOND], 444)
    assert [tag.assisted for tag in ann.opinions(None, FIRST)] == [False, True, True]
    assert not ann.opinions(None, SECOND)[0].assisted


def test_what_a_prompt_changes_is_kept_as_it_stood(study):
    ann = study.desk("Ann")
    ann.tag(None, FIRST, 444, [BOX])
    ann.blind.note_prompt(None, FIRST, 444)
    ann.reject(None, FIRST, 444)
    ann.tag(None, FIRST, 0)
    assert [each.origin for each in ann.opinions(None, FIRST)] == ["blind", "prompted"]
    assert list(records.unprompted_opinions(study.store)["says"]) == ["yes"]
    ann.undo(), ann.undo()
    assert records.unprompted_opinions(study.store).empty
