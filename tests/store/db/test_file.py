import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import psutil
import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.store.db.connection import Connection
from tests.builders import kitti_dataset, kitti_id

TAG_FOREVER = """
import itertools, sys
from hazop_annotator import Study
desk = Study.open(sys.argv[1]).desk("Ann")
assert desk.store.rows("PRAGMA synchronous") == [(2,)]  # FULL: no test can cut the power
for number in itertools.count():
    desk.tag(None, "000000_10", 444, note=str(number))
    print(number, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(kitti_dataset(tmp_path / "road"))
    return tmp_path / "work.hazop"


def alter(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


@pytest.mark.parametrize("confirmed", [1, 37])
def test_a_confirmed_tag_survives_a_kill(path, confirmed):
    command = [sys.executable, "-c", TAG_FOREVER, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as tagger:
        lines = [tagger.stdout.readline() for _ in range(confirmed)]
        psutil.Process(tagger.pid).kill()
        last = int([*lines, *tagger.stdout][-1])
    with Study.open(path) as study:
        (tag,) = study.desk("Ann").opinions(None, kitti_id(0))
        assert int(tag.note) in (last, last + 1)
        assert study.store.rows("PRAGMA integrity_check") == [("ok",)]


def test_a_plain_copy_of_an_open_study_is_complete(path, tmp_path):
    with Study.open(path) as study:
        with Study.open(path) as other, other.store.reading():
            other.store.rows("SELECT count(*) FROM revisions")  # a reader holds the journal back
            study.desk("Ann").tag(None, None, 444)
        shutil.copyfile(path, tmp_path / "copy.hazop")
    with Study.open(tmp_path / "copy.hazop") as copy:
        assert len(copy.table("findings")) == 3


def test_threads_and_windows_can_write_at_once(path):
    with Study.open(path) as one, Study.open(path) as other:
        hids = [entry.hid for entry in one.checklist][:10]

        def work(study, name):
            for hid in hids:
                study.desk(name).tag(None, kitti_id(1), hid)

        people = zip((one, one, other), "ABC", strict=True)
        threads = [threading.Thread(target=work, args=person) for person in people]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert list(other.table("findings")["yes"]) == [3] * 10


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("frame,hid\n" * 50), "not a study"),
        (lambda path: path.write_bytes(b""), "not a study"),
        (lambda path: alter(path, "PRAGMA application_id = 7"), "not a study"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: alter(path, "PRAGMA user_version = 99"), "newer"),
        (
            lambda path: alter(
                path, "CREATE TRIGGER t AFTER INSERT ON actions BEGIN DELETE FROM revisions; END"
            ),
            "altered",
        ),
    ],
)
def test_what_is_no_study_is_refused_by_name_and_left_alone(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(UserError, match=f"work.hazop .*{cause}"):
        Study.open(path)
    assert path.read_bytes() == before
    assert [each.name for each in path.parent.glob("work*")] == ["work.hazop"]


def test_a_read_only_study_gives_tables_and_refuses_changes(path):
    with Study.open(path, read_only=True) as study:
        assert len(study.table("frames")) == 3
        with pytest.raises(UserError, match="read-only"):
            study.desk("Ann").tag(None, kitti_id(0), 444)


def test_a_path_with_signs_that_mean_something_in_a_uri_works(tmp_path):
    with Study.create(tmp_path / "50% #1 试验" / "a&b.hazop") as study:
        assert len(study.table("checklist")) == 117


def test_no_checkpoint_can_meet_a_commit_that_starts_the_journal_afresh(path, monkeypatch):
    """A rival tries to commit at the start of every checkpoint: the moment of SQLite's race."""
    checkpoint, seen = Connection._checkpoint, []

    def raced(connection, mode):
        try:
            rival.execute("UPDATE versions SET version = version + 1")
        except sqlite3.OperationalError:
            seen.append((mode, "locked out"))
            return checkpoint(connection, mode)
        pages, moved = checkpoint(connection, mode)
        seen.append((mode, f"{moved} pages moved"))
        monkeypatch.setattr(Connection, "_checkpoint", checkpoint)
        return pages, moved

    with (
        Study.open(path) as study,
        closing(sqlite3.connect(path, 0, isolation_level=None)) as rival,
    ):
        assert study.store.rows("PRAGMA wal_autocheckpoint") == [(0,)]
        with study.desk("Ann", measures=False).action("Tag"):
            study.desk("Ann").tag(None, kitti_id(0), 444)
            monkeypatch.setattr(Connection, "_checkpoint", raced)
        assert seen == [("PASSIVE", "locked out"), ("TRUNCATE", "0 pages moved")]
        assert path.with_name("work.hazop-wal").stat().st_size == 0
