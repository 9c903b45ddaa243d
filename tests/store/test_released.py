"""A study saved in any released format opens, whole. Never change a sample to pass."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

from hazop_annotator import Study
from hazop_annotator.store.db.file import FORMAT_VERSION
from hazop_annotator.store.log.objects import Kind

SAMPLES = Path(__file__).with_name("released")
NEWEST = SAMPLES / f"format-{FORMAT_VERSION}-stereo"


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("format-*")), ids=lambda path: path.name)
def test_it_gives_the_tables_that_it_gave_then(sample, tmp_path):
    with Study.open(shutil.copy(sample / "study.hazop", tmp_path)) as study:
        for saved in sample.glob("*.csv"):
            then = pd.read_csv(saved)
            now = pd.read_csv(io.StringIO(study.table(saved.stem).to_csv(index=False)))
            assert len(then), saved.name
            facts = then.columns.drop(["note", "reading"] * (saved.stem != "tags"), errors="ignore")
            pd.testing.assert_frame_equal(now[facts], then[facts], obj=saved.name)


def test_the_newest_sample_has_every_kind_of_record_and_can_be_worked_on(tmp_path):
    with Study.open(shutil.copy(NEWEST / "study.hazop", tmp_path)) as study:
        assert {kind for (kind,) in study.store.rows("SELECT kind FROM revisions")} == set(Kind)
        tables = study.store.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
        assert [name for (name,) in tables if not study.store.rows(f"SELECT 1 FROM {name}")] == []
        assert study.desk("Simulated Ada").redo().label == "Tag 5 on 000004_10"
