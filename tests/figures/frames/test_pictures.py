import numpy as np
import pytest

from hazop_annotator.figures.frames import pictures
from hazop_annotator.figures.frames.pictures import Scale, Tone
from hazop_annotator.figures.frames.readout import read_out
from tests.builders import stereo_pair


def test_exposure_is_in_stops_and_gamma_lifts_the_shadows():
    image = np.array([[0, 16, 64, 200]], np.uint8)
    assert pictures.toned(image, Tone(exposure=1)).tolist() == [[0, 32, 128, 255]]
    assert pictures.toned(image, Tone(gamma=2)).tolist() == [[0, 64, 128, 226]]


def test_a_dark_sixteen_bit_image_stays_dark():
    assert pictures.toned(np.array([[257, 65535]], np.uint16)).tolist() == [[1, 255]]
    assert pictures.toned(np.array([[257, 4112]], np.uint16)).tolist() == [[1, 16]]


@pytest.mark.parametrize("stray", [0, 300, 5000])
@pytest.mark.parametrize("count", [1, 30, 200])
def test_a_patch_far_from_the_scene_does_not_take_its_colours(stray, count):
    values = np.append(np.linspace(100, 130, 1000), [stray] * count).astype(np.float32)
    assert pictures.scale_of(values)[:2] == (100, 130)


def test_a_scene_keeps_its_whole_depth_unless_the_user_sets_an_end():
    road = np.append(np.zeros(800), np.linspace(0, 150, 200)).astype(np.float32)
    assert pictures.scale_of(road)[:2] == (0, 150)
    assert pictures.scale_of(road, Tone(high=20))[:2] == (0, 20)
    assert pictures.scale_of(road, Tone(low=200))[:2] == (200, 201)


def test_the_right_image_warped_by_the_truth_is_the_left_one():
    left, right = stereo_pair(shift=5)
    truth = np.full(left.shape[:2], 5, np.float32)
    truth[0] = np.nan
    warped = pictures.warped(right, truth)
    assert np.array_equal(warped[1:, 5:], left[1:, 5:])
    assert not warped[0].any()


def test_the_anaglyph_gives_red_to_the_left_eye():
    left, right = np.full((1, 1), 200, np.uint8), np.full((1, 1, 3), 50, np.uint8)
    assert pictures.anaglyph(left, right).tolist() == [[[200, 50, 50]]]


def test_a_map_runs_through_its_colours_and_leaves_the_unknown_dark():
    values = np.array([[-1, 0, 8, np.inf, np.nan]], np.float32)
    low, high = [68, 1, 84], [253, 231, 37]  # the ends of viridis
    shown = pictures.coloured(values, Scale(0, 8, "viridis"))
    assert shown.tolist() == [[low, low, high, high, list(pictures.UNKNOWN)]]
    assert pictures.scale_of(values)[:2] == (-1, 8)
    assert pictures.scale_of(values[:, 4:])[:2] == (0, 1)


def test_a_thin_line_survives_reduction():
    for column in range(100, 110):
        image = np.zeros((40, 1000), np.uint8)
        image[:, column] = 255
        assert pictures.resized(image, 110).max() > 10


def test_the_read_out_finds_the_match_from_either_view():
    left, right = stereo_pair(shift=5)
    arrays = {"left": left, "right": right, "truth": np.full(left.shape[:2], 5, np.float32)}
    values = " ".join(map(str, left[7, 30]))
    reading = read_out(arrays, "left", 30, 7)
    assert reading.text == f"30, 7 · left {values} · right {values} · disparity 5.00"
    assert read_out(arrays, "right", 25, 7).columns == reading.columns == {"left": 30, "right": 25}
    assert read_out(arrays, "right", 95, 7).text.endswith("no ground truth")
    assert "right" not in read_out(arrays, "left", 2, 7).text
