import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hazop_annotator import Study, UserError, Variant
from hazop_annotator.evaluation import chosen_models
from hazop_annotator.matchers.onnx import files, matcher
from hazop_annotator.store.evaluation import algorithms
from hazop_annotator.study.evaluation import choices
from tests.builders import kitti_id
from tests.onnx_graphs import stereo_graph, stereo_model


@pytest.fixture
def model(tmp_path):
    return stereo_model(tmp_path / "epoch=3.onnx", size=(48, 64))


@pytest.fixture
def in_process(monkeypatch):
    """Saves starting a process for each model."""
    monkeypatch.setattr(
        chosen_models, "_recognised", lambda path, *_: chosen_models._recognise(path, (0, 0))
    )


def test_the_command_runs_a_file_and_says_how(study, model, cli):
    study.set_search_range(None, 16)
    small = f"small={model}:fit=resize,channels=bgr"
    code, _, said = cli("evaluate", study.path, "-a", f"mine={model}", "-a", small, "-j", 1)
    assert code == 0
    assert "mine: Found: inputs left+right; 64x48; values 0..255;" in said
    assert "Assumed: RGB. Frames are tiled." in said
    assert "Set by you: BGR. Frames are resized." in said
    scores = study.table("scores").groupby("algorithm")
    assert scores["note"].agg(set).to_dict() == {
        "mine": {"run in tiles"},
        "small": {"resized to the network's input"},
    }
    assert scores.size().tolist() == [6, 6] and scores["bad4"].max()["mine"] < 6
    stored = algorithms.algorithm(study.store, "mine")
    assert stored.version == hashlib.sha256(model.read_bytes()).hexdigest()
    assert "nothing left" in cli("evaluate", study.path, "-a", "mine").err


def test_a_model_that_is_refused_leaves_no_trace(study, tmp_path, cli):
    path = stereo_model(tmp_path / "m.onnx", lambda g, d: {"d": g("Tile", d, [1, 10**8, 1, 1])})
    code, _, said = cli("evaluate", study.path, "-a", f"mine={path}")
    assert code == 1 and "needs more memory" in said and len(said.strip().splitlines()) == 1
    assert not study.algorithm_names


@pytest.mark.usefixtures("in_process")
class TestInProcess:
    def test_python_takes_a_path_or_a_variant(self, study, model):
        study.set_search_range(None, 48)
        study.evaluate([model, str(model), Variant("b", model, {"values": "0..1"})], jobs=0)
        scores = study.table("scores").groupby("algorithm")
        assert scores["bad4"].mean()["epoch=3"] < 6 < 50 < scores["bad4"].mean()["b"]
        assert scores["note"].first()["b"].startswith("shrunk")

    def test_a_changed_file_is_run_only_once_it_is_chosen_again(self, study, model, cli):
        study.evaluate(["sad", f"mine={model}"], frames=2, jobs=0)
        stereo_model(model, lambda graph, d: {"d": graph("Add", d, 1.0)}, size=(48, 64))
        with pytest.raises(UserError, match="has changed or gone since it was chosen as “mine”"):
            study.evaluate("mine", jobs=0)
        assert f"Left out: {model} has changed" in cli("evaluate", study.path, "-j", 0).err
        assert (study.table("scores")["algorithm"] == "mine").sum() == 2
        assert study.evaluate(f"mine={model}", jobs=0).scored == 6

    def test_frames_too_large_for_memory_share_one_message(self, study, tmp_path, cli):
        def greedy(graph, disparity):  # terabytes, but nothing on the known pair
            is_frame = graph("Equal", graph.part(graph("Shape", disparity), 3, 4, 0), [96])
            count = graph("Where", is_frame, [10**10], [1])
            volume = graph("Expand", disparity, graph("Concat", count, [1, 1, 1], axis=0))
            return {"disp": graph("ReduceMax", volume, axes=[0])}

        path = stereo_model(tmp_path / "m.onnx", greedy, size=None)
        code, _, said = cli("evaluate", study.path, "-a", path, "-j", 0)
        assert code == 1 and said.count("needs more memory") == 1
        assert "width and height run it in tiles" in said
        assert study.evaluate(f"m={path}:width=64", jobs=0).scored == 6

    def test_a_moved_file_keeps_its_scores(self, study, model):
        study.evaluate(f"mine={model}", frames=2, jobs=0)
        moved = model.rename(model.with_name("other.onnx"))
        assert study.evaluate(f"mine={moved}", jobs=0).scored == 4

    @pytest.mark.parametrize("way", ["copy", "hand-out", "merge"])
    def test_a_colleague_never_loads_it(self, study, model, tmp_path, monkeypatch, cli, way):
        theirs = tmp_path / "theirs.hazop"
        if way == "merge":
            shutil.copy(study.path, theirs)
        study.evaluate(f"mine={model}", frames=2, jobs=0)
        if way == "copy":
            shutil.copy(study.path, theirs)
        elif way == "hand-out":
            study.hand_out(theirs)
        monkeypatch.setenv("HAZOP_HOME", str(tmp_path / "colleague"))
        if way == "merge":
            assert cli("merge", theirs, study.path).code == 0
        assert model.name.encode() not in theirs.read_bytes()
        with Study.open(theirs) as opened, monkeypatch.context() as patched:
            patched.setattr(matcher, "_network", lambda _: pytest.fail("It was loaded."))
            assert len(opened.table("scores")) == 2
            assert "mine" not in choices.offer(opened, []).defaults
            for attempt in (opened.evaluate, lambda name: opened.result(None, kitti_id(0), name)):
                with pytest.raises(UserError, match="not chosen on this machine"):
                    attempt("mine")
        with Study.open(theirs) as opened:
            assert opened.evaluate(f"mine={model}", jobs=0).scored == 4

    @pytest.mark.parametrize("kind", [algorithms.MATCHER, algorithms.ONNX])
    def test_a_path_in_a_study_is_only_text(self, study, model, monkeypatch, kind):
        monkeypatch.setattr(files, "read", lambda _: pytest.fail("It was read."))
        monkeypatch.chdir(model.parent)
        name = f"x={model.name}"
        algorithms.put(study.store, algorithms.StoredAlgorithm(name, kind, str(model), str(model)))
        assert choices.offer(study, []).algorithms[name].matcher is None
        assert study.evaluate(["sad", name], frames=1, jobs=0).scored == 1


