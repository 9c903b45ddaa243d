import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.errors import UserError
from hazop_annotator.injection import EFFECTS, effect_for, inject
from hazop_annotator.injection.scene import Scene

FAR, NEAR = 4, 12
every_effect = pytest.mark.parametrize("effect", EFFECTS, ids=lambda effect: effect.name)


def wall_and_floor():
    """Two fronto-parallel planes, one above the other, so that nothing is occluded."""
    noise = np.random.default_rng(0).integers(0, 256, (96, 160 + NEAR, 3), np.uint8)
    world = cv2.GaussianBlur(noise, (0, 0), 0.7)
    right = np.vstack([world[:40, FAR : FAR + 160], world[40:, NEAR:]])
    truth = np.full((96, 160), NEAR, np.float32)
    truth[:40] = FAR
    return world[:, :160], right, truth


LEFT, RIGHT, TRUTH = wall_and_floor()


def mismatch(made):
    """Per pixel with truth, how far the two views differ under it."""
    rows, columns = np.nonzero(np.isfinite(made.truth))
    others = columns - made.truth[rows, columns].astype(int)
    rows, columns, others = (each[others >= 0] for each in (rows, columns, others))
    return np.abs(made.left[rows, columns].astype(int) - made.right[rows, others])


def test_enough_entries_can_be_injected():
    checklist, hids = builtin_checklist("stereo"), {effect.hid for effect in EFFECTS}
    assert len(hids) >= 25
    assert sum(checklist[hid].source == "table-3" for hid in hids) >= 10
    assert len({effect.name for effect in EFFECTS}) == len(EFFECTS)


@every_effect
def test_a_series_starts_at_the_original_grows_and_repeats(effect):
    scene = Scene(LEFT, RIGHT, TRUTH)
    clean, weak, strong = (effect.apply(scene, strength, 1) for strength in (0, 0.2, 1))
    assert all(map(np.array_equal, clean[:3], (LEFT, RIGHT, TRUTH)))
    weakly, strongly = (
        np.abs(np.array(made[:2], int) - [LEFT, RIGHT]).mean() for made in (weak, strong)
    )
    assert 0 < weakly < strongly
    again = effect.apply(Scene(LEFT, RIGHT, TRUTH), 1, 1)
    assert np.array_equal(again[:2], strong[:2])
    assert effect.moves or strong.truth is TRUTH
    assert strong.region is None or (strong.region.shape == TRUTH.shape and strong.region.any())


@every_effect
def test_sixteen_bit_grey_with_sparse_truth_gets_the_same_effect(effect):
    sparse = np.where(np.random.default_rng(1).random(TRUTH.shape) < 0.2, TRUTH, np.nan)
    shallow = Scene(LEFT[..., 0], RIGHT[..., 0], sparse)
    deep = Scene(*(each * np.uint16(257) for each in shallow.images), sparse)
    if effect.needs_colour:
        with pytest.raises(UserError, match="colour"):
            effect.apply(deep, 1)
        return
    deep.dice = shallow.dice
    made, expected = effect.apply(deep, 0.7), effect.apply(shallow, 0.7)
    assert made.left.dtype == made.right.dtype == np.uint16
    assert np.abs(np.array(made[:2]) / 257 - expected[:2]).mean() < 0.6


@settings(max_examples=12, deadline=None)
@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([0, 2.5, 90, np.nan]), st.floats(0, 1))
def test_no_size_or_truth_is_too_odd(width, height, disparity, strength):
    image = LEFT[:height, :width].copy()
    scene = Scene(image, image, np.full((height, width), disparity, np.float32))
    for effect in EFFECTS:
        made = effect.apply(scene, strength)
        assert made.left.shape == made.right.shape == image.shape


@pytest.mark.parametrize("hid", [22, 125, 142, 183, 444, 449, 457, 476, 651, 671, 673, 876, 933])
def test_what_happens_in_the_scene_agrees_with_the_truth(hid):
    made = inject(hid, LEFT, RIGHT, TRUTH, 0.7)
    assert mismatch(made).mean() < mismatch(made._replace(truth=made.truth + 3)).mean() / 3


@pytest.mark.parametrize("hid", [916, 921, 1094, 1132, 1204, 1261, 1265, 853])
def test_a_fault_of_one_camera_leaves_the_other(hid):
    made = inject(hid, LEFT, RIGHT, TRUTH, 1)
    assert np.array_equal(made.left, LEFT) != np.array_equal(made.right, RIGHT)


def test_fog_follows_depth():
    black = np.zeros_like(LEFT)
    light = (inject(183, black, black, TRUTH, 1 / 6).left[..., 0] / 255 / 0.8) ** 2
    # Half an optical depth at the median distance, and the far plane is three times as far.
    assert light[[90, 5], 80] == pytest.approx(1 - np.exp([-0.5, -1.5]), abs=0.01)


def test_faults_worked_on_paper():
    assert np.array_equal(inject(1261, LEFT, RIGHT, TRUTH, 1).right, 255 - RIGHT)
    swapped = inject(1261, LEFT, RIGHT, TRUTH, 1, effect="swapped-channels")
    assert np.array_equal(swapped.right, RIGHT[..., ::-1])
    assert np.array_equal(inject(790, LEFT, RIGHT, TRUTH, 1).right, LEFT)
    assert np.array_equal(inject(853, LEFT, RIGHT, TRUTH, 1).right[3:], RIGHT[:-3])
    assert set(np.unique(inject(1253, LEFT, RIGHT, TRUTH, 1).left)) <= {0, 85, 170, 255}


@pytest.mark.parametrize(("hid", "stays"), [(1166, True), (1217, False)])
def test_only_fixed_noise_is_the_same_in_every_frame(hid, stays):
    greys = [np.full_like(LEFT, value) for value in (120, 130)]
    first, second = (inject(hid, grey, grey, TRUTH, 0.4).left.astype(int) - grey for grey in greys)
    assert first.std() == pytest.approx(0.06 * 255, rel=0.1)
    assert (np.abs(first - second).max() <= 1) == stays


def test_bad_input_is_refused():
    with pytest.raises(UserError, match=r"cannot be injected.*183 \(fog\)"):
        effect_for(478)
    with pytest.raises(UserError, match="negative, swapped-channels"):
        effect_for(1261, "fog")
    with pytest.raises(UserError, match="from 0 to 1"):
        inject(183, LEFT, RIGHT, TRUTH, float("nan"))
    with pytest.raises(UserError, match="one size"):
        inject(183, LEFT, RIGHT[1:], TRUTH, 1)
