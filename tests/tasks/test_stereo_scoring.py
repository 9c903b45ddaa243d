import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hazop_annotator import UserError
from hazop_annotator.datasets import Calibration, read_disparity
from hazop_annotator.tasks import bin_of, get_task

STEREO = get_task("stereo")
NAN = np.nan


class Layers(dict):
    calibration = None

    def path(self, name):
        return f"{name}.png"


def frame(truth, calibration=None, **others):
    layers = Layers(
        truth=np.array(truth, np.float32), **{k: np.array(v) for k, v in others.items()}
    )
    layers.calibration = calibration
    return layers


def score(layers, result, protocol="filled", mask="all"):
    figures, *_ = STEREO.scorer(layers, protocol, mask).score(np.array(result, np.float32))
    return dict(zip(STEREO.figures, figures, strict=True))


def test_a_row_worked_by_hand():
    truth = frame([[10, 10, 10, 10, 100, NAN]])
    result = [[14, NAN, 20, 10, 104.5, 0]]  # the hole is filled with 14
    filled, strict = score(truth, result), score(truth, result, "strict")
    assert (filled["bad3"], filled["bad4"], filled["d1"]) == (80, 40, 60)
    assert filled["mae"] == pytest.approx((4 + 4 + 10 + 0 + 4.5) / 5)
    assert strict["bad4"] == 60
    assert strict["rms"] == pytest.approx(((16 + 100 + 0 + 20.25) / 4) ** 0.5)
    for figures in (filled, strict):
        assert (figures["wrong4"], figures["density"], figures["pixels"]) == (40, 80, 5)


def test_what_cannot_be_filled_is_wrong_except_where_kittis_kit_lets_it_pass():
    truth, nothing = frame([[2, 30]]), [[NAN, NAN]]
    assert score(truth, nothing)["bad4"] == 100
    assert np.isnan(score(truth, nothing)["mae"])
    assert score(truth, nothing, "kitti")["bad4"] == 50


def test_middlebury_clips_and_rounds():
    truth = frame([[60, 10]], Calibration(ndisp=64, isint=True))
    assert score(truth, [[500, 11.4]], "middlebury")["mae"] == (4 + 1) / 2


def test_the_non_occluded_mask_comes_from_a_file_or_from_the_right_truth():
    result = [[9, 9, 1, 1]]
    assert (
        score(frame([[1] * 4], visible=[[False, True, True, True]]), result, mask="nonocc")[
            "pixels"
        ]
        == 3
    )
    both = frame([[1] * 4], truth_right=[[5.0, 1, 1, 1]])  # x=0 leaves the image, x=1 is hidden
    assert score(both, result, mask="nonocc")["bad4"] == 0
    with pytest.raises(UserError, match="no occlusion mask"):
        score(frame([[1] * 4]), result, mask="nonocc")


def test_d1_is_pooled_over_pixels():
    small = score(frame([[10, 10]], foreground=[[True, False]]), [[20, 20]])
    large = score(frame([[10] * 8], foreground=[[True] * 3 + [False] * 5]), [[10] * 8])
    metrics = STEREO.metrics({name: np.array([small[name], large[name]]) for name in small})
    assert (metrics["mean_d1"], metrics["d1_all"], metrics["d1_fg"]) == (50, 20, 25)
    assert metrics["d1_bg"] == pytest.approx(100 / 6)


maps = arrays(np.float32, (5, 7), elements=st.one_of(st.just(NAN), st.floats(0, 20, width=32)))


@given(maps, maps, arrays(bool, (5, 7)), st.sampled_from(["filled", "strict", "kitti"]))
def test_regions_and_the_error_map_add_up_to_the_frame(truth, result, region, protocol):
    layers = frame(truth)
    figures, (sides,), _ = STEREO.scorer(layers, protocol, "all").score(result, [region])
    errors = STEREO.error_map(layers, result, protocol)
    assert np.array_equal(np.isnan(errors), np.isnan(truth))
    assert sides[0] == np.count_nonzero(region & np.isfinite(truth))
    bad = 100 * np.count_nonzero(errors > 4)
    assert np.nansum([sides[0] * sides[1], sides[3] * sides[4]]) == pytest.approx(bad)
    assert np.nan_to_num(figures[0]) * (sides[0] + sides[3]) == pytest.approx(bad)


def test_bins_are_closed_below():
    values = (0, 4.999, 5, 10, 20, 49.99, 50, 100, NAN)
    assert [bin_of(value) for value in values] == [*"AABCDDEE", ""]


def test_the_search_range():
    assert STEREO.search_range(frame([[20]], Calibration(ndisp=70)), 32) == (70, False)
    assert STEREO.search_range(frame([[20, NAN]]), 32) == (32, True)
    assert STEREO.search_range(frame([[31.5]]), 32) == (48, True)
    assert STEREO.estimate_range([frame([[50]])] * 15 + [frame([[900]])]) == 64


@pytest.mark.parametrize(
    ("kit", "measure", "pixels", "strict", "filled"),
    [("2012", "bad3", 162583, 7.894, 5.186), ("2015", "d1", 111326, 13.623, 13.621)],
)
def test_the_kitti_kits_demo(real_data, kit, measure, pixels, strict, filled):
    (truth,) = (real_data / "stereo/kitti_devkit_demo").glob(f"*{kit}*/**/disp_gt.png")
    layers, result = frame(read_disparity(truth)), read_disparity(truth.with_name("disp_est.png"))
    for protocol, known in {"strict": strict, "filled": filled, "kitti": filled}.items():
        figures = score(layers, result, protocol)
        assert (figures["pixels"], round(figures[measure], 3)) == (pixels, known)
