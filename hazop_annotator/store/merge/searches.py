"""A "searched, found none" holds for the frames that its analyst had, however they are grouped."""

import json
from functools import cache, partial

from hazop_annotator.store.datasets import frames
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import SEARCHES, Key, Kind, topics_of
from hazop_annotator.store.log.revision_state import COLUMNS, COUNTS, Revision
from hazop_annotator.store.tagging import searches

IS_SEARCH = f"kind IN ('{Kind.SEARCH}', '{Kind.PART_SEARCH}')"
Ids = frozenset[str] | None  # None: the other file does not say, so all


def take(store: Store, schema: str) -> None:
    """Add the other's new searches: to each dataset here that they cover, or to a part of it."""
    rows = store.rows(
        f"SELECT kind, dataset, frame, name, hid, {COLUMNS} FROM {schema}.revisions "
        f"WHERE {IS_SEARCH} AND action NOT IN (SELECT id FROM main.actions) ORDER BY arrival"
    )
    listed, places = cache(partial(_listed, store, schema)), cache(partial(_places, store))
    for row in rows:
        key, revision = Key(*row[:5]), Revision(*row[5:])
        if key.kind == Kind.SEARCH:
            ids = listed(key.dataset)
        elif revision.value:
            ids = frozenset(searches.frames_of_part(revision.value))
        else:
            query = f"SELECT id FROM {schema}.frames WHERE key = ?"
            ids = frozenset(store.rows(query, [key.frame])[0])
        found = [] if revision.value else _withdrawn(store, key, revision, ids)
        shown = searches.shown_in(revision.value) if revision.value else None
        for kind, dataset, frame, value in found or places(key.dataset, ids, shown):
            if value is None and not revision.replaced_actions:
                continue
            here = Key(kind, dataset, frame, key.name, key.hid)
            store.execute(
                "INSERT OR IGNORE INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?)",
                (*here, revision.action, revision.value and value, revision.replaces, COUNTS),
                topics_of(*SEARCHES, Kind.ALIAS),
            )


def _listed(store: Store, schema: str, dataset: int) -> Ids:
    """A file with only a few actions may list only their frames, and so lack the sampled ones."""
    query = f"SELECT id, gone FROM {schema}.frames WHERE dataset = ?"
    is_gone = dict(store.rows(query, [dataset]))
    ((sample,),) = store.rows(f"SELECT fingerprint FROM {schema}.datasets WHERE key = ?", [dataset])
    present = frozenset(frame for frame, gone in is_gone.items() if not gone)
    return present if present and json.loads(sample).keys() <= is_gone.keys() else None


def _places(
    store: Store, theirs: int, ids: Ids, shown: searches.Shown
) -> list[tuple[str, int, int, str | None]]:
    """The kind, dataset, frame and value that a search of those frames has here.

    It has no value in a dataset of which it was shown no frame.
    """
    places: list[tuple[str, int, int, str | None]] = []
    for (ours,) in store.rows("SELECT ours FROM dataset_keys WHERE theirs = ?", [theirs]):
        keys = frames.keys_by_id(store, ours)
        here = None if shown is None else frozenset(each for each in shown if each in keys)
        is_unseen = here == frozenset()
        if ids is None or ids.issuperset(frames.index(store, ours).ids):
            value = searches.to_state(here).value
            places.append((Kind.SEARCH, ours, 0, None if is_unseen else value))
        elif part := sorted(ids & keys.keys()):
            value = searches.part_value(part, here)
            places.append((Kind.PART_SEARCH, ours, keys[part[0]], None if is_unseen else value))
    return places


def _withdrawn(
    store: Store, key: Key, removal: Revision, ids: Ids
) -> list[tuple[str, int, int, str | None]]:
    """Where the search that it takes back is here, whichever way that came."""
    rows = store.rows(
        "SELECT kind, revisions.dataset, frame, action, id FROM main.revisions "
        f"LEFT JOIN main.frames ON frames.key = frame WHERE {IS_SEARCH} AND name = ? AND hid = ? "
        "AND revisions.dataset IN (SELECT ours FROM dataset_keys WHERE theirs = ?)",
        (key.name, key.hid, key.dataset),
    )
    return [
        (kind, dataset, frame, None)
        for kind, dataset, frame, action, first in rows
        if action in removal.replaced_actions and (ids is None or first is None or first in ids)
    ]
