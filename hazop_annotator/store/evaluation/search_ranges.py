"""Each dataset's search range: the one that someone set, or else the estimate."""

from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.objects import Key, Kind

_SETTING = "search_range"


@derived
def search_ranges(store: Store) -> dict[int, int]:
    """By dataset key, for those that have one. A synthetic one has its source's."""
    query = "SELECT dataset, CAST(value AS INTEGER) FROM current WHERE name = ?"
    chosen = current.rows(store, [Kind.SETTING], query, [_SETTING])
    ranges = dict(store.rows("SELECT dataset, estimate FROM search_ranges") + chosen)
    owners = {each.key: each.real_key for each in references.all_datasets(store)}
    return {key: ranges[owner] for key, owner in owners.items() if owner in ranges}


def keep_estimate(store: Store, dataset: int, estimate: int) -> None:
    store.execute("INSERT OR IGNORE INTO search_ranges VALUES (?, ?)", (dataset, estimate))


def choose(store: Store, by: str, dataset: int, search_range: int | None) -> None:
    """Set the range, or with None go back to the estimate."""
    key = Key(Kind.SETTING, dataset, name=_SETTING)
    with revisions.action(store, by, "Change the search range") as action:
        if search_range is None:
            action.delete(key)
        else:
            action.put(key, search_range)
