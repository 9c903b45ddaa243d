"""Which studies are copies of one another, or have been merged. Such studies share an origin."""

from hazop_annotator.store.db.database import Store

IS_ORIGIN = "key GLOB 'origin:*'"


def origins(store: Store) -> set[str]:
    return {key for (key,) in store.rows(f"SELECT key FROM study WHERE {IS_ORIGIN}")}
