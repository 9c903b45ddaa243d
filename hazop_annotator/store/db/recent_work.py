"""The work since the last backup, in memory: an overwritten or damaged file cannot give it back."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from hazop_annotator.store.db import file, formats
from hazop_annotator.store.db.connection import Connection
from hazop_annotator.store.db.topics import Topic

Rows = dict[str, list[Any]]  # by table

_NEW = "FROM revisions WHERE arrival > :before"
_FRAMES = f"FROM frames WHERE key IN (SELECT frame {_NEW})"
_OF_ACTIONS = {
    "revisions": f"SELECT * {_NEW}",
    "actions": f"SELECT * FROM actions WHERE id IN (SELECT action {_NEW})",
    "outlines": f"SELECT * FROM outlines WHERE id IN (SELECT outline {_NEW})",
    "frames": f"SELECT * {_FRAMES}",
    "frame_details": f"SELECT * FROM frame_details WHERE key IN (SELECT details {_FRAMES})",
}
_SETTING = ("study", "checklists", "datasets")
_SETTING_TOPICS = (Topic.CHECKLIST, Topic.DATASETS)


class RecentWork:
    def __init__(self) -> None:
        self._actions: list[Rows] = []
        self._setting: Rows = {}
        self._versions: list[int | None] | None = None
        self._lock = threading.Lock()

    def __bool__(self) -> bool:
        return bool(self._actions)

    @contextmanager
    def noting(self, connection: Connection, before: int) -> Iterator[None]:
        """Around a commit: keep the revisions that arrived after that one, if it succeeds."""
        db = connection.db
        rows = {
            table: db.execute(query, {"before": before}).fetchall()
            for table, query in _OF_ACTIONS.items()
        }
        versions = [connection.versions().get(topic) for topic in _SETTING_TOPICS]
        if versions != self._versions or not connection.changed.isdisjoint(_SETTING_TOPICS):
            setting = {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in _SETTING}
        else:
            setting = self._setting
        yield
        self._setting, self._versions = setting, versions
        self._actions.append(rows)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Around writing a file that holds all of it: forget it, if that succeeds."""
        with self._lock:
            saved = len(self._actions)
            yield
            del self._actions[:saved]

    def write(self, path: Path) -> None:
        """As a study that holds just this work, to be merged."""
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            formats.migrate(db)
            db.executescript(f"BEGIN; PRAGMA application_id = {file.APPLICATION_ID}")
            for tables in (*self._actions, self._setting):
                for table, rows in tables.items():
                    if rows:
                        places = ", ".join("?" * len(rows[0]))
                        db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({places})", rows)
            is_removed = "dataset != 0 AND dataset NOT IN (SELECT key FROM datasets)"
            for table in ("revisions", "frames"):
                db.execute(f"DELETE FROM {table} WHERE {is_removed}")
            db.execute("COMMIT")
