"""Files as people save them, from the folder `cases` of the real data."""

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.datasets import FrameLayers, find_datasets
from hazop_annotator.figures.frames import pictures


@pytest.fixture
def cases(real_data):
    if not (real_data / "cases").is_dir():
        pytest.skip("needs the folder cases among the real datasets")
    return real_data / "cases"


def first_layers(folder):
    (dataset,) = find_datasets(folder)
    return FrameLayers(dataset.folder, dataset.frames[0])


@pytest.mark.parametrize(
    "case",
    [
        "thermal-16bit-offset/control",
        "thermal-16bit-offset/rig",
        "tiff-orientation/rig",
        "truth-negative/rig",
        "truth-npz/rig",
    ],
)
def test_the_same_scene_gets_the_same_score(cases, tmp_path, case):
    with Study.create(tmp_path / "a.hazop") as study:
        study.add(cases / case)
        study.evaluate("sgbm", jobs=0)
        assert study.table("scores")["bad4"].item() == pytest.approx(8.2, abs=0.5)
    assert pictures.toned(first_layers(cases / case)["left"]).std() > 25


@pytest.mark.parametrize(
    ("case", "frames", "has_truth"),
    [
        ("joined-side-letters/rig", 1, False),
        ("timestamp-names/rig", 3, False),
        ("shared-folder-truth/fat", 1, True),
    ],
)
def test_files_pair(cases, case, frames, has_truth):
    (dataset,) = find_datasets(cases / case)
    assert ([f.has_truth for f in dataset.frames], dataset.warnings) == ([has_truth] * frames, [])


def test_zero_holes_are_not_scored(cases, cli, tmp_path):
    case, path = cases / "truth-float-zero-holes", tmp_path / "a.hazop"
    cli("add", path, case / "rig")
    cli("add-results", path, case / "results", "--algorithm", "net")
    with Study.open(path) as study:
        assert study.table("scores")["bad4"].item() == 0


def test_one_near_patch_does_not_take_the_colours(cases):
    truth = first_layers(cases / "truth-display-range/rig")["truth"]
    assert pictures.scale_of(truth)[:2] == (15, np.ceil(truth[truth < 800].max()))


def test_acdc_results_are_scored(cases, cli, tmp_path):
    case, path = cases / "acdc-splits", tmp_path / "a.hazop"
    cli("add", path, case / "ACDC")
    assert cli("add-results", path, case / "val-results", "--algorithm", "net").code == 0
    with Study.open(path) as study:
        assert {each.name for each in study.datasets} == {"ACDC-train", "ACDC-val", "ACDC-test"}
        assert list(study.table("scores")["dataset"]) == ["ACDC-val"]
