import shutil

import numpy as np
import pandas as pd
import pytest

from hazop_annotator import Study
from hazop_annotator.checklist import Checklist
from hazop_annotator.datasets import FrameLayers, find_datasets, write_pfm
from hazop_annotator.errors import UserError
from hazop_annotator.injection import registry
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.log import undo
from tests.builders import kitti_dataset, kitti_id, write_image
from tests.fake_scores import put_scores

FOG, NOISE, SHUTTER = 183, 1217, 933
SYNTHETIC = "real (synthetic)"


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "a.hazop") as made:
        made.add(kitti_dataset(tmp_path / "data", frames=6), "real")
        yield made


def score(study):
    return study.evaluate("sad", jobs=0).scored


def synthetic_scores(study):
    return study.table("scores").query("synthetic").set_index("frame")["bad4"]


def test_the_sample_avoids_findings_and_repeating_adds_nothing(study):
    study.desk("Ada").tag(None, [kitti_id(n) for n in range(3)], 444)
    done = study.inject(FOG, levels=2)
    assert {each.frame for each in done.new} == {kitti_id(n) for n in (3, 4, 5)}
    assert study.frames(SYNTHETIC).ids[:3] == tuple(
        f"{kitti_id(3)}-183-fog-s{strength}" for strength in ("000", "050", "100")
    )
    study.desk("Ada").tag(None, kitti_id(4), 444)
    versions = study.store.versions()
    assert not study.inject(FOG, levels=2).new
    assert study.store.versions() == versions


def test_real_results_are_the_same_before_and_after(study):
    for analyst in ("Ada", "Ben"):
        study.desk(analyst).tag(None, [kitti_id(n) for n in range(3)], 444)
    score(study)
    unchanged = ["missing", "agreement", "correlation", "compact", "bins", "contributions"]
    unchanged += ["findings", "impact", "subsets", "unexplained", "progress", "datasets"]
    before = {name: study.table(name) for name in [*unchanged, "frames", "scores", "coverage"]}
    study.inject(FOG, levels=1)
    assert score(study) == 6
    for name in unchanged:
        pd.testing.assert_frame_equal(study.table(name), before[name])
    for name in ("frames", "scores"):
        table = study.table(name)
        assert set(table.loc[table["synthetic"], "dataset"]) == {SYNTHETIC}
        pd.testing.assert_frame_equal(table[~table["synthetic"]], before[name])
    coverage = study.table("coverage")
    own = coverage.pop(SYNTHETIC)
    pd.testing.assert_frame_equal(coverage, before["coverage"])
    assert coverage.loc[own != "none", "hid"].tolist() == [FOG]
    clean = before["scores"].set_index("frame").at[kitti_id(3), "bad4"]
    assert synthetic_scores(study)[f"{kitti_id(3)}-183-fog-s000"] == clean
    with pytest.raises(UserError, match="synthetic"):
        study.desk("Ada").tag(SYNTHETIC, None, FOG)


def test_undo_and_removal_keep_the_scores_for_a_redo(study):
    study.inject(NOISE, frames=1, levels=2, by="Ada")
    score(study)
    scored = synthetic_scores(study)
    study.desk("Ada").undo()
    assert [each.name for each in study.all_datasets] == ["real"]
    assert synthetic_scores(study).empty
    study.desk("Ada").redo()
    assert study.remove_injected(FOG) == 0
    assert study.remove_injected(NOISE, by="Ada") == 1
    study.desk("Ada").undo()
    assert len(scored) == 3 and synthetic_scores(study).equals(scored)


