import numpy as np
import pytest

from hazop_annotator.bit_depth import bits_in_use, eight_bits, stretched_together
from tests.builders import stereo_pair

GREY = stereo_pair()[0][..., 0]


@pytest.mark.parametrize(
    ("peak", "bits"), [(0, 8), (255, 8), (256, 10), (1500, 12), (4095, 12), (4096, 14), (65535, 16)]
)
def test_bits_in_use(peak, bits):
    assert bits_in_use(peak) == bits


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_the_top_eight_of_the_bits_in_use_are_kept(bits):
    ramp = np.tile(np.arange(2**bits).astype(np.uint16), (3, 1))
    bright, dark = map(eight_bits, stretched_together(ramp, ramp // 16))
    np.testing.assert_array_equal(bright, ramp >> (bits - 8))
    assert dark.max() == 15


@pytest.mark.parametrize(
    ("black", "gain", "dtype"),
    [
        (22000, 2, np.uint16),
        (7000, 6, np.uint16),
        (30000, 60, np.uint16),
        (0, 16, np.uint16),
        (-500, 4, np.int16),
        (290, 0.02, np.float32),
        (0, 1 / 255, np.float32),
        (0, 2 / 255, np.float64),
    ],
)
def test_the_scene_keeps_its_contrast_despite_hot_pixels_and_a_border(black, gain, dtype):
    image = (black + gain * GREY.astype(float)).astype(dtype)
    image[:3], image[20, 20], image[40, 50:52] = 0, 32000, 32000
    shown = eight_bits(*stretched_together(image))[4:19]
    assert np.corrcoef(shown.ravel(), GREY[4:19].ravel())[0, 1] > 0.995
    assert shown.std() > 0.6 * GREY[4:19].std()
