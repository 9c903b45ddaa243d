import shutil
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hazop_annotator import Study, UserError
from hazop_annotator.datasets import Frame, write_pfm
from hazop_annotator.evaluation.added_results import result_sources
from hazop_annotator.evaluation.added_results.result_names import pair
from tests.builders import kitti_dataset, kitti_id, write_image, write_kitti_disparity

SINTEL = ["final/alley_1/frame_0001", "final/alley_2/frame_0001"]


def write_results(folder, frames=6, value=5.0, shape=(64, 96)):
    for number in range(frames):
        write_kitti_disparity(folder / f"{kitti_id(number)}.png", np.full(shape, value))
    return folder


def zipped(folder, **extra):
    path = folder.with_suffix(".ZIP")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.iterdir()):
            archive.write(file, f"my net/disp_0/{file.name}")
        for name, data in extra.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return path


def paired(ids, names, algorithm="net", source="/results"):
    frames = {key: Frame(each, each, {}, {}) for key, each in enumerate(ids)}
    found = pair(Path(source), names, frames, Path("/data/trainingQ"), algorithm, (".pfm", ".png"))
    return [found.get(key) for key in frames]


@pytest.mark.parametrize(
    ("frame", "wanted", "others"),
    [
        ("000001_10", "disp_0/000001_10.png", ["disp_1/000001_10.png", "flow/000001_10.png"]),
        ("000001_10", "000001_10_disp.PNG", ["000001_11.png", "0000001_10.png"]),
        ("Piano", "Piano.pfm", ["Piano.png", "PianoL.pfm"]),
        ("Piano", "Piano/disp0net.pfm", ["Piano/disp0net_s.pfm", "Piano/disp0other.pfm"]),
        ("Piano", "Piano/disp0.pfm", ["Piano/im0.png", "Piano/disp0GT.pfm", "Piano/mask0nocc.png"]),
        ("Piano", "trainingQ/Piano/disp0A.pfm", ["trainingH/Piano/disp0A.pfm"]),
        ("TRAIN/A/0000/0006", "TRAIN/A/0000/left/0006.pfm", ["TRAIN/A/0000/right/0006.pfm"]),
        (SINTEL[0], "final_alley_1_frame_0001.pfm", ["final_alley_2_frame_0001.pfm"]),
        (SINTEL[0], "alley_1/frame_0001.pfm", ["alley_2/frame_0001.pfm"]),
        ("Cafe\u0301", "CAFÉ.pfm", []),
    ],
)
def test_a_frames_file_is_told_from_the_others(frame, wanted, others):
    assert paired([frame], sorted([wanted, *others])) == [wanted]


def test_a_file_that_could_be_for_other_frames_is_not_guessed_at():
    assert paired(SINTEL, ["frame_0001.pfm"]) == [None, None]
    assert paired(SINTEL[:1], ["clean/alley_1/frame_0001.pfm", "cave/frame_0001.pfm"]) == [None]
    assert paired(SINTEL, ["frame_0001.pfm"], source="/results/alley_2") == [None, "frame_0001.pfm"]
    with pytest.raises(UserError, match=r"a/Piano\.pfm, b/Piano\.pfm"):
        paired(["Piano"], ["a/Piano.pfm", "b/Piano.pfm"])


@given(st.lists(st.from_regex(r"[ab12]{1,2}([_/-][ab12]{1,2}){0,2}", fullmatch=True), unique=True))
def test_files_named_by_id_always_go_to_their_own_frames(ids):
    names = [f"{each}.pfm" for each in ids]
    assert paired(ids, names) == names


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped], ids=["folder", "zip"])
def test_results_are_scored_and_missing_frames_are_listed(study, tmp_path, pack):
    folder = write_results(tmp_path / "résultats 结果", frames=5)
    write_kitti_disparity(folder / f"{kitti_id(1)}.png", np.full((32, 48), 5.0))
    (folder / f"._{kitti_id(0)}.png").write_bytes(b"stray")
    added = study.add_results(pack(folder), "net")
    assert (added.pairings[0].missing, added.rescaled) == ([kitti_id(5)], [kitti_id(1)])
    table = study.table("scores")
    assert table["mae"].tolist() == [0, 5, 0, 0, 0]  # half the size, so 5 px is 10
    assert "rescaled" in table["note"][1]
    assert study.table("failures")["frame"].tolist() == [kitti_id(5)]
    assert study.result(None, kitti_id(1), "net").shape == (64, 96)
    assert study.table("metrics").set_index("metric").loc["d1_all", "value"] == 20


