import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import stats

from hazop_annotator.store.evaluation import scores
from hazop_annotator.study import Study
from tests.builders import kitti_dataset, sequence_dataset, write_kitti_disparity
from tests.comparisons import FRAMES, IN_BOX, SHAPE, add_maps, exact, tagged_study, worse_in_the_box
from tests.result_studies import BLANK, BOX, DARK, UGLY, ids
from tests.study_templates import template

FOCAL_BASELINE = 100 * 0.5


def with_new(folder):
    study = tagged_study(folder)
    add_maps(study, "new", worse_in_the_box())
    return study


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, with_new)


@pytest.fixture
def study(original, tmp_path, kept):
    return kept(Study.open(shutil.copy(original, tmp_path), refresh=False))


@pytest.fixture(scope="module")
def scattered(tmp_path_factory):
    """A calibrated study, its truth of 1.25 to 50 m, and two noisy results."""
    folder, random = tmp_path_factory.mktemp("scattered"), np.random.default_rng(1)
    split = kitti_dataset(folder / "road", FRAMES) / "training"
    truth = random.integers(256, 40 * 256, (FRAMES, *SHAPE)) / 256
    (split / "calib").mkdir()
    for frame, each in zip(ids(*range(FRAMES)), truth, strict=True):
        write_kitti_disparity(split / "disp_occ_0" / f"{frame}.png", each)
        (split / "calib" / f"{frame[:6]}.txt").write_text(
            "P0: 100 0 0 0 0 100 0 0 0 0 1 0\nP1: 100 0 0 -50 0 100 0 0 0 0 1 0\n"
        )
    (split / "calib").rename(split / "calib_cam_to_cam")
    maps = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HAZOP_HOME", str(folder / "home"))
        with Study.create(folder / "work.hazop") as study:
            study.add(folder / "road")
            study.change_settings(protocol="strict")
            study.desk("Ann").tag(None, ids(0, 1, 2, 3, 4, 5), BLANK, [BOX])
            for name, spread in (("new", 3), ("old", 2.5)):
                maps[name] = np.float32(truth + np.abs(random.normal(0, spread, truth.shape)))
                maps[name][random.random(truth.shape) < spread / 50] = np.nan
                add_maps(study, name, maps[name])
    return study.path, truth, maps


def by_hand(metric, result, truth, near=0, far=200):
    """For each frame."""
    error, depth = np.abs(result - truth), FOCAL_BASELINE / truth
    in_range = np.where((near <= depth) & (depth < far), depth, np.nan)
    per_pixel = {
        **{f"bad{pixels}": 100.0 * ~(error <= pixels) for pixels in (1, 2, 3, 4)},
        "wrong4": 100.0 * (error > 4),
        "d1": 100.0 * ~((error <= 3) | (error <= truth / 20)),
        "mae": error,
        "density": 100.0 * np.isfinite(result),
        "depth": np.abs(FOCAL_BASELINE / result - in_range),
    }
    return np.nanmean(per_pixel[metric], axis=(1, 2))


@pytest.mark.parametrize(
    "metric", ["bad1", "bad2", "bad3", "bad4", "wrong4", "d1", "mae", "density", "depth"]
)
def test_it_agrees_with_numpy_and_scipy(cli, scattered, metric):
    path, truth, maps = scattered
    table = pd.read_csv(io.StringIO(cli("compare", path, "new", "old", "--metric", metric).out))
    assert " ".join(table.columns[:9]) == (
        "dataset hid frames candidate baseline difference low high verdict"
    )
    assert len(table) == (2 * 7 if metric == "depth" else 2)
    for row in table.itertuples():
        inside = np.s_[:] if row.hid == "all" else np.s_[:6, 10:40, 10:40]
        span = getattr(row, "range", "all").replace("all", "0-200 m")[:-2].split("-")
        ours, theirs = (
            by_hand(metric, maps[name][inside], truth[inside], *map(int, span))
            for name in ("new", "old")
        )
        interval = stats.ttest_rel(ours, theirs).confidence_interval()
        expected = (len(ours), ours.mean(), theirs.mean(), (ours - theirs).mean(), *interval)
        assert row[3:9] == pytest.approx(expected, rel=1e-3, abs=1e-4)
    assert table["verdict"].iat[0] == "worse"  # by density too, of which less is worse


