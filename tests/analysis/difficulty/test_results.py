"""Bins, correlation, subsets, impact and unexplained frames, against figures worked out apart."""

import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.difficulty.bins import frames_of_bin
from hazop_annotator.analysis.difficulty.effects import holm
from hazop_annotator.regions import Box
from hazop_annotator.store.evaluation.scores import random_order
from hazop_annotator.study import Study
from tests.builders import kitti_id, sequence_dataset
from tests.fake_scores import put_region_scores, put_scores
from tests.result_studies import (
    BAD4,
    BLANK,
    BOX,
    DARK,
    FOG,
    UGLY,
    ids,
    plain_study,
    score,
    scored_study,
    tag_and_score,
)
from tests.study_templates import template

SCORED = (
    *("bins", "correlation", "trend", "units", "impact", "hazards", "shares", "subsets"),
    *("ranking", "unexplained"),
)
HAZARDS, CONTROLS = BAD4[:6], BAD4[6:]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, scored_study)


@pytest.fixture
def study(original, tmp_path):
    with Study.open(shutil.copy(original, tmp_path)) as copy:
        yield copy


def first(study, name):
    return next(study.table(name).itertuples())


def test_tables_keep_their_columns_without_datasets_tags_or_scores(tmp_path, study):
    with Study.create(tmp_path / "empty.hazop") as empty:
        for name in (*SCORED, "compact", "contributions"):
            assert empty.table(name).empty
            assert list(empty.table(name)) == list(study.table(name))
        assert len(empty.table("missing")) == len(empty.table("coverage")) == 117
        assert answers.three_answers(empty.store)[2].headline == "Nothing to score yet"
        empty.add(study.dataset().folder)
        assert answers.explained(empty.store).headline == "Not evaluated yet"
        score(empty, "one", BAD4)
        row = first(empty, "correlation")
        assert (row.hazard_frames, row.other_frames) == (0, 14)
        assert np.isnan([row.mean_hazard, row.auc, row.auc_low]).all()
        assert "3 frames" in row.note
        assert "too few to compare" in answers.sentence(row)
        assert empty.table("subsets").empty
        assert empty.table("impact").empty
        assert "no hazard frame" in first(empty, "ranking").note


def test_bins_are_closed_below(study):
    table = study.table("bins")
    assert table["bin"].tolist() == list("ABCDE")
    assert table["frames"].tolist() == [5, 2, 1, 3, 3]
    assert table["hazard_frames"].tolist() == [0, 1, 1, 2, 2]
    assert set(table["protocol"]) == {"filled"}
    assert frames_of_bin(study.store, "road", "one", "E", hazard_only=False) == ids(2, 13, 0)
    assert frames_of_bin(study.store, "road", "one", "E", hazard_only=True) == ids(2, 0)


def test_correlation_leaves_out_only_disputed_frames(study):
    row = first(study, "correlation")
    assert (row.against, row.hazard_frames, row.other_frames, row.left_out) == ("others", 6, 8, 0)
    assert (row.mean_hazard, row.mean_other) == pytest.approx((np.mean(HAZARDS), np.mean(CONTROLS)))
    assert row.auc == pytest.approx(roc_auc_score([1] * 6 + [0] * 8, BAD4))
    assert "only one analyst" in row.note

    bob = study.desk("Bob")
    bob.blind.see_errors(None, ids(0, 11))
    bob.tag(None, ids(0, 11), BLANK, [BOX])
    bob.reject(None, ids(7), BLANK)
    bob.reject(None, ids(13), FOG)
    bob.mark_reviewed(None, ids(0, 6, 7, 8, 11, 13))
    others, reviewed = study.table("correlation").itertuples()
    assert (others.hazard_frames, others.other_frames, others.left_out) == (6, 7, 1)
    assert (reviewed.against, reviewed.other_frames) == ("reviewed", 3)
    assert reviewed.auc == pytest.approx(17.5 / 18)
    assert np.isnan(reviewed.auc_low)
    assert "5 sequences" in reviewed.note
    assert study.table("bins")["hazard_frames"].sum() == 6
    assert first(study, "impact").frames == 5


@pytest.mark.parametrize(
    ("values", "claim"),
    [
        (range(20, 0, -1), "hazard frames are harder"),
        (range(20), "hazard frames are easier"),
        ([9, 1] * 7, "no clear difference"),
    ],
)
def test_the_sentence_follows_the_interval(study, values, claim):
    score(study, "one", values)
    assert claim in answers.sentence(first(study, "correlation"))


