import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator.datasets import OwnData
from hazop_annotator.datasets.pairing.files import under_left_stems
from hazop_annotator.errors import UserError


def touch(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()


SIDES = [
    ("{}-imgL", "{}-imgR"),
    ("imageLeft{}", "imageRight{}"),
    ("cam1_{}", "cam2_{}"),
    ("{}_lcam_front", "{}_rcam_front"),
    ("Camera_0_{}", "Camera_1_{}"),
    ("brightleft{}", "brightright{}"),
    ("L{}", "R0{}"),
    ("left_turn_{}_left", "left_turn_{}_right"),
]
OTHERS = [("links_{}", "rechts_{}"), ("{}_im0", "{}_im1"), ("A{}", "B{}")]


@pytest.mark.parametrize("numbers", [["0012"], ["09", "10", "11"]])
@pytest.mark.parametrize(
    ("left", "right"),
    [(f"l/{a}", f"r/{b}") for a, b in SIDES + OTHERS] + [(f"x/{a}", f"x/{b}") for a, b in SIDES],
)
def test_names_as_people_give_them(tmp_path, left, right, numbers):
    expected = [
        {"left": f"{left.format(n)}.png", "right": f"{right.format(n)}.png"} for n in numbers
    ]
    touch(tmp_path, *(path for files in expected for path in files.values()))
    dataset = OwnData(tmp_path / left[0], tmp_path / right[0]).scan(tmp_path)
    assert ([frame.files for frame in dataset.frames], dataset.warnings) == (expected, [])


def test_cameras_may_be_named_by_their_serial_numbers():
    found = under_left_stems({"4515-1", "4515-2"}, {"4790-2": "b", "4790-1": "a", "4790-3": "c"})
    assert found == {"4515-1": "a", "4515-2": "b", "4790-3": "c"}


STAMPS = {
    "seconds": lambda us: f"{1700000000 + us // 10**6}.{us % 10**6:06}",
    "nanoseconds": lambda us: f"frame_{1700000000 * 10**9 + us * 1000}",
    "milliseconds": lambda us: f"{1700000000000 + us // 1000}",
    "two parts": lambda us: f"{1700000000 + us // 10**6}_{us % 10**6 * 1000:09}",
    "date": lambda us: f"2023-11-14_22-13-{us // 10**6:02}.{us % 10**6 // 1000:03}",
    "compact date": lambda us: f"20231114T2213{us // 10**6:02}_{us % 10**6:06}",
    "since the start": lambda us: f"{us / 10**6:.6f}",
    "ticks": lambda us: f"{55_000_000 + us:012}",
}


@pytest.mark.parametrize("form", STAMPS)
@given(st.lists(st.integers(-9000, 9000), min_size=9, max_size=9), st.integers(0, 8))
def test_times_pair_with_the_nearest_and_never_across_a_dropped_frame(form, lags, dropped):
    stamp, times = STAMPS[form], [900_000 + 33_333 * number for number in range(9)]
    right = {stamp(time + lag): time for time, lag in zip(times, lags, strict=True)}
    left = {stamp(time) for time in times if time != times[dropped]}
    found = under_left_stems(left, right)
    assert len(found) == 9
    assert {name: found[name] for name in left} == {stamp(t): t for t in times if stamp(t) in left}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (["0001", "0003"], ["0002", "0004"]),
        (["0001"], ["0002"]),
        (["1700000000.10"], ["1700000000.30"]),
        (["1700000000.0", "1700000010.0"], ["1700000001.0", "1700000011.0"]),
        (["12.000", "12.040"], ["12.020", "12.060"]),
    ],
)
def test_other_moments_are_no_pair(tmp_path, left, right):
    touch(tmp_path, *(f"l/{name}.png" for name in left), *(f"r/{name}.png" for name in right))
    with pytest.raises(UserError, match="has a partner"):
        OwnData(tmp_path / "l", tmp_path / "r").scan()


def test_truth_pairs_by_time_too_and_the_rest_is_reported(tmp_path):
    touch(tmp_path, "l/5.100.png", "l/5.200.png", "r/5.101.png", "r/5.301.png", "d/5.098.pfm")
    dataset = OwnData(tmp_path / "l", tmp_path / "r", tmp_path / "d").scan()
    assert [list(f.files.values()) for f in dataset.frames] == [
        ["l/5.100.png", "r/5.101.png", "d/5.098.pfm"]
    ]
    assert "l/5.200.png" in dataset.warnings[0] and "r/5.301.png" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("image", "truth", "other"),
    [
        ("0.{}.jpg", "0.{}.depth.png", "0.{}.seg.png"),
        ("{}_0.png", "disp_{}_0.pfm", "normals_{}_0.png"),
        ("{}/0.png", "gt/0_{}.pfm", "gt/0_{}_vis.png"),
    ],
)
def test_layers_and_views_that_share_a_folder_are_told_apart(tmp_path, image, truth, other):
    files = [each.format(view) for each in (image, truth, other) for view in ("left", "right")]
    touch(tmp_path, *files)
    dataset = OwnData(*((tmp_path / path).parent for path in files[:3]), scale=1).scan()
    expected = dict(zip(("left", "right", "truth", "truth_right"), files, strict=False))
    assert ([frame.files for frame in dataset.frames], dataset.warnings) == ([expected], [])
