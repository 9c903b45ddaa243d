"""What goes wrong in everyday use must leave the study right, and say what happened."""

import io
import shutil
import signal
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

from hazop_annotator import Study
from hazop_annotator.analysis.team import agreement
from hazop_annotator.evaluation.pools import Processes
from tests.builders import kitti_dataset, kitti_id, sequence_dataset, write_image


@pytest.fixture
def road(tmp_path):
    return kitti_dataset(tmp_path / "road")


@pytest.fixture
def study(tmp_path, road, cli):
    cli("add", tmp_path / "work.hazop", road)
    return tmp_path / "work.hazop"


def table(cli, study, name):
    return pd.read_csv(io.StringIO(cli("export", study, name).out), dtype={"frame": str})


def tag(cli, study, rows, *options):
    path = study.with_name("tags.csv")
    pd.DataFrame(rows).to_csv(path, index=False)
    assert cli("import", study, path, *options).code == 0


def test_a_speck_imported_while_the_dataset_is_unplugged_does_not_count(cli, tmp_path):
    road, study = kitti_dataset(tmp_path / "road", frames=16), tmp_path / "work.hazop"
    cli("add", study, road)  # it measures only every second frame
    moved = road.rename(tmp_path / "moved")
    boxes = [(0, 11), (1, 11), (2, 12), (3, 12)]  # 12 x 8 is 1/64 of the image
    place = {"hid": 444, "x": 40, "y": 8, "height": 8}
    tag(cli, study, [{"frame": kitti_id(n), "width": width, **place} for n, width in boxes])
    unplugged = table(cli, study, "findings")
    assert list(unplugged["status"]) == ["too-small", "too-small", "no-gt", "no-gt"]
    assert f"is now at {moved}" in cli("relink", study, moved).err
    measured = table(cli, study, "findings")
    assert list(measured["status"]) == ["too-small", "too-small", "single", "single"]
    assert measured["area"].equals(unplugged["area"])


def test_an_evaluation_that_fails_keeps_the_settings_and_so_the_scores(cli, study, road):
    cli("evaluate", study, "-a", "sad", "--jobs", 0)
    shutil.rmtree(road)
    failed = cli("evaluate", study, "-a", "sad", "--protocol", "strict", "--max-disparity", 32)
    assert failed.code == 1 and "keeps its earlier settings" in failed.err
    assert list(table(cli, study, "scores")["protocol"]) == ["filled"] * 3


def test_results_of_which_none_can_be_scored_are_not_added(cli, study, tmp_path):
    write_image(tmp_path / "net" / f"{kitti_id(0)}.png", np.full((64, 96), 5, np.uint8))
    failed = cli("add-results", study, tmp_path / "net", "-a", "net", "--protocol", "strict")
    assert failed.code == 1 and "`--scale 1`" in failed.err
    assert table(cli, study, "algorithms").empty
    assert "protocol: filled" in cli("settings", study).out


def test_a_refused_add_makes_no_study(cli, road, tmp_path):
    study = tmp_path / "new.hazop"
    assert cli("add", study, road, "--name", " ").code == 1
    assert "Name the .hazop file first" in cli("add", road, study).err
    assert not study.exists()


def test_the_same_images_added_twice_get_a_warning(cli, study, road, tmp_path):
    assert "same images as “road”" in cli("add", study, road, "--name", "again").err
    assert "Warning" not in cli("add", study, kitti_dataset(tmp_path / "other", seed=9)).err


def test_a_merge_prefers_the_whole_dataset_to_one_of_its_scenes(cli, tmp_path):
    film = sequence_dataset(tmp_path / "film")
    ours, theirs = tmp_path / "ours.hazop", tmp_path / "theirs.hazop"
    cli("add", ours, next(film.rglob("final_left")) / "scene_1")
    cli("add", ours, film)
    cli("add", theirs, film, "--name", "movie")
    tag(cli, theirs, [{"frame": "final/scene_2/frame_0001", "hid": 444}])
    cli("merge", ours, theirs)
    assert table(cli, ours, "findings")[["dataset", "status"]].values.tolist() == [
        ["film", "single"]
    ]


def test_scenes_added_one_by_one_merge_into_their_dataset(cli, tmp_path):
    film = sequence_dataset(tmp_path / "film")
    ours, theirs = tmp_path / "ours.hazop", tmp_path / "theirs.hazop"
    cli("add", ours, film)
    for scene in ("scene_1", "scene_2"):
        cli("add", theirs, next(film.rglob("final_left")) / scene)
        row = {"frame": f"final/{scene}/frame_0001", "hid": 444}
        tag(cli, theirs, [row], "--dataset", scene, "--analyst", "Ben")
        tag(cli, ours, [row], "--analyst", "Ann")
    cli("evaluate", theirs, "-a", "sad", "--jobs", 0, "--max-disparity", 32)
    assert "changed in two places" not in cli("merge", ours, theirs).err
    found = table(cli, ours, "findings")
    assert found[["dataset", "status"]].values.tolist() == [["film", "confirmed"]] * 2
    assert len(table(cli, ours, "scores")) == 6
    assert "No new work" in cli("merge", ours, theirs).err
    assert "lacks" not in cli("merge", theirs, ours).err
    found = table(cli, theirs, "findings")[["dataset", "status"]].values.tolist()
    assert found == [["scene_1", "confirmed"], ["scene_2", "confirmed"]]
    assert "No new work" in cli("merge", ours, theirs).err


def test_a_merge_says_whose_scores_it_cannot_take(cli, study, tmp_path):
    theirs = shutil.copy(study, tmp_path / "theirs.hazop")
    for path, block in ((study, 9), (theirs, 15)):
        cli("evaluate", path, "-a", f"mine=sad:block={block}", "--jobs", 0)
    assert "“mine” in theirs.hazop is another algorithm" in cli("merge", study, theirs).err


def test_undo_does_not_reach_past_an_import_under_another_name(cli, study):
    tag(cli, study, [{"frame": kitti_id(0), "hid": 444}])
    tag(cli, study, [{"frame": kitti_id(1), "hid": 444}], "--analyst", "Ben")
    refused = cli("undo", study)
    assert refused.code == 1 and "made as Ben" in refused.err
    assert cli("undo", study, "--by", "Ben").code == 0
    assert list(table(cli, study, "tags")["frame"]) == [kitti_id(0)]
    assert cli("undo", study).code == 0


def test_a_dataset_called_all_is_not_the_total(cli, study, tmp_path):
    cli("add", study, kitti_dataset(tmp_path / "all", seed=9))
    both = [{"frame": kitti_id(0), "hid": 444, "analyst": name} for name in ("Ann", "Ben")]
    for name in ("road", "all"):
        tag(cli, study, both, "--dataset", name)
    rows = table(cli, study, "agreement").query("hid == analysts == 'all' and mode == 'blind'")
    assert rows[["dataset", "units"]].values.tolist() == [
        ["all", 2],
        ["road", 1],
        ["all (dataset)", 1],
    ]
    with Study.open(study) as opened:
        assert len(agreement.units_behind(opened.store, "all (dataset)", 444, "all", "blind")) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal masks")
def test_a_worker_is_deaf_to_ctrl_c_from_its_first_moment():
    pool = Processes(1)
    try:
        inherited = pool.call(partial(signal.pthread_sigmask, signal.SIG_BLOCK), ()).result()
    finally:
        pool.close()
    assert signal.SIGINT in inherited
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ())
