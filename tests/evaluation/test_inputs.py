"""A score belongs to its inputs."""

import os

import numpy as np

from hazop_annotator.datasets import write_pfm
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.freshness import frame_files, stamps
from tests.builders import kitti_id, write_kitti_disparity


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
