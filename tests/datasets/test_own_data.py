import contextlib
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.datasets import (
    FrameLayers,
    OwnData,
    find_datasets,
    guess_own_data,
    scan_again,
    write_dataset,
)
from hazop_annotator.datasets.description import parse_description
from hazop_annotator.errors import UserError
from tests.builders import kitti_dataset, sequence_dataset, stereo_pair, write_image

LEFT, RIGHT = stereo_pair((8, 4))
DESCRIPTION = "left: left\nright: right\ntruth: gt\n"


def rig(folder, names=("1", "2"), patterns=("left/{}.png", "right/{}.jpg", "gt/{}.png")):
    stored = np.full((4, 8), 2000, np.uint16)
    stored[0, :2] = 0, 65535
    for name in names:
        for pattern, image in zip(patterns, (LEFT, RIGHT, stored), strict=False):
            write_image(folder / pattern.format(name), image)
    return folder


def described(folder, text):
    (folder / "dataset.yaml").write_text(text, "utf-8")
    (dataset,) = find_datasets(folder)
    return dataset


def first_truth(dataset):
    return FrameLayers(dataset.folder, dataset.frames[0])["truth"][0, :3]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("scale: 100", [np.nan, 655.35, 20]),
        ("scale: 100\ninvalid: 65535", [0, np.nan, 20]),
        # 2 m away, with 500 px * 0.1 m
        ("scale: 1e3\ndepth: yes\nfocal_length: 500\nbaseline: .1", [np.nan, 50 / 65.535, 25]),
    ],
)
def test_truth_follows_the_description(tmp_path, lines, expected):
    dataset = described(rig(tmp_path), DESCRIPTION + lines)
    np.testing.assert_allclose(first_truth(dataset), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("patterns", "ids"),
    [
        (("a/{}.png", "b/{}.TIF", "c/{}.png"), ["2", "10"]),
        (("a/left_{}.png", "b/right_{}.png", "c/disp_{}.png"), ["left_2", "left_10"]),
        (("a/{}_L.png", "a/{}_R.png", "a/{}_L_disp.png"), ["2_L", "10_L"]),
    ],
)
def test_files_pair_by_name(tmp_path, patterns, ids):
    rig(tmp_path, ("2", "10"), patterns)
    dataset = OwnData(*(tmp_path / pattern[0] for pattern in patterns), scale=100).scan()
    assert ([frame.id for frame in dataset.frames], dataset.warnings) == (ids, [])
    files = [dataset.folder / path for path in dataset.frames[1].files.values()]
    assert files == [tmp_path / pattern.format(10) for pattern in patterns]


@pytest.mark.parametrize(
    ("sequences", "expected"),
    [("folders", ["a", "a", "b"]), ("one", ["all"] * 3), ("none", ["a/1", "a/2", "b/1"])],
)
def test_sequences(tmp_path, sequences, expected):
    rig(tmp_path, ("a/1", "a/2", "b/1"))
    dataset = OwnData(tmp_path / "left", tmp_path / "right", sequences=sequences).scan()
    assert [frame.sequence for frame in dataset.frames] == expected


def test_a_description_without_a_file_moves_with_the_options(tmp_path):
    folder = rig(tmp_path / "old")
    before = sorted(folder.rglob("*"))
    dataset = OwnData(
        folder / "left", folder / "right", folder / "gt", 100, max_disparity=64
    ).scan()
    assert sorted(folder.rglob("*")) == before
    options = json.loads(json.dumps(dataset.options))
    moved = scan_again(folder.rename(tmp_path / "new"), dataset.layout, options)
    assert moved.frames == dataset.frames
    assert FrameLayers(moved.folder, moved.frames[0]).calibration.ndisp == 64


def test_a_corrected_file_counts_at_the_next_scan(tmp_path):
    dataset = described(rig(tmp_path), DESCRIPTION + "scale: 100")
    described(tmp_path, DESCRIPTION + "scale: 200")
    assert first_truth(scan_again(tmp_path, dataset.layout, dataset.options))[2] == 10