def test_verdicts(study):
    table = study.compare("new", "release")
    assert table[["hid", "verdict"]].to_numpy().tolist() == [
        ["all", "worse"],
        [BLANK, "worse"],
        [DARK, "untested"],
    ]
    assert table["difference"].iat[1] == pytest.approx(100 * 12.5 / 30)
    assert study.compare("release", "new", "Bad-1")["verdict"].iat[0] == "better"
    add_maps(study, "same", exact())
    assert study.compare("same", "release")["verdict"].iat[0] == "unclear"
    assert study.table("comparison")["candidate_name"].iat[0] == "same"
    assert "calibration" in study.compare("new", "release", "depth")["note"].iat[0]
    add_maps(study, "begun", exact()[:3])
    assert "3 of 8 scored by both" in study.compare("begun", "release")["note"].iat[0]


def test_an_ugly_entry_leads_with_what_was_answered_wrongly(study):
    study.desk("Ann").tag(None, ids(7), UGLY, [BOX])
    silent = worse_in_the_box()
    silent[IN_BOX] = np.nan
    add_maps(study, "silent", silent)
    row = study.compare("silent", "new").set_index("hid").loc[UGLY]
    assert (row["metric"], row["candidate"]) == ("wrong4", 0)
    assert row["baseline"] == pytest.approx(100 * 17 / 30)


def test_the_frames_of_a_sequence_are_one_unit(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(sequence_dataset(tmp_path / "film", sequences=2, frames=4))

        def near(left, right, max_disparity):
            return np.full(SHAPE, 5, np.float32)

        def far(left, right, max_disparity):
            return np.full(SHAPE, 15, np.float32)

        study.evaluate([near, far], jobs=0)
        (row,) = study.compare("far", "near").itertuples()
    assert (row.frames, row.units, row.difference, row.verdict) == (8, 2, 100, "untested")


def test_the_worst_frames_come_with_their_error_maps(cli, study, tmp_path):
    words = ("compare", study.path, "new", "release", "--hid", BLANK, "--worst", 2)
    table = pd.read_csv(io.StringIO(cli(*words, "--maps", tmp_path / "maps").out))
    assert table["frame"].tolist() == ids(5, 4)
    assert table["difference"].tolist() == pytest.approx([50, 100 * 14 / 30])
    sheet = np.array(Image.open(tmp_path / "maps" / "01-000005_10.png"), int)
    red, _, blue = sheet[12, 96 + 12]
    assert red > blue + 100
    assert np.ptp(sheet[50, 96 + 50]) == 0  # white, where the two agree
    assert (sheet[64 + 12, 12] != sheet[64 + 12, 96 + 12]).any()
    assert study.desk("Ann").blind.errors_seen(None).is_empty
    assert cli("compare", study.path, "release", "new", "--worst", 2).out.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("new", "new"), "its own baseline"),
        (("new", "six"), "no algorithm “six”"),
        (("new", "release", "--metric", "speed"), "bad4, bad1"),
        (("new", "release", "--hid", 99999), "not in the checklist"),
    ],
)
def test_mistakes_get_one_message(cli, study, words, cause):
    code, out, err = cli("compare", study.path, *words)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_the_scores_of_version_0_1_lack_only_the_new_figures(tmp_path):
    sample = Path(__file__).parents[2] / "store" / "released" / "format-1-stereo" / "study.hazop"
    with Study.open(shutil.copy(sample, tmp_path)) as study:
        (name,) = study.algorithm_names
        for of_regions, names, old in (
            (False, study.task.figures, 12),
            (True, study.task.region_figures, 6),
        ):
            figures = scores.current(study.store, name, of_regions)[1]["figures"]
            assert figures.shape[1] == len(names)
            assert np.isfinite(figures[:, :3]).any()
            assert np.isnan(figures[:, old:]).all()
