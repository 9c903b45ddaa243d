import errno
import shutil
from pathlib import Path

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.errors import UserError
from hazop_annotator.recordings import unpacking
from tests.builders import kitti_dataset
from tests.recordings import rigs

PAIRS = [rigs.level_pair(seed, (120, 80)) for seed in range(12)]


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "work.hazop") as made:
        yield made


@pytest.fixture
def rig(tmp_path):
    return rigs.write_videos(tmp_path / "rig", PAIRS)


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/[lr]*/*/*.png")}


def assert_whole(study):
    frames = [study.layers("rig", f"rig/{number:06d}") for number in range(len(PAIRS))]
    assert np.array_equal([(each["left"], each["right"]) for each in frames], PAIRS)


def test_the_study_needs_the_recording_no_more_and_can_move(tmp_path, rig, cli):
    (tmp_path / "a").mkdir()
    outcome = cli("add", tmp_path / "a/work.hazop", rig)
    assert outcome.code == 0 and "12 pairs of 120 x 80" in outcome.err
    shutil.rmtree(rig)
    with Study.open((tmp_path / "a").rename(tmp_path / "b") / "work.hazop") as study:
        assert_whole(study)


def test_unpacking_goes_on_where_it_was_stopped(study, rig, tmp_path):
    def stop(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.add(rig, progress=stop)
    before = stamps(tmp_path / "work.recordings")
    assert study.datasets == [] and len(before) >= 4
    torn = min(before)
    torn.write_bytes(torn.read_bytes()[:100])
    study.add(rig)
    assert_whole(study)
    after = stamps(tmp_path / "work.recordings")
    assert {path.name for path in before if before[path] != after[path]} == {torn.name}


def test_a_full_disk_leaves_a_message_and_a_usable_study(study, rig, tmp_path, monkeypatch):
    study.add(kitti_dataset(tmp_path / "road"))
    write = Path.write_bytes

    def write_until_full(path, data):
        if "000005" in path.name:
            write(path, data[:50])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(unpacking, "free_bytes", lambda folder: 100_000)
        with pytest.raises(UserError, match=r"needs about .* only 0\.1 MB free"):
            study.add(rig)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_full)
        with pytest.raises(UserError, match="is full"):
            study.add(rig)
    assert [each.name for each in study.datasets] == ["road"]
    assert not list(tmp_path.rglob("*.draft"))
    assert study.add(rig, every=6)[0].frames == 2  # what the failed run left is not among them


def test_more_frames_join_those_that_are_tagged(study, rig):
    study.add(rig, every=4)
    study.desk("Ann").tag(None, "rig/000004", 444)
    (changes,) = study.add(rig)
    assert (changes.frames, changes.added) == (12, 9)
    assert list(study.table("findings")["frame"]) == ["rig/000004"]


def test_a_calibration_replaces_the_frames_until_they_are_worked_on(study, tmp_path):
    rig = rigs.write_videos(tmp_path / "rig", [rigs.raw_pair()])
    calibration = rigs.write_opencv(tmp_path / "elsewhere/stereo.yml")
    study.add(rig)
    study.add(rig, calibrations=(calibration,))
    layers = study.layers(None, "rig/000000")
    assert rigs.measured(layers["left"], layers["right"])[0] < 0.1
    assert len(list((tmp_path / "work.recordings").iterdir())) == 1
    study.desk("Ann").tag(None, "rig/000000", 444)
    with pytest.raises(UserError, match="has been worked on"):
        study.add(rig)
    assert study.add(rig, "raw")[0].is_new


def test_another_recording_of_the_same_name_is_refused(study, rig, tmp_path):
    study.add(rig)
    with pytest.raises(UserError, match="other data under the name"):
        study.add(rigs.write_videos(tmp_path / "other/rig", PAIRS[3:5]))
    assert_whole(study)


def test_a_study_may_lie_beside_its_recording(rig, cli):
    for _ in range(2):
        assert cli("add", rig / "work.hazop", rig, "--every", "6").code == 0
    with Study.open(rig / "work.hazop") as study:
        assert list(study.table("frames")["dataset"]) == ["rig", "rig"]


def test_an_anomaly_study_takes_plain_videos_and_no_recording(tmp_path, rig, cli):
    study = tmp_path / "watch.hazop"
    assert cli("add", study, rig / "left.avi", "--task", "anomaly").code == 0
    assert cli("add", study, rigs.write_video(tmp_path / "b/yard.avi", PAIRS[0]).parent).code == 0
    assert "a study of its own" in cli("add", study, rig, "--task", "stereo").err
    with Study.open(study) as opened:
        assert list(opened.table("frames")["sequence"].unique()) == ["left", "yard"]


def test_options_for_recordings_are_not_ignored_on_a_dataset(tmp_path, cli):
    outcome = cli("add", tmp_path / "a.hazop", kitti_dataset(tmp_path / "road"), "--every", "2")
    assert outcome.code == 1 and "are for recordings" in outcome.err
