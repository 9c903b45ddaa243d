import numpy as np
import pytest

from hazop_annotator.datasets.decoding.disparity import ZERO_IS_KNOWN, to_disparity
from hazop_annotator.errors import UserError

NAN = np.nan


@pytest.mark.parametrize(
    ("stored", "encoding", "expected"),
    [
        ([0, 2, np.inf, 1e10], {}, [NAN, 2, NAN, NAN]),
        ([0, 2], ZERO_IS_KNOWN, [0, 2]),
        ([0, 99], {"invalid": 99}, [0, NAN]),
        ([-1, -1, -2, 5], {}, [NAN, NAN, NAN, 5]),
        ([-1, -1], {}, [NAN, NAN]),
        ([-6, -6, 0], {}, [6, 6, NAN]),
        ([-3, -4, -5, -6, 1], {}, [3, 4, 5, 6, NAN]),
        ([-2, -4, 0], {"focal_baseline": 8}, [4, 2, NAN]),
    ],
)
def test_float_truth(stored, encoding, expected):
    np.testing.assert_array_equal(to_disparity(np.float32([stored]), encoding, ""), [expected])


def test_truth_of_both_signs_is_refused_by_name():
    with pytest.raises(UserError, match=r"a\.npy is mostly negative"):
        to_disparity(np.float32([[-5, -4, -3, -2, 1, 2]]), {}, "a.npy")
