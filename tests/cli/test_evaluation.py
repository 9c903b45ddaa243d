import io

import pandas as pd
import pytest

from tests.builders import kitti_dataset

# Published with the sample: missing, bad-1, bad-2 and bad-4 in percent, mean and RMS in pixels.
ELAS = {
    ("Adirondack", "ELAS"): (0.000, 12.074, 5.339, 3.081, 0.8756, 2.9805),
    ("Adirondack", "ELAS_s"): (4.041, 14.227, 8.132, 6.123, 0.7656, 2.7041),
    ("Jadeplant", "ELAS"): (0.000, 34.675, 28.637, 23.389, 8.9525, 21.2483),
    ("Jadeplant", "ELAS_s"): (22.702, 37.432, 33.037, 30.668, 3.5078, 12.2006),
    ("Motorcycle", "ELAS"): (0.000, 12.493, 7.834, 5.365, 1.1711, 4.2584),
    ("Motorcycle", "ELAS_s"): (4.510, 13.972, 9.717, 7.571, 0.7616, 2.7118),
    ("PianoL", "ELAS"): (0.000, 37.523, 27.302, 17.411, 2.2078, 4.5892),
    ("PianoL", "ELAS_s"): (20.127, 43.510, 36.327, 30.095, 1.5928, 3.4270),
    ("Playtable", "ELAS"): (0.000, 26.380, 18.006, 14.387, 4.5507, 12.9015),
    ("Playtable", "ELAS_s"): (21.025, 36.761, 29.031, 25.919, 1.1792, 3.4067),
    ("Vintage", "ELAS"): (0.000, 33.686, 24.281, 17.162, 2.4295, 5.2889),
    ("Vintage", "ELAS_s"): (17.467, 36.778, 29.112, 24.656, 1.5285, 4.8788),
}


@pytest.fixture
def study(tmp_path, cli):
    cli("add", tmp_path / "work.hazop", kitti_dataset(tmp_path / "road"))
    return tmp_path / "work.hazop"


def exported(cli, study, table):
    return pd.read_csv(io.StringIO(cli("export", study, table).out))


def test_elas_on_middeval3(real_data, tmp_path, cli):
    folder, study = real_data / "stereo/middeval3", tmp_path / "work.hazop"
    cli("add", study, folder)
    rules = ("--protocol", "middlebury", "--mask", "nonocc")
    for name in ("ELAS", "ELAS_s"):
        assert cli("add-results", study, folder, "--algorithm", name, *rules).code == 0
    table = exported(cli, study, "scores").eval("missing = 100 - density")
    table = table.set_index(["frame", "algorithm"])
    for key, known in ELAS.items():
        found = table.loc[key, ["missing", "bad1", "bad2", "bad4", "mae", "rms"]].tolist()
        assert found == pytest.approx(known, abs=0.0005)


def test_evaluate_goes_on_where_it_stopped(study, cli):
    assert "3 frames" in cli("evaluate", study, "-a", "sad", "--dry-run").err
    first = cli("evaluate", study, "-a", "sad", "--frames", "1", "--protocol", "strict", "-j", "0")
    assert (first.code, first.out) == (0, "")
    assert "1 of 3 scored" in first.err
    assert "Stored 2 scores" in cli("evaluate", study, "-j", "0").err
    assert set(exported(cli, study, "scores")["protocol"]) == {"strict"}
    assert cli("remove-algorithm", study, "sad").code == 0
    assert exported(cli, study, "scores").empty


def test_a_failed_frame_is_named_once(study, cli, tmp_path):
    next((tmp_path / "road").glob("*/image_2/000001_10.png")).write_bytes(b"")
    code, _, err = cli("evaluate", study, "-a", "sad", "-a", "sgbm", "-j", "0")
    assert code == 0
    assert err.count("000001_10.png") == 1
    assert len(exported(cli, study, "scores")) == 4


def test_regions_imported_later_are_scored_before_the_dataset_goes(study, cli, tmp_path):
    cli("evaluate", study, "-a", "sad", "-j", "0")
    (tmp_path / "tags.csv").write_text("frame,hid,x,y,width,height\n000000_10,444,20,0,40,40\n")
    assert cli("import", study, tmp_path / "tags.csv", "--analyst", "Ann").code == 0
    (tmp_path / "road").rename(tmp_path / "away")
    assert exported(cli, study, "impact")["bad4_inside"].tolist() == [0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["evaluate", "-a", "sgm"], "no algorithm “sgm”"),
        (["evaluate", "-d", "rood"], "no dataset “rood”"),
        (["evaluate", "--frames", "some"], "all, tagged or a number"),
        (["evaluate", "--max-disparity", "-4"], "from 1 to"),
        (["evaluate", "--mask", "noc"], "no mask “noc”"),
        (["add-results", "nowhere", "-a", "net"], "nowhere"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(study, cli, words, cause):
    before = study.read_bytes()
    code, _, err = cli(words[0], study, *words[1:], "--protocol", "strict")
    assert (code, err.count("\n")) == (1, 1)
    assert cause in err
    assert study.read_bytes() == before
