import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.regions import Box
from hazop_annotator.store.datasets.frames import FrameIndex
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.study import Study
from hazop_annotator.study.tagging import browsing
from hazop_annotator.study.tagging.browsing import Choice, Group
from hazop_annotator.study.tagging.examples import examples
from hazop_annotator.study.tagging.frame_marks import Overview
from hazop_annotator.study.tagging.number_keys import KEYS, NumberKeys
from hazop_annotator.study.tagging.region_check import gauge
from tests.builders import kitti_dataset, kitti_id
from tests.fake_scores import put_scores

IDS = [kitti_id(number) for number in range(5)]


@pytest.fixture
def road(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(kitti_dataset(tmp_path / "road", frames=5, truth="sparse"))
        yield study


def listed(desk, **choice):
    grades = browsing.grades_in_sight(desk, "road", "mine")
    return list(browsing.choose(Overview(desk, "road"), range(5), Choice(**choice), grades))


def test_filters_follow_ones_own_work(road):
    ann = road.desk("Ann")
    ann.tag("road", IDS[1:3], 444)
    ann.tag("road", IDS[2], 0)
    ann.reject("road", IDS[3], 444)
    ann.mark_reviewed("road", IDS[:2])
    road.desk("Ben").mark_reviewed("road", None)
    with ann.action("Assign") as action:
        for row, name in ((4, "Ann"), (3, "Ben")):
            action.put(
                Key(Kind.ASSIGNMENT, road.dataset().key, road.frames().keys[row], name), True
            )
    assert listed(ann, state="Untagged") == [0, 3, 4]
    assert listed(ann, state="Unreviewed", hid=444) == [2]
    assert listed(ann, hid=0) == [2]
    assert listed(ann, state="Assigned to me") == [4]
    assert listed(ann, state="Only others have judged") == [4]
    assert listed(ann, order=browsing.MOST_TAGS) == [2, 1, 0, 3, 4]


def test_others_tags_show_nowhere_until_they_are_seen(road):
    ann = road.desk("Ann")
    road.desk("Ben").tag("road", IDS[3:], 444)
    road.desk("Ben").mark_searched("road", 0)
    overview = Overview(ann, "road")
    assert overview.is_missing(444) and overview.is_missing(0)
    assert examples(ann, 444) == []
    assert listed(ann, hid=444) == listed(ann, analyst="Ben") == []
    assert listed(ann, state="Only others have judged") == []
    assert listed(ann, order=browsing.MOST_TAGS) == [0, 1, 2, 3, 4]
    ann.blind.see_tags("road", IDS[4])
    assert overview.catch_up() and overview.found[444] == 1
    assert examples(ann, 444) == [("road", IDS[4])]
    assert listed(ann, analyst="Ben") == [4]


def test_bins_filter_and_sort_only_the_frames_that_were_seen(road):
    put_scores(road, "road", "mine", dict(zip(IDS, (1.0, 60.0, 5.0, 70.0), strict=False)))
    ann = road.desk("Ann")
    assert listed(ann, bin="E") == []
    assert listed(ann, order=browsing.HARDEST) == [0, 1, 2, 3, 4]
    ann.blind.see_errors("road", IDS[1])
    assert listed(ann, bin="E") == [1]
    ann.blind.see_errors("road", None)
    assert listed(ann, bin="B") == [2]
    assert listed(ann, order=browsing.HARDEST) == [3, 1, 2, 0, 4]
    assert listed(ann, order=browsing.EASIEST) == [0, 2, 1, 3, 4]


def test_catching_up_equals_reading_afresh(road):
    ann, ben = road.desk("Ann"), road.desk("Ben")
    overview = Overview(ann, "road")
    for change in (
        lambda: ann.tag("road", IDS[:3], 444),
        lambda: ben.tag("road", IDS[2:], 444),
        lambda: ann.mark_reviewed("road", IDS[1]),
        lambda: ann.mark_searched("road", 0),
        lambda: ann.blind.see_tags("road", IDS[2:4]),
        lambda: ann.withdraw("road", IDS[1:3], 444),
        *[ann.undo] * 4,
    ):
        change()
        assert overview.catch_up()
        afresh = Overview(ann, "road")
        assert [*map(overview.marks, road.frames().keys)] == [
            *map(afresh.marks, road.frames().keys)
        ]
        for name in ("found", "searched", "reviewed"):
            assert getattr(overview, name) == getattr(afresh, name)
    ann.blind.see_tags("road", None)
    assert not overview.catch_up()


def test_the_gauge_foretells_the_status(road):
    boxes = (Box(0, 40, 12, 8), Box(0, 40, 12, 7), Box(0, 0, 30, 30), Box(9, 40, 12, 8, "right"))
    gauges = [gauge(road, road.layers("road", IDS[0]), [box]) for box in boxes]
    assert gauges[0][:2] == (1 / 64, 0.5)
    for frame, box in zip(IDS, boxes, strict=False):
        road.desk("Ann").tag("road", frame, 444, [box])
    assert list(road.table("findings")["status"]) == ["single", "too-small", "no-gt", "single"]
    assert [each.is_large_enough for each in gauges] == [True, False, True, True]
    assert [each.has_enough_truth for each in gauges] == [True, True, False, True]


def test_still_scenes_share_a_group_and_frames_are_found_by_id_or_number():
    index = FrameIndex(range(8), [f"F{n}0" for n in range(8)], list("abccdeef"), [1] * 8)
    assert browsing.groups(index, range(8)) == [
        Group("", 0, 2),
        Group("c", 2, 2),
        Group("", 4, 1),
        Group("e", 5, 2),
        Group("", 7, 1),
    ]
    assert browsing.groups(index, []) == []
    assert [browsing.find_row(index, text) for text in ("F30", "3", "f5", "x")] == [3, 2, 5, None]


@given(st.lists(st.integers(0, 14), min_size=1))
def test_a_key_keeps_the_entry_that_it_was_given(used):
    keys = NumberKeys()
    for hid in used:
        keys.use(hid)
    assert keys.hids == [*dict.fromkeys(used), *[None] * KEYS][:KEYS]
