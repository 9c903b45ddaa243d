"""Look-alike frames, and the blocks of long sequences."""

import numpy as np
import pytest
from scipy.signal import lfilter

from hazop_annotator.analysis.difficulty import grouping
from hazop_annotator.evaluation.signatures import signature
from tests.analysis.taggings import real_frames


def drifting(frames, correlation, seed=0):
    noise = np.random.default_rng(seed).normal(size=frames + 200)
    return lfilter([1], [1, -correlation], noise)[200:]


def joined(signatures, sequence=None):
    rows = np.arange(len(signatures))
    return grouping.join_look_alikes(rows if sequence is None else sequence, rows, signatures)


def test_the_crossing_in_kitti_is_one_sequence_and_other_scenes_stay_apart(real_data):
    def sequences(name):
        frames = real_frames(real_data / "stereo" / name)
        return joined(np.array([signature(each["left"]) for each in frames])).tolist()

    assert sequences("kitti2015") == [*range(7), *[7] * 6, *range(8, 12)]
    assert sequences("kitti2012") == list(range(23))
    assert sequences("middlebury2006_third") == list(range(14))


def test_look_alikes_join_whole_sequences_and_blank_pictures_join_nothing():
    a, b, c = np.random.default_rng(0).integers(0, 255, (3, 8, 8), np.uint8)
    pictures = np.array([a, b, b // 2, c, a * 0, a * 0])
    assert joined(pictures, np.array([0, 0, 1, 1, 2, 3])).tolist() == [0, 0, 0, 0, 1, 2]
    assert joined(pictures[:1]).tolist() == [0]


@pytest.mark.parametrize("correlation", [0, 0.8, 0.95])
def test_the_correlation_time_is_that_of_theory(correlation):
    values = drifting(40_000, correlation)
    values[np.random.default_rng(1).random(len(values)) < 0.3] = np.nan
    time = grouping.correlation_time(values, np.zeros(len(values), int))
    assert time == pytest.approx((1 + correlation) / (1 - correlation), rel=0.25)


def test_a_drive_falls_into_blocks_that_are_hardly_correlated():
    values, sequence = drifting(20_000, 0.9), np.zeros(20_000, int)
    unit = grouping.cut(sequence, grouping.block_length(values, sequence))
    means = np.bincount(unit, values) / np.bincount(unit)
    assert len(means) > 200
    assert np.ptp(np.bincount(unit)) <= 1
    assert abs(np.corrcoef(means[1:], means[:-1])[0, 1]) < 0.2


def test_sequences_that_differ_throughout_or_are_short_stay_whole():
    sequence = np.repeat(np.arange(6), 40)
    assert grouping.block_length(3.0 * sequence + drifting(240, 0), sequence) == 0
    assert grouping.block_length(drifting(45, 0), np.arange(45) // 15) == 0


def test_runs_of_a_given_length_start_anew_with_each_sequence():
    assert grouping.runs_of(np.arange(5), 2).tolist() == [0, 0, 1, 1, 2]
    assert grouping.runs_of(np.array([0, 0, 0, 1, 1]), 2).tolist() == [0, 0, 1, 2, 2]
