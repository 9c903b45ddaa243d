import pytest

from hazop_annotator.errors import UserError
from hazop_annotator.study.evaluation import progress
from tests.teamwork import new_study


def test_the_grid_of_errors_is_refused_until_the_blind_is_lifted(tmp_path):
    with new_study(tmp_path / "s.hazop", tmp_path / "road", frames=3) as study:
        ann = study.desk("Ann")
        with pytest.raises(UserError, match="behind the blind"):
            progress.grid(ann, "road")
        ann.blind.see_errors("road", None)
        assert len(progress.grid(ann, "road").table) == 3
