"""A reader that may not write sees what others write."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.store.db import file, snapshots
from tests.store.test_released import SAMPLES
from tests.teamwork import F0, copy_of, new_study, said

OPEN_TAG_AND_CLOSE = """
import sys
from pathlib import Path
from hazop_annotator.store import Store
from hazop_annotator.study import Study
for number in range(int(sys.argv[2])):
    store = Store(Path(sys.argv[1]))
    study = Study(store)
    hid = list(study.checklist)[number + 1].hid
    study.desk("Ben", measures=False).tag(None, "000000_10", hid, note="x" * 3000)
    store.close()
"""


@pytest.fixture(params=["by choice", "without permission"])
def read(request, monkeypatch, kept):
    def open_reader(path):
        with monkeypatch.context() as patch:
            if request.param == "without permission":
                patch.setattr(file, "is_writable", lambda asked: asked != path)
            return kept(Study.open(path, read_only=request.param == "by choice"))

    return open_reader


@pytest.fixture
def path(tmp_path):
    with new_study(tmp_path / "work.hazop", tmp_path / "road") as study:
        study.desk("Ann").tag(None, F0, 0)
    return study.path


@pytest.mark.parametrize("rounds", [20, pytest.param(100, marks=pytest.mark.slow)])
def test_a_reader_follows_a_program_that_opens_writes_and_closes(path, read, rounds):
    reader, counts = read(path), [1]
    with subprocess.Popen([sys.executable, "-c", OPEN_TAG_AND_CLOSE, path, str(rounds)]) as writer:
        while writer.poll() is None:
            counts.append(reader.store.rows("SELECT count(DISTINCT hid) FROM revisions")[0][0])
            time.sleep(0.001)  # the writer needs a core
    assert writer.returncode == 0 and counts == sorted(counts)
    assert len(said(reader)) == rounds + 1
    with pytest.raises(UserError, match="read-only"):
        reader.desk("Ann").tag(None, F0, 444, note="no")


def test_a_reader_leaves_no_file_beside_the_study(path, read):
    with read(path) as reader:
        assert len(said(reader)) == 1
    assert [each.name for each in path.parent.glob("work*")] == ["work.hazop"]


def test_a_plain_copy_is_complete_after_a_reader_that_may_not_write_was_in_the_way(path):
    with Study.open(path) as study, closing(file.connect(path, read_only=True)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM revisions")
        study.desk("Ben").tag(None, F0, 444)
        reader.rollback()
        assert file.has_news(path)
        deadline = time.monotonic() + 10
        while file.has_news(path) and time.monotonic() < deadline:
            time.sleep(0.01)
        with copy_of(study, "copy") as copy:
            assert len(said(copy)) == 2


def test_a_reader_sees_work_that_is_still_in_the_journal_and_a_new_file(path, read):
    older = shutil.copyfile(path, path.with_name("older.hazop"))
    reader = read(path)
    with Study.open(path) as one, Study.open(path) as other, other.reading():
        other.store.rows("SELECT count(*) FROM revisions")
        one.desk("Ben").tag(None, F0, 444)
        assert len(said(reader)) == 2
    shutil.copyfile(older, path)
    assert len(said(reader)) == 1


def test_a_reader_of_an_older_format_follows_its_program_and_the_migration(tmp_path, read):
    path = shutil.copyfile(SAMPLES / "format-1-stereo" / "study.hazop", tmp_path / "old.hazop")
    reader = read(path)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE datasets SET name = 'renamed' WHERE key = 1")
        db.execute("UPDATE versions SET version = version + 1")
    assert "renamed" in [each.name for each in reader.datasets]
    with Study.open(path, refresh=False) as study:
        study.desk("Zoe").mark_searched("renamed", 444)
    assert "Zoe" in reader.analysts


def test_a_change_within_one_tick_of_the_clock_is_seen(path, monkeypatch, kept):
    frozen = snapshots._Stamps.of(path)
    monkeypatch.setattr(snapshots._Stamps, "of", lambda path: frozen)
    monkeypatch.setattr(snapshots._Stamps, "age", 1.0)
    mirror = kept(closing(snapshots.Mirror(path)))
    first = mirror.current()
    assert mirror.current() == first
    with Study.open(path) as study:
        study.desk("Ben").tag(None, F0, 444)
    assert mirror.current() != first
