import itertools

import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import arrays

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.coverage.compact import NOT_PROVEN, smallest_cover
from hazop_annotator.regions import Box
from hazop_annotator.study.review.rulings import rule
from tests.result_studies import BLANK, BOX, DARK, FOG, GLARE, SPECK, UGLY, ids, plain_study


def test_a_cell_shows_its_best_status_and_missing_entries_their_state(tmp_path):
    with plain_study(tmp_path, "a", "b", frames=4) as study:
        ann, bob = study.desk("Ann"), study.desk("Bob")
        ann.tag("a", ids(0, 1), BLANK)
        bob.tag("a", ids(1), BLANK)
        ann.tag("b", ids(0), BLANK, [SPECK])
        ann.tag("a", ids(0), FOG, [SPECK])
        ann.tag("a", ids(1), FOG)
        bob.reject("a", ids(1), FOG)
        ann.mark_searched("b", FOG)
        ann.mark_searched("b", UGLY)
        ann.tag("a", ids(2), GLARE)
        rule(bob, "a", *ids(2), GLARE, "reject")
        ann.tag("b", ids(3), DARK)

        matrix = study.table("coverage").set_index("hid")
        assert len(matrix) == 117
        assert matrix.loc[[BLANK, FOG, UGLY, GLARE, DARK], ["a", "b"]].to_numpy().tolist() == [
            ["confirmed", "too-small"],
            ["disputed", "absent"],
            ["none", "absent"],
            ["none", "none"],
            ["none", "single"],
        ]
        assert statuses.frames_of_cell(study.store, "a", BLANK) == ids(1, 0)
        missing = study.table("missing").set_index("hid")
        assert set(matrix.index) - set(missing.index) == {BLANK, DARK}
        states = missing.loc[[FOG, UGLY, GLARE], "state"].tolist()
        assert states == ["unusable", "absent", "not-searched"]
        assert missing.loc[UGLY, "test_case"] == "ugly"
        adds = study.table("contributions")
        assert adds["only_here_hids"].tolist() == [str(BLANK), str(DARK)]
        assert adds["note"].tolist() == ["", statuses.ONE_ANALYST]
        covered, missed, _ = answers.three_answers(study.store)
        assert (covered.headline, missed.headline) == (
            "2 of 117 entries covered",
            "At least 2 entries missing",
        )
        assert missed.details[-1] == "Nobody has searched for 113 other entries yet."
        assert missing.loc[FOG, "criterion"] == study.checklist[FOG].criterion
        assert "Only one analyst worked on b" in covered.details[0]

        study.change_settings(count_single=False)
        assert study.table("missing").set_index("hid").loc[DARK, "state"] == "unusable"


def test_a_dataset_named_like_a_fixed_column_gets_its_own(tmp_path):
    with plain_study(tmp_path, "title", "title (dataset)", "hid", frames=1) as study:
        study.desk("Ann").tag("title", None, BLANK)
        row = study.table("coverage").set_index("hid").loc[BLANK]
    assert row.to_dict() == {
        "title": "No texture",
        "location": "Object",
        "title (dataset) (dataset)": "single",
        "title (dataset)": "none",
        "hid (dataset)": "none",
    }


@given(arrays(bool, (8, 7)))
def test_the_cover_is_as_small_as_the_best_of_all_subsets(shows):
    shows = shows[:, shows.any(axis=0)]
    chosen, is_proven = smallest_cover(shows)
    subsets = (list(each) for size in range(9) for each in itertools.combinations(range(8), size))
    assert len(chosen) == len(next(each for each in subsets if shows[each].any(axis=0).all()))
    assert is_proven
    assert shows[chosen].any(axis=0).all()


def test_the_cover_beats_the_greedy_choice_and_admits_when_it_cannot_tell():
    halves = [range(7), range(7, 14)]
    lures = [[0, 7], [1, 2, 8, 9], [3, 4, 5, 6, 10, 11, 12, 13]]
    shows = np.array([np.isin(range(14), each) for each in halves + lures])
    chosen, is_proven = smallest_cover(shows)
    assert (sorted(chosen), is_proven) == ([0, 1], True)
    tangle = np.random.default_rng(0).random((3000, 100)) < 0.06
    chosen, is_proven = smallest_cover(tangle)
    assert tangle[chosen].any(axis=0).all()
    assert not is_proven


def test_the_compact_set_prefers_single_then_strong_then_large(tmp_path):
    with plain_study(tmp_path) as study:
        desk = study.desk("Ann")
        desk.tag(None, ids(0, 1), BLANK, severity=3)
        desk.tag(None, ids(0), FOG)
        desk.tag(None, ids(1, 2), GLARE, [BOX])
        desk.tag(None, ids(3), DARK, [Box(0, 0, 90, 60)], severity=1)
        desk.tag(None, ids(4), DARK, [BOX], severity=2)
        desk.tag(None, ids(5), DARK, [Box(0, 0, 40, 40)], severity=2)
        desk.tag(None, ids(6), UGLY, [SPECK])
        table = study.table("compact")
    assert table["frame"].tolist() == ids(0, 2, 5)
    assert table["hids"].tolist() == [f"{FOG} {BLANK}", str(GLARE), str(DARK)]
    assert NOT_PROVEN not in set(table["note"])
