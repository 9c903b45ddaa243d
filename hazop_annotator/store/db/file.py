"""Making a study file, recognising one, and saying what is wrong with it."""

import os
import secrets
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hazop_annotator.checklist import Checklist
from hazop_annotator.disk.writing import draft_of, make_folder_for
from hazop_annotator.errors import UserError
from hazop_annotator.store.db import formats
from hazop_annotator.store.db.canonical_json import to_json

APPLICATION_ID = int.from_bytes(b"HZOP")
PATIENCE_MS = 60_000
CACHED_STATEMENTS = 128
JOURNALS = ("-wal", "-shm")

_NOT_A_STUDY = "is not a study. Choose a .hazop file that this program made."
_READ_ONLY = "is read-only, so nothing was changed. Copy it to a folder that you can write to."
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _NOT_A_STUDY,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: (
        "is damaged, or was only partly copied. Use a whole copy of it, or `recover` your own "
        "study from its backups."
    ),
    sqlite3.SQLITE_FULL: "cannot grow: its disk is full. Nothing was changed. Free some space.",
    sqlite3.SQLITE_BUSY: "is being changed by another program. Try again when that has finished.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its folder, and your permission to use it.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its disk is there and has room.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the SQLite errors that a user can put right into messages that name the file."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if cause is None:
            raise
        raise UserError(f"{path} {cause}") from error


def create(path: Path, checklist: Checklist) -> None:
    """Write an empty study, which appears whole or not at all."""
    make_folder_for(path)
    with draft_of(path) as draft:
        with explained(path), closing(sqlite3.connect(draft, isolation_level=None)) as db:
            formats.migrate(db)
            db.executescript(f"BEGIN; PRAGMA application_id = {APPLICATION_ID}")
            db.execute(
                "INSERT INTO checklists VALUES (?, ?)",
                (checklist.digest, to_json(checklist.to_data())),
            )
            db.execute(
                "INSERT INTO study VALUES ('task', ?), ('checklist', ?), (?, '')",
                (checklist.task, checklist.digest, f"origin:{secrets.token_hex(16)}"),
            )
            db.execute("COMMIT")
            db.execute("PRAGMA journal_mode = WAL")
        if not path.exists():  # else another program was quicker, and its study is the one to use
            drop_journals(path)
            draft.rename(path)


def drop_journals(path: Path) -> None:
    """Before a study takes a deleted one's place, whose journal would be played into it."""
    for suffix in JOURNALS:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def is_writable(path: Path) -> bool:
    if sys.platform != "win32":  # where closing the file would also drop SQLite's locks on it
        return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    # Windows' `access` sees only the read-only attribute, and no permissions.
    try:
        with draft_of(path), path.open("r+b"):
            return True
    except UserError:
        return False


def uri(path: Path, read_only: bool) -> str:
    # An empty authority, so that SQLite takes a Windows share's host as part of the path.
    address = path.as_uri().replace("file://", "file:////", path.drive.startswith("\\\\"))
    if not read_only:
        return f"{address}?mode=rw"
    # Without a journal nobody has it open, and `immutable` leaves no files beside it.
    return f"{address}?mode=ro" if Path(f"{path}-wal").exists() else f"{address}?immutable=1"


def connect(path: Path, read_only: bool) -> sqlite3.Connection:
    db = sqlite3.connect(
        uri(path, read_only),
        uri=True,
        isolation_level=None,
        timeout=PATIENCE_MS / 1000,
        cached_statements=CACHED_STATEMENTS,
        check_same_thread=False,  # each thread has its own, but one thread closes them all
    )
    try:
        db.executescript(
            "PRAGMA trusted_schema = OFF; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;"
            # On macOS a plain fsync leaves the data in the drive's own cache.
            "PRAGMA cache_size = -65536; PRAGMA checkpoint_fullfsync = ON;"
        )
    except sqlite3.Error:
        db.close()
        raise
    return db


def recognise(db: sqlite3.Connection, path: Path) -> None:
    """Refuse anything but a study of a format that this version knows."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise UserError(f"{path} {_NOT_A_STUDY}")
    if formats.version_of(db) > formats.FORMAT_VERSION:
        raise UserError(f"{path} was saved by a newer HAZOP Annotator. Update this one to open it.")
    if formats.version_of(db) < 1 or not formats.has_its_tables(db):
        raise UserError(f"{path} was altered by another program. Use an unaltered copy of it.")
