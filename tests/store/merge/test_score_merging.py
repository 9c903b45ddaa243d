import numpy as np
import pytest

from hazop_annotator import Box, Study
from tests.builders import kitti_dataset, kitti_id, write_kitti_disparity
from tests.fake_scores import region_scores


@pytest.fixture
def studies(tmp_path):
    """Two machines' studies of the same data, under different keys."""
    with Study.create(tmp_path / "a.hazop") as ours, Study.create(tmp_path / "b.hazop") as theirs:
        ours.add(kitti_dataset(tmp_path / "a/other", frames=2, seed=9))
        ours.add(kitti_dataset(tmp_path / "a/road", frames=4))
        theirs.add(kitti_dataset(tmp_path / "b/road", frames=4))
        yield ours, theirs


def test_scores_mean_the_same_on_another_machine(studies, cli):
    ours, theirs = studies
    theirs.desk("Ben").tag(None, kitti_id(0), 444, [Box(0, 0, 40, 40)])
    theirs.evaluate("sad", jobs=0)
    for _ in range(2):
        assert cli("merge", ours.path, theirs.path).code == 0
        assert ours.table("scores").equals(theirs.table("scores"))
    assert len(region_scores(ours.store)) == 1
    assert ours.evaluate("sad", "road", jobs=0).steps == 0


def test_scores_of_other_files_or_parameters_are_not_taken(studies, cli):
    ours, theirs = studies
    write_kitti_disparity(ours.layers("road", kitti_id(1)).path("visible"), np.ones((64, 96)))
    ours.evaluate("mine=sad:block=5", "other", jobs=0)
    theirs.evaluate(["sad", "mine=sad:block=9"], jobs=0)
    assert cli("merge", ours.path, theirs.path).code == 0
    table = ours.table("scores").query("dataset == 'road'")
    assert table["frame"].tolist() == [kitti_id(number) for number in (0, 2, 3)]
    assert set(table["algorithm"]) == {"sad"}
