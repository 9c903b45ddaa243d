import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.checklist.everyday import everyday
from hazop_annotator.checklist.search import search

CHECKLIST = builtin_checklist("stereo")


@pytest.mark.parametrize(
    ("text", "hid"),
    [
        ("444", 444),
        ("HID 0", 0),
        ("no texture", 444),
        ("TEXTURE no", 444),
        ("no textrue", 444),
        ("repeating tex", 457),
        ("black-level noise", 0),
        ("thin strucures", 316),
        ("periodic", 457),
        ("blank wall", 444),
        ("puddle", 705),
        ("sun", 45),
        ("specular", 481),
        ("Overexposed", 1120),
        ("over exposed", 1120),
        ("overexposing", 1120),
        ("moire", 1091),
        ("sunglare", 482),
        ("shadwo", 5),
        ("the picture is too dark", 1123),
        ("there are raindrops on my windshield", 938),
        ("left image darker than the right", 1132),
        ("fence qzqzqz", 622),
    ],
)
def test_the_entry_that_is_meant_comes_first(text, hid):
    assert search(CHECKLIST, text)[0].hid == hid


def test_every_entry_is_found_first_by_its_hid_and_by_its_title():
    for entry in CHECKLIST:
        assert search(CHECKLIST, str(entry.hid))[0] == entry
        assert search(CHECKLIST, entry.title)[0].title == entry.title


def test_a_word_that_exists_is_not_taken_for_a_slip():
    found = search(CHECKLIST, "glar")
    assert found and all("glar" in f"{e} {everyday('stereo', e)}".lower() for e in found)


def test_nothing_matches_all_and_nonsense_matches_none():
    assert search(CHECKLIST, " ") == list(CHECKLIST)
    assert search(CHECKLIST, "qzqzqz") == []


@given(st.text(max_size=12))
def test_any_text_lists_an_entry_at_most_once(text):
    found = search(CHECKLIST, text)
    assert len(set(found)) == len(found)


@pytest.mark.parametrize(
    ("task", "text", "hid"),
    [
        ("segmentation", "deer on the road", 552),
        ("segmentation", "puddles", 478),
        ("anomaly", "abandoned suitcase", 308),
        ("anomaly", "choppy video", 1252),
    ],
)
def test_the_other_tasks_have_words_too(task, text, hid):
    assert search(builtin_checklist(task), text)[0].hid == hid


@pytest.mark.parametrize(
    ("british", "american"),
    [("tyre", "tire"), ("kerb", "curb"), ("colour fringes", "color fringes"), ("lorry", "truck")],
)
def test_both_spellings_find_the_same(british, american):
    assert search(CHECKLIST, american)[0] in search(CHECKLIST, british)[:3]


def test_an_own_list_has_its_own_words_and_not_those_of_our_entry_with_that_number():
    entries = (Entry(444, title="Livestock", words="cows; stray sheep"), Entry(1, title="霧の朝"))
    own = Checklist("Farm", "stereo", entries)
    assert search(own, "a cow") == search(own, "sheep") == [entries[0]]
    assert search(own, "霧") == [entries[1]]
    assert search(own, "blank wall") == []


def test_nine_in_ten_everyday_queries_find_a_fitting_entry_in_the_first_three():
    """The queries are model-labelled, and were written before the words. Never tune on them."""
    with Path(__file__).with_name("everyday_queries.csv").open(encoding="utf-8") as file:
        fitting = {row["query"]: row["fitting"].split() for row in csv.DictReader(file)}
    missed = [
        query
        for query, hids in fitting.items()
        if not any(str(entry.hid) in hids for entry in search(CHECKLIST, query)[:3])
    ]
    assert len(fitting) == 100
    assert len(missed) <= 10, missed
