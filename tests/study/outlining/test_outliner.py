import numpy as np
import pytest

from hazop_annotator import Outliner, UserError
from hazop_annotator.networks.sam import Sam
from hazop_annotator.study.outlining.outliner import Encoded, Prompt, mask_of


class Bright(Sam):
    """Stands in for SAM: whatever is asked, the answer is the bright pixels."""

    def encode(self, pixels):
        return [pixels.astype(np.float32) - 128]

    def decode(self, features, points, labels):
        return np.stack([features[0]] * 4), np.ones(4)


def test_without_the_weights_it_says_how_to_get_them():
    with pytest.raises(UserError, match="models --download"):
        Outliner(np.zeros((8, 8), np.uint8))


@pytest.mark.parametrize(
    "image", [np.zeros((8, 8)), np.zeros((8, 8, 4), np.uint8), np.zeros((0, 8), np.uint8)]
)
def test_what_is_no_image_is_refused(image):
    with pytest.raises(UserError, match="must be uint8"):
        Outliner(image)


@pytest.mark.parametrize(
    "asked", [{}, {"inside": (3, 4)}, {"inside": [(9, 4)]}, {"inside": [(np.nan, 4)]}]
)
def test_bad_points_are_refused(asked, monkeypatch):
    monkeypatch.setattr("hazop_annotator.study.outlining.outliner.Sam", Bright)
    with pytest.raises(UserError, match=r"[Pp]oint"):
        Outliner(np.zeros((8, 8), np.uint8)).mask(**asked)


def test_a_pole_is_fine_in_the_close_up_and_goes_on_beyond_it():
    coarse, fine = np.zeros((2, 100, 100), np.uint8)
    coarse[10:90, 48:53], fine[10:90, 49:52] = 255, 255
    whole, close_up = Encoded.of(Bright(), coarse), Encoded.of(Bright(), fine, (30, 40, 70, 60))
    widths = mask_of(Prompt(((50, 50),)), whole, close_up).sum(axis=1)
    assert list(widths[[5, 20, 50, 80]]) == [0, 5, 3, 5]