def test_many_frames_of_few_sequences_claim_nothing(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(sequence_dataset(tmp_path / "film", sequences=2, frames=6))
        study.desk("Ann").tag(None, study.frames().ids[:6], DARK)
        score(study, "one", range(12, 0, -1))
        row = first(study, "correlation")
        assert (row.auc, row.hazard_sequences, row.verdict) == (1, 1, "untested")
        assert "harder" not in answers.sentence(row) + answers.explained(study.store).headline
        assert np.isnan(first(study, "impact").p_value)


def test_a_partial_evaluation_takes_all_frames_from_its_random_part(tmp_path):
    with plain_study(tmp_path) as study:
        index = study.frames()
        order = [index.ids[index.row_of_key[key]] for key in random_order(study.store, 1)]
        tagged, opened = order[-3:], order[-4]
        study.desk("Ann").tag(None, tagged, DARK)
        put_scores(study, None, "one", dict.fromkeys([*tagged, opened], 90), in_progress=True)
        assert study.table("bins")["frames"].sum() == 0
        assert study.table("subsets")["mean_bad4"].notna().tolist() == [False] * 9 + [True] * 3
        put_scores(study, None, "one", dict.fromkeys(order[:4], 1))
        bins, row = study.table("bins"), first(study, "correlation")
        assert bins["frames"].tolist() == [4, 0, 0, 0, 0]
        assert bins["hazard_frames"].tolist() == [0, 0, 0, 0, 3]
        assert (row.other_frames, row.auc) == (4, 1)
        assert "8 of 14 scored" in answers.sentence(row)
        assert set(bins["note"]) == {"8 of 14 scored"}


def test_results_do_not_depend_on_the_files_keys(tmp_path, study):
    (tmp_path / "other").mkdir()
    with plain_study(tmp_path / "other", "first", frames=3) as other:
        other.add(study.dataset().folder, "road")
        tag_and_score(other, "road")
        for name in SCORED:
            theirs = other.table(name).query("dataset != 'first'").reset_index(drop=True)
            pd.testing.assert_frame_equal(theirs, study.table(name))


def test_subsets_are_running_means(study):
    table = study.table("subsets")
    curve = dict(iter(table.groupby("order")))
    sizes = np.arange(1, 7)
    assert all(rows["k"].tolist() == list(sizes) for rows in curve.values())
    hardest = np.cumsum(sorted(HAZARDS, reverse=True)) / sizes
    assert curve["hazard"]["mean_bad4"].tolist() == pytest.approx(hardest)
    easiest = np.cumsum(sorted(BAD4)[:6]) / sizes
    assert curve["easiest"]["mean_bad4"].tolist() == pytest.approx(easiest)
    draws = np.random.default_rng(0).permuted(np.tile(BAD4, (5000, 1)), axis=1)[:, :6].mean(axis=1)
    band = curve["random"][["low", "mean_bad4", "high"]].iloc[-1].tolist()
    assert band == pytest.approx(np.percentile(draws, [2.5, 50, 97.5]), abs=4)
    drawn = np.random.default_rng(0).permuted(np.tile(BAD4, (5000, 1)), axis=1)[:, :6]
    fair = np.cumsum(-np.sort(-drawn), axis=1) / sizes
    band = curve["random-hardest"][["low", "mean_bad4", "high"]].to_numpy().T
    assert band[:, 2:] == pytest.approx(np.percentile(fair, [2.5, 50, 97.5], axis=0)[:, 2:], abs=5)


def test_the_ranking_agrees_with_scipy(study):
    values = {"one": BAD4, "two": BAD4[::-1], "tied": BAD4, "flat": [22.0] * 14}
    for name, each in values.items():
        score(study, name, each)
    table = study.table("ranking")
    everywhere, on_hazards = ([np.mean(each[:n]) for each in values.values()] for n in (14, 6))
    assert table["rank_hazard"].tolist() == list(stats.rankdata(on_hazards, "min"))
    tau = stats.kendalltau(np.round(everywhere, 9), on_hazards).statistic
    assert table["tau"].tolist() == pytest.approx([tau] * 4)


def test_impact_keeps_regions_and_whole_frames_apart(study):
    desk = study.desk("Ann")
    desk.tag(None, ids(5), BLANK)
    desk.tag(None, ids(0), UGLY, [Box(5, 5, 40, 40)])
    put_region_scores(study, None, "one", {(kitti_id(0), UGLY): (80, 20)})
    rows = {(row.hid, row.basis): row for row in study.table("impact").itertuples()}
    assert list(rows) == [
        (BLANK, "regions"),
        (UGLY, "regions"),
        (BLANK, "frames"),
        (DARK, "frames"),
    ]
    blank, ugly, dark = rows[BLANK, "regions"], rows[UGLY, "regions"], rows[DARK, "frames"]
    assert (blank.frames, blank.bad4_inside, blank.bad4_outside) == (5, 60, 2)
    assert blank.effect == pytest.approx(58, abs=0.01)  # the controls' errors are spread evenly
    assert (ugly.measure, ugly.difference, ugly.bad4_inside) == ("wrong4", 30, 80)
    assert "5 units" in ugly.note
    assert (dark.bad4_inside, dark.bad4_outside) == pytest.approx((5, (sum(BAD4) - 5) / 13))


def test_assisted_findings_alone_give_no_impact(tmp_path):
    with plain_study(tmp_path) as study:
        score(study, "one", BAD4)
        study.desk("Ann").blind.see_errors(None, None)
        study.desk("Ann").tag(None, ids(0, 1), DARK)
        assert study.table("impact").empty
        assert first(study, "correlation").other_frames == 14
        assert "after a look at the errors" in answers.explained(study.store).details[0]


def test_entries_are_tested_together(study):
    study.desk("Ann").tag(None, ids(0, 1, 2, 3, 4, 5), DARK)
    values = [50, 52, 54, 56, 58, 60, *range(8)]
    score(study, "one", values)
    blank, dark = study.table("impact").itertuples()
    expected = stats.mannwhitneyu(values[:6], values[6:], method="asymptotic", use_continuity=False)
    assert dark.p_value == pytest.approx(expected.pvalue)
    assert (dark.p_holm, blank.p_holm) == pytest.approx((2 * dark.p_value, blank.p_value))
    welch = stats.ttest_ind(values[:6], values[6:], equal_var=False).confidence_interval()
    assert (dark.effect, dark.verdict) == (51.5, "harder")
    assert welch.low - 1 < dark.low <= welch.low < welch.high <= dark.high < welch.high + 1
    corrected = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.005, 0.9]))
    assert corrected == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.025, 0.9], nan_ok=True)


