import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from hazop_annotator import Study
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.checklist.everyday import everyday, word_file
from hazop_annotator.checklist.files import read_checklist, write_checklist
from hazop_annotator.checklist.glossary import origin
from hazop_annotator.checklist.search import search

RELEASED_DIGESTS = {
    "stereo": "807f18c95bf1bdef",
    "segmentation": "e589fbc0ee188bd0",
    "anomaly": "a31272f2104f8ce6",
}


def with_words(checklist, hid, **aids):
    entries = (replace(each, **aids) if each.hid == hid else each for each in checklist)
    return replace(checklist, entries=tuple(entries))


@pytest.mark.parametrize("task", RELEASED_DIGESTS)
def test_every_entry_has_words_and_one_sentence_and_the_digest_is_as_released(task):
    checklist = builtin_checklist(task)
    assert checklist.digest == RELEASED_DIGESTS[task]
    assert list(word_file(task)) == [entry.hid for entry in checklist]
    for entry in checklist:
        known = everyday(task, entry)
        assert len(known.called) >= 5 and len(known.shown_by) >= 4, entry.hid
        assert known.example.endswith(".") and ". " not in known.example
        assert ": " in origin(entry)
        assert entry in search(checklist, known.called[0])[:5]


def test_a_released_study_gets_the_words_and_the_size_rule_and_is_not_revised(tmp_path):
    released = Path(__file__).parents[1] / "store" / "released"
    path = shutil.copy(released / "format-1-stereo" / "study.hazop", tmp_path / "old.hazop")
    with closing(sqlite3.connect(path)) as db:
        documents = dict(db.execute("SELECT digest, document FROM checklists"))
    assert "1/16" in documents[RELEASED_DIGESTS["stereo"]]
    with Study.open(path, refresh=False) as study:
        assert study.checklist.digest in documents
        assert search(study.checklist, "blank wall")[0].hid == 444
        assert "1/64" in study.checklist.note and "1/16" not in study.checklist.note


def test_own_words_are_taken_and_merged_without_a_new_digest(tmp_path):
    own = with_words(builtin_checklist("stereo"), 444, words="Gipskarton", example="Our lab.")
    write_checklist(own, tmp_path / "own.csv")
    with Study.create(tmp_path / "a.hazop") as ours, Study.create(tmp_path / "b.hazop") as theirs:
        difference = theirs.revise_checklist(tmp_path / "own.csv", by="Ann")
        assert [(each.kind, each.hid) for each in difference.changes] == [("edited", 444)]
        ours.merge(theirs.path)
        assert ours.checklist.digest == RELEASED_DIGESTS["stereo"]
        for text in ("gipskarton", "blank wall"):
            assert search(ours.checklist, text)[0].hid == 444
        assert everyday("stereo", ours.checklist[444]).example == "Our lab."


def test_words_may_be_a_list_in_yaml(tmp_path):
    (tmp_path / "own.yaml").write_text("- {hid: 1, title: Herd, words: [stray sheep, cows]}")
    (entry,) = read_checklist(tmp_path / "own.yaml")
    assert everyday("stereo", entry).called == ["stray sheep", "cows"]
