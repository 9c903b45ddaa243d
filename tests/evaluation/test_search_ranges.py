import numpy as np
import pytest

from hazop_annotator import Matcher, Study, match
from hazop_annotator.analysis.evaluation.scores import dataset_ranges
from hazop_annotator.datasets import write_pfm
from hazop_annotator.matchers.registry import BUILT_IN
from hazop_annotator.store.evaluation import score_records, scores
from tests.builders import kitti_id, stereo_pair, write_image, write_kitti_disparity

# Its error tells which range it was given.
TELLING = Matcher("telling", lambda left, _, most: np.full(left.shape[:2], most), version="1")


def ranges(study):
    study.evaluate(TELLING, jobs=0)
    return study.table("scores")["search_range"].tolist()


def deepen(study, numbers, disparity):
    for number in numbers:
        path = study.layers(None, kitti_id(number)).path("truth")
        write_kitti_disparity(path, np.full((64, 96), disparity))


def test_a_given_range_is_not_raised(study):
    deepen(study, [1], 40.0)
    study.set_search_range(None, 20)
    assert ranges(study) == [20] * 6
    assert study.table("scores")["mae"].tolist() == [15, 20, 15, 15, 15, 15]
    assert dataset_ranges(study.store) == {"road": "20, as given"}
    study.set_search_range(None, None)
    assert study.table("scores").empty
    assert ranges(study) == [48] * 6


@pytest.mark.parametrize(
    ("line", "given", "expected"), [("", None, 48), ("", 24, 24), ("max_disparity: 20", None, 20)]
)
def test_a_given_range_comes_before_the_calibration(tmp_path, line, given, expected):
    folder = tmp_path / "rig"
    for view, image in zip(("left", "right"), stereo_pair()[:2], strict=True):
        write_image(folder / view / "a.png", image)
    for name in ("truth", "calibration"):
        (folder / name).mkdir()
    write_pfm(folder / "truth/a.pfm", np.full((64, 96), 40, np.float32))
    (folder / "calibration/a.txt").write_text("ndisp=30", encoding="utf-8")
    layers = "".join(f"{name}: {name}\n" for name in ("left", "right", "truth", "calibration"))
    (folder / "dataset.yaml").write_text(layers + line, encoding="utf-8")
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(folder)
        study.set_search_range(None, given)
        assert ranges(study) == [expected]


def test_the_estimate_stays_until_all_of_the_truth_is_replaced(study):
    assert ranges(study) == [16] * 6
    deepen(study, range(5), 40.0)
    assert ranges(study) == [48] * 5 + [16]
    deepen(study, range(5), 20.0)
    deepen(study, [5], 6.0)
    assert ranges(study) == [32] * 6


def test_old_scores_are_kept_unless_a_given_range_was_raised(study):
    study.set_search_range(None, 20)
    deepen(study, [1], 40.0)
    ranges(study)
    score_set = scores.score_set_of(study.store, "telling")
    keys, records = score_records.load(study.store, score_set)
    old = records.copy()
    old["basis"] = 20  # all that format 1 recorded
    rows = zip(keys.tolist(), old, strict=True)
    scores.insert(study.store, [(score_set, key, 0, record.tobytes()) for key, record in rows])
    study.refresh()
    table = study.table("scores")
    assert table["frame"].tolist() == [kitti_id(number) for number in (0, 2, 3, 4, 5)]
    assert set(table["search_range"]) == {20}


@pytest.mark.parametrize(("given", "expected"), [(None, 48), (4, 4)])
def test_exported_synthetic_frames_keep_their_range(study, tmp_path, given, expected):
    deepen(study, range(1, 6), 40.0)
    study.set_search_range(None, given)
    study.inject(1217, "road", frames=[kitti_id(0)], levels=1)
    study.export_injected(tmp_path / "out")
    with Study.create(tmp_path / "other.hazop") as other:
        other.add(tmp_path / "out")
        assert ranges(other) == [expected] * 2


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_matcher_looks_past_its_range(name):
    left, right = stereo_pair((96, 40), shift=14)[:2]
    for most in (11, 14):
        assert not (match(left, right, name, most) >= most).any()
