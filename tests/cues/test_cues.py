import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator import cues
from hazop_annotator.bit_depth import stretched_together
from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.cues import tallies
from hazop_annotator.cues.maps import CellStats
from hazop_annotator.datasets import FrameLayers, find_datasets
from hazop_annotator.errors import UserError
from hazop_annotator.regions import paint
from tests.builders import stereo_pair

WIDTH, HEIGHT = SIZE = (320, 160)
SHIFT = 6
LEFT, RIGHT = stereo_pair(SIZE, SHIFT)
TRUTH = np.full((HEIGHT, WIDTH), SHIFT, np.float32)
PATCH = np.s_[48:128, 96:224]


def score(name, left=LEFT, right=RIGHT, truth=TRUTH):
    return cues.measure(left, right, truth)[cues.CUES.index(cues.cue_for(name))]


def scaled(image, gain, offset=0):
    return np.rint(image * np.float32(gain) + offset).clip(0, 255).astype(np.uint8)


def pasted(values):
    """On the scene's one plane, so in both views."""
    left, right = LEFT.copy(), RIGHT.copy()
    left[PATCH] = values
    right[48:128, 96 - SHIFT : 224 - SHIFT] = values
    return left, right


def noisy(image, seed):
    return scaled(image, 1, np.random.default_rng(seed).normal(0, 12, (HEIGHT, WIDTH, 1)))


BARS = np.where(np.arange(128) % 12 < 6, 60, 190)[:, None]
FAULTS = {
    "darkness": (scaled(LEFT, 0.05), scaled(RIGHT, 0.05)),
    "underexposure": (scaled(LEFT, 0.15), scaled(RIGHT, 0.15)),
    "haze": (scaled(LEFT, 0.1, 180), scaled(RIGHT, 0.1, 180)),
    "noise": (noisy(LEFT, 1), noisy(RIGHT, 2)),
    "blur": (cv2.GaussianBlur(LEFT, (15, 1), 3), cv2.GaussianBlur(RIGHT, (15, 1), 3)),
    "swapped": (RIGHT, LEFT),
    "identical": (LEFT, LEFT),
    "unequal-exposure": (LEFT, scaled(RIGHT, 0.7)),
    "unequal-colour": (LEFT, scaled(RIGHT, [1.1, 1, 0.8])),
    "unequal-focus": (LEFT, cv2.GaussianBlur(RIGHT, (0, 0), 2)),
    "negative-or-mixed-channels": (LEFT, 255 - RIGHT),
    "quantisation": (LEFT & 0xF0, RIGHT & 0xF0),
}
PATCHES = {"no-texture": 120, "deep-shadow": 8, "clipped-surface": 255, "repeating-texture": BARS}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("truth", [TRUTH, None], ids=["truth", "no truth"])
def test_a_fault_is_strong_evidence_and_outranks_the_clean_pair(name, truth):
    faulty = score(name, *FAULTS[name], truth)
    assert faulty > max(cues.cue_for(name).strong, 1.5 * score(name, truth=truth))


@pytest.mark.parametrize("name", PATCHES)
def test_a_patch_is_found_and_outlined(name):
    left, right = pasted(PATCHES[name])
    assert score(name, left, right) > 0.05 > score(name)
    found = paint(cues.propose(cues.cue_for(name), left, right, TRUTH), WIDTH, HEIGHT)
    wanted = np.zeros((HEIGHT, WIDTH), bool)
    wanted[PATCH] = True
    assert (found & wanted).sum() / (found | wanted).sum() > 0.5


@pytest.mark.parametrize("rows", [-7, -1, 0, 0.5, 2.25, 12, 30])
def test_row_misalignment_is_measured_in_pixels(rows):
    moved = cv2.warpAffine(RIGHT, np.float32([[1, 0, 0], [0, 1, rows]]), SIZE)
    assert score("row-misalignment", right=moved) == pytest.approx(abs(rows), abs=0.15)


def test_occlusion_is_the_share_that_a_nearer_plate_hides():
    truth = TRUTH.copy()
    truth[:, 160:240] += 32
    assert score("occlusion", truth=truth) == pytest.approx(30 / WIDTH)  # less a margin of 2 px
    assert score("occlusion") == 0


def test_a_mirror_disagrees_under_the_truth():
    right = RIGHT.copy()
    right[PATCH] = np.roll(RIGHT, 11, axis=1)[PATCH]
    assert score("reflection", right=right) > 0.1 > 0.001 > score("reflection")


def test_the_sky_is_no_clipped_surface():
    left, truth = LEFT.copy(), TRUTH.copy()
    left[:48] = 255
    assert score("clipped-surface", left) > 0.2
    truth[:48] = np.nan
    assert score("clipped-surface", left, truth=truth) < 0.01


def test_image_tallies_equal_numpy():
    grey = np.random.default_rng(0).integers(256, size=(40, 56)).astype(np.uint8)
    look, values = CellStats(*tallies.image_tallies(grey, 8)), grey.astype(int)
    cell = np.s_[16:24, 24:32]
    assert look.level[2, 3] == values[cell].mean()
    assert look.white[2, 3] == (values[cell] >= 250).mean()
    assert look.slope_x[2, 3] == np.abs(np.diff(values, axis=1))[cell].mean()
    assert look.bend_y[2, 3] == np.abs(np.diff(values, 2, axis=0))[15:23, 24:32].mean()


@pytest.mark.parametrize("bits", [10, 12, 16])
def test_deep_images_score_like_their_eight_bits(bits):
    deep = (np.rint(each * ((2**bits - 1) / 255)).astype(np.uint16) for each in (LEFT, RIGHT))
    deep = stretched_together(*deep)
    np.testing.assert_array_equal(cues.measure(*deep, TRUTH), cues.measure(LEFT, RIGHT, TRUTH))


