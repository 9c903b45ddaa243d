"""Making a study file, recognising one, and saying what is wrong with it."""

import os
import secrets
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.checklist import Checklist
from hazop_annotator.disk.writing import draft_of, make_folder_for
from hazop_annotator.errors import UserError
from hazop_annotator.store.db import formats
from hazop_annotator.store.db.canonical_json import to_json

APPLICATION_ID = int.from_bytes(b"HZOP")
PATIENCE_MS = 60_000
CACHED_STATEMENTS = 128
SYNCHRONOUS = "FULL"  # a commit waits for the disk, so that it survives a loss of power
JOURNALS = ("-wal", "-shm")

BUSY = "is being changed by another program. Try again when that has finished."
RECOVER = "`recover` restores a study of your own from its backups."
_NOT_A_STUDY = (
    f"is not a study, or is damaged. Choose a .hazop file that this program made. {RECOVER}"
)
_DAMAGED = f"is damaged, or was only partly copied. Use a whole copy of it. {RECOVER}"
_ALTERED = f"is damaged, or was altered by another program. Use an unaltered copy of it. {RECOVER}"
_DAMAGES = {sqlite3.SQLITE_NOTADB: _NOT_A_STUDY, sqlite3.SQLITE_CORRUPT: _DAMAGED}
_CAUSES = {
    sqlite3.SQLITE_READONLY: (
        "is read-only, so nothing was changed. Copy it to a folder that you can write to."
    ),
    sqlite3.SQLITE_FULL: "cannot grow: its disk is full. Nothing was changed. Free some space.",
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its folder, and your permission to use it.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its disk is there and has room.",
}


class DamagedError(UserError):
    def __init__(self, path: Path, cause: str = _DAMAGED) -> None:
        super().__init__(f"{path} {cause}")


class Stamp(NamedTuple):
    identity: tuple[int, int]
    size: int
    modified_ns: int
    changed_ns: int


def stamp(path: Path | str) -> Stamp | None:
    """None if the file is out of reach."""
    try:
        status = os.stat(path)  # noqa: PTH116 (every transaction asks, and this is quicker)
    except OSError:
        return None
    # On Windows the change time is the time of creation.
    changed = max(status.st_ctime_ns, status.st_mtime_ns)
    return Stamp((status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns, changed)


def has_news(path: Path) -> bool:
    """Whether its journal may hold something that the file lacks."""
    journal = stamp(f"{path}-wal")
    return journal is not None and journal.size > 0


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the SQLite errors that a user can put right into messages that name the file."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGES:
            raise DamagedError(path, _DAMAGES[code]) from error
        if code in _CAUSES:
            raise UserError(f"{path} {_CAUSES[code]}") from error
        raise


def create(path: Path, checklist: Checklist) -> None:
    """Write an empty study, which appears whole or not at all."""
    make_folder_for(path)
    with draft_of(path) as draft:
        draft.write_bytes(formats.empty_file(formats.FORMAT_VERSION))
        with explained(path), closing(connect(draft, read_only=False)) as db:
            db.execute("PRAGMA journal_mode = OFF")  # a draft that fails is thrown away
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


def copy(source: sqlite3.Connection, draft: Path) -> None:
    """Whoever keeps the copy has to flush it to the disk."""
    draft.write_bytes(b"")
    with closing(sqlite3.connect(draft)) as target:
        target.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        source.backup(target)


def uri(path: Path, options: str) -> str:
    # An empty authority, so that SQLite takes a Windows share's host as part of the path.
    path = path.absolute()
    address = path.as_uri().replace("file://", "file:////", path.drive.startswith("\\\\"))
    return f"{address}?{options}"


def connect(path: Path, read_only: bool) -> sqlite3.Connection:
    return _connect(uri(path, "mode=ro" if read_only else "mode=rw"))


def connect_bare(path: Path) -> sqlite3.Connection:
    """To read the file alone, without journal or locks. It is right only while nobody writes."""
    return _connect(uri(path, "immutable=1"))


def _connect(address: str) -> sqlite3.Connection:
    db = sqlite3.connect(
        address,
        uri=True,
        isolation_level=None,
        timeout=PATIENCE_MS / 1000,
        cached_statements=CACHED_STATEMENTS,
        check_same_thread=False,  # each thread has its own, but one thread closes them all
    )
    try:
        db.executescript(
            f"PRAGMA synchronous = {SYNCHRONOUS};"
            "PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY;"
            # On macOS a plain fsync leaves the data in the drive's own cache.
            "PRAGMA cache_size = -65536; PRAGMA checkpoint_fullfsync = ON;"
            "PRAGMA wal_autocheckpoint = 0;"  # see `Connection.empty_journal`
        )
    except BaseException:
        db.close()
        raise
    return db


def recognise(db: sqlite3.Connection, path: Path) -> None:
    """Refuse anything but a study of a format that this version knows."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise DamagedError(path, _NOT_A_STUDY)
    if formats.version_of(db) > formats.FORMAT_VERSION:
        raise UserError(f"{path} was saved by a newer HAZOP Annotator. Update this one to open it.")
    if formats.version_of(db) < 1 or not formats.has_its_tables(db):
        raise DamagedError(path, _ALTERED)
