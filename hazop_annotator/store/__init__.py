"""The study file. Each module keeps one topic, as functions over a `Store`."""

from hazop_annotator.store.db.database import Store, derived

__all__ = ["Store", "derived"]
