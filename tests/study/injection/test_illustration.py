import shutil

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.injection import EFFECTS
from hazop_annotator.study.injection.illustration import illustrate
from tests.builders import kitti_dataset


@pytest.mark.parametrize("has_truth", [True, False])
def test_every_effect_changes_the_view_that_is_shown(tmp_path, has_truth):
    kitti_dataset(tmp_path / "road", frames=1)
    if not has_truth:
        for folder in list((tmp_path / "road").rglob("disp*")):
            shutil.rmtree(folder)
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(tmp_path / "road")
        index = study.frames("road")
        assert list(index.has_truth) == [has_truth]
        need_depth = ("fall-off", "depth-of-field") if has_truth else ()  # this truth is flat
        for effect in (each for each in EFFECTS if each.name not in need_depth):
            made = illustrate(study, "road", index.ids[0], effect, 90)
            before, after = (pair[made.changed_view] for pair in made)
            assert before.shape[1] == 90 and not np.array_equal(before, after), effect.name
