"""How much ground truth a finding needs, and what is said of data that has none."""

import numpy as np
import pytest

from hazop_annotator.analysis import answers
from hazop_annotator.regions import Box
from hazop_annotator.study.tagging.region_check import gauge
from tests.builders import kitti_dataset, write_kitti_disparity
from tests.picture_changes import view
from tests.teamwork import F0, F1, GLARE, MIRROR, OTHER, new_study, statuses

TOP = Box(0, 0, 100, 50)


def study_with_truth(tmp_path, in_top, in_bottom):
    """One frame of 100 x 100, with so many pixels of truth in each half of 5,000."""
    data = kitti_dataset(tmp_path / "data", 1, (100, 100))
    truth = np.full((2, 5000), np.nan)
    truth[0, :in_top] = truth[1, :in_bottom] = 5
    write_kitti_disparity(view(data, 0, "disp_occ_0"), truth.reshape(100, 100))
    return new_study(tmp_path / "work.hazop", data)


@pytest.mark.parametrize(
    ("in_top", "in_bottom", "status"),
    [
        (50, 150, "single"),  # 1 % is half of the frame's 2 %
        (49, 151, "no-gt"),
        (240, 710, "single"),  # 4.8 % of a frame with 9.5 %
        (240, 760, "no-gt"),  # at 10 % it needs 5 %
        (250, 5000, "single"),
        (0, 0, "no-gt"),
    ],
)
def test_a_region_needs_half_the_share_of_a_sparse_frame(tmp_path, in_top, in_bottom, status):
    with study_with_truth(tmp_path, in_top, in_bottom) as study:
        study.desk("Ann").tag(None, F0, GLARE, [TOP])
        study.desk("Ann").tag(None, F0, MIRROR)
        whole = "single" if in_bottom else "no-gt"
        assert statuses(study) == {(F0, GLARE): status, (F0, MIRROR): whole}
        assert gauge(study, study.layers(None, F0), [TOP]).has_enough_truth == (status == "single")


def test_the_union_of_overlapping_regions_decides_on_a_sparse_frame(tmp_path):
    with study_with_truth(tmp_path, 40, 160) as study:  # 2 %, so a region needs 1 %
        study.desk("Ann").tag(None, F0, GLARE, [TOP])
        study.desk("Bob").tag(None, F0, GLARE, [Box(0, 1, 100, 49), Box(0, 50, 20, 1)])
        assert statuses(study) == {(F0, GLARE): "confirmed"}  # 60 of 5,020; pooled, 60 of 9,920


def test_a_region_does_not_count_until_it_is_measured(tmp_path):
    with new_study(tmp_path / "work.hazop", data := tmp_path / "data") as study:
        for desk, frame in ((study.desk("Ann", measures=False), F0), (study.desk("Ann"), F1)):
            desk.tag(None, frame, GLARE, [Box(8, 8, 40, 30)])
            desk.tag(None, frame, MIRROR, [Box(8, 8, 2, 2)])
            before = statuses(study)
            if data.exists():
                data.rename(tmp_path / "away")
        assert list(before.values()) == ["no-gt", "too-small"] * 2
        assert "not measured yet" in study.table("findings")["note"][0]
        (tmp_path / "away").rename(data)
        assert statuses(study) == before
        study.refresh()
        assert list(statuses(study).values()) == ["single", "too-small"] * 2


def test_a_dataset_without_truth_shows_hazards_that_cannot_be_scored(tmp_path):
    with new_study(tmp_path / "work.hazop", tmp_path / "data", truth=None) as study:
        study.desk("Ann").tag(None, F0, GLARE, [Box(8, 8, 40, 30)])
        study.desk("Ann").tag(None, F1, MIRROR)
        study.desk("Ann").tag(None, F1, OTHER, [Box(8, 8, 2, 2)])
        assert list(statuses(study).values()) == ["no-gt", "no-gt", "too-small"]
        (row,) = study.table("contributions").itertuples()
        assert (row.covered, row.unscorable, row.unusable) == (0, 2, 3)
        missing = study.table("missing").set_index("hid")
        assert missing.at[GLARE, "note"] == "seen without ground truth in road"
        covered, missed, _ = answers.three_answers(study.store)
        assert covered.headline == f"2 of {len(study.checklist)} entries seen, but not scorable"
        assert "road shows 2 that cannot be scored" in " ".join(covered.details)
        assert "1 seen only in a form that does not count." in missed.details

        study.add(kitti_dataset(tmp_path / "lab", seed=1))
        study.desk("Ann").tag("lab", F0, GLARE)
        assert answers.covered(study.store).headline.endswith("entries covered, 1 more seen")
