import io
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from hazop_annotator.analysis.comparison.policy import Limit, Policy, parse_policy
from hazop_annotator.datasets import write_pfm
from hazop_annotator.errors import UserError
from hazop_annotator.matchers import Matcher
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from tests.builders import stereo_pair, write_image
from tests.comparisons import (
    IN_BOX,
    TRUTH,
    add_maps,
    exact,
    noisy_twin_study,
    tagged_study,
    worse_in_the_box,
)
from tests.onnx_graphs import stereo_model
from tests.result_studies import BLANK, BOX, DARK, FOG, GLARE, UGLY, ids
from tests.study_templates import template

NOISE = 1217


def with_twin(folder):
    study = tagged_study(folder)
    add_maps(study, "twin", exact() + np.random.default_rng(0).normal(0, 0.02, exact().shape))
    return study


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return template(tmp_path_factory, with_twin)


@pytest.fixture
def study(original, tmp_path, kept):
    return kept(Study.open(shutil.copy(original, tmp_path), refresh=False))


@pytest.fixture
def own(tmp_path, kept):
    """The same, with a dataset and results of its own, which a test may change."""
    return kept(with_twin(tmp_path))


def failed(study, candidate="twin", baseline="release", policy=None):
    failures = study.gate(candidate, baseline, policy).failures
    return [
        (row.check, None if pd.isna(row.hid) else row.hid, row.measure)
        for row in failures.itertuples()
    ]


def why(study, candidate="twin", baseline="release", policy=None):
    return " ".join(study.gate(candidate, baseline, policy).failures["note"])


def wrong_pixels(inside, outside=0, by=9):
    """So many of the box's 900 pixels, and of the 2,304 below it, in every frame."""
    maps = exact()
    maps[IN_BOX] += by * (np.arange(900) < inside).reshape(30, 30)
    maps[:, 40:] += by * (np.arange(2304) < outside).reshape(24, 96)
    return maps


def test_the_twin_passes_and_bad_candidates_fail(study):
    assert len(study.gate("twin", "release").checks) == 6
    assert failed(study) == []
    garbage = exact()
    garbage[:6] = 40
    garbage[IN_BOX] = TRUTH
    add_maps(study, "garbage", garbage)
    assert failed(study, "garbage") == [("not-worse", None, "bad4"), ("not-worse", None, "bad1")]
    add_maps(study, "off", exact() + 3.5)
    assert failed(study, "off") == [("not-worse", hid, "bad1") for hid in (None, BLANK, DARK)]


@pytest.mark.parametrize(
    ("usual", "allowed", "more", "hid", "measure"),
    [
        ((0, 0), (18, 0), (19, 0), BLANK, "bad4"),  # 2 points
        ((100, 2000), (120, 2000), (121, 2000), BLANK, "bad4"),  # a fifth
        ((90, 2000), (120, 2000), (121, 2000), BLANK, "bad1"),  # a third
        ((0, 0), (0, 30), (0, 31), None, "bad4"),  # half a point is 30.7 pixels
        ((0, 2000), (0, 2100), (0, 2101), None, "bad4"),  # a twentieth
        ((0, 1500), (0, 1600), (0, 1601), None, "bad1"),  # a fifteenth
    ],
)
def test_the_default_margins(study, usual, allowed, more, hid, measure):
    for name, counts in {"usual": usual, "allowed": allowed, "more": more}.items():
        add_maps(study, name, wrong_pixels(*counts, by=9 if measure == "bad4" else 2))
    assert failed(study, "allowed", "usual") == []
    assert failed(study, "more", "usual")[0] == ("not-worse", hid, measure)


def test_an_ugly_entry_is_judged_by_wrong_answers(study):
    study.desk("Ann").tag(None, ids(7), UGLY, [BOX])
    study.change_settings(protocol="strict")
    silent, bold = exact(), exact()
    silent[7][IN_BOX], bold[7][IN_BOX] = np.nan, 30
    add_maps(study, "silent", silent)
    add_maps(study, "bold", bold)
    assert failed(study, "silent", "bold") == []
    assert failed(study, "bold", "silent") == [("not-worse", UGLY, "wrong4")]


