"""The concordance, against scipy and against counting every pair."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from hazop_annotator.analysis.difficulty.concordance import Concordance, Pairs, pooled


def concordance(load, difficulty, unit=None):
    unit = np.arange(len(load)) if unit is None else unit
    return Concordance(Pairs(np.asarray(load), unit, unit), np.asarray(difficulty, float))


def somers(load, difficulty):
    return (stats.somersd(load, difficulty).statistic + 1) / 2


@pytest.mark.parametrize("seed", range(12))
def test_it_is_somers_d_and_with_two_loads_the_auc(seed):
    random = np.random.default_rng(seed)
    load = random.integers(0, [2, 5, 40][seed % 3], 45) / 64
    difficulty = random.integers(0, [4, 1000][seed % 2], 45)
    assert concordance(load, difficulty).value == pytest.approx(somers(load, difficulty))
    is_hazard = load > load.min()
    assert concordance(is_hazard, difficulty).value == pytest.approx(
        roc_auc_score(is_hazard, difficulty)
    )


def test_many_distinct_loads_give_kendalls_tau():
    load, noise = np.random.default_rng(0).random((2, 70_000))
    tau = stats.kendalltau(load, load + noise).statistic
    assert concordance(load, load + noise).value == pytest.approx((tau + 1) / 2)


def test_the_variance_is_that_of_leaving_out_each_unit():
    random = np.random.default_rng(3)
    load, difficulty, unit = (random.integers(0, most, 40) for most in (4, 12, 9))
    without = [somers(load[unit != each], difficulty[unit != each]) for each in range(9)]
    assert concordance(load, difficulty, unit).variance == pytest.approx(8 * np.var(without))


def test_datasets_weigh_by_their_units_and_are_never_paired():
    rising = concordance(np.arange(6), np.arange(6))
    falling = concordance(np.arange(10, 30), np.arange(90, 70, -1), np.arange(20) // 10)
    assert pooled([rising, falling]).value == pytest.approx(6 / 8)
    assert np.isnan(concordance([1, 1, 1], [1, 2, 3]).value)


def test_perfect_agreement_leaves_an_interval():
    found = pooled([concordance(np.arange(8), np.arange(8))])
    assert (found.value, found.high, found.verdict) == (1, 1, "harder")
    assert 0.5 < found.low < 0.85


@pytest.mark.parametrize("likeness", [pytest.param(0.5, marks=pytest.mark.slow), 0.85])
@pytest.mark.parametrize("sizes", [[20], [9, 14]])
def test_intervals_hold_a_true_trend(likeness, sizes):
    random, truth = np.random.default_rng(5), 0.5 + np.arcsin(likeness) / np.pi
    held = 0
    for _ in range(150):
        draws = (random.normal(size=(2, size)) for size in sizes)
        parts = [concordance(x, likeness * x + np.sqrt(1 - likeness**2) * y) for x, y in draws]
        found = pooled(parts)
        held += found.low <= truth <= found.high
    assert held / 150 >= 0.93
