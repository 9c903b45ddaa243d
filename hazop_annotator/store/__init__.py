"""The study file. Each module keeps one kind of record, as functions over a `Store`."""

from hazop_annotator.store.db.database import Store, Watcher, derived
from hazop_annotator.store.db.topics import SCORE_TOPICS, Topic

__all__ = ["SCORE_TOPICS", "Store", "Topic", "Watcher", "derived"]
