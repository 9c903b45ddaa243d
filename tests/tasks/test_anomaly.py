import io
import os
import shutil
import time

import cv2
import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hazop_annotator import Study, UserError
from hazop_annotator.datasets import find_datasets, open_layers
from hazop_annotator.datasets.decoding.video import close_videos, video_file
from hazop_annotator.tasks.anomaly import scoring
from tests.recordings.rigs import write_video
from tests.tasks.samples import by_frame, metrics_of, save, video_dataset, write_rows

LABELS = {"a": [0, 0, 1, 1], "b": [0, 1, 0]}
SCORES = {"a": [10, 30, 20, 50], "b": [1, 3, 2]}  # scaled: 0 .5 .25 1, and 0 1 .5
HEADER = "video,frame_index,score"


@pytest.fixture
def new(tmp_path):
    def new(labels=LABELS):
        study.add(video_dataset(tmp_path / "clips", labels))
        return study

    with Study.create(tmp_path / "work.hazop", task="anomaly") as study:
        yield new


@pytest.fixture
def add(tmp_path):
    def add(study, rows, header=HEADER, **options):
        path = write_rows(tmp_path / "scores.csv", header, rows)
        return "\n".join(study.add_results(path, "net", **options).messages)

    return add


@pytest.mark.parametrize(
    ("folder", "name", "figures"),
    [
        ("ucsd", "ped2", (0.957453, 0.979353)),
        pytest.param("shanghaitech", "shanghaitech", (0.730773, 0.798801), marks=pytest.mark.slow),
    ],
)
def test_the_published_scores_through_the_command_line(
    cli, real_data, tmp_path, folder, name, figures
):
    data, study = real_data / "anomaly", tmp_path / "s.hazop"
    assert cli("add", study, data / folder).code == 0
    assert cli("add-results", study, data / f"scores/ammcnet_{name}_psnr.csv", "-a", "n").code == 0
    table = pd.read_csv(io.StringIO(cli("export", study, "metrics").out))
    assert table["metric"].tolist() == ["auc", "macro_auc"]
    assert table["value"].tolist() == pytest.approx(figures, abs=1e-6)


def test_the_published_variants_on_ped2(real_data, tmp_path):
    source = real_data / "anomaly/scores/ammcnet_ped2_psnr.csv"
    pd.read_csv(source).query("frame_index >= 4").to_csv(tmp_path / "late.csv", index=False)
    with Study.create(tmp_path / "s.hazop", task="anomaly") as study:
        study.add(real_data / "anomaly/ucsd/UCSDped2")
        study.add_results(source, "net", lower_is_anomalous=False)
        assert metrics_of(study)["auc"] == pytest.approx(0.042547, abs=1e-6)
        study.add_results(tmp_path / "late.csv", "net", drop_unscored=True)
        assert list(metrics_of(study).values()) == pytest.approx([0.958793, 0.979199], abs=1e-6)


def test_ucsd_clips_have_their_published_lengths(real_data):
    clips = pd.read_csv(real_data / "anomaly/ucsd/clips.csv")
    found = pd.DataFrame(
        (dataset.name, frame.sequence, frame.details["label"])
        for dataset in find_datasets(real_data / "anomaly/ucsd")
        for frame in dataset.frames
    )
    counts = found.groupby([0, 1])[2].agg(["size", "sum"]).reset_index()
    assert counts.to_numpy().tolist() == clips.iloc[:, :4].to_numpy().tolist()


def test_shanghaitech_has_its_published_counts(real_data):
    (dataset,) = find_datasets(real_data / "anomaly/shanghaitech")
    labels = [frame.details["label"] for frame in dataset.frames]
    videos = {frame.sequence for frame in dataset.frames}
    assert (len(videos), len(labels), sum(labels)) == (107, 40_791, 17_326)


