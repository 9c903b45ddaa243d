import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

from hazop_annotator.analysis.difficulty.auc import compare
from tests.analysis.simulated import DESIGNS, simulate, trial

EXTREMES = ("long runs, uneven sequences", "5 of 21 still scenes")


def stills(hazards, others):
    values = np.array([*hazards, *others], float)
    return compare(values, np.arange(len(values)) < len(hazards), np.arange(len(values)))


levels = st.lists(st.integers(0, 6), min_size=5, max_size=20)


@given(levels, levels)
def test_the_auc_is_scikit_learns_and_lies_in_a_real_interval(hazards, others):
    found = stills(hazards, others)
    labels = [1] * len(hazards) + [0] * len(others)
    assert found.auc == pytest.approx(roc_auc_score(labels, hazards + others))
    assert 0 <= found.auc_low <= found.auc <= found.auc_high <= 1
    assert found.auc_high - found.auc_low > 0.05
    mirrored = stills(others, hazards)
    assert mirrored.auc_low == pytest.approx(1 - found.auc_high, abs=2e-4)


def test_too_few_frames_or_sequences_leave_figures_out():
    assert np.isnan(stills([5, 6], range(9)).auc)
    few = stills([5, 6, 7, 8], range(5))
    assert few.auc == 1
    assert np.isnan([few.auc_low, few.auc_high, few.p_value]).all()
    four_drives = compare(np.arange(80.0), np.arange(80) < 40, np.arange(80) // 10)
    assert (four_drives.hazard_sequences, four_drives.auc) == (4, 0)
    assert np.isnan(four_drives.auc_low)


def test_perfect_separation_and_all_ties_keep_a_width():
    apart = stills(range(10, 15), range(5))
    assert (apart.auc, apart.auc_high) == (1, 1)
    assert 0.55 < apart.auc_low < 0.75
    tied = stills([3] * 5, [3] * 5)
    assert (tied.auc, tied.p_value) == (0.5, 1)
    assert tied.auc_low < 0.3


def test_copies_of_a_frame_add_no_evidence():
    values, is_hazard = np.array([9, 8, 7, 3, 6, 5, 4, 2, 1, 0.0]), np.arange(10) < 5
    once = compare(values, is_hazard, np.arange(10))
    often = compare(values.repeat(50), is_hazard.repeat(50), np.arange(10).repeat(50))
    assert often.auc == pytest.approx(once.auc)
    assert often.p_value == once.p_value
    assert often.auc_low == pytest.approx(once.auc_low, abs=0.02)


@pytest.mark.parametrize(("size", "method"), [(7, "exact"), (150, "asymptotic")])
def test_for_still_scenes_the_test_is_mann_and_whitneys(size, method):
    hazards, others = np.random.default_rng(3).normal([[0.3], [0]], size=(2, size))
    expected = stats.mannwhitneyu(hazards, others, method=method, use_continuity=False).pvalue
    assert stills(hazards, others).p_value == pytest.approx(expected, rel=0.1)


def test_the_order_of_rows_does_not_matter():
    random = np.random.default_rng(0)
    arrays = simulate(random, sequences=12, length=(3, 12), hazard_frames=20)
    order = random.permutation(len(arrays[0]))
    assert compare(*(each[order] for each in arrays)) == pytest.approx(compare(*arrays))


@pytest.mark.parametrize(
    "design",
    [name if name in EXTREMES else pytest.param(name, marks=pytest.mark.slow) for name in DESIGNS],
)
def test_the_interval_holds_the_truth_and_the_test_keeps_its_level(design):
    holds, false_alarms, width = trial(200, **DESIGNS[design])
    assert holds >= 0.9
    assert false_alarms <= 0.09
    assert width < 0.65
    assert trial(100, **DESIGNS[design], auc=0.9)[0] >= 0.9
