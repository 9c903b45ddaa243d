"""Taking over the stamps of format 1, which knew only a file's size and time."""

from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.freshness.stamps import OLD_LENGTH, old_stamp, stamp

_HOLDERS = {"frames": "key", "cue_scores": "frame"}  # each table, and its frame key


def adopt_old_stamps(store: Store) -> None:
    """Renew those that still match, so that what rests on them is kept without reading a file."""
    held = {
        table: dict(
            store.rows(f"SELECT {key}, stamp FROM {table} WHERE length(stamp) = {OLD_LENGTH}")
        )
        for table, key in _HOLDERS.items()
    }
    if store.read_only or not (wanted := set().union(*held.values())):
        return
    renewed = [
        (stamp(folder, frame), key, old_stamp(folder, frame))
        for dataset in references.all_datasets(store)
        if (folder := dataset.folder)
        for key, frame in frames.frames(store, dataset.key).items()
        if key in wanted
    ]
    for table, key in _HOLDERS.items():
        if rows := [row for row in renewed if held[table].get(row[1]) == row[2]]:
            store.execute_many(f"UPDATE {table} SET stamp = ? WHERE {key} = ? AND stamp = ?", rows)
