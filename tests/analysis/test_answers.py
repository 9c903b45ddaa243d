"""The answers of a study in which every frame has some hazard.

The tags are model-labelled: drawn from the pictures alone, before any frame was scored.
"""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import somersd

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.difficulty import trend
from hazop_annotator.study import Study
from tests.result_studies import BAD4, BLANK, FOG, SPECK, ids, thorough_study

TAGS = Path(__file__).with_name("model_labelled_tags.csv")


@pytest.mark.slow
def test_real_frames_tagged_thoroughly_give_a_tested_headline(real_data, tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        for name in ("kitti2015", "middeval3"):
            study.add(real_data / "stereo" / name)
        study.import_tags(TAGS)
        study.evaluate(["sgbm"], jobs=0)
        row, answer = trend.headline(study.store), answers.explained(study.store)
        loads = study.table("findings").groupby("frame")["load"].sum()
        scores, units = study.table("scores"), study.table("units")
    assert (row.among, row.frames, row.hazard_frames) == ("reviewed", 23, 23)
    each = [somersd(loads[own["frame"]], own["bad4"]) for _, own in scores.groupby("dataset")]
    weights = units.groupby("dataset")["unit"].nunique()
    expected = np.average([(result.statistic + 1) / 2 for result in each], weights=weights)
    assert row.concordance == pytest.approx(expected)
    assert 0 < row.low < row.concordance < row.high < 1
    assert (answer.headline, answer.step) == (answers.CLAIMS[row.verdict], None)
    assert f"in {100 * expected:.0f} % of cases" in answer.details[0]
    assert f"leaves {weights.sum()} units" in answer.details[1]


def test_without_controls_the_headline_is_still_tested(tmp_path):
    with thorough_study(tmp_path) as study:
        study.desk("Ann").mark_reviewed(None, None)
        row, answer = trend.headline(study.store), answers.explained(study.store)
    expected = (somersd(range(14), BAD4).statistic + 1) / 2
    assert (row.among, row.frames, row.hazard_frames) == ("reviewed", 14, 14)
    assert row.concordance == pytest.approx(expected)
    assert 0 < row.low < row.concordance < row.high < 1
    assert (answer.headline, answer.step) == (answers.CLAIMS[row.verdict], None)
    assert f"in {100 * expected:.0f} % of cases" in answer.details[0]


def test_an_unclear_answer_says_what_it_means_and_what_did_not_count(tmp_path, monkeypatch):
    with thorough_study(tmp_path) as study:
        study.desk("Ann").tag(None, ids(0, 1), FOG, [SPECK])
        _, missed, explained = answers.three_answers(study.store)
        assert "neither shown nor ruled out" in explained.details[0]
        assert "Although p is small" not in explained.details[0]
        with monkeypatch.context() as patch:
            row = trend.headline(study.store)._replace(p_value=0.02)
            patch.setattr(trend, "headline", lambda store: row)
            assert "Although p is small" in answers.explained(study.store).details[0]
        assert "14 frames, all of them with a hazard" in explained.details[1]
        assert "Not counted: 2 findings with too small a region." in explained.details
        assert missed.headline == "At least 1 entry missing"
        assert missed.details[0] == "Fog or haze (183)."
        for entry in study.checklist:
            if entry.hid not in (BLANK, FOG):
                study.desk("Ann").mark_searched(None, entry.hid)
        assert answers.missed(study.store).headline == "116 entries missing"
