"""Bringing other studies' work into this one: the union of their logs, all or nothing."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.errors import counted, listing
from hazop_annotator.store import freshness
from hazop_annotator.store.checklist import merged_entries
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.evaluation import algorithms
from hazop_annotator.store.freshness import adopted_pictures
from hazop_annotator.store.log import revision_state, revisions
from hazop_annotator.store.log.objects import Kind, topics_of
from hazop_annotator.store.log.revision_state import COUNTS, OUTVOTED, REPLACED, Revision
from hazop_annotator.store.merge import compatibility, score_merging, searches
from hazop_annotator.store.merge.validation import check_files, refusing
from hazop_annotator.store.settings import IS_ORIGIN
from hazop_annotator.store.team import analysts, name_conflicts

_MOST_ATTACHED = 8  # SQLite attaches ten files, and lets none go during a transaction
_KeysHere = dict[int, list[int]]  # our keys for each of their datasets; the first takes the rest
_OBJECT = "kind, dataset, frame, name, hid"
_NOUNS = {
    Kind.OPINION: ("tag or rejection", "tags and rejections"),
    Kind.REVIEW: ("reviewed frame", ""),
    Kind.SEARCH: ("search", "searches"),
    Kind.PART_SEARCH: ("search of part of a dataset", "searches of parts of datasets"),
    Kind.RULING: ("ruling", ""),
    Kind.ASSIGNMENT: ("assignment", ""),
    Kind.DISMISSAL: ("dismissed candidate", ""),
    Kind.SERIES: ("injected series", "injected series"),
    Kind.EXPORTED_ERRORS: ("export of frames' errors", "exports of frames' errors"),
    Kind.SETTING: ("setting", ""),
    Kind.CHECKLIST: ("change of the checklist", "changes of the checklist"),
    Kind.ALIAS: ("change of name", "changes of name"),
}


class Incoming(NamedTuple):
    path: Path  # as the user knows it
    copy: Path  # a private copy of it, which has been validated


@dataclass
class Merged:
    """What a merge brought, or would bring."""

    revisions: int = 0
    scores: int = 0
    conflicts: int = 0  # all that are open afterwards
    work: Counter[tuple[str, str]] = field(default_factory=Counter)  # by author and kind
    removals: Counter[str] = field(default_factory=Counter)  # by author
    new_datasets: list[str] = field(default_factory=list)
    places: dict[str, list[Path]] = field(default_factory=dict)  # where the others have a dataset
    notes: list[str] = field(default_factory=list)

    def add(self, later: "Merged") -> None:
        self.revisions += later.revisions
        self.scores += later.scores
        self.work += later.work
        self.removals += later.removals
        self.new_datasets += later.new_datasets
        self.notes += later.notes

    @property
    def news(self) -> list[str]:
        lines = []
        for author in sorted({author for author, _ in self.work} | set(self.removals)):
            counts = [(self.work[author, kind], *nouns) for kind, nouns in _NOUNS.items()]
            counts.append((self.removals[author], "removal", ""))
            if parts := [counted(*each) for each in counts if each[0]]:
                lines.append(f"From {author}: {', '.join(parts)}.")
        if self.new_datasets:
            lines.append(f"New here: {listing(f'“{name}”' for name in self.new_datasets)}.")
        if self.scores:
            lines.append(f"{counted(self.scores, 'score')}.")
        return lines

    @property
    def lines(self) -> list[str]:
        lines = self.news or ["No new work."]
        if self.conflicts:
            lines.append(
                f"{counted(self.conflicts, 'thing was', 'things were')} changed in two places at "
                "once. Both versions are kept: see the table `conflicts`, or the Review workspace."
            )
        return lines + list(dict.fromkeys(self.notes))


def merge(target: Store, others: Sequence[Incoming], *, preview: bool = False) -> Merged:
    """Merge in one transaction, which a preview rolls back. Follow a real one with `add_notes`."""
    others = list(others)
    merged = Merged()
    while len(others) > _MOST_ATTACHED:
        extra = others.pop()
        with closing(Store(others[-1].copy)) as holder:
            merged.places.update(merge(holder, [extra]).places)
    # A store of its own, so that no other thread gets a connection with files attached.
    with closing(Store(target.path, target.read_only)) as store, store.writing(trial=preview):
        before = revisions.last_arrival(store)
        for number, incoming in enumerate(others):
            store.execute(f"ATTACH ? AS other{number}", [str(incoming.copy)])
            with refusing(incoming.path), closing(Store(incoming.copy, read_only=True)) as other:
                _merge_one(store, other, f"other{number}", incoming.path, merged)
        _sum_up(store, before, merged)
        if preview:
            add_notes(store, merged)
    return merged


def _map_frames(store: Store, schema: str, here: _KeysHere) -> None:
    """Fill the temporary tables that turn the other's dataset and frame keys into ours."""
    for table, key in (("dataset_keys", "theirs, ours"), ("frame_keys", "theirs")):
        columns = f"theirs INTEGER, ours, PRIMARY KEY ({key})"
        store.execute(f"CREATE TEMP TABLE IF NOT EXISTS {table} ({columns})")
        store.execute(f"DELETE FROM {table}")
        store.execute(f"INSERT INTO {table} VALUES (0, 0)")
    pairs = [(theirs, ours) for theirs, keys in here.items() for ours in keys]
    store.execute_many("INSERT OR IGNORE INTO dataset_keys VALUES (?, ?)", pairs)
    store.execute_many(
        f"INSERT OR IGNORE INTO frame_keys SELECT other.key, own.key FROM {schema}.frames AS other "
        "JOIN main.frames AS own USING (id) WHERE other.dataset = ? AND own.dataset = ?",
        pairs,
    )


