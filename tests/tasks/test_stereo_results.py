import numpy as np
import pytest

from hazop_annotator import UserError
from hazop_annotator.tasks.stereo.results import StoredMap, read_map

KITTI = (375, 1242)


def read(width, height):
    return read_map(StoredMap("net.pfm", np.full((height, width), 10, np.float32)), {}, KITTI)


@pytest.mark.parametrize("size", [(621, 188), (640, 192), (1024, 320), (1200, 362), (2484, 750)])
def test_a_resized_map_is_brought_to_its_frames_pixels(size):
    disparity, remarks = read(*size)
    assert remarks == ["RESCALED"]
    assert disparity.shape == KITTI
    assert np.allclose(disparity, 10 * 1242 / size[0])


@pytest.mark.parametrize("size", [(1248, 384), (1280, 384), (1248, 376), (1232, 368), (1216, 352)])
def test_a_map_that_may_be_padded_or_cropped_is_not_stretched(size):
    with pytest.raises(UserError, match=r"net\.pfm .* padded, cropped .* at 1242x375"):
        read(*size)


@pytest.mark.parametrize("size", [(375, 1242), (1242, 256), (512, 256)])
def test_a_map_of_other_proportions_is_refused(size):
    with pytest.raises(UserError, match="other proportions"):
        read(*size)
