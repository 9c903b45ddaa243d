import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.regions.filling import Fill, deepest, iou, without_specks


def test_a_shadow_stops_at_a_hedge_that_is_as_dark():
    grain = np.random.default_rng(0).uniform(0.85, 1.15, (100, 200, 1))
    image = np.full((100, 200, 3), 170.0)
    image[50:, :120], image[:50, :120] = (35, 42, 58), (38, 62, 25)
    shadow = np.zeros((100, 200), bool)
    shadow[50:, :120] = True
    fill = Fill((image * grain).astype(np.uint8), 60, 80)
    assert iou(fill.pixels(fill.natural_tolerance()), shadow) > 0.97


def test_a_click_on_clipped_pixels_takes_just_those():
    ramp = np.tile(np.arange(150, 350).clip(0, 255).astype(np.uint8), (40, 1))
    fill = Fill(ramp, 190, 20)
    pixels = fill.pixels(fill.natural_tolerance())
    assert pixels[ramp == 255].all() and ramp[pixels].min() >= 245


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([(), (3,)]), st.integers(0, 250))
def test_a_fill_has_its_images_size_and_holds_its_seed(height, width, colours, tolerance):
    random = np.random.default_rng([height, width])
    image = random.integers(0, 256, (height, width, *colours), np.uint8)
    x, y = int(random.integers(width)), int(random.integers(height))
    pixels = Fill(image, x, y).pixels(tolerance)
    assert pixels.shape == (height, width) and pixels[y, x]


def test_specks_go_and_real_pieces_and_holes_stay():
    pixels = np.zeros((60, 100), bool)
    pixels[5:45, 5:45] = pixels[5:15, 60:70] = True
    pixels[8:14, 8:14] = False
    specked = pixels.copy()
    specked[55, 90], specked[30, 30] = True, False
    assert (without_specks(specked) == pixels).all()
    assert deepest(np.ones((5, 5), bool)) == (2, 2)
