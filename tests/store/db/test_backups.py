import sqlite3
from datetime import UTC, datetime, timedelta

import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.store.db import backups
from tests.builders import kitti_dataset, kitti_id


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


@pytest.mark.parametrize(
    "spoil", [zero_the_middle, lambda path: path.write_bytes(b""), lambda path: path.unlink()]
)
def test_a_damaged_or_deleted_study_is_restored_and_the_damaged_file_is_kept(cli, path, spoil):
    spoil(path)
    damaged = [path.read_bytes()] if path.exists() else []
    assert cli("export", path, "tags").code == 1
    assert cli("recover", path).code == 0
    assert hids(path) == [0, 444]
    kept = path.parent.glob("work.hazop.damaged-*[0-9]")
    assert [each.read_bytes() for each in kept] == damaged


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
    assert not backups.is_damaged(path)
    assert hids(path) == [0, 444]
