"""Regions against the same place in other frames, from results that are really scored."""

import shutil

import numpy as np
import pandas as pd
import pytest

from hazop_annotator.analysis import answers
from hazop_annotator.regions import Box, Polygon
from hazop_annotator.study import Study
from tests.builders import kitti_dataset
from tests.result_studies import BLANK, FOG, GLARE, add_errors, ids
from tests.study_templates import template

ROAD, SIGN = Box(20, 41, 39, 19), Box(60, 8, 24, 24)
TAGGED = ids(*range(0, 16, 2))


def wrong_pixels():
    """All frames fail on the road, and every second one at the sign."""
    rates = np.full((16, 64, 96), 0.05)
    rates[:, 41:60, 20:59] = 0.8
    rates[::2, 8:32, 60:84] = 0.6
    return np.random.default_rng(0).random(rates.shape) < rates


def road_study(folder):
    study = Study.create(folder / "work.hazop")
    study.add(kitti_dataset(folder / "data", 16), "road")
    study.desk("Ann").tag(None, ids(*range(8)), FOG, [ROAD])
    study.desk("Ann").tag(None, TAGGED, BLANK, [SIGN])
    add_errors(study, folder, "one", wrong_pixels())
    return study


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, road_study)


@pytest.fixture
def study(original, tmp_path):
    with Study.open(shutil.copy(original, tmp_path)) as copy:
        yield copy


def test_a_place_that_is_always_hard_is_no_effect_and_a_true_one_is_found(study):
    wrong = wrong_pixels()
    fog, blank = (study.table("impact").set_index("hid").loc[hid] for hid in (FOG, BLANK))
    assert fog["difference"] > 60
    assert (fog["verdict"], fog["low"] < 0 < fog["high"]) == ("unclear", True)
    inside = np.zeros((64, 96), bool)
    inside[8:32, 60:84] = True
    contrast = 100 * (wrong[:, inside].mean(axis=1) - wrong[:, ~inside].mean(axis=1))
    assert blank["effect"] == pytest.approx(contrast[::2].mean() - contrast[1::2].mean(), abs=0.2)
    assert (blank["verdict"], blank["low"] < 55 < blank["high"]) == ("harder", True)
    assert study.table("hazards")["hid"].tolist() == [BLANK, FOG]


def test_a_polygon_is_compared_at_its_own_place(study):
    study.desk("Ann").tag(None, ids(*range(8)), FOG, [Polygon(((24, 40), (54, 40), (54, 56)))])
    fog = study.table("impact").set_index("hid").loc[FOG]
    assert fog["difference"] > 50
    assert fog["low"] < 0 < fog["high"]


def test_without_frames_that_lack_the_entry_there_is_no_test(study):
    study.desk("Ann").tag(None, None, BLANK, [SIGN])
    blank = study.table("impact").set_index("hid").loc[BLANK]
    assert (blank["frames"], blank["verdict"]) == (16, "untested")
    assert blank[["effect", "low", "p_holm"]].isna().all()
    assert "no frame without the entry" in blank["note"]


def test_overlapping_regions_count_once_in_the_share(study):
    wrong = wrong_pixels()
    study.desk("Ann").tag(None, ids(0, 2), GLARE, [Box(50, 8, 24, 24)])
    inside = np.zeros_like(wrong)
    inside[:8, 41:60, 20:59] = inside[::2, 8:32, 60:84] = inside[[0, 2], 8:32, 50:74] = True
    outlined = inside.any(axis=(1, 2))
    pixels, errors = (
        100 * inside[outlined].mean(),
        100 * inside[wrong & outlined[:, None, None]].mean(),
    )
    (row,) = study.table("shares").itertuples()
    assert (row.frames, row.pixel_share, row.error_share) == pytest.approx((12, pixels, errors))
    expected = f"hold {pixels:.0f} % of the scored pixels and {errors:.0f} % of the errors"
    assert expected in " ".join(answers.explained(study.store).details)


def test_older_scores_get_grids_and_signatures_and_a_merge_brings_them(tmp_path, kept):
    study = kept(road_study(tmp_path))
    impact, trend = study.table("impact"), study.table("trend")
    for table in ("error_grids", "signatures"):
        study.store.execute(f"DELETE FROM {table}")
    (tmp_path / "data").rename(tmp_path / "away")
    assert study.table("impact")["effect"].isna().all()
    assert "not yet checked for look-alikes" in study.table("trend")["note"][0]
    (tmp_path / "away").rename(tmp_path / "data")
    pd.testing.assert_frame_equal(study.table("impact"), impact)
    pd.testing.assert_frame_equal(study.table("trend"), trend)

    shutil.rmtree(tmp_path / "one")
    with Study.create(tmp_path / "other.hazop") as other:
        other.merge(study.path)
        shutil.rmtree(tmp_path / "data")
        pd.testing.assert_frame_equal(other.table("impact"), impact)
        pd.testing.assert_frame_equal(other.table("trend"), trend)
