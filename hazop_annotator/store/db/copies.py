"""A copy of a study for a colleague."""

from contextlib import closing
from pathlib import Path

from hazop_annotator.disk.writing import appearing
from hazop_annotator.errors import UserError
from hazop_annotator.store import freshness
from hazop_annotator.store.datasets import references
from hazop_annotator.store.db import damage, file
from hazop_annotator.store.db.database import Store


def hand_out(store: Store, path: Path) -> None:
    """Write a copy for a colleague, without this machine's file times and undo history."""
    if path.exists():
        raise UserError(f"{path} exists already, and may hold someone's work. Choose another name.")
    with appearing(path) as draft:
        store.copy_to(draft, path)
        damage.require_whole(draft, store.path)
        with closing(Store(draft)) as copy, copy.writing():
            copy.execute("DELETE FROM steps")
            freshness.forget_stamps(copy)
            for dataset in references.datasets(store):
                if folder := dataset.folder:
                    references.update(copy, dataset.key, **references.paths_to(copy, folder))
        file.drop_journals(path)
