from functools import cache

import cv2
import numpy as np
import pytest

from hazop_annotator.demo import hazards
from hazop_annotator.demo.render.pair import render
from hazop_annotator.demo.render.shapes import Camera, Material, Scene
from hazop_annotator.demo.render.solids import Place
from hazop_annotator.demo.scenes import compose, random_pair
from hazop_annotator.demo.streets import NOON


@cache
def rendered(dataset, frame):
    scene = compose(dataset, frame)
    return scene, render(scene)


@cache
def rendered_at_random(seed):
    return random_pair(seed)


def grey(image):
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)


def warp_error(pair, bias=0.0):
    """How far the right image, moved by the ground truth, is from the left."""
    rows, columns = np.indices(pair.disparity.shape, np.float32)
    source = columns - np.nan_to_num(pair.disparity) - float(bias)
    return np.abs(cv2.remap(grey(pair.right), source, rows, cv2.INTER_LINEAR) - grey(pair.left))


def inside(mask, margin=9):
    return cv2.erode(mask.astype(np.uint8), np.ones((margin, margin), np.uint8)) > 0


def test_ground_truth_of_a_scene_worked_on_paper():
    # Focal length 100 and baseline 0.5, so a disparity is 50 / depth.
    camera = Camera.looking((0, 1, 0), (0, 1, 1), 100, (161, 81))
    scene = Scene(camera, 0.5, NOON, (0, 0, 5), 10)
    Place(scene).patch((0, 0, 5), 100, 10, Material())
    Place(scene).card((0, 0, 10), 100, 3.05, Material())
    Place(scene).card((0.1, 0, 2), 0.41, 2, Material())  # columns 75 to 95
    Place(scene).ball((2.5, 1, 5), (1, 1, 1), Material())
    pair = render(scene)
    assert np.isnan(pair.disparity[:20, :70]).all()
    assert pair.disparity[20:51, :75] == pytest.approx(5, abs=1e-4)
    assert pair.disparity[40, 75:96] == pytest.approx(25, abs=1e-4)
    assert pair.disparity[70, 10] == pytest.approx(15, abs=1e-4)  # the ground, 100 / 30 m away
    assert pair.disparity[40, 130] == pytest.approx(50 / (5 - 5 / np.hypot(2.5, 5)), abs=1e-3)
    # The right camera misses 5 columns at the border, and the 20 that the near card hides.
    assert np.flatnonzero(~pair.visible[40, :100]).tolist() == [*range(5), *range(55, 75)]


@pytest.mark.parametrize("seed", range(4))
def test_ground_truth_warps_the_right_image_onto_the_left(seed):
    pair = rendered_at_random(seed)
    errors = [warp_error(pair, bias)[pair.visible].mean() for bias in (-0.2, 0, 0.2)]
    assert errors[1] < 3
    assert errors[1] < min(errors[0], errors[2])
    assert warp_error(pair)[np.isfinite(pair.disparity) & ~pair.visible].mean() > 5 * errors[1]
    assert 0 < np.nanmin(pair.disparity) < np.nanmax(pair.disparity) < 96


def test_a_seed_decides_the_pair():
    first, again, other = rendered_at_random(1), random_pair(1), rendered_at_random(3)
    assert np.array_equal(first.right, again.right)
    assert np.array_equal(first.disparity, again.disparity, equal_nan=True)
    assert not np.array_equal(first.right, other.right)


@pytest.mark.parametrize(("dataset", "frame"), [("Streets", "Warehouse"), ("Rooms", "BareWall")])
def test_blank_walls_show_nothing_but_noise(dataset, frame):
    scene, pair = rendered(dataset, frame)
    wall = inside(hazards.affected(hazards.NO_TEXTURE, scene, pair))
    detail = grey(pair.left) - cv2.blur(grey(pair.left), (7, 7))
    assert wall.mean() > 0.15
    assert np.median(np.abs(detail[wall])) < scene.light.noise


@pytest.mark.parametrize(("dataset", "frame"), [("Streets", "Fence"), ("Rooms", "Wallpaper")])
def test_repeating_textures_also_match_a_period_away(dataset, frame):
    scene, pair = rendered(dataset, frame)
    pattern = inside(hazards.affected(hazards.REPEATING_TEXTURE, scene, pair), 41)
    errors = [np.median(warp_error(pair, bias)[pattern]) for bias in np.arange(3, 14, 0.5)]
    assert min(errors) < max(errors) / 5


@pytest.mark.parametrize(
    ("dataset", "frame", "hid", "share"),
    [
        ("Streets", "Night", hazards.UNDEREXPOSURE, 1 / 2),
        ("Rooms", "Unlit", hazards.UNDEREXPOSURE, 1 / 2),
        ("Rooms", "Overexposed", hazards.OVEREXPOSURE, 1 / 4),
    ],
)
def test_exposures_meet_their_criteria(dataset, frame, hid, share):
    assert hazards.affected(hid, *rendered(dataset, frame)).mean() > share


def test_glare_hides_the_same_road_in_both_images():
    scene, pair = rendered("Streets", "LowSun")
    glare = hazards.affected(hazards.GLARE, scene, pair)
    assert glare.mean() > 0.05
    assert np.median(grey(pair.left)[glare]) > 250
    assert np.median(warp_error(pair)[glare]) < 2


def test_fog_takes_more_contrast_with_distance():
    _, pair = rendered("Streets", "Fog")
    image = grey(pair.left)
    assert image[pair.disparity > 25].std() > 5 * image[pair.disparity < 9].std()


def test_a_mirror_has_its_own_depth_and_shows_another():
    scene, pair = rendered("Rooms", "Mirror")
    glass = inside(hazards.affected(hazards.MIRROR, scene, pair))
    assert warp_error(pair, -6)[glass].mean() < 0.8 * warp_error(pair)[glass].mean()
