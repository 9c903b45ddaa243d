"""Loads, the trend and its headline, and the units that it counts."""

import numpy as np
import pytest
from scipy import stats

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.difficulty import trend
from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from tests.builders import stereo_pair, write_image, write_kitti_disparity
from tests.result_studies import (
    BAD4,
    BLANK,
    BOX,
    FOG,
    GLARE,
    SPECK,
    add_errors,
    ids,
    plain_study,
    score,
    scored_study,
)

NIGHT = 0  # an entry whose scope is the frame
AREA = 900 / (96 * 64)
LOADS = [AREA] * 5 + [1] + [0] * 8


def somers(load, difficulty):
    return (stats.somersd(load, difficulty).statistic + 1) / 2


def rows(study):
    return {(r.dataset, r.algorithm, r.among): r for r in study.table("trend").itertuples()}


def test_what_each_finding_adds_to_the_load(tmp_path):
    with plain_study(tmp_path) as study:
        desk = study.desk("Ann")
        desk.tag(None, ids(0), BLANK)
        assert study.table("findings")["load"].tolist() == [1 / 64]
        for number, width in enumerate([12, 24, 96], 1):
            desk.tag(None, ids(number), GLARE, [Box(0, 0, width, 32)])
        desk.tag(None, ids(4), NIGHT)
        desk.tag(None, ids(5), NIGHT, [Box(0, 0, 48, 32)])
        desk.tag(None, ids(6), GLARE, [SPECK])
        desk.blind.see_errors(None, ids(7))
        desk.tag(None, ids(7), GLARE, [BOX])
        loads = [3 / 16, 1 / 16, 1 / 8, 1 / 2, 1, 1 / 4, 0, 0]
        assert study.table("findings")["load"].tolist() == pytest.approx(loads)


def test_rows_agree_with_scipy_and_pool_by_units(tmp_path):
    with plain_study(tmp_path, "road", "rooms") as study:
        desk, other = study.desk("Ann"), [3, 9, 1, 4, 8, 2, 7, 7, 5, 6, 0, 11, 12, 10]
        desk.tag("road", ids(0, 1, 2, 3, 4), BLANK, [BOX])
        desk.tag("road", ids(5), NIGHT)
        desk.tag("rooms", ids(0, 1, 2), NIGHT)
        desk.mark_reviewed("road", ids(*range(1, 10)))
        score(study, "one", BAD4, "road")
        score(study, "two", other[:12], "road")
        score(study, "one", other[:7], "rooms")
        found = rows(study)
        road, rooms = somers(LOADS, BAD4), somers([1] * 3 + [0] * 4, other[:7])
        ranks = stats.rankdata(BAD4[:12]) + stats.rankdata(other[:12])
        both = somers(LOADS[:12], ranks)
        expected = {
            ("road", "one", "all"): (14, road),
            ("road", "one", "reviewed"): (9, somers(LOADS[1:10], BAD4[1:10])),
            ("road", "all", "all"): (12, both),
            ("rooms", "one", "all"): (7, rooms),
            ("all", "one", "all"): (21, (14 * road + 7 * rooms) / 21),
            ("all", "all", "all"): (19, (12 * both + 7 * rooms) / 19),
        }
        for key, figures in expected.items():
            assert (found[key].frames, found[key].concordance) == pytest.approx(figures), key
        assert found["rooms", "one", "all"].verdict == "untested"
        assert "8 units" in found["rooms", "one", "all"].note

        points = trend.load_points(study.store, "road")
        assert points["frame"].tolist() == ids(*range(12))
        assert points["load"].tolist() == pytest.approx(LOADS[:12])
        assert points["difficulty"].tolist() == pytest.approx(np.mean([BAD4[:12], other[:12]], 0))
        ranks = trend.combined(study.store, "road")[0].difficulty
        assert somers(points["load"], ranks) == pytest.approx(both)
        assert trend.load_points(study.store, "road", "two", "reviewed")["frame"].tolist() == ids(
            *range(1, 10)
        )


def test_with_two_loads_it_is_the_auc(tmp_path):
    with plain_study(tmp_path) as study:
        study.desk("Ann").tag(None, ids(*range(6)), NIGHT)
        score(study, "one", BAD4)
        row, (auc,) = rows(study)["road", "one", "all"], study.table("correlation").itertuples()
        assert (row.concordance, row.low, row.high) == (auc.auc, auc.auc_low, auc.auc_high)