def test_changed_results_lose_their_scores_and_unplugged_ones_keep_them(study, tmp_path):
    folder = write_results(tmp_path / "net")
    study.add_results(folder, "net")
    write_results(folder, frames=3)
    write_results(folder, frames=1, value=50)
    study.refresh()
    assert len(study.table("scores")) == 5
    assert study.evaluate("net", jobs=0).scored == 1
    folder.rename(tmp_path / "moved")
    study.refresh()
    assert study.table("scores")["bad4"].tolist() == [100, 0, 0, 0, 0, 0]
    study.change_settings(protocol="strict")
    with pytest.raises(UserError, match="not at"):
        study.evaluate("net")
    study.change_settings(protocol="filled")
    assert study.add_results(tmp_path / "moved", "net").outcome.steps == 0
    study.add_results(tmp_path / "moved", "net", scale=128, files="*[01]_10.png")
    assert study.table("scores")["mae"].tolist() == [95, 5]


def test_results_move_with_their_study(study, tmp_path, tmp_path_factory):
    study.add_results(write_results(tmp_path / "net", value=7), "net")
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("other") / "copy")
    shutil.rmtree(tmp_path / "net")
    with Study.open(copy / "work.hazop") as moved:
        assert len(moved.table("scores")) == 6
        assert moved.result(None, kitti_id(0), "net")[0, 0] == 7


def test_damaged_files_are_named_and_the_other_frames_work(study, tmp_path, monkeypatch):
    folder = write_results(tmp_path / "net", frames=2)
    whole = (folder / f"{kitti_id(0)}.png").read_bytes()
    (folder / f"{kitti_id(0)}.png").write_bytes(whole[:60])
    (folder / f"{kitti_id(2)}.png").write_bytes(b"")
    (folder / f"{kitti_id(3)}.pfm").write_bytes(b"Pf\n30000 2000\n-1\n" + bytes(64))
    (folder / f"{kitti_id(4)}.pfm").write_bytes(bytes(20_000_000))
    write_pfm(folder / f"{kitti_id(5)}.pfm", np.ones((96, 64), np.float32))
    monkeypatch.setattr(result_sources, "MOST_RESULT_BYTES", 2**20)
    archive = zipped(folder)
    tracemalloc.start()
    outcome = study.add_results(archive, "net").outcome
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (outcome.scored, outcome.failed) == (1, 5)
    assert all(f"{each.frame}.p" in each.message for each in outcome.failures)
    assert peak < 10_000_000


@pytest.mark.parametrize("name", ["../out.png", "/tmp/out.png", "a\\..\\..\\out.png", "C:/out.png"])
def test_a_zip_whose_names_leave_its_folder_is_refused(study, tmp_path, name):
    with pytest.raises(UserError, match=r"net\.ZIP holds .*out\.png"):
        study.add_results(zipped(write_results(tmp_path / "net"), **{name: b"x"}), "net")
    assert study.table("algorithms").empty


def test_mistakes_change_nothing(study, tmp_path):
    write_image(tmp_path / "eight" / f"{kitti_id(0)}.png", np.full((64, 96), 20, np.uint8))
    write_kitti_disparity(tmp_path / "other" / "a.png", np.ones((64, 96)))
    (tmp_path / "cut.zip").write_bytes(zipped(write_results(tmp_path / "net")).read_bytes()[:-30])
    causes = {
        "eight": "Give the scale",
        "other": "named after",
        "cut.zip": "no zip",
        "none": "nothing",
    }
    for name, cause in {**causes, "road": "named after"}.items():
        with pytest.raises(UserError, match=cause):
            study.add_results(tmp_path / name, "net")
    study.add(kitti_dataset(tmp_path / "town", seed=1))
    with pytest.raises(UserError, match="several datasets"):
        study.add_results(tmp_path / "net", "net")
    assert study.table("algorithms").empty
    study.add_results(tmp_path / "eight", "net", "town", scale=4)
    assert study.table("scores")[["dataset", "mae"]].to_numpy().tolist() == [["town", 0]]
    with pytest.raises(UserError, match="is added results"):
        study.evaluate("net=sad:block=5")


def test_a_new_algorithm_of_which_nothing_can_be_scored_is_not_added(study, tmp_path):
    for frame in study.frames().ids:
        study.layers(None, frame).path("truth").write_bytes(b"cut")
    with pytest.raises(UserError, match=r"none was added.*disp_occ"):
        study.add_results(write_results(tmp_path / "net"), "net")
    assert study.algorithm_names == []
