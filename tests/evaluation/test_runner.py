import os
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np
import psutil
import pytest

from hazop_annotator import Box, Matcher, Study, UserError, Variant, match, matchers
from hazop_annotator.analysis.evaluation import scores
from hazop_annotator.datasets import layers as layers_module
from hazop_annotator.evaluation import pools
from hazop_annotator.evaluation.cache import Cache, user_cache
from hazop_annotator.matchers import cores
from hazop_annotator.store.evaluation.scores import random_order
from hazop_annotator.study.evaluation.progress import overview
from tests.builders import kitti_dataset, kitti_id, write_kitti_disparity
from tests.fake_scores import region_scores


def wrong_on_the_left(left, right, max_disparity):
    result = np.full(left.shape[:2], 5.0)
    result[:, :24] = 15
    return result


def spy(calls, name="spy"):
    def function(left, right, max_disparity):
        calls.append((left.tobytes(), max_disparity))
        return wrong_on_the_left(left, right, max_disparity)

    return Matcher(name, function, version="fixed")


def ids_of(study, calls):
    known = {study.layers(None, each)["left"].tobytes(): each for each in study.frames().ids}
    return [known[image] for image, _ in calls]


def in_random_order(study):
    index = study.frames()
    return [index.ids[index.row_of_key[key]] for key in random_order(study.store, 1)]


def test_scoring_takes_one_thread_and_a_single_map_takes_all(study):
    seen = []

    def count_threads(left, right, max_disparity):
        seen.append(cores.allowed())
        return wrong_on_the_left(left, right, max_disparity)

    with matchers.threads(3):
        study.result(None, kitti_id(0), Matcher("single", count_threads))
        study.evaluate(Matcher("scored", count_threads), jobs=0)
    assert seen == [3] + [1] * 6


def test_workers_give_the_scores_of_a_direct_call(study):
    assert study.evaluate(["sad", wrong_on_the_left], jobs=2).scored == 12
    table = study.table("scores").set_index(["algorithm", "frame"])
    assert set(table.loc["wrong_on_the_left", "bad4"]) == {25}
    assert set(table.loc["wrong_on_the_left", "bin"]) == {"D"}
    layers = study.layers(None, kitti_id(2))
    direct = match(layers["left"], layers["right"], "sad", 16)
    assert table.loc[("sad", kitti_id(2)), "density"] == pytest.approx(
        100 * np.isfinite(direct).mean()
    )
    np.testing.assert_array_equal(study.result(None, kitti_id(2), "sad"), direct)


def test_each_file_is_decoded_once_for_all_algorithms(study, monkeypatch):
    read, original = [], layers_module.read_array
    monkeypatch.setattr(
        layers_module, "read_array", lambda path: read.append(path) or original(path)
    )
    study.evaluate(["sad", "sgbm", wrong_on_the_left], jobs=0)
    images = [path for path in read if path.parent.name.startswith("image_")]
    assert len(images) == len(set(images)) == 12


def test_the_open_frame_goes_first_then_tagged_ones_then_the_random_order(study):
    order, calls = in_random_order(study), []
    assert order != sorted(order)
    study.desk("Ann").tag(None, order[3], 444)
    evaluation = study.prepare_evaluation(spy(calls), jobs=0)
    evaluation.open_frame = study.frames().keys[study.frames().row_of_id[order[5]]]
    evaluation.run(lambda done, total: done == 3 and evaluation.cancel())
    assert ids_of(study, calls) == [order[5], order[3], order[0], order[1]]
    table = scores.scores(study.store)
    assert set(table.loc[table["fair"], "frame"]) == set(order[:2])
    assert evaluation.outcome.summary == "Stopped after 4 of 6 scores."
    assert study.table("metrics")["value"].isna().all()
    assert study.evaluate(spy(calls), jobs=0).scored == 2
    assert len(calls) == 6
    assert scores.scores(study.store)["fair"].all()


def test_tagged_and_sampled_frames(study):
    order, calls = in_random_order(study), []
    study.desk("Ann").tag(None, order[4], 444)
    study.evaluate(spy(calls), frames="tagged", jobs=0)
    study.evaluate(spy(calls), frames=2, jobs=0)
    assert ids_of(study, calls) == [order[4], *order[:2]]


def test_a_pause_holds_new_jobs_back(study):
    evaluation, seen = study.prepare_evaluation(wrong_on_the_left, jobs=0), []

    def progress(done, total):
        seen.append(done)
        evaluation.is_paused = done == 2 and seen.count(2) < 3

    assert evaluation.run(progress).scored == 6
    assert seen.count(2) == 3
    assert evaluation.seconds_left == pytest.approx(0, abs=1e-9)


