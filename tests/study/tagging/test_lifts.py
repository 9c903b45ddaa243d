import pytest

from hazop_annotator.errors import UserError
from hazop_annotator.study import Study
from hazop_annotator.study.tagging import lifts
from hazop_annotator.study.tagging.browsing import HARDEST, Choice
from tests.builders import kitti_dataset, kitti_id
from tests.fake_scores import put_scores

IDS = [kitti_id(number) for number in range(3)]


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(kitti_dataset(tmp_path / "road", frames=3))
        yield made


@pytest.fixture
def ann(study):
    """Ben's tags and a score are behind her blind."""
    study.desk("Ben").tag("road", IDS, 444)
    put_scores(study, "road", "mine", {IDS[0]: 30.0})
    return study.desk("Ann")


def test_asking_shows_nothing_and_a_lift_shows_only_its_frames_and_entry(ann):
    lift = lifts.for_tags(ann, "road", IDS[:2], 444)
    assert "on 2 frames?" in lift.question and "prompted" in lift.question
    assert ann.tags("road", IDS[0]) == []
    lift.apply()
    assert [len(ann.tags("road", frame)) for frame in IDS] == [1, 1, 0]
    assert lifts.for_tags(ann, "road", IDS[:2], 444) is None
    assert "on 1 frame?" in lifts.for_tags(ann, "road", IDS, 444).question
    assert "on 3 frames?" in lifts.for_tags(ann, "road", IDS).question


def test_a_desk_refuses_a_result_until_its_frame_is_lifted(ann):
    lifts.for_errors(ann, "road", IDS[:1]).apply()
    assert ann.result("road", IDS[0], "sad").shape == (64, 96)
    with pytest.raises(UserError, match="behind the blind"):
        ann.result("road", IDS[1], "sad")


def test_only_filters_that_give_something_away_need_a_lift(ann):
    assert lifts.for_choice(ann, "road", Choice("Tagged", 444, "Ann")) is None
    assert "prompted" in lifts.for_choice(ann, "road", Choice(analyst="Ben")).question
    for choice in (Choice(bin="E"), Choice(order=HARDEST)):
        assert "bins of every frame" in lifts.for_choice(ann, "road", choice).question


def test_the_whole_study_is_lifted_as_far_as_it_is_hidden(ann):
    assert "as prompted and assisted." in lifts.for_study(ann, tags=True, errors=True).question
    lifts.for_study(ann, tags=False, errors=True).apply()
    assert ann.blind.errors_seen("road").everywhere and ann.blind.tags_seen("road").is_empty
    assert "as prompted." in lifts.for_study(ann, tags=True, errors=True).question


def test_nothing_is_hidden_from_a_lone_analyst_without_scores(study):
    ann = study.desk("Ann")
    ann.tag("road", IDS, 444)
    assert lifts.for_tags(ann, "road", None) is None
    assert lifts.for_study(ann, tags=True, errors=True) is None


def test_a_study_that_forbids_it_refuses_before_any_question(ann, study):
    ann.blind.see_errors("road", IDS[0])
    study.change_settings("Lead", allow_unblinding=False)
    assert lifts.for_errors(ann, "road", IDS[:1]) is None
    for needed in (lifts.for_errors, lifts.for_tags):
        with pytest.raises(UserError, match="keeps analysts blind"):
            needed(ann, "road", IDS)