def test_the_synthetic_dataset_follows_its_source(study, tmp_path, monkeypatch):
    study.inject(NOISE, frames=[kitti_id(0), kitti_id(1)], levels=1)
    score(study)
    shutil.move(tmp_path / "data", tmp_path / "moved")
    assert len(study.table("curves")) == 2
    study.relink(None, tmp_path / "moved")
    study.rename_dataset("real", "city")
    assert score(study) == 0
    layers = study.layers("city (synthetic)", f"{kitti_id(0)}-1217-noise-s000")
    assert np.array_equal(layers["left"], study.layers(None, kitti_id(0))["left"])

    write_image(layers.path("left"), layers["left"] // 2)
    study.refresh()
    assert [frame[:9] for frame in synthetic_scores(study).index] == [kitti_id(1)] * 2

    newer = tuple(each._replace(version=each.version + 1) for each in registry.EFFECTS)
    monkeypatch.setattr(registry, "EFFECTS", newer)
    study.refresh()
    assert synthetic_scores(study).empty

    layers.path("left").unlink()
    study.refresh()
    assert len(study.frames("city (synthetic)")) == 2
    study.remove_dataset("city")
    assert study.table("frames").empty and not study.store.rows("SELECT 1 FROM datasets")


def test_series_and_their_scores_merge(study, tmp_path):
    with Study.create(tmp_path / "b.hazop") as other:
        other.add(tmp_path / "data", "theirs")
        other.inject(NOISE, frames=2, levels=1)
        score(other)
        theirs = synthetic_scores(other)
    study.inject(FOG, frames=1, levels=1)
    for _ in range(2):
        study.merge(tmp_path / "b.hazop")
        assert [each.name for each in study.all_datasets] == ["real", SYNTHETIC]
        assert len(study.frames(SYNTHETIC)) == 6
        assert len(theirs) == 4 and synthetic_scores(study).equals(theirs)
    with Study.create(tmp_path / "c.hazop") as empty:
        empty.merge(study.path)
        assert synthetic_scores(empty).equals(theirs)
        assert empty.layers(SYNTHETIC, theirs.index[1])["left"].any()


@pytest.mark.parametrize("change", [{"strengths": [5, 9]}, {"seed": -1}, {"effect": "../x"}])
def test_a_damaged_recipe_is_no_recipe(change):
    recipe = {"effect": "fog", "seed": 0, "strengths": [0, 50]}
    assert recipes.is_recipe(recipe) and not recipes.is_recipe(recipe | change)


def test_an_exported_folder_opens_and_its_results_come_back(study, tmp_path):
    study.inject(SHUTTER, frames=2, levels=2)
    assert study.export_injected(tmp_path / "out") == 6
    (found,) = find_datasets(tmp_path / "out")
    (tmp_path / "results").mkdir()
    for frame in found.frames:
        written, made = FrameLayers(found.folder, frame), study.layers(SYNTHETIC, frame.id)
        assert set(written) == set(made)
        assert all(np.array_equal(written[name], made[name], equal_nan=True) for name in made)
        error = 9 * frame.id.endswith("s100")
        write_pfm(tmp_path / "results" / f"{frame.id}.pfm", written["truth"] + error)
    study.add_results(tmp_path / "results", "mine", jobs=0)
    assert study.table("scores")["synthetic"].all()
    (row,) = study.table("breaking").itertuples()
    assert (row.clean_bin, row.holds_to, row.breaking_strength) == ("A", 50, 100)
    with pytest.raises(UserError, match="inside the dataset"):
        study.export_injected(study.dataset().folder / "out")


def test_breaking_points_worked_on_paper(study):
    first, second, third = study.inject(NOISE, frames=3, levels=4).series
    curves = {
        "sad": {first: [2, 3, 3, 30, 4], second: [4, 6, 7, 10, 80], third: [1, 99]},
        "sgbm": {first: [7, 4, 9, 9.9, 8]},
    }
    for algorithm, of_series in curves.items():
        values = {
            each.frame_id(strength): value
            for each, curve in of_series.items()
            for strength, value in zip(each.strengths, curve, strict=False)
        }
        put_scores(study, SYNTHETIC, algorithm, values)
    assert study.table("curves").query("algorithm == 'sad'")["bad4"].tolist() == [3, 4.5, 5, 20, 42]
    sad, sgbm = study.table("breaking").itertuples()
    assert (sad.holds_to, sad.breaking_strength, sad.breaking_amount) == (25, 50, 7.5)
    assert sad.frames_broken == 2 and "2 of 3 series scored" in sad.note
    assert pd.isna(sgbm.breaking_strength) and "no worse than bin B" in sgbm.note


def test_errors_of_a_synthetic_frame_lift_the_blind_on_its_original(study):
    (made,) = study.inject(FOG, frames=kitti_id(2), levels=1).series
    desk = study.desk("Ada")
    assert not desk.blind.errors_seen(SYNTHETIC).covers(study.frames(SYNTHETIC).keys[0])
    desk.blind.see_errors(SYNTHETIC, made.frame_id(100))
    assert desk.blind.errors_seen(SYNTHETIC).covers(study.frames(SYNTHETIC).keys[0])
    desk.tag(None, [kitti_id(1), kitti_id(2)], 444)
    assert study.table("tags")["assisted"].tolist() == [False, True]


def test_missing_hazards_skip_what_is_covered_and_what_needs_colour(study):
    for frame in study.frames().ids:
        layers = study.layers(None, frame)
        for view in ("left", "right"):
            write_image(layers.path(view), np.atleast_3d(layers[view])[..., 0].copy())
    study.desk("Ada").tag(None, kitti_id(0), FOG)
    study.inject(NOISE, levels=7)
    done = study.inject_missing(levels=1)
    hids = {each.hid for each in done.new}
    assert len(hids) > 40 and hids.isdisjoint({FOG, NOISE, 955})
    assert any("955" in note and "colour" in note for note in done.notes)


def test_a_hid_that_means_something_else_is_not_injected(study, tmp_path):
    data = study.checklist.to_data()
    entry = next(each for each in data["entries"] if each["hid"] == FOG)
    entry.update(title="Pedestrian", location="Road users")
    with Study.create(tmp_path / "own.hazop", Checklist.from_data(data)) as own:
        own.add(tmp_path / "data")
        with pytest.raises(UserError, match=r"Pedestrian.*cannot be injected"):
            own.inject(FOG)


def test_the_commands(study, cli, tmp_path):
    code, _, message = cli("inject", study.path, FOG, "--levels", 3, "--frames", 2)
    assert code == 0 and "2 series, 8 synthetic frames" in message
    assert "Nothing to add" in cli("inject", study.path, FOG, "--levels", 3, "--frames", 2)[2]
    assert cli("export", study.path, "synthetic")[1].count(SYNTHETIC) == 8
    assert cli("export-injected", study.path, tmp_path / "out")[0] == 0
    assert len(pd.read_csv(tmp_path / "out" / "recipes.csv")) == 8
    for words, expected in {
        (478,): "183 Fog or haze",
        (FOG, "--levels", 0): "1 to 20 levels",
        (FOG, "--seed", -1): "seed",
        (FOG, "--frames", 0): "at least one",
        (FOG, "--frame", "nope"): "no frame",
        (FOG, "--dataset", "nope"): "no dataset",
        (): "Name the HID",
    }.items():
        code, _, message = cli("inject", study.path, *words)
        assert code == 1 and expected in message
    assert "Removed 2 series" in cli("inject", study.path, FOG, "--remove")[2]


def test_an_exported_folder_stays_synthetic_in_any_study(study, tmp_path):
    study.inject(FOG, frames=2, levels=1)
    study.export_injected(tmp_path / "out")
    study.remove_injected()
    study.add(tmp_path / "out")
    frame, ada = study.frames("out").ids[1], study.desk("Ada")
    (tmp_path / "tags.csv").write_text(f"dataset,frame,hid,analyst\nout,{frame},{FOG},Bo\n")
    for refused in (
        lambda: ada.tag("out", frame, FOG),
        lambda: study.import_tags(tmp_path / "tags.csv"),
        lambda: study.inject(NOISE, "out"),
    ):
        with pytest.raises(UserError, match="synthetic"):
            refused()
    assert score(study) == 10
    ada.tag("real", kitti_id(0), 444)
    ada.blind.see_errors("out", frame)
    for table in ("frames", "scores"):
        assert set(study.table(table).query("synthetic")["dataset"]) == {"out"}
    for table in ("bins", "correlation", "subsets", "contributions", "progress"):
        assert set(study.table(table)["dataset"]) == {"real"}
    assert study.table("coverage").set_index("hid").loc[FOG, "out"] == "synthetic"
    assert FOG in set(study.table("missing")["hid"])


def test_a_series_and_its_effect_follow_a_merged_entry(study, tmp_path):
    study.inject(FOG, frames=1, levels=1)
    score(study)
    (tmp_path / "list.yaml").write_text(
        "name: Short\ntask: stereo\nentries:\n- {hid: 200, title: Murk, criterion: It is murky.}\n"
        f"decisions:\n- {{hid: {FOG}, duplicate_of: 200}}\n"
    )
    study.revise_checklist(tmp_path / "list.yaml", by="Ada")
    assert undo.is_slow(study.store, undo.next_step(study.store, "Ada", redo=False))
    for table in ("breaking", "curves", "synthetic", "effects"):
        assert set(study.table(table)["hid"]) == {200}
    assert list(study.table("coverage")[SYNTHETIC]) == ["synthetic"]
    assert not study.inject_missing().new
    assert "HID 200" in study.inject(200, frames=2, levels=1).summary
    study.desk("Ada").undo()
    assert set(study.table("breaking")["hid"]) == {FOG}
    study.desk("Ada").redo()
    assert study.remove_injected(200) == 2
