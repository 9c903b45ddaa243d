import cv2
import numpy as np
import pytest

from hazop_annotator import Box, Polygon, Study
from hazop_annotator.regions import bounds
from tests.builders import sequence_dataset

FIRST = "final/scene_1/frame_0001"
SQUARE = Polygon([(30, 20), (55, 20), (55, 45), (30, 45)])


@pytest.fixture
def study(tmp_path):
    """Two sequences of three frames, whose picture moves 4 pixels to the right in each step."""
    sequence_dataset(tmp_path / "film")
    noise = np.random.default_rng(0).integers(0, 256, (16, 30), np.uint8)
    wall = cv2.resize(noise, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    for path in tmp_path.glob("film/training/final_left/*/*.png"):
        cv2.imwrite(str(path), wall[:, 20 - 4 * int(path.stem[-1]) :][:, :96])
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(tmp_path / "film")
        made.desk("Ann").tag(None, FIRST, 444, [SQUARE, Box(60, 10, 20, 20)], severity=2)
        yield made


def carry(ann):
    ann.space.tagger.choose(444)
    ann.press("Shift+C")


def test_it_follows_the_picture_without_weights_and_stops_with_the_sequence(ann):
    carry(ann)
    assert list(ann.tags()) == [(0, 444)] and len(ann.space.regions.proposed) == 2
    ann.press("Shift+C", "Return", "Shift+C")
    tags = ann.tags()
    assert list(tags) == [(0, 444), (1, 444), (2, 444)] and ann.space.browser.place == 2
    square, box = tags[2, 444].regions
    assert bounds([square]) == pytest.approx((38, 20, 63, 45), abs=1)
    assert box == Box(68, 10, 20, 20) and tags[2, 444].severity == 2


@pytest.mark.parametrize("key", ["Esc", "Del", "D", "Down"])
def test_nothing_is_stored_unless_it_is_confirmed(ann, key):
    carry(ann)
    ann.press(key)
    assert list(ann.tags()) == [(0, 444)] and not ann.space.regions.proposed


def test_a_frame_that_has_the_tag_keeps_its_own(sit_down, study):
    study.desk("Ann").tag(None, "final/scene_1/frame_0002", 444, [Box(1, 1, 9, 9)])
    ann = sit_down(study)
    carry(ann)
    ann.press("Return")
    assert ann.tags()[1, 444].regions == (Box(1, 1, 9, 9),)


def test_the_network_outlines_it_anew(discs, ann):
    discs.may_encode.clear()
    carry(ann)
    rough = ann.space.regions.proposed[0].region
    discs.may_encode.set()
    ann.until(lambda: "Enter" in ann.space.regions.proposed[0].label)
    ann.press("Return")
    refined = ann.tags()[1, 444].regions[0]
    assert refined != rough and bounds([refined]) == pytest.approx(bounds([rough]), abs=4)