def test_the_headline_is_among_the_reviewed_frames_whatever_the_result(tmp_path):
    with scored_study(tmp_path) as study:
        score(study, "one", [50, 51, 52, 53, 54, 55, 60, 61, 1, 2, 3, 4, 5, 6])
        study.desk("Ann").tag(None, ids(5), NIGHT)
        study.desk("Ann").mark_reviewed(None, ids(*range(7)))
        assert trend.headline(study.store).among == "all"
        assert "Nobody has looked at 5 of" in answers.explained(study.store).details[1]
        study.desk("Ann").mark_reviewed(None, ids(7))
        row, answer = trend.headline(study.store), answers.explained(study.store)
        assert (row.among, row.concordance) == ("reviewed", pytest.approx(5 / 17))
        assert (answer.headline, answer.step) == ("No clear link between hazard and errors", None)
        assert "rests on 8 reviewed frames, 6 of them with a hazard" in answer.details[1]


def test_without_an_answer_there_is_one_cause_and_one_step(tmp_path):
    def says(words, workspace):
        answer = answers.explained(study.store)
        (text,) = answer.details
        assert words in text
        assert answer.step.leads_to == workspace

    with plain_study(tmp_path) as study:
        desk = study.desk("Ann")
        says("No frame has a score", "evaluate")
        score(study, "one", BAD4[:4])
        says("Nothing is tagged", "tag")
        desk.tag(None, ids(0), FOG, [SPECK])
        says("(too small)", "review")
        desk.tag(None, None, NIGHT)
        says("4 of 14 frames are scored", "evaluate")
        score(study, "one", BAD4)
        says("Outline the hazards", "tag")
        desk.tag(None, ids(0, 1), BLANK, [BOX])
        says("Only 2 scenes of 14", "tag")
        desk.tag(None, ids(2), BLANK, [BOX])
        assert answers.explained(study.store).step is None


def copies(folder, scenes, each, description=""):
    """A flat folder, in which each scene comes many times with other noise."""
    random = np.random.default_rng(0)
    for number in range(scenes * each):
        for view, image in zip(("left", "right"), stereo_pair(seed=number // each), strict=True):
            noisy = np.clip(image + random.normal(0, 3, image.shape), 0, 255).astype(np.uint8)
            write_image(folder / view / f"{number:03d}.png", noisy)
        write_kitti_disparity(folder / "truth" / f"{number:03d}.png", np.full((64, 96), 5.0))
    text = f"left: left\nright: right\ntruth: truth\nscale: 256\n{description}"
    (folder / "dataset.yaml").write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("description", "sizes"), [("", [4] * 6), ("units: 3", [3] * 8), ("units: sequences", [1] * 24)]
)
def test_near_copies_are_one_unit_unless_the_description_says_otherwise(
    tmp_path, description, sizes
):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(copies(tmp_path / "data", 6, 4, description))
        study.desk("Ann").tag(None, study.frames().ids[12:], NIGHT)
        rates = np.repeat(np.arange(1, 7) / 10, 4)[:, None, None]
        add_errors(study, tmp_path, "one", np.random.default_rng(0).random((24, 64, 96)) < rates)
        (tmp_path / "data").rename(tmp_path / "away")
        assert study.table("units").groupby("unit").size().tolist() == sizes
        row = trend.headline(study.store)
        assert (row.concordance, row.units) == (1, len(sizes))
        if description == "units: 3":
            assert "leaves 8 units" in answers.explained(study.store).details[1]
        if not description:
            assert verdicts(study) == {"untested"}
            assert (
                "24 frames to compare count as 6 scenes"
                in answers.explained(study.store).details[0]
            )


def verdicts(study):
    return {
        each for name in ("trend", "correlation", "impact") for each in study.table(name)["verdict"]
    }


def test_a_bad_number_of_units_is_refused(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study, pytest.raises(UserError, match="units is"):
        study.add(copies(tmp_path / "data", 1, 1, "units: 0"))


def test_one_long_drive_gives_an_answer(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(copies(tmp_path / "data", 1, 80, "sequences: one"))
        is_tagged = np.arange(80) // 3 % 2 == 0
        study.desk("Ann").tag(None, np.array(study.frames().ids)[is_tagged].tolist(), NIGHT)
        score(study, "one", 10 * is_tagged + 8 * np.random.default_rng(0).random(80))
        assert "blocks of" in study.table("units")["note"][0]
        assert trend.headline(study.store).verdict == "harder"


def test_the_rows_of_all_algorithms_need_not_those_of_each(tmp_path):
    with scored_study(tmp_path) as study:
        score(study, "sgbm", BAD4[::-1])
        whole, brief = trend.trend_table(study.store), trend.trend_table(study.store, False)
        assert set(whole["algorithm"]) > {trend.ALL, "sgbm"}
        assert brief.equals(whole[whole["algorithm"] == trend.ALL].reset_index(drop=True))
