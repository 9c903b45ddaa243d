"""Whether a study is whole. Each check reads all of it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hazop_annotator.disk import os_errors
from hazop_annotator.store.db import file, formats
from hazop_annotator.store.db.file import DamagedError
from hazop_annotator.store.db.snapshots import read_steadily

# SQLite checks how its pages hang together, but not the text in them.
_JSON_COLUMNS = {
    "revisions": "value",
    "outlines": "regions",
    "checklists": "document",
    "datasets": "options",
    "frames": "files",
    "frame_details": "details",
}
_TEXT_COLUMNS = (
    "SELECT tables.name, columns.name FROM sqlite_master AS tables, "
    "pragma_table_info(tables.name) AS columns "
    "WHERE tables.type = 'table' AND columns.type = 'TEXT'"
)


def is_damaged(study: Path) -> bool:
    """Also if it is missing, or is no study at all."""
    if not study.exists():
        return True
    with os_errors.explained(study, "read"), file.explained(study):
        try:
            return not read_steadily(study.resolve(), _is_whole)
        except sqlite3.Error as error:
            if is_sign(error):
                return True
            raise


def require_whole(copy: Path, study: Path) -> None:
    """Check a private copy of the study, before it replaces anything or goes to anyone."""
    with file.explained(study), closing(file.connect_bare(copy)) as db:
        if not _is_whole(db):
            raise DamagedError(study)


def is_sign(error: sqlite3.Error) -> bool:
    """Whether damage is the cause, given that the statement works on any whole study."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def _is_whole(db: sqlite3.Connection) -> bool:
    try:
        db.execute("BEGIN")
        if db.execute("PRAGMA application_id").fetchone()[0] != file.APPLICATION_ID:
            return False
        if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            return False
        version = formats.version_of(db)
        if version > formats.FORMAT_VERSION:  # we do not know its tables
            return True
        return version > 0 and formats.has_its_tables(db) and _has_whole_text(db)
    except UnicodeDecodeError:  # in SQLite's own message about a damaged schema
        return False
    except sqlite3.Error as error:
        if is_sign(error):
            return False
        raise


def _has_whole_text(db: sqlite3.Connection) -> bool:
    for table, column in db.execute(_TEXT_COLUMNS).fetchall():
        # Reading text is the check that it is UTF-8.
        db.execute(f'SELECT group_concat("{column}") FROM "{table}"').fetchall()
    return not any(
        db.execute(
            f"SELECT 1 FROM {table} WHERE {name} NOTNULL AND NOT json_valid({name})"
        ).fetchall()
        for table, name in _JSON_COLUMNS.items()
    )
