import csv
import io
import shutil

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.analysis.candidates.descriptions import DESCRIPTION, condensed, patches_of
from hazop_annotator.networks import weights
from hazop_annotator.regions import Box, paint
from hazop_annotator.store.candidates import indexed_views
from hazop_annotator.store.candidates.indexed_views import View
from hazop_annotator.study.candidates import index, search, similar
from tests.builders import kitti_dataset, kitti_id
from tests.similarity import BLUE, NO_CUE, ORANGE, RED, SPOT, daub, use_colours

ELSEWHERE = Box(56, 24, 32, 24)
SHADOW = 651


@pytest.fixture
def described(monkeypatch):
    return use_colours(monkeypatch)


@pytest.fixture
def study(tmp_path, described):
    """Frames 0 and 4 have something red, and 1 and 5 something blue."""
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(kitti_dataset(tmp_path / "road", frames=8))
        for number, colour, box in (
            (0, RED, SPOT),
            (4, RED, ELSEWHERE),
            (1, BLUE, SPOT),
            (5, BLUE, SPOT),
        ):
            daub(made, number, colour, box)
        yield made


def offered(study, analyst, hid=NO_CUE, **options):
    desk = study.desk(analyst)
    search.index_all(study, "road", lambda: similar.lesson(study.store, hid, desk).views, None)
    return search.open_candidates(desk, hid, None, 100, **options)


def numbers(candidates):
    return [int(each.frame[:6]) for each in candidates]


def test_one_region_finds_its_like_and_outlines_it(study):
    ann = study.desk("Ann")
    assert offered(study, "Ann") == []
    ann.tag("road", kitti_id(0), NO_CUE, [SPOT])
    best, second, *_ = offered(study, "Ann")
    assert best.frame == kitti_id(4)
    assert best.score > 0.5 > second.score
    size = study.layers("road", best.frame).size
    found = paint(search.proposal(study, "road", best.frame, NO_CUE, ann), *size)
    wanted = paint([ELSEWHERE], *size)
    assert (found & wanted).sum() / (found | wanted).sum() > 0.7


def test_a_dismissal_lowers_what_looks_like_it(study):
    for number in (2, 6):
        daub(study, number, ORANGE)
    ann = study.desk("Ann")
    ann.tag("road", kitti_id(0), NO_CUE, [SPOT])

    def lead():
        scores = {each.frame: each.score for each in offered(study, "Ann")}
        return scores[kitti_id(4)] / scores[kitti_id(6)]

    before = lead()
    search.dismiss(ann, "road", kitti_id(2), NO_CUE)
    assert lead() > 1.1 * before
    ann.undo()
    assert lead() == before


def test_the_window_learns_nothing_from_behind_the_blind(study):
    ann, ben = study.desk("Ann"), study.desk("Ben")
    ann.tag("road", kitti_id(0), NO_CUE, [SPOT])
    assert offered(study, "Ben") == []
    assert search.proposal(study, "road", kitti_id(4), NO_CUE, ben) == ()
    assert search.proposal(study, "road", kitti_id(4), NO_CUE) == ()
    alone = offered(study, "Ann")
    ben.tag("road", kitti_id(1), NO_CUE, [SPOT])
    ben.reject("road", kitti_id(4), NO_CUE)
    search.dismiss(ben, "road", kitti_id(2), NO_CUE)
    assert offered(study, "Ann") == alone
    assert set(numbers(study.find(NO_CUE))[:4]) == {0, 1, 4, 5}
    ann.blind.see_tags("road", kitti_id(1))
    assert set(numbers(offered(study, "Ann"))[:3]) == {1, 4, 5}


def test_nor_from_work_that_followed_a_look_at_the_errors(study):
    ann = study.desk("Ann")
    ann.tag("road", kitti_id(0), NO_CUE, [SPOT])
    before = similar.lesson(study.store, NO_CUE, ann)
    ann.blind.see_errors("road", None)
    ann.tag("road", kitti_id(1), NO_CUE, [SPOT])
    search.dismiss(ann, "road", kitti_id(2), NO_CUE)
    assert similar.lesson(study.store, NO_CUE, ann) == before != similar.Lesson()


def test_find_learns_across_datasets_and_from_the_right_view(study, cli, tmp_path):
    study.add(kitti_dataset(tmp_path / "town", frames=2, seed=50))
    daub(study, 1, BLUE, dataset="town", view="right")
    study.desk("Ann").tag("town", kitti_id(1), NO_CUE, [Box(16, 16, 32, 24, "right")])
    code, out, _ = cli("find", study.path, NO_CUE, "--dataset", "road")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert (code, len(rows)) == (0, 8)
    assert {row["frame"] for row in rows[:2]} == {kitti_id(1), kitti_id(5)}


def test_evidence_is_strong_only_after_three_of_each(study):
    ann = study.desk("Ann")
    daub(study, 2, RED)
    daub(study, 3, RED)
    for number in (0, 2, 3):
        ann.tag("road", kitti_id(number), NO_CUE, [SPOT])
    for number in (1, 6, 7):
        assert not any(each.is_strong for each in offered(study, "Ann"))
        search.dismiss(ann, "road", kitti_id(number), NO_CUE)
    assert [(each.frame, each.evidence) for each in offered(study, "Ann")] == [
        (kitti_id(4), "strong"),
        (kitti_id(5), "faint"),
    ]