def test_a_failing_frame_is_reported_and_can_be_retried(study):
    broken = study.layers(None, kitti_id(1)).path("right")
    whole = broken.read_bytes()
    broken.write_bytes(whole[:200])
    outcome = study.evaluate(["sad"], jobs=0)
    assert (outcome.scored, outcome.failed) == (5, 1)
    ((frame, message),) = study.table("failures")[["frame", "message"]].to_numpy()
    assert frame == kitti_id(1)
    assert str(broken) in message
    broken.write_bytes(whole)
    assert study.evaluate(frames="failed", jobs=0).scored == 1
    assert study.table("failures").empty


def test_a_killed_worker_is_replaced_and_only_the_guilty_algorithm_fails(study):
    fatal = study.layers(None, kitti_id(1))["left"].copy()

    def crashing(left, right, max_disparity):
        if np.array_equal(left, fatal):
            psutil.Process().kill()
        if sys.platform != "win32":
            assert psutil.Process().nice() > 0
        return np.full(left.shape[:2], 5.0)

    outcome = study.evaluate([crashing, "sad"], jobs=1)
    assert (outcome.scored, outcome.failed) == (11, 1)
    assert outcome.failures[0][:3] == ("road", kitti_id(1), "crashing")
    assert "died" in outcome.failures[0].message


def test_code_that_a_worker_cannot_get_is_explained(study, monkeypatch):
    lock = threading.Lock()
    with pytest.raises(UserError, match="jobs=0"):
        study.evaluate(Matcher("locked", lambda left, right, max_disparity: lock))
    module = ModuleType("only_here")
    exec("def local(left, right, max_disparity): pass", module.__dict__)
    monkeypatch.setitem(sys.modules, "only_here", module)
    outcome = study.evaluate(module.local, jobs=1)
    assert outcome.failed == 6
    assert "only_here" in outcome.failures[0].message