def test_unexplained_frames_are_hard_for_most_and_have_no_tag(study):
    score(study, "two", [0] * 6 + [20, 90] + [0] * 6)
    assert study.table("unexplained").empty
    score(study, "three", [99] * 6 + [30, 19.9, 0, 0, 0, 70, 99, 99])
    table = study.table("unexplained")
    assert table[["frame", "hard_for", "median_bad4"]].to_numpy().tolist() == [
        [kitti_id(11), 2, 25],
        [kitti_id(6), 2, 20],
    ]


def test_blank_surfaces_in_middlebury_hold_the_errors(tmp_path, real_data):
    blanks = {
        "Plastic": Box(230, 0, 190, 370),
        "Lampshade1": Box(165, 15, 110, 150),
        "Midd1": Box(265, 0, 195, 175),
    }
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(real_data / "stereo" / "middlebury2006_third")
        for frame, box in blanks.items():
            study.desk("Ann").tag(None, frame, BLANK, [box])
        study.evaluate("sad", jobs=0)
        row = first(study, "impact")
        assert row.bad4_inside > 1.5 * row.bad4_outside
        assert row.effect > 10
        assert answers.explained(study.store).headline == "Frames with more hazard are harder"

        box = Box(20, 200, 200, 100)
        study.desk("Ann").tag(None, "Aloe", DARK, [box])
        truth = study.layers(None, "Aloe")["truth"]
        errors = study.task.error_map(
            study.layers(None, "Aloe"), study.result(None, "Aloe", "sad"), "filled", "all"
        )
        inside = errors[200:300, 20:220][np.isfinite(truth[200:300, 20:220])]
        later = study.table("impact").set_index("hid").loc[DARK]
        assert later["bad4_inside"] == pytest.approx(100 * np.mean(inside > 4))
