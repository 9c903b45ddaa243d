import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.matchers.onnx import framing
from hazop_annotator.matchers.onnx.conventions import Convention

FIXED = Convention(width=320, height=240)


@pytest.mark.parametrize(
    ("frame", "disparities", "convention", "expected"),
    [
        ((1242, 375), 160, FIXED, ("tiled", 1242, 375)),
        ((1242, 375), 320, FIXED, ("shrunk", 621, 188)),
        ((400, 300), 400, FIXED, ("shrunk", 320, 240)),  # one tile sees every match
        ((300, 200), 300, FIXED, ("whole", 300, 200)),
        ((1242, 375), 128, FIXED._replace(fit="resize"), ("resized", 320, 240)),
        ((1242, 375), 900, Convention(), ("whole", 1242, 375)),
    ],
)
def test_a_frame_is_shrunk_only_as_far_as_it_must_be(frame, disparities, convention, expected):
    assert framing.plan(*frame, disparities, convention)[:3] == expected


@given(st.integers(1, 300), st.integers(1, 200), st.integers(1, 32), st.sampled_from([0, 40]))
def test_each_pixel_comes_from_a_tile_that_holds_its_match(width, height, disparities, rows):
    plan = framing.plan(width, height, disparities, Convention(width=64, height=rows))
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)

    def network(left, right):
        assert left.shape[1] == 64 and left.shape[0] % (rows or 32) == 0
        x, y = left[..., 0], left[..., 1]
        sees_match = np.maximum(x - disparities, 0) >= x[0, 0]
        return np.where(sees_match, 1000 * y + x, np.nan)

    assert (framing.run(network, places, places, plan) == places @ [1, 1000]).all()


@pytest.mark.parametrize(("fit", "factor"), [("tile", 2), ("resize", 4)])
def test_disparities_are_scaled_back_to_the_frame(fit, factor):
    image = np.zeros((300, 1280), np.uint8)
    plan = framing.plan(1280, 300, 320, FIXED._replace(fit=fit))
    result = framing.run(lambda left, right: np.full(left.shape, 10.0), image, image, plan)
    assert result.shape == image.shape and np.allclose(result, 10 * factor)