def test_a_description_may_lie_elsewhere(tmp_path):
    rig(tmp_path / "data")
    (tmp_path / "notes").mkdir()
    path = tmp_path / "notes/rig.YML"
    path.write_text("Left: ..\\data\\LEFT\r\nRight: ../data/right/\r\nname: Rig", "utf-16")
    (dataset,) = find_datasets(path)
    assert (dataset.name, dataset.folder, len(dataset.frames)) == ("Rig", tmp_path / "data", 2)
    path.write_text("left: ../data/left\nright: ../data/right\nsequences: one", "utf-8")
    assert scan_again(dataset.folder, dataset.layout, dataset.options).frames[0].sequence == "all"


def test_usual_folder_names_open_unless_a_scale_would_be_a_guess(tmp_path):
    rig(tmp_path / "images", patterns=("Left/{}.png", "Right/{}.png"))
    assert len(find_datasets(tmp_path / "images")[0].frames) == 2
    assert guess_own_data(rig(tmp_path / "rig")).truth == tmp_path / "rig/gt"
    with pytest.raises(UserError, match=r"1\.png holds whole numbers"):
        find_datasets(tmp_path / "rig")


def test_another_programs_dataset_yaml_is_ignored(tmp_path):
    assert described(kitti_dataset(tmp_path), "train: images\nnames: [car]").layout == "kitti2015"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DESCRIPTION + "scael: 4", "line 4: .*Did you mean scale"),
        (DESCRIPTION + "scale: 1,000", "line 4: scale is '1,000'"),
        (DESCRIPTION + "scale: 4\nscale: 8", "line 5: scale is given twice"),
        (DESCRIPTION + "scale: 0", "positive"),
        (DESCRIPTION + "scale: 4\ndepth: true", "focal_length"),
        ("left: left", "no right folder"),
        ("left: left\nright: nowhere", "nowhere cannot be opened"),
        ("left: [a, b]", "single value"),
        ("left: " + "[" * 5000, "nested too deeply"),
        ("", "empty"),
    ],
    ids=range(10),
)
def test_a_wrong_description_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=rf"dataset\.yaml.*{cause}"):
        described(rig(tmp_path), text)


@given(
    st.lists(
        st.sampled_from(["scale: ", "depth: ", "\n", "1", "*a", "&a ", "{", "- ", "nan"])
        | st.sampled_from('\t\0:!#|,\\"é')
    )
)
def test_any_text_gives_json_data_or_a_message(words):
    with contextlib.suppress(UserError):
        options = parse_description(DESCRIPTION + "".join(words), "")
        assert json.loads(json.dumps(options, allow_nan=False)) == options


def test_written_ids_stay_in_the_folder_and_apart(tmp_path):
    (source,) = find_datasets(sequence_dataset(tmp_path / "source"))
    layers = [FrameLayers(source.folder, frame) for frame in source.frames]
    ids = write_dataset(
        tmp_path / "out", zip(["a/1", "A/1", "../x", "b:c/nul", "/v1.2"], layers, strict=False)
    )
    assert ids == ["a/1", "A/1_", "_._/x", "b_c/_nul", "_/v1.2"]
    (copy,) = find_datasets(tmp_path / "out")
    assert {frame.id.lower() for frame in copy.frames} == {name.lower() for name in ids}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "source"]


def test_a_failed_write_leaves_nothing(tmp_path):
    (source,) = find_datasets(kitti_dataset(tmp_path / "source"))
    frames = [(frame.id, FrameLayers(source.folder, frame)) for frame in source.frames]
    with pytest.raises(UserError, match="not an empty folder"):
        write_dataset(tmp_path / "source", frames)
    frames[-1][1].path("truth").write_bytes(b"")
    with pytest.raises(UserError, match="empty"):
        write_dataset(tmp_path / "out", frames)
    assert [path.name for path in tmp_path.iterdir()] == ["source"]
