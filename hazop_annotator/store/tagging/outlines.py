"""An outline is the list of regions of one tag or ruling, stored once under its hash."""

import json
import operator
import sqlite3
from collections.abc import Iterable, Sequence
from functools import reduce

from hazop_annotator.regions import Box, Region, bounds, from_data, to_data
from hazop_annotator.store.db.canonical_json import digest, to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log.objects import WHOLE_FRAME


def save(db: sqlite3.Connection, regions: Sequence[Region]) -> int:
    if not regions:
        return WHOLE_FRAME
    text = to_json([to_data(region) for region in regions])
    outline = id_of(text)
    views = {region.view for region in regions}
    is_box = len(regions) == 1 and isinstance(regions[0], Box)
    db.execute(
        "INSERT OR IGNORE INTO outlines VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (outline, text, views.pop() if len(views) == 1 else "both", is_box, *bounds(regions)),
    )
    return outline


def id_of(text: str) -> int:
    return digest(text.encode())


def load(store: Store, outline: int) -> tuple[Region, ...]:
    if outline == WHOLE_FRAME:
        return ()
    return parse(store.rows("SELECT regions FROM outlines WHERE id = ?", [int(outline)])[0][0])


def parse(text: str) -> tuple[Region, ...]:
    return tuple(from_data(data) for data in json.loads(text))


def union_id(outlines: Iterable[int]) -> int:
    """The id under which the extent of several outlines together is kept."""
    return reduce(operator.xor, set(outlines), WHOLE_FRAME)


def any_drawn(store: Store) -> bool:
    return bool(store.rows("SELECT 1 FROM outlines LIMIT 1"))
