"""Whole copies of a study, taken while it may be in use."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from hazop_annotator.disk.writing import appearing
from hazop_annotator.errors import UserError
from hazop_annotator.store import freshness
from hazop_annotator.store.datasets import references
from hazop_annotator.store.db import file
from hazop_annotator.store.db.database import Store


def snapshot(path: Path, copy: Path) -> None:
    """Copy a study as it is at one moment, without changing it or leaving a file beside it."""
    if not path.is_file():
        raise UserError(f"There is no study at {path}. Choose a .hazop file.")
    real = path.resolve()
    try:
        if Path(f"{real}-wal").exists() and not Path(f"{real}-shm").exists():
            # It was copied with its journal. Reading that in place would make an index file.
            for suffix in ("", "-wal"):
                shutil.copyfile(f"{real}{suffix}", f"{copy}{suffix}")
        else:
            with (
                file.explained(path),
                closing(file.connect(real, read_only=True)) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                file.recognise(source, path)
                target.execute("PRAGMA synchronous = OFF")
                source.backup(target)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the file.") from error


def hand_out(store: Store, path: Path) -> None:
    """Write a copy for a colleague, without this machine's file times and undo history."""
    if path.exists():
        raise UserError(f"{path} exists already, and may hold someone's work. Choose another name.")
    with appearing(path) as draft:
        store.copy_to(draft, path)
        with closing(Store(draft)) as copy, copy.writing():
            copy.execute("DELETE FROM steps")
            freshness.forget_stamps(copy)
            for dataset in references.datasets(store):
                if folder := dataset.folder:
                    references.update(copy, dataset.key, **references.paths_to(copy, folder))
        file.drop_journals(path)