def test_the_example_in_the_docs(study, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/evaluation.md").read_text(encoding="utf-8")
    monkeypatch.chdir(study.path.parent)
    exec(page.split("```python")[1].split("```")[0], {"__name__": "__main__"})
    table = study.table("scores")
    assert table.groupby("algorithm")["bin"].agg(list).to_dict() == {
        "block_matching": ["A"] * 6,
        "wide": ["A"] * 6,
    }


SCRIPT = """
import os, sys, time
import numpy as np
from hazop_annotator import Study

def slow(left, right, max_disparity):
    global calls
    calls += 1
    if calls == 3:
        time.sleep(1.2)
        print(os.getpid(), flush=True)
        time.sleep(100)
    return np.full(left.shape[:2], 5.0)

calls = 0
with Study.open(sys.argv[1]) as study:
    study.evaluate(slow, jobs=1)
"""


def test_a_plain_script_that_is_killed_leaves_its_scores_and_no_worker(study, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    command = [sys.executable, tmp_path / "script.py", study.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        deadline = time.monotonic() + 20
        while len(study.table("scores")) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        parent.kill()
        ended = threading.Thread(target=parent.stdout.read)  # the worker holds this pipe too
        ended.start()
        ended.join(20)
        if is_left_running := ended.is_alive():
            worker.kill()
    assert not is_left_running
    assert len(study.table("scores")) == 2


def test_workers_are_limited_by_memory(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=6 * 2**30))
    assert [pools.worker_count(8, peak * 2**30, 100) for peak in (0, 2, 50)] == [8, 2, 1]


def test_a_changed_file_loses_its_score_but_a_touched_one_keeps_it(study):
    fixed = spy([])
    study.evaluate(fixed, jobs=0)
    os.utime(study.layers(None, kitti_id(0)).path("left"), (1, 1))
    write_kitti_disparity(study.layers(None, kitti_id(1)).path("truth"), np.full((64, 96), 15.0))
    write_kitti_disparity(study.layers(None, kitti_id(2)).path("truth"), np.zeros((64, 96)))
    study.refresh()
    assert len(study.table("scores")) == 4
    study.evaluate(fixed, jobs=0)
    assert study.table("scores")["bad4"].tolist() == [25, 75, 25, 25, 25]  # empty truth: no score
    assert study.evaluate(fixed, jobs=0).steps == 0


def test_scores_of_other_protocols_and_ranges_are_not_shown(study):
    calls = []
    study.evaluate(spy(calls), jobs=0)
    study.change_settings(mask="nonocc")
    assert study.table("scores").empty
    study.evaluate(spy(calls), jobs=0)
    assert len(calls) == 6  # from the cache
    assert study.table("scores")["bad4"][0] == pytest.approx(100 * 19 / 91)
    study.change_settings(mask="all")
    assert study.table("scores")[["bad4", "protocol", "mask"]].iloc[0].tolist() == [
        25,
        "filled",
        "all",
    ]
    study.set_search_range(None, 40)
    assert study.table("scores").empty
    study.evaluate(spy(calls), jobs=0)
    assert [disparities for _, disparities in calls] == [16] * 6 + [40] * 6
    assert study.evaluate(spy(calls), jobs=0, again=True).scored == 6
    assert len(calls) == 18


def test_a_new_version_outdates_scores(study, monkeypatch):
    def made(value):
        return Matcher("mine", lambda left, *_: np.full(left.shape[:2], value), version=str(value))

    study.evaluate(["sad", made(5)], jobs=0)
    assert study.evaluate(made(5), jobs=0).steps == 0
    assert study.evaluate(made(50), jobs=0).scored == 6
    newer = replace(matchers.get("sad"), version="newer")
    monkeypatch.setattr("hazop_annotator.matchers.sad.MATCHER", newer)
    with Study.open(study.path, refresh=False) as again:
        table = again.table("scores")
    assert (set(table["algorithm"]), set(table["bad4"])) == ({"mine"}, {100})


def test_a_variant_has_its_own_scores(study):
    study.evaluate(["sad", Variant("wide", "sad", {"block": 21})], jobs=0)
    assert study.evaluate("wide=sad:block=21", jobs=0).steps == 0
    assert study.table("scores").groupby("algorithm")["mae"].mean().nunique() == 2
    for choice, cause in [
        ("sgbm=sad:block=5", "built-in"),
        ("x=sad:block=4", "odd"),
        ("sd", "no algorithm"),
    ]:
        with pytest.raises(UserError, match=cause):
            study.evaluate(choice)
    with pytest.raises(UserError, match="no name"):
        study.evaluate(lambda left, right, max_disparity: left)
    study.remove_algorithm("wide")
    assert study.table("algorithms")["algorithm"].tolist() == ["sad"]


def test_training_scenes_are_marked(study):
    study.evaluate(Matcher("net", wrong_on_the_left, trained_on=(kitti_id(1),)), jobs=0)
    assert study.table("scores")["note"].str.contains("trained").tolist() == [0, 1, 0, 0, 0, 0]
    assert scores.difficulty_grid(study.store, 1)[0]["note"][1].startswith("net was trained")


def rates(study):
    table = region_scores(study.store)
    return table[["pixels_inside", "bad4_inside", "bad4_outside"]].round(2).to_numpy().tolist()


def test_regions_are_scored_with_their_frame_and_again_when_they_change(study, tmp_path):
    study.desk("Ann").tag(None, kitti_id(0), 444, [Box(0, 0, 24, 64)])
    study.evaluate(wrong_on_the_left, jobs=0)
    assert rates(study) == [[24 * 64, 100, 0]]
    study.desk("Ben").tag(None, kitti_id(0), 444, [Box(12, 0, 36, 64)])
    assert rates(study) == []
    assert study.table("impact")["bad4_inside"].dropna().tolist() == [50]  # from the cache
    (tmp_path / "road").rename(tmp_path / "away")
    study.desk("Ann").tag(None, kitti_id(1), 444, [Box(0, 0, 24, 64)])
    study.score_regions()
    assert rates(study) == [[48 * 64, 50, 0]]
    with pytest.raises(UserError, match="Plug its drive in"):
        study.evaluate("sad")


def test_the_cache_may_be_deleted(study):
    study.evaluate(["sad", wrong_on_the_left], jobs=0)
    shutil.rmtree(user_cache().folder)
    study.desk("Ann").tag(None, kitti_id(0), 444, [Box(0, 0, 24, 64)])
    study.score_regions()
    assert region_scores(study.store)["algorithm"].tolist() == ["sad"]
    assert study.table("failures").empty
    study.evaluate(wrong_on_the_left, jobs=0)
    assert len(rates(study)) == 2


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path, 25_000)
    for key in range(4):
        cache.put(key, np.full(2500, key, np.float32), 1.5)
        os.utime(tmp_path / f"{key:016x}.npy", (key, key))
    assert cache.get(0)[1] == 1.5
    cache.trim()
    assert [key for key in range(4) if cache.get(key)] == [0, 3]
    (tmp_path / f"{3:016x}.npy").write_bytes(b"\x93NUMPY")
    assert cache.get(3) is None


def test_the_bins_grow_by_several_random_frames_at_a_time(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(kitti_dataset(tmp_path / "road", frames=12, size=(48, 32)))
        study.desk("Ann").tag(None, in_random_order(study)[-1], 444)
        shown = []
        for frames in ("tagged", 4, 5, 10, "all"):
            study.evaluate(spy([]), frames=frames, jobs=0)
            shown.append(sum(overview(study.store, 1, "spy").bins))
    assert shown == [0, 0, 5, 5, 12]
