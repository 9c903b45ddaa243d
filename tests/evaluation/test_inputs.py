"""A score belongs to its inputs."""

import os
import shutil

import numpy as np
import pytest

from hazop_annotator import Matcher, Study
from hazop_annotator.datasets import write_pfm
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.freshness import frame_files, stamps
from tests.builders import kitti_id, write_kitti_disparity
from tests.tasks.samples import night_dataset, night_id, write_rows
from tests.teamwork import copy_of


def checkpoint(folder, error, suffix=".pfm", numbers=range(6)):
    """Results that are that many pixels off."""
    folder.mkdir(exist_ok=True)
    save = {".pfm": write_pfm, ".npy": np.save, ".png": write_kitti_disparity}[suffix]
    for number in numbers:
        save(folder / f"{kitti_id(number)}{suffix}", np.full((64, 96), 5 + error, np.float32))
    return folder


def errors(study):
    return study.table("scores")["mae"].tolist()


def rewrite_unseen(path, data):
    """Other bytes, with the size and the time of the old ones."""
    before = path.stat()
    assert len(data) == before.st_size
    assert data != path.read_bytes()
    path.with_suffix(".part").write_bytes(data)
    os.utime(path.with_suffix(".part"), ns=(before.st_atime_ns, before.st_mtime_ns))
    path.with_suffix(".part").replace(path)


def test_a_result_of_the_same_size_and_time_is_noticed(study, tmp_path):
    study.add_results(checkpoint(tmp_path / "net", 1), "net")
    name = f"{kitti_id(2)}.pfm"
    rewrite_unseen(tmp_path / "net" / name, (checkpoint(tmp_path / "new", 3) / name).read_bytes())
    study.refresh()
    assert errors(study) == [1] * 5
    study.evaluate("net", jobs=0)
    assert errors(study) == [1, 1, 3, 1, 1, 1]


def test_a_frames_file_of_the_same_size_and_time_is_noticed(study, tmp_path):
    study.add_results(checkpoint(tmp_path / "net", 1), "net")
    truth = study.layers(None, kitti_id(0)).path("truth")
    rewrite_unseen(truth, truth.read_bytes()[::-1])
    study.refresh()
    assert errors(study) == [1] * 5


def test_old_stamps_that_match_keep_their_scores_without_reading(study, tmp_path, monkeypatch):
    study.add_results(checkpoint(tmp_path / "net", 1), "net")
    store, folder = study.store, study.dataset().folder
    old = [(stamps.old_stamp(folder, each), key) for key, each in frames.frames(store, 1).items()]
    store.execute_many("UPDATE frames SET stamp = ? WHERE key = ?", old)
    store.execute("UPDATE result_files SET stamp = substr(stamp, 1, instr(stamp, '|') - 1)")
    checkpoint(tmp_path / "net", 2, numbers=[0])
    write_kitti_disparity(study.layers(None, kitti_id(1)).path("truth"), np.full((64, 96), 6.0))
    read = []
    monkeypatch.setattr(frame_files, "content", lambda _, frame: read.append(frame.id) or "0" * 16)
    study.refresh()
    assert study.table("scores")["frame"].tolist() == [kitti_id(n) for n in range(2, 6)]
    assert read == [kitti_id(1)]


def test_deleted_results_lose_their_scores_and_new_ones_are_taken(study, tmp_path):
    folder = checkpoint(tmp_path / "net", 1, numbers=range(5))
    study.add_results(folder, "net")
    shutil.rmtree(folder)
    checkpoint(folder, 3, numbers=[0, 5])
    study.refresh()
    assert errors(study) == []
    study.evaluate("net", jobs=0)
    assert study.table("scores")["frame"].tolist() == [kitti_id(0), kitti_id(5)]
    assert errors(study) == [3, 3]
    assert len(study.table("failures")) == 4


@pytest.mark.parametrize("is_removed", [True, False])
@pytest.mark.parametrize(("old", "new"), [(".png", ".pfm"), (".pfm", ".npy"), (".npy", ".png")])
def test_a_checkpoint_with_another_suffix_takes_over(study, tmp_path, old, new, is_removed):
    folder = checkpoint(tmp_path / "net", 1, old)
    study.add_results(folder, "net")
    for path in list(folder.iterdir()):
        path.unlink() if is_removed else os.utime(path, (1, 1))
    checkpoint(folder, 3, new)
    study.refresh()
    assert errors(study) == []
    study.evaluate("net", jobs=0)
    assert errors(study) == [3] * 6


