"""What has happened to the checklist since each piece of work: the column `entry_change`."""

import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.checklist.checklist_versions import BEFORE, REMOVED, REWORDED
from hazop_annotator.store.tagging.opinions import YES


def of_opinions(store: Store, opinions: pd.DataFrame) -> pd.Series:
    changes = pd.Series("", opinions.index, object)
    digests = opinions["checklist"].fillna("")
    for digest in digests.unique():
        if reworded := checklist_versions.reworded_since(store, digest):
            changes[(digests == digest) & opinions["hid"].isin(reworded)] = REWORDED
    changes[opinions["hid"].isin(checklist_versions.in_force(store).removed)] = REMOVED
    return changes


def of_tags(store: Store) -> pd.DataFrame:
    """frame_key, hid and entry_change of every tag, also of those on removed entries."""
    tags = records.kept_opinions(store)
    tags = tags[tags["says"] == YES]
    return tags[["frame_key", "hid"]].assign(entry_change=of_opinions(store, tags))


def of_reviews(store: Store, reviews: pd.DataFrame) -> pd.Series:
    listed, texts = checklist_versions.in_force(store).checklist, {}
    for digest, then in checklist_versions.checklists(store).items():
        added = [str(entry.hid) for entry in listed if entry.hid not in then]
        texts[digest] = " ".join([BEFORE, *added]) if added else ""
    return reviews["checklist"].map(texts).astype(object)
