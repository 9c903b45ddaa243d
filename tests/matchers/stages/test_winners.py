import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.matchers.stages.vectors import whole_vectors
from hazop_annotator.matchers.stages.winners import winners
from tests.matchers import oracle


def chosen(sums):
    disparities = sums.shape[2]
    spare = [(0, 0), (0, 0), (0, whole_vectors(disparities) - disparities)]
    rows = np.pad(sums.astype(np.uint16), spare, constant_values=65535)
    return winners([enumerate(rows)], sums.shape[:2], disparities)


def test_a_parabola_gives_its_vertex():
    left, _ = chosen((4 * np.arange(8)[None, None] - 13) ** 2)
    assert left[0, 0] == 3.25


@given(
    width=st.integers(1, 90),
    disparities=st.sampled_from([1, 2, 3, 32, 33, 64, 70]),
    highest=st.sampled_from([12, 200, 65535]),
)
def test_winners_equal_plain_numpy(width, disparities, highest):
    sums = np.random.default_rng(width).integers(10, highest, (2, width, disparities))
    actual, expected = chosen(sums), oracle.winners(sums, uniqueness=0)
    np.testing.assert_allclose(actual, expected, atol=1e-4)
