"""Drives that go away, and what differs on Windows."""

import errno
import getpass
import sys
from pathlib import Path

import pytest

from hazop_annotator import Study, UserError
from hazop_annotator.store.db import file
from tests.builders import kitti_dataset, kitti_id


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "work.hazop") as made:
        made.add(kitti_dataset(tmp_path / "road", frames=6))
        yield made


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_evaluation_stops_when_its_dataset_goes(study, tmp_path, leaves_mount_point):
    folder = study.dataset().folder

    def unplug(done, total):
        if done == 2:
            folder.rename(tmp_path / "away")
            if leaves_mount_point:
                folder.mkdir()

    with pytest.raises(UserError, match="“road” is no longer at"):
        study.evaluate("sgbm", jobs=0, progress=unplug)
    assert (len(study.table("scores")), len(study.table("failures"))) == (2, 0)
    if leaves_mount_point:
        folder.rmdir()
    (tmp_path / "away").rename(folder)
    assert study.evaluate("sgbm", jobs=0).scored == 4


def test_on_windows_writing_is_tried_since_access_ignores_permissions(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError

    path = tmp_path / "work.hazop"
    path.touch()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        allowed = file.is_writable(path)
        patch.setattr(Path, "touch", refuse)
        refused = file.is_writable(path)
    assert (allowed, refused, list(tmp_path.iterdir())) == (True, False, [path])


def test_merge_expands_a_pattern_that_the_shell_has_not(study, tmp_path, cli):
    for name in "Ada", "Ben":
        study.hand_out(tmp_path / f"copy {name}.hazop")
        with Study.open(tmp_path / f"copy {name}.hazop") as copy:
            copy.desk(name).tag(None, kitti_id(0), 0)
    assert cli("merge", study.path, tmp_path / "copy *.hazop").code == 0
    assert sorted(study.table("tags").analyst) == ["Ada", "Ben"]


def test_an_import_keeps_its_tags_when_the_dataset_goes(study, tmp_path):
    folder, rows = study.dataset().folder, tmp_path / "tags.csv"
    rows.write_text(f"frame,hid,x,y,width,height\n{kitti_id(0)},0,1,1,2,2\n", encoding="utf-8")

    def unplug(done, total):
        if folder.exists():
            folder.rename(tmp_path / "away")

    (remark,) = study.import_tags(rows, "Ada", progress=unplug).remarks
    assert "“road” cannot be reached" in remark
    (tmp_path / "away").rename(folder)
    study.refresh()
    assert list(study.table("findings").status) == ["too-small"]


def test_a_full_disk_under_standard_output_gives_a_message(study, cli, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("hazop_annotator.tabular.write_csv", fail)
    code, _, err = cli("export", study.path, "frames")
    assert code == 1
    assert "the output or the temporary folder is full" in err


def test_a_user_without_a_login_name_can_change_a_study(tmp_path, monkeypatch):
    def no_name():
        raise KeyError("getpwuid(): uid not found: 1234")

    monkeypatch.setattr(getpass, "getuser", no_name)
    with Study.create(tmp_path / "work.hazop") as made:
        made.change_settings(protocol="strict")
        assert made.settings.protocol == "strict"
        assert made.desk().undo().label == "Change the settings"