def _merge_one(store: Store, other: Store, schema: str, path: Path, merged: Merged) -> None:
    compatibility.require_same_rules(store, other, path)
    matches = compatibility.match_datasets(store, other, path)
    scenes = compatibility.scenes_apart(store, other, matches)
    here = {
        theirs.key: _take_dataset(
            store, schema, theirs, matches[theirs.key], scenes[theirs.key], path, merged
        )
        for theirs in references.datasets(other)
    }
    _map_frames(store, schema, here)
    store.execute(f"INSERT OR IGNORE INTO study SELECT * FROM {schema}.study WHERE {IS_ORIGIN}")
    store.execute(f"INSERT OR IGNORE INTO checklists SELECT * FROM {schema}.checklists")
    _take_log(store, schema)
    freshness.adopt_extents(store, schema)
    if store.rows(f"SELECT 1 FROM {schema}.algorithms LIMIT 1"):
        _take_synthetic(store, other, schema, here)
        frame_keys = dict(store.rows("SELECT theirs, ours FROM frame_keys WHERE theirs != 0"))
        merged.scores += score_merging.copy_from(store, schema, frame_keys)
        merged.notes += [
            f"“{name}” in {path.name} is another algorithm or version than “{name}” here, so its "
            "scores were not taken."
            for name, theirs in algorithms.algorithms(other).items()
            if algorithms.algorithm(store, name) != theirs
        ]


def _take_synthetic(store: Store, other: Store, schema: str, here: _KeysHere) -> None:
    """Add the synthetic frames to `frame_keys`, for their scores. Their recipes are in the log."""
    for theirs in references.synthetic_datasets(other):
        here[theirs.key] = [references.ensure_synthetic(store, here[theirs.real_key][0])]
        _take_frames(store, schema, theirs.key, here[theirs.key], as_gone=False)
    if references.synthetic_datasets(other):
        _map_frames(store, schema, here)


def _take_dataset(
    store: Store,
    schema: str,
    theirs: StoredDataset,
    ours: StoredDataset | None,
    scenes: list[int],
    path: Path,
    merged: Merged,
) -> list[int]:
    if ours is None:
        key = references.insert(
            store, theirs.name, theirs.layout, theirs.options, theirs.fingerprint
        )
        merged.new_datasets.append(theirs.name)
    else:
        key = ours.key
        names = [each.name for each in references.datasets(store) if each.key in (key, *scenes)]
        if names != [theirs.name]:
            listed = listing(f"“{name}”" for name in names)
            merged.notes.append(f"“{theirs.name}” in {path.name} is the data of {listed}.")
    merged.places.setdefault(ours.name if ours else theirs.name, []).extend(theirs.places)
    # Where we have seen the dataset ourselves, a frame that we lack is not on this machine.
    is_scanned = ours is not None and bool(ours.places)
    added = _take_frames(store, schema, theirs.key, [key, *scenes], as_gone=is_scanned)
    if ours and is_scanned and added:
        merged.notes.append(
            f"“{ours.name}” lacks {counted(added, 'frame')} that {path.name} has. "
            "Work on them is kept, and counts once their files are here."
        )
    return [key, *scenes]