@pytest.mark.parametrize("algorithm", ["twin", "release"])
@pytest.mark.parametrize("loss", ["folder", "files", "one file", "rewritten"])
def test_results_that_are_gone_or_stale_fail(own, tmp_path, algorithm, loss):
    files = sorted((tmp_path / algorithm).iterdir())
    if loss == "folder":
        shutil.rmtree(tmp_path / algorithm)
    elif loss == "rewritten":
        write_pfm(files[7], exact()[0] + 0.5)
    else:
        for file in files if loss == "files" else files[7:]:
            file.unlink()
    assert f"of {algorithm} " in why(own)


@pytest.mark.parametrize("leaves_folder", [False, True])
def test_an_unplugged_dataset_fails(own, tmp_path, leaves_folder):
    (tmp_path / "road").rename(tmp_path / "away")
    if leaves_folder:
        (tmp_path / "road").mkdir()
    assert "out of reach" in why(own)


def test_findings_cannot_drop_out_unnoticed(own, tmp_path):
    split = tmp_path / "road" / "training"
    write_image(split / "image_2" / "000006_10.png", stereo_pair(seed=99)[0])
    for file in split.glob("*/000005_10.png"):
        file.unlink()
    own.evaluate(["twin", "release"], jobs=0)
    assert failed(own) == [("current", DARK, ""), ("current", BLANK, "")]
    assert "image has changed since it was tagged, in 000006_10" in why(own)


def test_a_network_must_be_the_file_that_was_scored(study, tmp_path, monkeypatch):
    model = stereo_model(tmp_path / "net.onnx", size=(48, 64))
    study.evaluate(f"net={model}", jobs=0)
    lenient = Policy(margin=100)
    assert failed(study, "net", policy=lenient) == []
    monkeypatch.setenv("HAZOP_HOME", str(tmp_path / "another machine"))
    assert "not chosen on this machine" in why(study, "net", policy=lenient)
    assert failed(study, f"net={model}", policy=lenient) == []
    stereo_model(model, size=(48, 64), values="0..1")
    assert "has changed or gone" in why(study, "net", policy=lenient)


def test_the_released_options(cli, study):
    def gate(*more):
        return cli("gate", study.path, "-a", "new", "--baseline", "release", *more)

    add_maps(study, "new", wrong_pixels(27))
    assert gate("--margin", 3).code == gate("--hid", DARK, "-d", "road").code == 0
    code, out, err = gate("--margin", 2.9)
    assert code == 1
    assert "new is 3.00 points worse than release" in err
    assert out.startswith("check,dataset,hid,title,passed,frames,measure,error,baseline_error,note")
    assert gate("--hid", FOG).code == gate("--margin", 3, "--require", FOG).code == 1


def test_a_policy_adds_entries_and_limits(study, tmp_path):
    add_maps(study, "new", wrong_pixels(9))
    (tmp_path / "policy.yaml").write_text(
        f"require: [{BLANK}, {FOG}]\n"
        "limits:\n"
        "- {metric: bad-4, value: 0.15}\n"
        f"- {{metric: bad4, value: 0.9, hid: {BLANK}}}\n"
        "- {metric: density, value: 100}\n"
        "- {metric: depth, value: 1}\n"
        f"- {{metric: d1, value: 50, hid: {GLARE}, dataset: road}}\n"
    )
    assert failed(study, "new", policy=tmp_path / "policy.yaml") == [
        ("covered", FOG, ""),
        ("limit", BLANK, "bad4"),
        ("limit", None, "depth"),
        ("limit", GLARE, "d1"),
    ]


