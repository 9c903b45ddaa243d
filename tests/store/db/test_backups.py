import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.store.db import backups, damage, file
from tests.builders import kitti_dataset, kitti_id
from tests.store.test_released import SAMPLES

FORMAT_1 = SAMPLES / "format-1-stereo" / "study.hazop"


@pytest.fixture
def path(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(kitti_dataset(tmp_path / "road"))
    for hid in (0, 444):
        with Study.open(study.path) as study:
            study.desk("Ann").tag(None, kitti_id(0), hid)
    return study.path


def hids(path):
    with Study.open(path) as study:
        return list(study.table("findings")["hid"])


def zero_the_middle(path):
    content = path.read_bytes()
    path.write_bytes(content[:8192] + bytes(len(content) - 12288) + content[-4096:])


def test_the_draft_of_a_killed_backup_goes_with_a_later_one(path):
    old, recent = (backups.folder_of(path) / f".{name}.draft" for name in ("old", "recent"))
    old.touch(), recent.touch()
    os.utime(old, (1, 1))
    with Study.open(path) as study:
        study.desk("Ann").tag(None, kitti_id(1), 444)
    assert (old.exists(), recent.exists()) == (False, True)


def test_a_damaged_backup_is_passed_over(path):
    for spoilt in (path, backups.backups(path)[0].path):
        zero_the_middle(spoilt)
    backups.recover(path)
    assert hids(path) == [0]


def test_a_whole_study_is_never_replaced_and_only_work_makes_a_backup(cli, path):
    assert "not damaged" in cli("recover", path).err
    assert hids(path) == [0, 444]
    assert len(backups.backups(path)) == 2


def test_a_new_study_does_not_inherit_the_backups_of_an_old_one(path):
    path.unlink()
    Study.create(path).close()
    path.write_bytes(b"")
    with pytest.raises(UserError, match="no backup"):
        backups.recover(path)


def test_the_newest_backups_stay_and_one_for_each_recent_day(path):
    noon = datetime(2020, 1, 31, 12, tzinfo=UTC)
    for day in range(20):
        for hour in range(3):
            made_at = noon - timedelta(days=day, hours=hour)
            (backups.folder_of(path) / f"{made_at:%Y%m%dT%H%M%S%fZ}.hazop").touch()
    with Study.open(path) as study:
        study.desk("Ann").tag(None, kitti_id(1), 0)
    kept = [backup.made_at for backup in backups.backups(path)]
    assert kept[3:] == [noon - timedelta(days=day) for day in range(6)]


def test_a_full_disk_is_named_and_leaves_the_study_whole(path):
    with Study.open(path) as study:
        # SQLite's own way to run out of room, on the connection that the next write takes.
        study.store.rows("PRAGMA max_page_count = 1")
        with pytest.raises(UserError, match="disk is full") as refusal:
            study.desk("Ann").tag(None, None, 5, note="x" * 20_000)
    assert isinstance(refusal.value.__cause__, sqlite3.OperationalError)
    assert not damage.is_damaged(path)
    assert hids(path) == [0, 444]


def spoil_an_index(path):
    """Only a full check finds this: an index names another analyst than its table."""
    content = path.read_bytes()
    at = content.rindex(b"Ann", 0, content.rindex(b"opinion") + 20)
    path.write_bytes(content[:at] + b"Amy" + content[at + 3 :])


def spoil_text(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


QUIET_DAMAGE = [
    spoil_an_index,
    spoil_text(b'"says":', bytes(7)),
    spoil_text(b':"blind', b':"\xff\xffind'),
]


@pytest.mark.parametrize("spoil", QUIET_DAMAGE)
def test_a_damaged_study_replaces_no_backup_and_work_done_in_it_is_kept(path, spoil, caplog):
    whole = backups.backups(path)
    spoil(path)
    for hid in (5, 6):
        with Study.open(path, refresh=False) as study:
            study.desk("Ben").mark_searched(None, hid)
    assert backups.backups(path) == whole
    assert "work.hazop is damaged" in caplog.text and "`recover`" in caplog.text
    backups.recover(path)
    assert hids(path) == [0, 444]
    with Study.open(path) as study:
        assert list(study.table("missing").query("state == 'absent'")["hid"]) == [5, 6]
    assert backups.kept_for_merging(path) == []


@pytest.mark.parametrize("spoil", QUIET_DAMAGE)
def test_a_damaged_study_is_neither_handed_out_nor_merged(cli, path, spoil):
    path.with_name("whole.hazop").write_bytes(path.read_bytes())
    spoil(path)
    for words in (
        ("hand-out", path, path.with_name("ben.hazop")),
        ("merge", path.with_name("whole.hazop"), path),
    ):
        code, _, message = cli(*words)
        assert code == 1 and "work.hazop is damaged" in message and "`recover`" in message
    assert not path.with_name("ben.hazop").exists()


@pytest.mark.parametrize(
    "spoil",
    [
        *QUIET_DAMAGE[1:],
        zero_the_middle,
        spoil_text(b"SQLite format", bytes(13)),
        spoil_text(b"HZOP", bytes(4)),
        spoil_text(b"CREATE TABLE steps", b"\xff" * 18),
        spoil_text(b'"entries":', bytes(10)),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: path.unlink(),
    ],
)
def test_every_kind_of_damage_names_recover_which_then_mends_it(cli, path, spoil):
    spoil(path)
    damaged = [path.read_bytes()] if path.exists() else []
    code, _, message = cli("export", path, "tags")
    assert code == 1 and "`recover`" in message
    assert cli("recover", path).code == 0
    assert hids(path) == [0, 444]
    kept = path.parent.glob("work.hazop.damaged-*[0-9]")
    assert [each.read_bytes() for each in kept] == damaged


def test_it_is_said_when_no_backup_can_be_written(path, tmp_path, monkeypatch, caplog):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("HAZOP_HOME", str(tmp_path / "a file"))
    with Study.open(path) as study:
        study.desk("Ann").tag(None, kitti_id(1), 0)
    assert f"No backup of {path} could be made" in caplog.text


def test_a_study_is_backed_up_before_it_is_migrated_and_that_backup_stays(tmp_path):
    path = shutil.copyfile(FORMAT_1, tmp_path / "old.hazop")
    for hid in (0, 5, 6, 26, 183, 444):
        with Study.open(path, refresh=False) as study:
            study.desk("Zoe").mark_searched(study.datasets[0].name, hid)
    *newer, oldest = backups.backups(path)
    assert len(newer) == backups.NEWEST_KEPT
    assert dump(oldest.path) == dump(FORMAT_1)


def test_without_a_data_folder_the_old_format_is_kept_beside_the_study(tmp_path, monkeypatch):
    path = shutil.copyfile(FORMAT_1, tmp_path / "old.hazop")
    monkeypatch.setenv("HAZOP_HOME", str(path))
    Study.open(path, refresh=False).close()
    (kept,) = tmp_path.glob("old.hazop.*-format-1")
    assert dump(kept) == dump(FORMAT_1)


def dump(path):
    with closing(file.connect_bare(path)) as db:
        return db.execute("PRAGMA user_version").fetchall(), list(db.iterdump())
