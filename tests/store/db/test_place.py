"""What sync clients do to the file under an open study."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hazop_annotator import Box, Study, UserError
from hazop_annotator.store.db import backups
from tests.teamwork import F0, F1, F2, GLARE, MIRROR, copy_of, new_study, said, statuses

unless_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows moves no open file")
ANNS = {(F0, "Ann", GLARE, "yes"), (F1, "Ann", GLARE, "yes")}
BENS = {(F2, "Ben", MIRROR, "yes")}


@pytest.fixture
def both(tmp_path, kept):
    """Ann's open study and Ben's copy. Her first tag is in a backup, and neither is in his."""
    with new_study(tmp_path / "work.hazop", tmp_path / "road") as first:
        copy_of(first, "ben").close()
        first.desk("Ann").tag(None, F0, GLARE)
    with Study.open(tmp_path / "ben.hazop") as ben:
        ben.desk("Ben").tag(None, F2, MIRROR)
    study = kept(Study.open(first.path))
    study.desk("Ann").tag(None, F1, GLARE, [Box(5, 5, 40, 40)])
    return study, ben.path


def said_in(path):
    with Study.open(path) as study:
        assert set(statuses(study).values()) <= {"single"}
        return said(study)


@pytest.mark.parametrize("goes_on", [True, False])
@pytest.mark.parametrize("note", ["", "larger " * 2000], ids=["same size", "larger"])
@pytest.mark.parametrize("put", [pytest.param(Path.replace, marks=unless_windows), shutil.copyfile])
def test_a_replaced_study_confirms_nothing_and_both_sides_work_is_kept(both, put, note, goes_on):
    study, bens = both
    with Study.open(bens) as ben:
        ben.desk("Ben").tag(None, F2, MIRROR, note=note)
    put(bens, study.path)
    if goes_on:
        with pytest.raises(UserError, match=r"not made.*work\.hazop was (replaced|overwritten)"):
            study.desk("Ann").tag(None, F2, GLARE)
    study.close()
    assert said_in(study.path) == ANNS | BENS
    assert backups.kept_for_merging(study.path) == []


@unless_windows
def test_work_that_a_reader_held_in_the_journal_is_not_played_into_the_new_file(both):
    study, bens = both
    with Study.open(study.path) as other, other.reading():
        other.store.rows("SELECT count(*) FROM revisions")
        study.desk("Ann").tag(None, F2, GLARE)
        bens.replace(study.path)
        study.close()
    assert said_in(study.path) == ANNS | BENS | {(F2, "Ann", GLARE, "yes")}


@unless_windows
def test_a_replacement_during_an_action_is_noticed_before_it_is_confirmed(both):
    study, bens = both
    with pytest.raises(UserError, match="was replaced"), study.desk("Ann").action("Tag"):
        study.desk("Ann").tag(None, F2, GLARE)
        bens.replace(study.path)
    assert said(study) == ANNS
    assert said_in(study.path) == ANNS | BENS


@unless_windows
def test_another_program_may_work_in_the_new_file_before_we_notice(both):
    study, bens = both
    bens.replace(study.path)
    words = ["-m", "hazop_annotator", "searched", study.path, "444"]
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    study.close()
    with Study.open(study.path) as again:
        assert said(again) == ANNS | BENS
        assert list(again.table("missing").query("state == 'absent'")["hid"]) == [444]


@unless_windows
@pytest.mark.parametrize("is_moved", [True, False])
def test_a_moved_or_deleted_study_confirms_nothing_and_can_be_recovered(both, cli, is_moved):
    study, _ = both
    moved = study.path.rename(study.path.with_name("moved.hazop"))
    if not is_moved:
        moved.unlink()
    with pytest.raises(UserError, match=r"was moved or deleted.*`recover`"):
        study.desk("Ann").tag(None, F2, GLARE)
    assert said(study) == ANNS
    assert not is_moved or said_in(moved) == ANNS
    assert cli("recover", study.path).code == 0
    assert said_in(study.path) == ANNS


@unless_windows
def test_a_deleted_journal_is_noticed(both):
    study, _ = both
    Path(f"{study.path}-wal").unlink()
    with pytest.raises(UserError, match="lost its journal"):
        study.desk("Ann").tag(None, F2, GLARE)
    study.close()
    assert said_in(study.path) == ANNS


@unless_windows
def test_an_unrelated_study_in_its_place_is_left_alone(both, tmp_path, caplog):
    study, _ = both
    new_study(tmp_path / "other.hazop", tmp_path / "road").close()
    (tmp_path / "other.hazop").replace(study.path)
    study.close()
    assert said_in(study.path) == set()
    kept = sorted(backups.folder_of(study.path).glob("replaced-*.hazop"))
    assert str(kept[0]) in caplog.text
    assert said_in(kept[0]) == ANNS


def test_touching_the_file_or_working_in_it_elsewhere_is_no_mishap(both):
    study, _ = both
    study.path.touch()
    with Study.open(study.path) as other:
        other.desk("Ben").tag(None, F2, MIRROR)
    study.desk("Ann").tag(None, F2, GLARE)
    assert said(study) == ANNS | BENS | {(F2, "Ann", GLARE, "yes")}