def test_repackaged_frames_meet_ucsds_labels(real_data, tmp_path):
    shutil.copytree(
        real_data / "anomaly/ped2_jpeg", tmp_path / "ped2", copy_function=shutil.copyfile
    )
    (tmp_path / "ped2").chmod(0o700)
    shutil.copyfile(
        real_data / "anomaly/ucsd/UCSDped2/Test/UCSDped2.m", tmp_path / "ped2/UCSDped2.m"
    )
    (dataset,) = find_datasets(tmp_path / "ped2")
    shown = {f.id: f.details["label"] for f in dataset.frames if "image" in f.files}
    assert shown == {f"01/{number:03d}": int(number >= 60) for number in range(50, 70)}


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=2, max_size=30))
def test_auc_counts_pairs_and_is_the_area_under_the_curve(pairs):
    scores, labels = map(np.array, zip(*pairs, strict=True))
    assume(labels.any() and not labels.all())
    wanted = (np.sign(scores[labels, None] - scores[~labels]).mean() + 1) / 2
    assert scoring.auc(scores, labels) == pytest.approx(wanted)
    assert scoring.misranked(scores, labels).mean() == pytest.approx(1 - wanted)
    _, x, y = scoring.roc_table({"score": scores, "anomalous": labels}).values()
    assert np.trapezoid(y, x) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("header", "sign", "first", "options"),
    [
        (HEADER, 1, 0, {}),
        ("Clip,Frame,Anomaly score", 1, 1, {}),
        ("video,frame_index,regularity", -1, 0, {}),
        (HEADER, -1, 0, {"lower_is_anomalous": True}),
    ],
)
def test_a_case_worked_on_paper(new, add, header, sign, first, options):
    study = new()
    add(study, [(v, at, sign * s) for v, at, s in by_frame(SCORES, first)][::-1], header, **options)
    assert metrics_of(study) == pytest.approx({"auc": 10 / 12, "macro_auc": (3 / 4 + 1) / 2})
    misranked = study.table("scores")["misranked"].tolist()
    assert misranked == pytest.approx([0, 100 / 3, 50, 0, 0, 0, 100 / 3])


def test_numbers_as_numpy_saves_them(tmp_path):
    rows = [("a", f"{at:.18e}", f"{label:.6f}") for at, label in enumerate([0] * 11 + [1])]
    (dataset,) = find_datasets(write_rows(tmp_path / "gt.csv", "video,frame,label", rows))
    assert [frame.id for frame in dataset.frames if frame.details["label"]] == ["a/011"]


def test_constant_scores_and_a_video_of_one_class(new, add):
    study = new({"a": [0, 1], "b": [1, 1]})
    assert "constant within a, b" in add(study, by_frame({"a": [7, 7], "b": [2, 2]}))
    assert metrics_of(study) == {"auc": 0.5, "macro_auc": 0.5}
    assert "1 of 2 videos" in study.table("metrics")["note"][1]
    assert study.table("videos")["note"][1] == "undefined: every frame is anomalous"


def test_a_dataset_of_one_class_has_no_auc(new, add):
    study = new({"a": [0, 0, 0]})
    add(study, by_frame({"a": [1, 2, 5]}))
    table = study.table("metrics")
    assert table["value"].isna().all()
    assert table["note"].str.startswith("undefined").all()
    assert study.table("scores")["misranked"].tolist() == [0, 25, 100]
    assert study.table("roc").empty


@pytest.mark.parametrize(
    ("rows", "cause", "kept"),
    [
        (by_frame(SCORES)[1:], "1 frame with a missing.*a frame_index 0", 6),
        (by_frame({**SCORES, "b": [1, "nan", "inf"]}), "2 frames with", 5),
        ([*by_frame(SCORES), ("a", 2, 9)], "duplicate.*a frame_index 2", 6),
        (by_frame({**SCORES, "b": [1, 3, 2, 4]}), "b has 3 frames but scores for 4", 7),
        ([*by_frame(SCORES), ("c", 0, 9)], "no video c", 7),
    ],
)
def test_what_does_not_fit_is_refused_or_on_request_dropped(new, add, rows, cause, kept):
    study = new()
    with pytest.raises(UserError, match=cause):
        add(study, rows)
    assert study.table("algorithms").empty
    assert "Dropped" in add(study, rows, drop_unscored=True)
    assert len(study.table("scores")) == kept


@pytest.mark.parametrize(("column", "places"), [("window", (0, 1)), ("start", (0, 16))])
def test_windows_are_averaged_and_the_tail_gets_the_last(new, add, column, places):
    study = new({"a": [0] * 32 + [1] * 18})
    add(study, [("a", places[0], 1), ("a", places[1], 3)], f"video,{column},score")
    assert study.table("scores")["raw_score"].tolist() == [1] * 16 + [2] * 16 + [3] * 18
    with pytest.raises(UserError, match="a has 50 frames, so 2 windows"):
        add(study, [("a", 0, 1)], f"video,{column},score")
    with pytest.raises(UserError, match="less than one window"):
        add(study, [("a", 0, 1)], f"video,{column},score", window=64)


