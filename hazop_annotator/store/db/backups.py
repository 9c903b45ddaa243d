"""Automatic copies of a study in the user's data folder, and recovery from them."""

import hashlib
import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.disk.writing import appearing
from hazop_annotator.errors import UserError
from hazop_annotator.locations import user_folder
from hazop_annotator.store.db import file
from hazop_annotator.store.db.database import Store

NEWEST_KEPT = 4
DAYS_KEPT = 7  # besides those, the last backup of each of so many days of work
_TIME = "%Y%m%dT%H%M%S%fZ"


class Backup(NamedTuple):
    made_at: datetime
    path: Path

    @property
    def when(self) -> str:
        return f"{self.made_at.astimezone():%Y-%m-%d %H:%M}"


def folder_of(study: Path) -> Path:
    place = hashlib.sha256(os.fsencode(study.resolve())).hexdigest()[:12]
    return (
        user_folder("data") / "backups" / f"{re.sub(r'[^0-9A-Za-z]', '_', study.stem)[:40]}-{place}"
    )


def backups(study: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for path in folder_of(study).glob("*.hazop"):
        with suppress(ValueError):  # not one of ours
            found.append(Backup(datetime.strptime(path.stem, _TIME).replace(tzinfo=UTC), path))
    return sorted(found, reverse=True)


def back_up(store: Store) -> None:
    folder = folder_of(store.path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"No backup can be made in {folder}: {error.strerror}.") from error
    path = folder / f"{datetime.now(UTC):{_TIME}}.hazop"
    with appearing(path) as draft:
        store.copy_to(draft, path)
    every = backups(store.path)
    last_of_day = {backup.made_at.date(): backup for backup in reversed(every)}
    kept = {*every[:NEWEST_KEPT], *sorted(last_of_day.values())[-DAYS_KEPT:]}
    for backup in set(every) - kept:
        with suppress(OSError):  # another program has it open; the next backup tries again
            backup.path.unlink()


def set_aside(study: Path) -> None:
    """Keep an earlier study's backups from being taken for those of a new one at its path."""
    folder = folder_of(study)
    with suppress(OSError):
        folder.rename(f"{folder}-until-{datetime.now(UTC):{_TIME}}")


def is_damaged(study: Path) -> bool:
    """Whether the file is missing, or not a whole database. It reads all of it."""
    if not study.exists() or study.stat().st_size == 0:
        return True
    with file.explained(study):
        try:
            with closing(file.connect(study.resolve(), read_only=True)) as db:
                return db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                return True
            raise


def recover(study: Path) -> str:
    """Put the newest whole backup in a damaged study's place, and say what was done."""
    if not is_damaged(study):
        raise UserError(f"{study} is not damaged. Its backups are in {folder_of(study)}.")
    backup = next((each for each in backups(study) if not is_damaged(each.path)), None)
    if backup is None:
        raise UserError(
            f"This computer has no backup of {study}. One that was moved or renamed has its "
            f"backups under its old name, in {folder_of(study).parent}."
        )
    aside = study.with_name(f"{study.name}.damaged-{datetime.now():%Y%m%d-%H%M%S}")
    with appearing(study) as draft:
        shutil.copyfile(backup.path, draft)
        for suffix in (*file.JOURNALS, ""):
            with suppress(FileNotFoundError):
                Path(f"{study}{suffix}").rename(f"{aside}{suffix}")
    kept = f" The damaged file is kept as {aside.name}." if aside.exists() else ""
    return f"Restored {study.name} as it was on {backup.when}.{kept}"