def test_later_pictures_and_files_outside_the_pattern_change_nothing(study, tmp_path):
    folder = checkpoint(tmp_path / "net", 1)
    study.add_results(folder, "net", files="*[0-3]_10.*")
    for number in range(6):
        os.utime(folder / f"{kitti_id(number)}.pfm", (1, 1))
        shutil.copy(study.layers(None, kitti_id(number)).path("left"), folder)
    assert study.evaluate("net", jobs=0).steps == 0
    assert errors(study) == [1] * 4


def test_results_whose_pattern_was_not_recorded_take_in_no_other_frames(study, tmp_path):
    folder = checkpoint(tmp_path / "net", 1, ".png")
    study.add_results(folder, "net", files="*[01]_10.png")
    study.store.execute(
        "UPDATE result_sources SET options = '{}', knows_pattern = 0, listing = NULL"
    )
    assert study.evaluate("net", jobs=0).steps == 0
    checkpoint(folder, 3, ".pfm")
    study.evaluate("net", jobs=0)
    assert errors(study) == [3, 3]


def test_a_read_only_study_shows_no_stale_score_and_is_not_changed(study, tmp_path):
    study.add_results(checkpoint(tmp_path / "net", 1), "net")
    checkpoint(tmp_path / "net", 3, numbers=[0])
    write_kitti_disparity(study.layers(None, kitti_id(1)).path("truth"), np.full((64, 96), 6.0))
    before = study.store.versions()
    with Study.open(study.path, read_only=True) as reader:
        assert errors(reader) == [1] * 4
        assert study.store.versions() == before
        study.evaluate("net", jobs=0)
        assert errors(reader) == [3, 0, 1, 1, 1, 1]


def test_a_function_is_scored_anew_unless_it_states_its_version(study, tmp_path):
    weights = tmp_path / "weights.npy"

    def net(left, right, max_disparity):
        return np.full(left.shape[:2], np.load(weights))

    for value, expected in [(6, [1] * 6), (8, [3] * 6)]:
        np.save(weights, value)
        study.evaluate([net, net], jobs=0)
        assert errors(study) == expected
    assert study.store.rows("SELECT count(*) FROM scores") == [(6,)]
    assert study.evaluate(Matcher("net", net, version="1"), jobs=0).steps == 6
    assert study.evaluate(Matcher("net", net, version="1"), jobs=0).steps == 0


def test_a_merge_does_not_join_two_checkpoints(study, tmp_path):
    with copy_of(study, "other.hazop") as other:
        other.add_results(checkpoint(tmp_path / "one", 1, numbers=range(4)), "net")
        study.merge(other.path)
        other.add_results(checkpoint(tmp_path / "two", 3, numbers=range(2, 5)), "net")
        study.merge(other.path)
    assert errors(study) == [3, 3, 3]


def test_a_submission_that_loses_a_file_loses_that_score(tmp_path):
    night_dataset(tmp_path)
    with Study.create(tmp_path / "night.hazop", task="segmentation") as study:
        study.add(tmp_path / "night")
        study.add_results(tmp_path / "submission", "net")
        next((tmp_path / "submission/confidence").glob(f"{night_id(1)}*")).unlink()
        study.refresh()
        assert study.table("scores")["frame"].tolist() == [night_id(0), night_id(2)]


def test_anomaly_scores_count_while_their_file_is_the_same(tmp_path):
    def write(*values):
        rows = [("a.mp4", index, value) for index, value in enumerate(values)]
        return write_rows(tmp_path / "scores.csv", "video,frame_index,score", rows)

    def aucs():
        table = study.table("metrics").query("metric == 'auc'")
        return dict(zip(table["algorithm"], table["value"], strict=True))

    labels = [("a.mp4", index, index // 2) for index in range(4)]
    with Study.create(tmp_path / "video.hazop", task="anomaly") as study:
        study.add(write_rows(tmp_path / "data/labels.csv", "video,frame_index,label", labels))
        study.add_results(write(1, 2, 3, 4), "one")
        write(4, 3, 2, 1)
        study.refresh()
        assert aucs() == {}
        assert "scores.csv has changed" in study.table("failures")["message"][0]
        study.add_results(tmp_path / "scores.csv", "two")  # so the file was only used again
        study.refresh()
        assert aucs() == {"one": 1, "two": 0}
