import sys
from types import SimpleNamespace

import numpy as np
import pytest

from hazop_annotator import Study, gui
from hazop_annotator.cli import main
from hazop_annotator.demo import build_demo, building
from hazop_annotator.demo.render.pair import render
from hazop_annotator.demo.scenes import compose, seed_of
from hazop_annotator.errors import UserError
from tests.builders import kitti_dataset


class Stop(Exception):
    pass


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A demo whose first build was stopped, in a folder that the user keeps other things in."""
    folder = tmp_path_factory.mktemp("démo 演示")
    (folder / "notes.txt").write_text("mine", encoding="utf-8")

    def stop_early(done, total):
        if done == 2:
            raise Stop

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HAZOP_HOME", str(tmp_path_factory.mktemp("home")))
        with pytest.raises(Stop):
            build_demo(folder, stop_early)
        assert not (folder / "demo.hazop").exists()
        return build_demo(folder)


def test_the_demo(built, tmp_path, monkeypatch, capsys):
    """One test, since every process of a parallel run would otherwise build its own demo."""
    with Study.open(built) as study:
        check_datasets(study)
        check_opinions(study)
        check_scores(study)
    assert (built.parent / "notes.txt").read_text(encoding="utf-8") == "mine"
    moved = built.parent.rename(tmp_path / "moved")
    check_second_run(moved, monkeypatch)
    check_command(moved, monkeypatch, capsys)


def check_datasets(study):
    frames = study.table("frames")
    assert frames.groupby("dataset").sequence.nunique().to_dict() == {"Rooms": 15, "Streets": 15}
    pair, layers = render(compose("Rooms", "Loft"), seed_of("Loft")), study.layers("Rooms", "Loft")
    assert np.array_equal(layers["right"], pair.right)
    assert np.array_equal(layers["truth"], pair.disparity, equal_nan=True)
    assert np.array_equal(layers["visible"], pair.visible)
    assert study.table("truth").max_disparity.max() < layers.calibration.ndisp


def check_opinions(study):
    assert study.analysts == ["Simulated Ada", "Simulated Ben"]
    findings = study.table("findings")
    assert findings.status.value_counts().to_dict() == {
        "confirmed": 12,
        "disputed": 3,
        "single": 2,
        "too-small": 1,
        "no-gt": 1,
        "ruled-out": 1,
    }


def check_scores(study):
    scores = study.table("scores")
    assert scores.groupby("algorithm").bad4.count().to_dict() == {"rsgm": 30, "sad": 30, "sgbm": 30}
    findings = study.table("findings")
    ordinary = scores[~scores.frame.isin(findings.frame) & (scores.algorithm == "rsgm")]
    assert ordinary.bin.tolist() == ["A"] * 14
    correlation = study.table("correlation")
    answer = study.table("trend").iloc[0]
    assert (answer.among, answer.verdict) == ("reviewed", "harder")
    assert len(correlation) == 12
    assert (correlation.auc > 0.85).all()
    assert correlation.auc_low.notna().all()


def check_command(folder, monkeypatch, capsys):
    reports, windows = [], []
    writer = SimpleNamespace(write_report=lambda study, path, keep_blind: reports.append(path))
    monkeypatch.setitem(sys.modules, "hazop_annotator.report", writer)
    monkeypatch.setattr(gui, "run", lambda path, workspace: windows.append((path, workspace)) or 0)
    for platform, options in ("offscreen", []), ("xcb", ["--no-window"]), ("xcb", []):
        assert not windows
        monkeypatch.setenv("QT_QPA_PLATFORM", platform)
        with pytest.raises(SystemExit) as end:
            main(["demo", str(folder), *options])
        assert end.value.code == 0
        assert str(folder / "report.html") in capsys.readouterr().out
    assert reports == [folder / "report.html"] * 3
    assert windows == [(folder / "demo.hazop", "results")]


def check_second_run(folder, monkeypatch):
    mine = kitti_dataset(folder.with_name("mine"))
    with Study.open(folder / "demo.hazop") as study:
        study.desk("Me").tag("Rooms", "Loft", 452)
        study.rename_dataset("Streets", "Roads")
        study.add(mine)
    lost = folder / "Rooms" / "left" / "Loft.png"
    content = lost.read_bytes()
    lost.unlink()
    composed = []
    monkeypatch.setattr(building, "compose", lambda *key: composed.append(key) or compose(*key))
    build_demo(folder)
    assert composed == [("Rooms", "Loft")]
    assert lost.read_bytes() == content
    with Study.open(folder / "demo.hazop") as study:
        assert [tag.hid for tag in study.desk("Me").opinions("Rooms", "Loft")] == [452]
        assert set(study.table("scores").dataset) == {"Roads", "Rooms"}


@pytest.mark.parametrize("name", ["demo.hazop", "Report.HTML", "Streets"])
def test_leaves_the_files_of_others_alone(tmp_path, name):
    (tmp_path / name).write_text("mine", encoding="utf-8")
    with pytest.raises(UserError, match=f"{name}, which the demo did not make"):
        build_demo(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_text(encoding="utf-8") == "mine"


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Choose another folder"):
        build_demo(tmp_path / "file")