def _take_frames(store: Store, schema: str, theirs: int, ours: list[int], *, as_gone: bool) -> int:
    """Add the frames that none of our datasets has to the first of them, and count them."""
    listed = ", ".join(map(str, ours))
    store.execute(
        f"INSERT INTO frame_details (details) SELECT details FROM {schema}.frame_details "
        "WHERE details NOT IN (SELECT details FROM main.frame_details)"
    )
    added = store.execute(
        "INSERT INTO frames (dataset, id, position, sequence, has_truth, files, details, gone) "
        "SELECT :ours, id, position, sequence, has_truth, files, own.key, gone OR :gone "
        f"FROM {schema}.frames AS other "
        f"CROSS JOIN {schema}.frame_details AS given ON given.key = other.details "
        "CROSS JOIN main.frame_details AS own ON own.details = given.details "
        "WHERE other.dataset = :theirs AND NOT EXISTS "
        f"(SELECT 1 FROM main.frames WHERE dataset IN ({listed}) AND id = other.id) "
        "RETURNING files",
        {"ours": ours[0], "gone": as_gone, "theirs": theirs},
    )
    for (files,) in added:
        check_files(files)
    return len(added)


def _take_log(store: Store, schema: str) -> None:
    """An action's revisions always travel together, so those of a known action are known."""
    is_new = "action NOT IN (SELECT id FROM main.actions)"
    query = f"SELECT DISTINCT +kind FROM {schema}.revisions WHERE {is_new}"
    before = revisions.last_arrival(store)
    if not (kinds := [kind for (kind,) in store.rows(query)]):
        adopted_pictures.from_study(store, schema, before)  # they may have been read since
        return
    store.execute(
        "INSERT INTO revisions SELECT NULL, kind, coalesce(own.dataset, dataset_keys.ours), "
        f"frame_keys.ours, name, hid, action, value, outline, replaces, {COUNTS} "
        f"FROM {schema}.revisions AS other "
        # What is said of a whole dataset goes to each of its scenes here.
        "CROSS JOIN dataset_keys ON dataset_keys.theirs = iif(frame, 0, other.dataset) "
        "CROSS JOIN frame_keys ON frame_keys.theirs = frame "
        "LEFT JOIN main.frames AS own ON own.key = frame_keys.ours "
        f"WHERE {is_new} AND NOT {searches.IS_SEARCH} ORDER BY arrival "
        "ON CONFLICT DO NOTHING",  # one action on two of their datasets that are one here
        only=topics_of(*kinds, Kind.ALIAS),
    )
    searches.take(store, schema)
    adopted_pictures.from_study(store, schema, before)
    for table in ("actions", "outlines"):
        store.execute(f"INSERT OR IGNORE INTO {table} SELECT * FROM {schema}.{table}")
    rows = store.rows(
        f"SELECT {_OBJECT}, {revision_state.COLUMNS} FROM (SELECT DISTINCT {_OBJECT} "
        f"FROM revisions AS new NOT INDEXED CROSS JOIN revisions AS rival USING ({_OBJECT}) "
        "WHERE new.arrival > ? AND rival.arrival < new.arrival) "
        f"CROSS JOIN revisions USING ({_OBJECT})",
        [before],
    )
    for key, history in groupby(rows, lambda row: row[:5]):
        revision_state.settle(store, key[0], [Revision(*row[5:]) for row in history])
    merged_entries.catch_up(store, before, kinds)


def _sum_up(store: Store, before: int, merged: Merged) -> None:
    rows = store.rows(
        f"SELECT author, kind, value IS NULL, sum(standing != {REPLACED}), count(*) "
        "FROM revisions NOT INDEXED CROSS JOIN actions ON id = action WHERE arrival > ? "
        "GROUP BY 1, 2, 3",
        [before],
    )
    aliases = analysts.aliases(store)
    for author, kind, is_removal, heads, count in rows:
        merged.revisions += count
        if not is_removal:
            merged.work[aliases.get(author, author), kind] += heads
        elif kind in _NOUNS:
            merged.removals[aliases.get(author, author)] += heads


def add_notes(store: Store, merged: Merged) -> None:
    """Add what is left to settle. It reads the whole log, so it is no part of the transaction."""
    if store.rows(f"SELECT 1 FROM revisions WHERE standing = {OUTVOTED} LIMIT 1"):
        merged.conflicts = len({key for key, _, _ in revisions.conflicts(store)})
    merged.conflicts += len({key for key, _, _ in name_conflicts.conflicts(store)})
    merged.notes += [
        f"{name} was renamed to {given[-1]}, which another analyst is called too, so is {name} "
        "again. If they are one person, join their names."
        for name, given in analysts.naming(store).clashes.items()
    ]
    if merged.revisions:
        for _, group in groupby(sorted(analysts.names(store), key=str.casefold), str.casefold):
            if len(alike := list(group)) > 1:
                merged.notes.append(
                    f"{' and '.join(alike)} count as different analysts. If they are one person, "
                    "join their names."
                )
