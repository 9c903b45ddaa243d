import contextlib

from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.datasets import Calibration
from hazop_annotator.datasets.calibration import format_calibration, parse_calibration
from hazop_annotator.errors import UserError


@given(st.none() | st.integers(1, 999), st.booleans(), st.floats(1, 9999), st.floats(-99, 99))
def test_calibration_round_trip(ndisp, isint, focal_length, doffs):
    calibration = Calibration(ndisp, isint, focal_length, 0.25, doffs)
    assert parse_calibration(format_calibration(calibration), "") == calibration


@given(
    st.lists(st.sampled_from(["ndisp=", "cam0=[", "P0:", "P1:", "\n", "0 ", "-1", "1e999", "."]))
)
def test_any_calibration_text_gives_a_usable_range_or_a_message(words):
    with contextlib.suppress(UserError):
        ndisp = parse_calibration("".join(words), "").ndisp
        assert ndisp is None or ndisp > 0