def test_it_joins_the_cue_as_far_as_the_tags_bear_that_out(study):
    daub(study, 6, 4, Box(8, 8, 64, 48))
    assert numbers(study.find(SHADOW))[0] == 6
    study.desk("Ann").tag("road", kitti_id(0), SHADOW, [SPOT])
    ranked = offered(study, "Ann", SHADOW)
    assert numbers(ranked)[0] == 4
    assert numbers(each for each in ranked if each.is_strong) == [6]


def test_the_index_follows_the_pixels(study, described, tmp_path):
    study.desk("Ann").tag("road", kitti_id(0), NO_CUE, [SPOT])
    study.find(NO_CUE)
    assert len(described) == 8
    daub(study, 4, BLUE, ELSEWHERE)
    daub(study, 7, RED)
    daub(study, 1, BLUE)  # saved again as it was
    assert set(numbers(study.find(NO_CUE))[:2]) == {0, 7}
    assert len(described) == 10
    shutil.rmtree(index.user_index().files.folder)
    before = list(study.find(NO_CUE))
    assert len(described) == 18
    (tmp_path / "road").rename(tmp_path / "away")
    assert list(study.find(NO_CUE)) == before


def test_removing_a_dataset_takes_its_rows(study):
    search.index_all(study, "road", tuple, None)
    assert len(indexed_views.digests(study.store)) == 8
    study.remove_dataset("road")
    assert indexed_views.digests(study.store) == {}


def test_a_region_on_a_picture_that_has_changed_teaches_nothing(study):
    study.desk("Ann").tag("road", kitti_id(0), NO_CUE, [SPOT])
    daub(study, 0, BLUE)
    study.refresh()
    assert similar.lesson(study.store, NO_CUE, None) == similar.Lesson()


def test_what_is_wanted_now_goes_first(study, described):
    keys = study.frames().keys
    search.index_all(study, "road", lambda: [View(keys[len(described) // 2 * 3 % 7])], None)
    first = [index.dino.fitted(study.layers("road", kitti_id(n))["left"]) for n in (0, 3)]
    assert len(described) == 8
    np.testing.assert_array_equal(described[0], first[0])
    assert any(np.array_equal(each, first[1]) for each in described[1:3])


def test_the_index_keeps_to_its_cap_and_says_so(study, cli, monkeypatch):
    files = index.user_cache()._replace(most_bytes=3 * DESCRIPTION.itemsize)
    monkeypatch.setattr(index, "user_cache", lambda: files)
    study.desk("Ann").tag("road", kitti_id(0), NO_CUE, [SPOT])
    assert "the index is full" in cli("find", study.path, NO_CUE).err
    assert len(list(index.user_index().files.folder.iterdir())) == 3
    assert numbers(study.find(NO_CUE))[0] == 0


def test_damage_and_missing_weights_are_named(study, cli):
    study.desk("Ann").tag("road", kitti_id(0), NO_CUE, [SPOT])
    study.desk("Ann").tag("road", kitti_id(0), SHADOW, [SPOT])
    path = study.layers("road", kitti_id(2)).path("left")
    path.write_bytes(path.read_bytes()[:60])
    code, out, err = cli("find", study.path, NO_CUE)
    assert (code, len(out.splitlines()), str(path) in err) == (0, 8, True)
    weights.DINO.path.unlink()
    for hid, expected in ((NO_CUE, 1), (SHADOW, 0)):
        code, _, err = cli("find", study.path, hid)
        assert (code, "models --download" in err) == (expected, True)


def test_a_record_gives_back_patches_that_have_few_components():
    chance = np.random.default_rng(0)
    patches = (chance.normal(size=(600, 30)) @ chance.normal(size=(30, 384))).astype(np.float32)
    patches /= np.linalg.norm(patches, axis=1, keepdims=True)
    record = condensed(patches.reshape(20, 30, 384), (200, 300))
    assert np.linalg.norm(patches_of(record) - patches, axis=1).max() < 0.02
    assert record.nbytes <= 64_000


def test_the_real_network_finds_car_glass(real_weights, real_data, tmp_path):
    source = real_data / "stereo/kitti2012/training"
    for folder in ("image_0", "image_1", "disp_noc"):
        (tmp_path / "kitti" / folder).mkdir(parents=True)
        for number in (40, 72, 136):  # a car, a park, and a car
            shutil.copy(source / folder / f"{kitti_id(number)}.png", tmp_path / "kitti" / folder)
    with Study.create(tmp_path / "real.hazop") as study:
        study.add(tmp_path / "kitti")
        ann = study.desk("Ann")
        ann.tag(None, kitti_id(40), NO_CUE, [Box(0, 195, 270, 90)])
        scores = {int(each.frame[:6]): each.score for each in study.find(NO_CUE)}
        assert scores[136] > 0.5 > 0.2 > scores[72]
        regions = search.proposal(study, "kitti", kitti_id(136), NO_CUE, ann)
        size = study.layers(None, kitti_id(136)).size
    proposed, labelled = paint(regions, *size), paint([Box(0, 217, 214, 94)], *size)
    assert (proposed & labelled).sum() / (proposed | labelled).sum() > 0.4
