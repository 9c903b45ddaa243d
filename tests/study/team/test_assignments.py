from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.store.datasets.frames import FrameIndex
from hazop_annotator.study.team import assignments, waiting
from tests.teamwork import F0, F1, F2, F3, GLARE, new_study


def index_of(lengths):
    sequences = [f"s{number}" for number, length in enumerate(lengths) for _ in range(length)]
    rows = range(len(sequences))
    return FrameIndex(rows, [str(row) for row in rows], sequences, [1] * len(rows))


@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=8),
    st.integers(2, 5),
    st.none() | st.integers(1, 60),
    st.floats(0, 1),
)
def test_a_deal_is_even_spread_and_repeatable(lengths, people, sample, overlap):
    index, names = index_of(lengths), list("abcde")[:people]
    dealt = assignments.deal(index, names, sample=sample, overlap=overlap, seed=3)
    assert dealt == assignments.deal(index, names[::-1], sample=sample, overlap=overlap, seed=3)
    copies = Counter(row for hand in dealt.hands.values() for row in set(hand))
    assert len(copies) == min(sample or len(index), len(index))
    assert abs(sum(copies.values()) - len(copies) * (1 + overlap)) <= 1
    loads = [len(hand) for hand in dealt.hands.values()]
    assert max(loads) - min(loads) <= 2
    taken = Counter(index.sequences[row] for row in copies)
    for number, length in enumerate(lengths):
        assert taken[f"s{number}"] >= min(length, max(taken.values()) - 1)


def test_every_pair_shares_frames_and_the_seed_matters():
    index = index_of([20] * 6)
    hands = assignments.deal(index, "abcd", overlap=0.1).hands
    assert all(set(one) & set(two) for one, two in combinations(hands.values(), 2))
    assert hands != assignments.deal(index, "abcd", overlap=0.1, seed=1).hands


def test_assignments_progress_and_second_opinions(tmp_path):
    with new_study(tmp_path / "s.hazop", tmp_path / "road") as study:
        lead, ann, ben = (study.desk(name) for name in ("Lead", "Ann", "Ben"))
        assignments.assign(lead, None, ["Ann", "Ben"], overlap=0)
        assignments.assign(lead, None, ["Cy"])
        assert study.analysts == ["Cy"]
        lead.undo()
        ann.mark_reviewed(None, [F0, F2])
        ann.tag(None, F1, GLARE)
        ben.reject(None, F1, GLARE)
        assert waiting.still_assigned(study.desk("Ann")) == {"road": [F1]}
        decoy = F3  # for F1, which Ann has tagged and not reviewed
        assert waiting.for_second_opinion(study.desk("Ben")) == {"road": [F0, F2, decoy]}
        columns = ["analyst", "reviewed", "assigned", "done", "tags", "rejections"]
        assert study.table("progress")[columns].to_numpy().tolist() == [
            ["Ann", 2, 2, 0.5, 1, 0],
            ["Ben", 0, 2, 0.0, 0, 1],
        ]


def test_second_opinions_do_not_betray_which_frames_are_tagged(tmp_path):
    with new_study(tmp_path / "s.hazop", tmp_path / "road") as study:
        study.desk("Ann").tag(None, F1, GLARE)
        (decoy,) = set(waiting.for_second_opinion(study.desk("Ben"))["road"]) - {F1}
        study.desk("Ben").mark_reviewed(None, decoy)
        assert waiting.for_second_opinion(study.desk("Ben")) == {"road": [F1]}
