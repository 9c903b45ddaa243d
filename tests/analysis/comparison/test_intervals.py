import numpy as np
import pytest
from scipy import stats

from hazop_annotator.analysis.comparison.intervals import Difference, corrected, paired
from tests.comparisons import DESIGNS, share_with_a_difference


@pytest.mark.parametrize("length", [1, 7])
def test_it_is_the_t_test_on_the_means_of_equal_sequences(length):
    differences = np.random.default_rng(length).normal(0.5, 2, (9, length))
    found = paired(differences.ravel(), np.repeat(np.arange(9) * 3, length))
    test = stats.ttest_1samp(differences.mean(axis=1), 0)
    assert found == pytest.approx((differences.mean(), *test.confidence_interval(), test.pvalue, 9))


def test_four_sequences_give_no_interval_however_long():
    found = paired(np.arange(400.0), np.arange(400) // 100)
    assert found.mean == 199.5
    assert np.isnan(found[1:4]).all()


def test_all_frames_and_the_entries_share_the_risk():
    found = [Difference(1, 0, 2, p_value, 9) for p_value in (0.02, 0.004, np.nan, 0.1, 0.011)]
    p_values = corrected(found, np.arange(5) == 0)
    np.testing.assert_allclose(p_values, [0.04, 0.024, np.nan, 0.2, 0.044])
    assert corrected(found[:1], np.array([True])) == [0.02]


@pytest.mark.parametrize("design", [list(DESIGNS)[number] for number in (0, 3)])
def test_equals_seldom_differ_and_a_loss_is_found(design):
    assert share_with_a_difference(design, 300) <= 0.07
    assert share_with_a_difference(design, 40, loss=20) >= 0.8
