"""A study saved in any released format opens, whole. Never change a sample to pass."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from hazop_annotator import Study
from hazop_annotator.store.log.objects import Kind

SAMPLES = Path(__file__).with_name("released")
NEWEST = max(SAMPLES.glob("format-*-stereo"))


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("format-*")), ids=lambda path: path.name)
def test_it_gives_the_tables_that_it_gave_then(sample, tmp_path):
    with Study.open(shutil.copy(sample / "study.hazop", tmp_path)) as study:
        for saved in sample.glob("*.csv"):
            then = pd.read_csv(saved)
            now = pd.read_csv(io.StringIO(study.table(saved.stem).to_csv(index=False)))
            assert len(then), saved.name
            if saved.stem == "impact" and sample.name.startswith("format-1"):
                # Assisted findings now change no row, and tests count units.
                then = then[~then["note"].str.contains("assisted")].reset_index(drop=True)
                then = then.drop(columns="sequences")
                # Whole frames are now set against all frames without the entry.
                now.loc[now["basis"] == "frames", now.filter(like="_outside").columns] = None
            facts = then.columns.drop(["note", "reading"] * (saved.stem != "tags"), errors="ignore")
            pd.testing.assert_frame_equal(now[facts], then[facts], obj=saved.name)


def test_the_newest_sample_has_every_kind_of_record_and_can_be_worked_on(tmp_path):
    path = shutil.copy(NEWEST / "study.hazop", tmp_path)
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        empty = [name for (name,) in tables if not db.execute(f"SELECT 1 FROM {name}").fetchall()]
        assert empty == ["old_files", "seals"]  # only migrated and large studies fill them
    with Study.open(path) as study:
        kinds = {kind for (kind,) in study.store.rows("SELECT kind FROM revisions")}
        assert kinds == set(Kind)
        assert study.desk("Simulated Ada").redo().label == "Tag 5 on 000004_10"


def test_an_older_study_is_read_without_being_changed_and_merges_into_a_migrated_one(tmp_path):
    sample = SAMPLES / "format-1-stereo" / "study.hazop"
    older, migrated = (shutil.copy(sample, tmp_path / name) for name in ("a.hazop", "b.hazop"))
    with Study.open(older, read_only=True) as reader, Study.open(migrated) as study:
        study.merge(older)
        pd.testing.assert_frame_equal(reader.table("tags"), study.table("tags"))
    assert older.read_bytes() == sample.read_bytes() != migrated.read_bytes()