def test_a_policy_sets_least_breaking_points(study):
    def cause(name, least, hid=NOISE):
        return why(study, name, "sound", Policy(breaking={hid: least}, margin=100))

    clean = study.layers(None, ids(7)[0])["right"]

    def flat(name, disparity):
        def function(left, right, max_disparity):
            return np.full(left.shape[:2], disparity(right), np.float32)

        return Matcher(name, function, version="1")

    matchers = [
        flat("sound", lambda right: TRUTH),
        flat("brittle", lambda right: TRUTH if np.array_equal(right, clean) else 30),
        flat("broken", lambda right: 30),
        flat("robust", lambda right: TRUTH + 0.1),
    ]
    study.evaluate(matchers, jobs=0)
    assert "not injected" in cause("robust", 50)
    study.inject(NOISE, frames=ids(7), levels=2)
    assert "0 of 1 series scored" in cause("robust", 50)
    study.evaluate(matchers, jobs=0)
    assert cause("robust", 100) == cause("brittle", 50) == ""
    assert "breaks at strength 50, before 51" in cause("brittle", 51)
    assert "even when clean" in cause("broken", 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("requires: [444]", "line 1: “requires” is none of require"),
        ("require: [444]\nrequire: [183]", "line 2: “require” is given twice"),
        ("require: fog", "no HID"),
        ("require:", "one value"),
        ("margin: .nan", "no number from 0 to 100"),
        ("limits: [{metric: bad4}]", "a metric and a value"),
        ("breaking: [444]", "name: value"),
        ("- 444", "name: value"),
        ("require: [", "not well-formed"),
    ],
)
def test_a_policy_that_is_not_understood_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_policy(text, "policy.yaml")


def test_it_writes_junit_and_markdown_from_a_read_only_study(cli, own, tmp_path):
    add_maps(own, "a<b&c", worse_in_the_box())
    own.desk("Ann").tag(None, ids(7), GLARE, [Box(50, 10, 30, 30)])  # not scored yet
    own.close()
    before = own.path.read_bytes()
    with Study.open(own.path, read_only=True) as reader:
        assert reader.gate("twin", "release").passed
        (tmp_path / "twin" / "000000_10.pfm").unlink()
        assert not reader.gate("twin", "release").passed
    assert own.path.read_bytes() == before
    own.path.chmod(0o444)
    files = ("--junit", tmp_path / "gate.xml", "--summary", tmp_path / "gate.md")
    code, out, _ = cli("gate", own.path, "-a", "a<b&c", "--baseline", "release", *files)
    checks = pd.read_csv(io.StringIO(out))
    assert (code, len(checks), checks["passed"].sum()) == (1, 8, 2)
    suite = ElementTree.parse(tmp_path / "gate.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("8", "6")
    assert [case.find("failure") is None for case in suite] == checks["passed"].tolist()
    assert "a<b&c is" in suite.find("testcase/failure").get("message")
    summary = (tmp_path / "gate.md").read_text(encoding="utf-8")
    assert summary.startswith("## Gate failed: a&lt;b&amp;c against release\n\n2 of 8 checks")
    assert summary.count("| road |") == 6


def test_the_latest_gate_is_judged_again(own, tmp_path):
    assert own.latest_gate() is None
    policy = Policy((BLANK,), (Limit("bad4", 1, BLANK, "road"),), margin=1, datasets=("road",))
    own.gate("twin", "release", policy)
    with own.reading():
        verdict = own.latest_gate()
    assert (verdict.headline, verdict.policy) == ("Gate passed: twin against release", policy)
    shutil.rmtree(tmp_path / "twin")
    assert not own.latest_gate().passed
    own.rename_dataset("road", "street")
    assert "road" in own.latest_gate().failures["note"].iat[0]
    own.remove_algorithm("twin")
    assert own.latest_gate() is None


def test_rsgm_passes_against_itself_on_noisy_images(real_data, tmp_path):
    with noisy_twin_study(tmp_path, real_data / "stereo" / "middlebury2003", 8) as study:
        verdict = study.gate("noisy", "rsgm")
    assert verdict.passed
    assert (verdict.checks["error"] > verdict.checks["baseline_error"]).any()
