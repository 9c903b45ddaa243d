"""A brief form of benchmarks/false_alarms.py: false alarms and power on real error maps."""

import numpy as np
import pytest
from scipy.stats import binom

from tests.analysis import taggings
from tests.analysis.taggings import SIXTHS, AfterLook, Designs, Scored, matched, real_frames

pytestmark = pytest.mark.slow
RUNS, NOISE = 100, 1217
MOST_FALSE = binom.ppf(0.99, RUNS, 0.05) / RUNS  # all but 1 in 100 exact tests stay below it


@pytest.fixture(scope="module")
def real(real_data):
    names = ("kitti2012", "middlebury2006_third")
    frames = [real_frames(real_data / "stereo" / name) for name in names]
    return frames[0], Designs(*([matched(each) for each in some] for some in frames))


@pytest.mark.parametrize("design", Designs.NAMES)
def test_meaningless_taggings_are_seldom_significant(real, design):
    for name, found in taggings.shares(RUNS, getattr(real[1], design)).items():
        assert found.tested > 0.65, name
        assert max(found.significant, found.outside) <= MOST_FALSE, name


def test_tags_after_a_look_bring_no_false_alarms(real, tmp_path):
    design = AfterLook(tmp_path, real[1].streets.difficulty, datasets=10)
    for name, found in taggings.shares(30, design).items():
        assert found.significant <= binom.ppf(0.99, 30, 0.05) / 30, name


def test_an_injected_hazard_is_found(real):
    frames, designs = real
    places = np.resize(SIXTHS, len(frames))
    injected = Scored.of(map(taggings.with_hazard, frames, [NOISE] * len(frames), places))
    found = taggings.shares(
        40, lambda random: taggings.half_injected(random, designs.streets, injected, places)
    )
    assert found["impact of regions"].harder >= 0.9
    assert found["trend"].harder >= 0.9
