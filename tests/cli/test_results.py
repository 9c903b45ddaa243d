import io
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from hazop_annotator.study import Study
from tests.builders import kitti_id
from tests.fake_scores import put_region_scores
from tests.result_studies import BAD4, BLANK, DARK, FOG, score, scored_study
from tests.study_templates import template


def three_algorithms(folder):
    study = scored_study(folder)
    score(study, "two", BAD4)
    rates = {(kitti_id(number), BLANK): (63, 0) for number in range(5)}
    put_region_scores(study, None, "two", rates)
    score(study, "begun", BAD4[:2])
    return study


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, three_algorithms)


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path)


def test_a_figure_needs_no_display(path, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    words = [sys.executable, "-m", "hazop_annotator", "figure", path, "bins", tmp_path / "a.PDF"]
    subprocess.run(words, env=environment, check=True, capture_output=True)
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("figure", "pie", "a.png"), "coverage, trend"),
        (("figure", "bins", "a.gif"), ".svg"),
        (("figure", "bins", "a.png", "-d", "sea"), "sea"),
        (("figure", "bins", "a.png", "--width", "3"), "600"),
        (("figure", "impact", "a.png", "--hid", str(FOG)), "No counted finding"),
        (("compact", "list.csv"), "export"),
        (("gate",), "nothing to check"),
        (("gate", "--require", "99999"), "not in the checklist"),
        (("gate", "--require", "fog"), "no HID"),
        (("gate", "-a", "one"), "baseline"),
        (("gate", "-a", "one", "--baseline", "six"), "six"),
        (("gate", "-a", "one", "--baseline", "two", "--margin", "nan"), "margin"),
    ],
)
def test_mistakes_get_one_message(cli, qapp, path, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    code, out, err = cli(words[0], path, *words[1:])
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert not list(tmp_path.glob("a.*"))


def test_the_compact_set_is_not_written_into_its_dataset(cli, tmp_path, monkeypatch):
    scored_study(tmp_path).close()
    monkeypatch.chdir(tmp_path)
    code, out, err = cli("compact", "work.hazop", "data0/training/small")
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert "inside the dataset" in err


def test_the_gate_requires_counted_findings(cli, path):
    assert cli("gate", path, "--require", f"{BLANK}, {DARK}").code == 0
    code, out, err = cli("gate", path, "--require", BLANK, "--require", FOG)
    assert code == 1
    assert pd.read_csv(io.StringIO(out))["hid"].tolist() == [BLANK, FOG]
    assert "too-small" in err


def test_the_compact_set_opens_again_as_a_dataset(cli, path, tmp_path):
    listed = pd.read_csv(io.StringIO(cli("compact", path).out))
    assert listed["hids"].tolist() == [BLANK, DARK]
    assert cli("compact", path, tmp_path / "small").code == 0
    assert cli("add", tmp_path / "new.hazop", tmp_path / "small").code == 0
    with Study.open(tmp_path / "new.hazop") as new, Study.open(path) as old:
        assert list(new.frames().ids) == [f"road/{frame}" for frame in listed["frame"]]
        for frame in listed["frame"]:
            copy, original = new.layers(None, f"road/{frame}"), old.layers(None, frame)
            for layer in ("left", "right", "truth"):
                np.testing.assert_array_equal(copy[layer], original[layer])
    assert len(pd.read_csv(tmp_path / "small" / "hazards.csv")) == 2
    assert "not an empty folder" in cli("compact", path, tmp_path / "small").err