def test_a_large_frame_is_outlined_in_its_own_pixels():
    left, right = (cv2.resize(each, None, fx=5, fy=5, interpolation=0) for each in pasted(8))
    found = paint(cues.propose(cues.cue_for("deep-shadow"), left, right), 5 * WIDTH, 5 * HEIGHT)
    assert found[5 * 88, 5 * 160]
    assert found.sum() == pytest.approx(25 * 80 * 128, rel=0.15)


@given(
    st.integers(32, 150),
    st.integers(32, 90),
    st.sampled_from([(0, 1), (255, 256), (0, 256), (0, 2)]),
    st.sampled_from([((), ()), ((3,), (3,)), ((3,), ())]),
    st.sampled_from([None, np.nan, np.inf, 0, 7.5, 1e5, "sparse"]),
)
def test_any_frame_has_scores_and_regions_within_it(width, height, levels, channels, disparity):
    chance = np.random.default_rng(width)
    left, right = (chance.integers(*levels, (height, width, *each), np.uint8) for each in channels)
    if disparity == "sparse":
        truth = np.where(chance.random((height, width)) < 0.2, chance.random() * 40, np.nan)
    else:
        truth = None if disparity is None else np.full((height, width), disparity, np.float32)
    for cue, value in zip(cues.CUES, cues.measure(left, right, truth), strict=True):
        may_lack = cue.needs_truth or "colour" in cue.name
        assert 0 <= value < np.inf or (may_lack and np.isnan(value)), cue.name
    for region in cues.propose(cues.CUES[width % len(cues.CUES)], left, right, truth):
        assert all(0 <= x <= width and 0 <= y <= height for x, y in region.points)


def test_unusable_images_are_refused():
    with pytest.raises(UserError, match="differ in size"):
        cues.measure(LEFT, RIGHT[1:])
    with pytest.raises(UserError, match="at least 32"):
        cues.measure(LEFT[:20], RIGHT[:20])


def test_the_checklist_names_every_cue_and_no_other():
    named = {entry.cue for entry in builtin_checklist("stereo")} - {""}
    assert named == {cue.name for cue in cues.CUES}


def ranked(folder):
    (dataset,) = find_datasets(folder)
    every = {frame.id: FrameLayers(dataset.folder, frame) for frame in dataset.frames}
    scores = {id: cues.measure(e["left"], e["right"], e["truth"]) for id, e in every.items()}
    return {
        cue.name: sorted(scores, key=lambda id: -scores[id][place])
        for place, cue in enumerate(cues.CUES)
    }


def test_well_known_middlebury_scenes_lead(real_data):
    best = ranked(real_data / "stereo" / "middlebury2006_third")
    assert {"Plastic", "Lampshade1", "Midd1"} <= set(best["no-texture"][:4])
    assert set(best["repeating-texture"][:2]) == {"Aloe", "Cloth1"}
    best = ranked(real_data / "stereo" / "middeval3")
    assert best["thin-structures"][0] == best["occlusion"][0] == "Jadeplant"
    assert best["unequal-exposure"][0] == "PianoL"  # its views are lit differently


def test_a_mostly_white_image_is_overexposed_rather_than_hazy():
    washed_out = score("haze", scaled(LEFT, 1, 190), scaled(RIGHT, 1, 190))
    assert washed_out < score("haze", scaled(LEFT, 0.2, 130), scaled(RIGHT, 0.2, 130))


@pytest.mark.slow
def test_real_frames_are_no_strong_evidence_of_what_they_lack(real_data):
    lacking = (0, 22, 183, 244, 271, 482, 671, 783, 790, 904, 916, 918, 922, 938, 983, 1059, 1265)
    every = [
        FrameLayers(dataset.folder, frame)
        for dataset in find_datasets(real_data / "stereo")
        for frame in dataset.frames
    ]
    scores = np.array([cues.measure(e["left"], e["right"], e.get("truth")) for e in every])
    shares = (scores >= [cue.strong for cue in cues.CUES]).mean(axis=0)
    of_cue = dict(zip((cue.name for cue in cues.CUES), shares, strict=True))
    checklist = builtin_checklist("stereo")
    assert [hid for hid in lacking if of_cue[checklist[hid].cue] >= 0.01] == []
    assert [name for name, share in of_cue.items() if share > 0.06] == []


def test_glare_fades_and_a_sunlit_thing_ends():
    across, down = np.meshgrid(np.arange(WIDTH) - 160, np.arange(HEIGHT) - 80)
    spot = 500 * np.exp(-(across**2 + down**2) / 45**2)[..., None]
    glaring = (scaled(cv2.blur(each, (5, 5)), 1, spot) for each in (LEFT, RIGHT))
    assert score("glare", *glaring) > cues.cue_for("glare").strong
    grass = np.where(np.random.default_rng(0).random((80, 128, 1)) < 0.8, 255, 90)
    assert score("glare", *pasted(255)) == score("glare", *pasted(grass)) == 0


@pytest.mark.parametrize("name", ["lens-patches", "veil"])
def test_a_smear_on_one_lens_is_no_lamp_in_one_view(name):
    smeared, lit = LEFT.copy(), scaled(LEFT, 0.6)
    smeared[PATCH], lit[PATCH] = 215, LEFT[PATCH]
    strong = cues.cue_for(name).strong
    assert score(name, smeared) > strong > 10 * score(name, lit, scaled(RIGHT, 0.6))
