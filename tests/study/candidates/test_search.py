import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from hazop_annotator import Study, cues
from hazop_annotator.analysis.candidates.ranking import spread
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.checklist.files import read_checklist, write_checklist
from hazop_annotator.datasets import read_image
from hazop_annotator.evaluation.candidates import cue_scan
from hazop_annotator.store.candidates import cue_scores
from hazop_annotator.study.candidates import search
from tests.builders import kitti_dataset, kitti_id, sequence_dataset, write_image

DARK = 1123


def darken(path, gain=0.1):
    write_image(path, (read_image(path) * gain).astype(np.uint8))


def left_of(study, number):
    return study.layers("road", kitti_id(number)).path("left")


@pytest.fixture
def study(tmp_path):
    """Frame 3 is the darkest, and then frame 1."""
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(kitti_dataset(tmp_path / "road", frames=5))
        darken(left_of(made, 3))
        darken(left_of(made, 1), 0.3)
        yield made


@pytest.fixture
def measured(monkeypatch):
    ids, measure = [], cue_scan.measure_frame
    monkeypatch.setattr(
        cue_scan, "measure_frame", lambda due: ids.append(due.frame.id) or measure(due)
    )
    return ids


def test_find_prints_the_best_first(study, cli):
    code, out, err = cli("find", study.path, DARK)
    header, *rows = csv.reader(io.StringIO(out))
    assert (code, err, header, len(rows)) == (0, "", ["dataset", "frame", "score", "evidence"], 5)
    assert [row[:2] for row in rows[:2]] == [["road", kitti_id(3)], ["road", kitti_id(1)]]
    scores = [float(row[2]) for row in rows]
    assert (rows[0][3], rows[-1][3]) == ("strong", "faint")
    assert scores == sorted(scores, reverse=True)
    assert cli("find", study.path, DARK, "--top", 1).out.splitlines() == out.splitlines()[:2]
    assert study.table("tags").empty


@pytest.mark.parametrize(("hid", "words"), [(695, "has no cue"), (7, "not in the checklist")])
def test_an_entry_that_cannot_be_found_says_so(study, cli, hid, words):
    code, out, err = cli("find", study.path, hid)
    assert (code, out) == (1, "")
    assert words in err


def test_frames_are_measured_once_until_they_or_the_cues_change(study, measured, monkeypatch):
    study.find(DARK)
    study.find(444)
    assert len(measured) == 5
    darken(left_of(study, 4), 0.01)
    assert next(iter(study.find(DARK))).frame == kitti_id(4)
    assert measured[5:] == [kitti_id(4)]
    monkeypatch.setattr(cues, "EDITION", "newer")
    assert len(study.find(DARK, scan=False)) == 0
    assert len(study.find(DARK)) == 5


def test_a_stopped_scan_goes_on_where_it_was(study, measured):
    def stop(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.find(DARK, progress=stop)
    kept = {each.frame for each in study.find(DARK, scan=False)}
    measured.clear()
    assert len(study.find(DARK)) == 5
    assert (len(kept), len(measured)) == (2, 3)
    assert kept.isdisjoint(measured)


def test_damage_is_named_and_the_rest_is_ranked(study, cli):
    image, truth = left_of(study, 0), study.layers("road", kitti_id(3)).path("truth")
    for path in (image, truth):
        path.write_bytes(path.read_bytes()[:60])
    code, out, err = cli("find", study.path, DARK)
    assert (code, len(out.splitlines())) == (0, 5)
    assert kitti_id(3) in out.splitlines()[1]
    assert str(image) in err
    assert str(truth) in err
    assert "lack of ground truth: 1 frame" in cli("find", study.path, 608).err


def test_an_unplugged_dataset_keeps_its_ranking_or_says_why_not(study, cli, tmp_path):
    (tmp_path / "road").rename(tmp_path / "away")
    assert "5 frames not measured" in cli("find", study.path, DARK).err
    (tmp_path / "away").rename(tmp_path / "road")
    before = cli("find", study.path, DARK)
    (tmp_path / "road").rename(tmp_path / "away")
    assert cli("find", study.path, DARK) == before


def test_injected_frames_are_no_candidates(study, cli):
    assert cli("inject", study.path, DARK).code == 0
    assert {each.dataset for each in study.find(DARK)} == {"road"}


def test_spread_on_paper():
    scores = spread(np.array([0.8, 1.0, 0.9, 0.7]), np.array([0, 0, 0, 1]))
    assert scores.tolist() == pytest.approx([0.8 * 0.5, 1.0, 0.9 * 0.625, 0.7])


def test_one_sequence_does_not_fill_the_top(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(sequence_dataset(tmp_path / "film", sequences=2, frames=3))
        for frame in study.frames().ids:
            darken(study.layers(None, frame).path("left"), 0.1 if "scene_1" in frame else 0.15)
        first, second = (each.frame for each in list(study.find(DARK))[:2])
    assert "scene_1" in first
    assert "scene_2" in second


def test_a_dismissal_is_one_analysts_and_can_be_undone_and_merged(study, tmp_path):
    def best(study, analyst):
        return search.open_candidates(study.desk(analyst), DARK, None, 1)[0].frame

    study.find(DARK)
    study.hand_out(tmp_path / "copy.hazop")
    ann = study.desk("Ann")
    search.dismiss(ann, "road", kitti_id(3), DARK)
    assert (best(study, "Ann"), best(study, "Ben")) == (kitti_id(1), kitti_id(3))
    assert study.table("tags").empty
    with Study.open(tmp_path / "copy.hazop") as copy:
        copy.merge(study.path)
        assert best(copy, "Ann") == kitti_id(1)
    ann.undo()
    assert best(study, "Ann") == kitti_id(3)
    ann.redo()
    assert search.restore_dismissed(ann, None, DARK) == 1
    assert best(study, "Ann") == kitti_id(3)


def test_removing_a_dataset_takes_its_scores(study):
    study.find(DARK)
    study.remove_dataset("road")
    assert cue_scores.stamps(study.store, cues.EDITION) == {}


@pytest.mark.parametrize("suffix", [".yaml", ".csv"])
def test_a_cue_travels_with_the_checklist_but_not_in_its_digest(tmp_path, suffix):
    checklist = builtin_checklist("stereo")
    bare = replace(checklist, entries=tuple(replace(each, cue="") for each in checklist))
    assert bare.digest == checklist.digest
    write_checklist(checklist, tmp_path / f"list{suffix}")
    assert read_checklist(tmp_path / f"list{suffix}")[444].cue == "no-texture"
