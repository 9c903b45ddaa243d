"""What every registered matcher must do. Run it with NUMBA_BOUNDSCHECK=1 too."""

import json

import cv2
import numpy as np
import pytest

from hazop_annotator import match, matchers
from hazop_annotator.matchers.registry import BUILT_IN
from tests.matchers.scenes import shifted_pair, texture

pytestmark = pytest.mark.parametrize("name", BUILT_IN)

SHIFT, RANGE = 9, 40
PAIR = shifted_pair(61, 123, SHIFT)


def assert_is_a_result(disparity, shape, max_disparity):
    assert disparity.dtype == np.float32
    assert disparity.shape == shape
    assert not (disparity > max_disparity).any()


@pytest.mark.parametrize("form", ["grey", "colour"])
def test_it_finds_a_known_shift_up_to_the_left_border(name, form):
    pair = PAIR if form == "colour" else [cv2.cvtColor(view, cv2.COLOR_RGB2GRAY) for view in PAIR]
    disparity = match(*pair, name, RANGE)
    assert_is_a_result(disparity, (61, 123), RANGE)
    right = np.abs(disparity - SHIFT) <= 0.5
    assert right[:, SHIFT:].mean() > 0.85
    assert right[:, SHIFT + 5 : RANGE].mean() > 0.85


def test_it_is_deterministic_and_leaves_its_input_alone(name):
    left, right = (view.copy() for view in PAIR)
    first = match(left, right, name, RANGE)
    match(texture(30, 50), texture(30, 50, seed=1), name, 20)
    np.testing.assert_array_equal(match(left, right, name, RANGE), first)
    np.testing.assert_array_equal([left, right], PAIR)


@pytest.mark.parametrize("count", [2, 5])
def test_any_number_of_threads_gives_the_result_of_one(name, count):
    left, right = PAIR[0], PAIR[1] // 2 + texture(61, 123, seed=3) // 2  # so that near ties abound
    with matchers.threads(1):
        alone = match(left, right, name, RANGE)
    with matchers.threads(count):
        np.testing.assert_array_equal(match(left, right, name, RANGE), alone)


def test_sixteen_bits_give_the_result_of_eight(name):
    deep = [view.astype(np.uint16) * 257 for view in PAIR]
    np.testing.assert_array_equal(match(*deep, name, RANGE), match(*PAIR, name, RANGE))


@pytest.mark.parametrize("level", [0, 128, 255])
def test_blank_images_give_a_result(name, level):
    blank = np.full((33, 47), level, np.uint8)
    assert_is_a_result(match(blank, blank, name, 16), blank.shape, 16)


@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (70, 1), (2, 3), (7, 5), (17, 65), (31, 129)])
def test_any_size_and_range_gives_a_result(name, shape):
    left, right = texture(*shape), texture(*shape, seed=1)
    for max_disparity in (1, 2, 33, 300):
        assert_is_a_result(match(left, right, name, max_disparity), shape, max_disparity)


def test_parameters_at_their_limits_give_a_result(name):
    left, right = shifted_pair(19, 37, 3)
    for parameter in matchers.get(name).parameters:
        if parameter.choices or isinstance(parameter.default, bool):
            values = parameter.choices or (False, True)
        else:
            values = [limit for limit in (parameter.minimum, parameter.maximum) if limit < np.inf]
        for value in values:
            disparity = match(left, right, name, 8, **{parameter.name: value})
            assert_is_a_result(disparity, (19, 37), 8)


def test_it_describes_itself(name):
    matcher = matchers.get(name)
    assert matcher.name == name
    assert matcher.title
    assert matcher.description
    assert matcher.merged(json.loads(json.dumps(matcher.defaults))) == matcher.defaults
    assert all(parameter.help for parameter in matcher.parameters)
    assert 0 < matcher.peak_memory(1242, 375, 128) < matcher.peak_memory(2560, 1080, 256) < 2e9
    assert 0 < matcher.seconds(1242, 375, 128) < matcher.seconds(2560, 1080, 256)
