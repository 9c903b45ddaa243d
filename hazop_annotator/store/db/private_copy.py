"""Letting a read-only study keep up with its datasets, in a copy that only this program sees."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import mkdtemp

from hazop_annotator.store.db import file
from hazop_annotator.store.db.database import Store, Watcher
from hazop_annotator.store.db.snapshots import read_steadily, versions_in
from hazop_annotator.store.db.topics import Topic


@contextmanager
def changing(store: Store) -> Iterator[Store]:
    """A copy to write in. If that changes what is shown, `store` reads from the copy afterwards."""
    draft = Path(mkdtemp(dir=store.scratch_folder), store.path.name)
    with closing(Store(store.path, read_only=True)) as original:
        original.copy_to(draft, store.path)
    with closing(Store(draft)) as copy:
        copy.path = store.path  # from which the relative paths in it count
        before, watcher = copy.versions(), Watcher(copy)
        yield copy
        differs = bool(watcher.changes() - {Topic.DATASETS})
    if differs or store.copied_at is not None:
        store.read_from(draft if differs else None)
    store.copied_at = before if differs else None
    if not differs:
        draft.unlink()


def is_behind(store: Store) -> bool:
    """Whether it reads from a copy, and someone has written to the study since that was taken."""
    if store.copied_at is None:
        return False
    with file.explained(store.path):
        return store.path.exists() and read_steadily(store.path, versions_in) != store.copied_at