def test_external_weights_count_for_the_version(tmp_path):
    graph, disparity = stereo_graph()
    graph.output("disp", disparity)
    weights = tmp_path / "weights.bin"
    options = {"save_as_external_data": True, "location": weights.name, "size_threshold": 90}
    path = graph.save(tmp_path / "m.onnx", **options)
    before, data, was = matcher.of_file(path, {}).version, weights.read_bytes(), weights.stat()
    assert before == hashlib.sha256(path.read_bytes() + data).hexdigest()
    weights.write_bytes(b"\x01" + data[1:])
    os.utime(weights, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert files.read(path).version != before


def test_only_the_last_run_is_offered_again(study):
    assert choices.last_names(study) == ["sad", "sgbm", "rsgm"]
    study.evaluate(["sad", "sgbm"], frames=1, jobs=0)
    study.evaluate("wide=sad:block=15", frames=1, jobs=0)
    assert choices.last_names(study) == ["wide"]
    study.remove_algorithm("wide")
    assert choices.last_names(study) == ["sad", "sgbm"]


def test_onnxruntime_is_told_to_send_no_reports_before_it_starts():
    code = (
        "import os, sys\n"
        "def note(event, given):\n"
        "    if event == 'import' and given[0] == 'onnxruntime':\n"
        "        print(os.environ.get('ORT_DISABLE_TELEMETRY'), flush=True), os._exit(0)\n"
        "os.environ.pop('ORT_DISABLE_TELEMETRY', None), sys.addaudithook(note)\n"
        "import hazop_annotator.inference"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"1"


@pytest.mark.slow
def test_the_real_hitnet_needs_no_option(real_data, tmp_path, in_process):
    """By hand, frame 1 has a bad-4 of 4.33 % when shrunk, and about 97 % in the wrong range."""
    (path,) = (real_data / "rigs" / "hitnet_onnx").glob("*.onnx")
    for source in (real_data / "stereo" / "kitti2015").glob("training/*/000001_10.png"):
        (tmp_path / "kitti" / source.parent.name).mkdir(parents=True)
        shutil.copy(source, tmp_path / "kitti" / source.parent.name)
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(tmp_path / "kitti")
        study.evaluate(path, jobs=0)
        assert study.table("scores")["bad4"].item() <= 2.3
        assert "Assumed" not in choices.notes(study, None)[0]
