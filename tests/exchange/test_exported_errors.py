"""No circle: errors go out, the worst frames come back as tags, and the result is called blind."""

import shutil

import numpy as np
import pytest

from hazop_annotator import Study
from hazop_annotator.errors import UserError
from hazop_annotator.report import write_report
from hazop_annotator.study.exchange.exposures import EXPORTED, SAW_ERRORS
from hazop_annotator.study.tables import offered
from tests.builders import kitti_id

FIRST, SECOND = kitti_id(0), kitti_id(1)
WORST = f"frame,hid\n{FIRST},444\n"


def always_wrong(left, right, max_disparity):
    return np.full(left.shape[:2], 60, np.float32)


@pytest.fixture
def scored(study):
    study.evaluate([always_wrong], jobs=0)
    return study


def exporters(study):
    return [each.who for each in study.exposures() if each.act == EXPORTED]


def assisted(study):
    return study.table("tags")["assisted"].tolist()


@pytest.mark.parametrize(
    "words",
    [
        ("export", "scores"),
        ("export", "Unexplained", "out.md"),
        ("export", "all", "out.xlsx"),
        ("report", "out.html"),
    ],
    ids=" ".join,
)
def test_each_way_out_is_recorded_and_an_import_must_then_be_told(
    scored, cli, tmp_path, monkeypatch, words
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(WORST)
    assert cli(words[0], scored.path, *words[1:], "--by", "Cy").code == 0
    assert exporters(scored) == ["Cy"]
    assert scored.desk("Cy").next_label() is None
    refusal = cli("import", scored.path, "t.csv")
    assert refusal.code == 1 and "Cy exported" in refusal.err and assisted(scored) == []
    assert cli("import", scored.path, "t.csv", "--assisted").code == 0
    assert assisted(scored) == [True]


def test_only_tables_with_single_frames_errors_count(study, take, tmp_path):
    assert study.table("scores").empty
    study.evaluate([always_wrong], jobs=0)
    for name in offered(study.store).keys() - {"scores", "unexplained"}:
        study.table(name)
    with pytest.raises(UserError, match="names no format"):
        study.export("scores", tmp_path / "out.doc")
    write_report(study, tmp_path / "r.html", keep_blind=True)
    assert FIRST not in (tmp_path / "r.html").read_text("utf-8")
    assert study.exposures() == []
    take(WORST)
    for _ in range(2):
        study.table("scores", by="Cy")
    assert exporters(study) == ["Cy"]


def test_the_answer_serves_only_new_rows_that_do_not_say(scored, take):
    take(WORST)
    scored.table("scores")
    take(f"frame,hid,assisted\n{SECOND},5,false\n")
    with pytest.raises(UserError, match="--blind"):
        take(f"frame,hid,assisted\n{SECOND},6,\n{SECOND},6,false\n")
    take(f"{WORST}{SECOND},6\n", blind=False)
    take(f"frame,hid\n{SECOND},12\n", blind=True)
    found = scored.table("tags")
    assert dict(zip(found["hid"], found["assisted"], strict=True)) == {
        444: False,
        5: False,
        6: True,
        12: False,
    }


def test_it_merges_without_a_conflict(scored, tmp_path):
    scored.hand_out(tmp_path / "copy.hazop")
    with Study.open(tmp_path / "copy.hazop") as copy:
        copy.table("scores", by="Cy")
        copy.table("scores", by="Di")
    scored.table("scores", by="Di")
    scored.merge(tmp_path / "copy.hazop")
    assert sorted(exporters(scored)) == ["Cy", "Di"]
    assert scored.table("conflicts").empty


def test_a_read_only_study_gives_its_scores_and_the_record_follows(scored, tmp_path, monkeypatch):
    path = shutil.copy(scored.path, tmp_path / "frozen.hazop")
    before = path.read_bytes()
    with Study.open(path, read_only=True) as reader:
        assert len(reader.table("scores", by="Cy")) == 4
        (noted,) = reader.exposures()
    assert path.read_bytes() == before
    Study.open(scored.path).close()
    monkeypatch.setenv("HAZOP_HOME", str(tmp_path / "a colleague's"))
    assert scored.exposures() == [noted]


def test_the_report_says_who_looked_and_what_came_later(scored, take, tmp_path):
    scored.desk("Ben").blind.see_errors(None, [FIRST, SECOND])
    take(f"frame,hid\n{SECOND},5\n")
    scored.table("scores", by="Cy")
    take(WORST, blind=True)
    assert {each[1:] for each in scored.exposures()} == {
        ("Ben", SAW_ERRORS, "2 frames"),
        ("Cy", EXPORTED, "scores"),
    }
    write_report(scored, tmp_path / "r.html", by="Cy")
    text = (tmp_path / "r.html").read_text("utf-8")
    assert "first exported by Cy" in text and SAW_ERRORS in text
    assert "1 opinion that came later counts as blind" in text


@pytest.mark.parametrize("keeps_recipes", [True, False])
def test_an_exported_injected_folder_gives_its_originals_away(study, tmp_path, keeps_recipes):
    study.inject(183, frames=[FIRST], levels=1)
    study.export_injected(tmp_path / "fog")
    if not keeps_recipes:
        study.remove_injected()
    study.add(tmp_path / "fog")
    desk = study.desk("Ann")
    desk.blind.see_errors("fog", study.frames("fog").ids[-1])
    for frame in (FIRST, SECOND):
        desk.tag("road", frame, 444)
    assert assisted(study) == [True, False]