@pytest.mark.parametrize("first", [0, 1])
def test_indexes_that_are_exactly_the_windows_starts_are_windows(new, add, first):
    study = new({"a": [0] * 32 + [1] * 18})
    add(study, [("a", first, 1), ("a", first + 16, 3)], "video,frame_index,score")
    assert study.table("scores")["raw_score"].tolist() == [1] * 16 + [2] * 16 + [3] * 18
    with pytest.raises(UserError, match="46 frames with a missing"):
        add(study, [("a", at, 1) for at in (0, 16, 32, 48)], "video,frame_index,score")


def test_scores_follow_a_corrected_label_and_survive_a_merge(new, add, tmp_path):
    study = new()
    add(study, by_frame(SCORES))
    (tmp_path / "scores.csv").unlink()
    video_dataset(tmp_path / "clips", {**LABELS, "a": [0, 1, 0, 1]})
    study.refresh()
    assert metrics_of(study)["macro_auc"] == 1
    shutil.rmtree(tmp_path / "clips")
    with Study.create(tmp_path / "other.hazop", task="anomaly") as other:
        other.merge(study.path)
        pd.testing.assert_frame_equal(other.table("scores"), study.table("scores"))
        assert metrics_of(other) == metrics_of(study)


def test_a_frame_without_an_image_says_so_and_can_be_tagged(new):
    study = new()
    with pytest.raises(UserError, match="no image of a/002"):
        study.layers(None, "a/002")["image"]
    study.desk("Ann").tag(None, "a/002", 538)
    assert study.table("findings")["status"].tolist() == ["single"]
    assert study.table("truth")["anomalous"].tolist() == [0, 0, 1, 1, 0, 1, 0]


def test_a_video_files_frames_in_any_order(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 25, (64, 48))
    for number in range(80):
        writer.write(np.full((48, 64, 3), (0, 0, 3 * number), np.uint8))
    writer.release()
    (tmp_path / "broken.avi").write_text("not a video")
    (dataset,) = find_datasets(video_dataset(tmp_path, {"a.mp4": [0] * 79}))
    assert "broken.avi cannot be read" in dataset.warnings[0]
    assert "a (80 images, 79 labels)" in dataset.warnings[1]
    for number in (70, 3, 79, 40, 39):
        layers = open_layers(dataset.folder, dataset.frames[number])
        assert layers.size == (64, 48)
        assert layers["image"][..., 0].mean() == pytest.approx(3 * number, abs=4)


def test_an_open_video_is_read_anew_when_overwritten_with_the_same_size_and_time(tmp_path):
    dark, light = (
        write_video(tmp_path / f"{grey}.avi", [np.full((48, 64, 3), grey, np.uint8)], codec="I420")
        for grey in (0, 255)
    )
    was = dark.stat()
    assert light.stat().st_size == was.st_size
    assert video_file(dark).frame(0).max() < 10
    time.sleep(0.02)  # a tick of the file system's clock
    dark.write_bytes(light.read_bytes())
    os.utime(dark, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert video_file(dark).frame(0).min() > 245
    close_videos()


def test_a_video_is_closed_with_its_study(tmp_path):
    video = tmp_path / "clips" / "a.mp4"
    video.parent.mkdir()
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"mp4v"), 25, (64, 48))
    for _ in range(3):
        writer.write(np.zeros((48, 64, 3), np.uint8))
    writer.release()

    def is_open():
        return str(video) in [each.path for each in psutil.Process().open_files()]

    with Study.create(tmp_path / "work.hazop", task="anomaly") as study:
        study.add(video_dataset(video.parent, {"a.mp4": [0] * 3}))
        layers = study.layers(None, study.frames().ids[1])
        assert layers["image"].shape == (48, 64, 3) and is_open()
    assert not is_open()


@pytest.mark.parametrize("picked", ["", "Test", "Test/Test001"])
def test_ucsds_frames_count_from_one_wherever_they_are_picked(tmp_path, picked):
    for name in ("Test001/002.tif", "Test001/003.tif", "Test001_gt/001.bmp"):
        save(tmp_path / "Test" / name, np.zeros((8, 8), np.uint8))
    (tmp_path / "Test/UCSDped1.m").write_text("TestVideoFile{end+1}.gt_frame = [3:3];")
    (dataset,) = find_datasets(tmp_path / picked)
    labels = {
        frame.id: frame.details["label"] for frame in dataset.frames if "image" in frame.files
    }
    assert labels == {"Test001/002": 0, "Test001/003": 1}
